//! Sorts the images of a store that a run did not use into golden images whose scene has gone, and all others.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::layout::{REFERENCES, SCENES, name_of, scene_names};
use super::mark;
use super::store::Store;
use super::suite::Suite;
use crate::error::Result;
use crate::file::guard;

/// The golden images that one scene's cases were compared with.
#[derive(Default)]
pub(super) struct Drawn {
    pub goldens: Vec<PathBuf>,
    /// Whether every case was drawn. If not, the scene keeps all the images that could be its own.
    pub is_whole: bool,
    pub notes: Vec<String>,
}

pub(super) struct Leftovers {
    /// Golden images of this suite that no scene gives, under the store's folder.
    pub orphans: Vec<PathBuf>,
    /// Unused images that are not known to be that.
    pub others: Vec<PathBuf>,
    /// Whether every scene has a golden image. One that has none may be an orphan's scene under a new name.
    pub may_prune: bool,
}

impl Leftovers {
    /// `drawn` follows the suite's chosen scenes.
    pub fn find(suite: &Suite, store: &Store, drawn: &[Drawn]) -> Result<Self> {
        let (images, folder, root) =
            (store.images()?, guard::target(store.folder()), guard::target(&suite.root.join(".")));
        let whole: BTreeSet<_> =
            suite.chosen.iter().zip(drawn).filter(|(_, drawn)| drawn.is_whole).map(|(name, _)| name.as_str()).collect();
        // Where a file system ignores letter case, a file in use may be listed under another spelling.
        let used: BTreeSet<_> = drawn.iter().flat_map(|drawn| &drawn.goldens).map(|path| guard::target(path)).collect();
        let is_unused = |image: &&PathBuf| {
            let (name, path) = (name_of(image), folder.join(image));
            suite.scope.has_golden(&name)
                && scene_names(&name).all(|scene| whole.contains(scene) || !suite.scenes.contains_key(scene))
                && !used.contains(&guard::target(&path))
                && !guard::is_input(&path)
        };
        let has_scene = |image: &PathBuf| scene_names(&name_of(image)).any(|scene| suite.scenes.contains_key(scene));
        // `ablate render` encodes as release 0.1.0 did its golden images, so the folder must speak for those.
        let keeps_unmarked = std::cell::LazyCell::new(|| {
            (folder.ends_with(REFERENCES) && root == folder.with_file_name(SCENES))
                || images.iter().any(|image| has_scene(image) && mark::scene(&folder.join(image)).is_none())
        });
        let is_orphan = |image: &PathBuf| {
            let path = folder.join(image);
            // A link leads out of the store.
            guard::target(&path) == path
                && match mark::scene(&path) {
                    Some(scene) => scene != Path::new("") && !is_elsewhere(&folder.join(scene), &root),
                    None => *keeps_unmarked && mark::is_ablates(&path),
                }
        };
        let (orphans, others): (Vec<_>, Vec<_>) = images.iter().filter(is_unused).cloned().partition(is_orphan);
        let names: Vec<_> = images.iter().map(|image| name_of(image)).collect();
        let with_golden: BTreeSet<_> = names.iter().flat_map(|name| scene_names(name)).collect();
        Ok(Self {
            orphans,
            others: others.into_iter().map(|image| store.folder().join(image)).collect(),
            may_prune: suite.scenes.keys().all(|scene| with_golden.contains(scene.as_str())),
        })
    }
}

/// Whether `scene` lives on in another suite, which shares the store.
fn is_elsewhere(scene: &Path, root: &Path) -> bool {
    scene.is_file() && !guard::target(scene).starts_with(root)
}
