//! What became of each picture, and of a whole suite.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use super::Difference;
use crate::Error;

/// What became of one picture.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// It equals its golden image.
    Passed,
    /// It is now its golden image, in place of none or of another.
    Updated,
    /// It has no golden image.
    Missing,
    /// Its golden image has other pixels.
    Differs(Difference),
    /// Its golden image has another size.
    Resized {
        /// The golden image's width and height.
        expected: [u32; 2],
        /// The picture's.
        actual: [u32; 2],
    },
    /// The scene could not be drawn, or the golden image could not be read.
    Broken(Error),
}

impl Outcome {
    /// Whether it fails a test.
    pub fn is_failure(&self) -> bool {
        !matches!(self, Self::Passed | Self::Updated)
    }

    /// The variant's name, in lower case.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Updated => "updated",
            Self::Missing => "missing",
            Self::Differs(_) => "differs",
            Self::Resized { .. } => "resized",
            Self::Broken(_) => "broken",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Passed => f.write_str("it equals its golden image"),
            Self::Updated => f.write_str("its golden image was written"),
            Self::Missing => f.write_str("it has no golden image"),
            Self::Differs(difference) => difference.fmt(f),
            Self::Resized { expected: [old_width, old_height], actual: [width, height] } => {
                write!(f, "it is {width}x{height}, and its golden image is {old_width}x{old_height}")
            }
            Self::Broken(error) => error.fmt(f),
        }
    }
}

/// One picture of a suite, or one scene that could not be loaded.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CaseResult {
    /// The scene's path under the suite's folder with no extension, then the case's suffix.
    pub name: String,
    /// The scene file.
    pub scene: PathBuf,
    /// What became of it.
    pub outcome: Outcome,
    /// How long it took.
    pub time: Duration,
}

/// The results of a suite. It shows as one line of counts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// By scene name, and within a scene in the order of its cases.
    pub results: Vec<CaseResult>,
    /// Golden images that no scene gives any more.
    pub orphans: Vec<PathBuf>,
    /// How long the suite took.
    pub time: Duration,
}

impl Summary {
    /// The results that fail.
    pub fn failures(&self) -> impl Iterator<Item = &CaseResult> {
        self.results.iter().filter(|result| result.outcome.is_failure())
    }

    /// How many results do not fail, the updated ones included.
    pub fn passed(&self) -> usize {
        self.results.len() - self.failures().count()
    }

    /// How many golden images were written.
    pub fn updated(&self) -> usize {
        self.results.iter().filter(|result| result.outcome == Outcome::Updated).count()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed", self.passed())?;
        if self.updated() > 0 {
            write!(f, " ({} updated)", self.updated())?;
        }
        write!(f, ", {} failed", self.failures().count())
    }
}
