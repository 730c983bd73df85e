//! A folder of golden images.

use std::path::{Path, PathBuf};

use super::report::{Pictures, Report};
use super::{Difference, Outcome};
use crate::{ColorSpace, Error, Pixels, Result};

/// An 8-bit picture is kept as PNG, and one of floats as EXR.
pub(super) const EXTENSIONS: [&str; 2] = ["png", "exr"];

/// A folder of golden images. The picture `a/b` is the file `a/b.png`, or `a/b.exr` if it holds floats.
#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
    updating: bool,
}

impl Store {
    /// The store in `folder`. It is [`Self::updating`] if the environment has `ABLATE_UPDATE=1`.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        let updating = std::env::var_os("ABLATE_UPDATE").is_some_and(|value| value == "1");
        Self { folder: folder.as_ref().to_owned(), updating }
    }

    /// Sets whether a picture that differs from its golden image, or has none, takes its place.
    pub fn updating(self, updating: bool) -> Self {
        Self { updating, ..self }
    }

    /// Its folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Compares a picture with its golden image, exactly. It fails only if an update cannot be written.
    pub fn check(&self, name: impl AsRef<Path>, picture: &Pixels) -> Result<Outcome> {
        Ok(self.compare(name.as_ref(), picture)?.0)
    }

    /// Asserts that a picture equals its golden image.
    ///
    /// # Panics
    ///
    /// If it does not. The message names an HTML report, in a temporary folder, that shows the two.
    #[track_caller]
    pub fn assert(&self, name: impl AsRef<Path>, picture: &Pixels) {
        let name = name.as_ref();
        let (outcome, expected) = match self.compare(name, picture) {
            Ok((outcome, _)) if !outcome.is_failure() => return,
            Ok(compared) => compared,
            Err(error) => panic!("{error}"),
        };
        let report = || {
            let folder = tempfile::Builder::new().prefix("ablate-").tempdir();
            let report = Report::new(&folder.map_err(|cause| Error::new(cause.to_string()))?.keep())?;
            let pictures = Pictures { expected: expected.as_ref(), actual: picture, color_space: ColorSpace::Gamma };
            report.add(&name.to_string_lossy(), &outcome, Some(pictures))?;
            report.finish("1 failed", &[])
        };
        let report = report().map_or_else(|error| error.message().to_owned(), |path| path.display().to_string());
        panic!(
            "{}: {outcome}\n  report: {report}\n  to accept the new picture, run the test with ABLATE_UPDATE=1",
            self.path(name, picture).display()
        );
    }

    /// The outcome, and the golden image as it was.
    pub(super) fn compare(&self, name: &Path, picture: &Pixels) -> Result<(Outcome, Option<Pixels>)> {
        let path = self.path(name, picture);
        let expected = path.exists().then(|| Pixels::open(&path));
        let outcome = match &expected {
            None => Outcome::Missing,
            Some(Err(error)) => Outcome::Broken(error.clone()),
            Some(Ok(expected)) if expected.size() != picture.size() => {
                Outcome::Resized { expected: expected.size(), actual: picture.size() }
            }
            Some(Ok(expected)) => Difference::between(expected, picture).map_or(Outcome::Passed, Outcome::Differs),
        };
        let expected = expected.and_then(Result::ok);
        if self.updating && outcome.is_failure() {
            picture.save(&path)?;
            return Ok((Outcome::Updated, expected));
        }
        Ok((outcome, expected))
    }

    /// The file that holds a picture's golden image, or would.
    pub(super) fn path(&self, name: &Path, picture: &Pixels) -> PathBuf {
        let [lower, upper] = [picture.extension(), &picture.extension().to_uppercase()]
            .map(|extension| self.folder.join(name).with_added_extension(extension));
        if !lower.exists() && upper.exists() { upper } else { lower }
    }
}
