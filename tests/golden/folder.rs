//! A temporary folder to fill with files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("溶解 suite").tempdir().unwrap())
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        ablate::write(&self.path(relative), contents.as_ref()).unwrap();
        self.path(relative)
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// Every file under `relative`, with its bytes and when they were written.
    pub fn snapshot(&self, relative: &str) -> BTreeMap<PathBuf, (Vec<u8>, SystemTime)> {
        let files =
            walkdir::WalkDir::new(self.path(relative)).into_iter().flatten().filter(|entry| entry.path().is_file());
        let state = |path: &Path| (fs::read(path).unwrap(), path.metadata().unwrap().modified().unwrap());
        files
            .map(|file| (file.path().strip_prefix(self.path(relative)).unwrap().to_owned(), state(file.path())))
            .collect()
    }

    /// The paths of the files under `relative`.
    #[cfg(feature = "cli")]
    pub fn names(&self, relative: &str) -> Vec<String> {
        self.snapshot(relative).keys().map(|path| path.to_string_lossy().replace('\\', "/")).collect()
    }

    /// Runs the command here, and asserts its exit status.
    #[cfg(feature = "cli")]
    #[track_caller]
    pub fn ablate(&self, status: i32, args: &str) -> crate::common::Run {
        let run = crate::common::ablate(self.0.path(), &args.split(' ').collect::<Vec<_>>());
        assert_eq!(run.status, Some(status), "{args}\n{}\n{}", run.stdout, run.stderr);
        run
    }
}

/// A suite whose golden images are up to date.
#[cfg(feature = "cli")]
pub fn suite(names: &[&str]) -> Folder {
    let folder = Folder::new();
    names.iter().for_each(|name| drop(folder.write(&format!("scenes/{name}"), square(RED))));
    folder.ablate(0, "test --update");
    folder
}

/// A 16x16 scene whose middle 8x8 pixels have this colour.
pub fn square(color: [f32; 4]) -> String {
    format!(
        "image.size = [16, 16]\ncamera = {{ position = [0, 0, -1], orthographic_size = 1 }}\n\
         materials.m = {{ shader = 'unlit-custom', properties._Color = {color:?} }}\n\
         objects = [{{ mesh = 'quad', material = 'm' }}]\n"
    )
}

pub const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
pub const BLUE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];
