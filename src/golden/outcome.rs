//! What became of each picture, and of a whole suite.

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use super::difference::Difference;
use super::reach::Unseen;
use crate::error::Error;

/// What became of one picture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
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
    /// One of it and its golden image holds bytes, and the other floats.
    Reformatted {
        /// The golden image's extension.
        expected: &'static str,
        /// The one that the picture needs.
        actual: &'static str,
    },
    /// No object of its scene reaches the screen in any case, so it tests nothing.
    Blank(Unseen),
    /// No scene gives this golden image any more.
    Orphaned(PathBuf),
    /// The scene could not be drawn, or the golden image could not be read.
    Broken(Error),
}

impl Outcome {
    /// Whether it fails a test.
    pub fn is_failure(&self) -> bool {
        !matches!(self, Self::Passed | Self::Updated)
    }

    /// Whether it fails only because the picture is new or has changed, so that an update accepts it.
    pub fn is_change(&self) -> bool {
        matches!(self, Self::Missing | Self::Differs(_) | Self::Resized { .. } | Self::Reformatted { .. })
    }

    /// The variant's name, in lower case.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Updated => "updated",
            Self::Missing => "missing",
            Self::Differs(_) => "differs",
            Self::Resized { .. } => "resized",
            Self::Reformatted { .. } => "reformatted",
            Self::Blank(_) => "blank",
            Self::Orphaned(_) => "orphaned",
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
            Self::Reformatted { expected, actual } => {
                write!(
                    f,
                    "its format has changed: it needs a .{actual} file, and its golden image is a .{expected} file"
                )
            }
            Self::Blank(cause) => write!(f, "none of its objects reaches the screen: {cause}"),
            Self::Orphaned(path) => write!(f, "no scene gives the golden image {}", path.display()),
            Self::Broken(error) => error.fmt(f),
        }
    }
}

/// One picture of a suite, one scene that could not be loaded, or one golden image with no scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CaseResult {
    /// The scene's path under the suite's folder with no extension, then the case's suffix.
    pub name: String,
    /// The scene file or the Unity asset; empty if it has gone.
    pub scene: PathBuf,
    /// What became of it.
    pub outcome: Outcome,
    /// How long it took.
    pub time: Duration,
    /// The command line that accepts this change, if the suite was [given one](super::Suite::with_command).
    pub command: Option<String>,
}

/// The results of a suite. It shows as one line of counts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// By scene name, and within a scene in the order of its cases.
    pub results: Vec<CaseResult>,
    /// Golden images that no scene gives any more. Each is a failure too, unless they were pruned.
    pub orphans: Vec<PathBuf>,
    /// Whether those were deleted.
    pub pruned: bool,
    /// Unused images in the store that are not known to be this suite's golden images. They are never deleted.
    pub other_images: Vec<PathBuf>,
    /// What its scenes [assume](crate::scene::Scene::notes), each once.
    pub notes: BTreeSet<String>,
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
