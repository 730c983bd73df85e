//! Finds an asset by the GUID in its `.meta` file.
//!
//! A project may hold a hundred thousand of those. So the search starts beside the file that asks,
//! widens a folder at a time, opens only the `.meta` files of the kind wanted, and stops at the first hit.

use std::collections::VecDeque;
use std::fmt;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::file::has_extension;

/// The 32 hex digits that name an asset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Guid(u128);

impl Guid {
    pub fn parse(text: &str) -> Option<Self> {
        u128::from_str_radix(text, 16).ok().filter(|_| text.len() == 32).map(Self)
    }

    /// Whether it names one of the archives inside Unity, whose GUIDs have one digit that is not 0.
    pub fn is_built_in(self) -> bool {
        self.0 & !(0xf << 60) == 0
    }

    /// The GUID that a `.meta` file gives, which is on its second line.
    fn of(meta: &Path) -> Option<Self> {
        let mut head = Vec::with_capacity(512);
        fs::File::open(meta).ok()?.take(512).read_to_end(&mut head).ok()?;
        let head = encoding_rs::UTF_8.decode(&head).0;
        head.lines().find_map(|line| Self::parse(line.strip_prefix("guid:")?.trim()))
    }
}

impl fmt::Display for Guid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

/// What a material can refer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AssetKind {
    Shader,
    Texture,
    Material,
}

impl AssetKind {
    const ALL: [Self; 3] = [Self::Shader, Self::Texture, Self::Material];

    /// Those that cannot be drawn are here too, so that they are found and refused by name.
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Shader => &["shader", "shadergraph"],
            Self::Texture => &[
                "png",
                "jpg",
                "jpeg",
                "tga",
                "tif",
                "tiff",
                "bmp",
                "gif",
                "exr",
                "hdr",
                "psd",
                "psb",
                "dds",
                "ktx",
                "rendertexture",
                "cubemap",
                "asset",
            ],
            Self::Material => &["mat"],
        }
    }

    fn of(asset: &Path) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.extensions().iter().any(|extension| has_extension(asset, extension)))
    }
}

/// What one folder holds.
#[derive(Debug, Default)]
struct Listing {
    /// Sorted, with links resolved.
    folders: Vec<PathBuf>,
    /// For each kind, its `.meta` files in order.
    metas: [Vec<PathBuf>; 3],
    /// For each kind, its assets, once those files have been read.
    assets: [OnceLock<FxHashMap<Guid, PathBuf>>; 3],
}

impl Listing {
    /// A folder that cannot be read holds nothing.
    fn read(folder: &Path) -> Self {
        let mut listing = Self::default();
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let (path, name) = (entry.path(), entry.file_name());
            // Unity does not import these.
            if matches!(name.as_encoded_bytes(), [b'.', ..] | [.., b'~']) {
                continue;
            }
            match entry.file_type() {
                Ok(kind) if kind.is_dir() => listing.folders.push(path),
                Ok(kind) if kind.is_symlink() && path.is_dir() => listing.folders.extend(path.canonicalize()),
                _ if has_extension(&path, "meta") => {
                    if let Some(kind) = path.file_stem().and_then(|asset| AssetKind::of(asset.as_ref())) {
                        listing.metas[kind as usize].push(path);
                    }
                }
                _ => {}
            }
        }
        listing.folders.sort();
        listing.metas.iter_mut().for_each(|metas| metas.sort());
        listing
    }

    fn find(&self, kind: AssetKind, guid: Guid) -> Option<PathBuf> {
        let (metas, by_guid) = (&self.metas[kind as usize], &self.assets[kind as usize]);
        // In reverse, so that the first of two with one GUID stays.
        let read = || metas.iter().rev().filter_map(|meta| Some((Guid::of(meta)?, meta.with_extension("")))).collect();
        // A `.meta` file can outlive its asset.
        by_guid.get_or_init(read).get(&guid).filter(|asset| asset.exists()).cloned()
    }
}

/// Where the assets that a file refers to may be.
#[derive(Debug)]
pub(super) struct Scope {
    /// The folders whose trees are searched, in order.
    trees: Vec<PathBuf>,
    /// What messages call the whole.
    pub root: PathBuf,
}

impl Scope {
    /// The Unity project round `file`, then `other_folders`. Outside a project it is the package or
    /// repository round the file, or else the folder above the file's own.
    pub fn around(file: &Path, other_folders: &[PathBuf]) -> Self {
        let file = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        let above: Vec<_> = file.ancestors().skip(1).collect();
        let holds = |folder: &Path, name| folder.join(name).exists();
        let is_part =
            |folder: &&Path| folder.ends_with("Assets") || (folder.ends_with("Packages") && holds(folder, "../Assets"));
        let project = (above.iter().position(|folder| holds(folder, "Assets") && holds(folder, "ProjectSettings")))
            .or_else(|| above.iter().rposition(is_part).map(|part| part + 1));
        let top = project
            .or_else(|| above.iter().position(|folder| holds(folder, "package.json") || holds(folder, ".git")))
            .unwrap_or(1);
        let root = above.get(top).or(above.last()).map_or_else(PathBuf::new, PathBuf::from);
        let mut trees: Vec<_> = above.iter().take(top).map(PathBuf::from).collect();
        match project {
            Some(_) => trees.extend(["Assets", "Packages", "Library/PackageCache"].map(|part| root.join(part))),
            None => trees.push(root.clone()),
        }
        trees.extend(other_folders.iter().filter_map(|folder| folder.canonicalize().ok()));
        Self { trees, root }
    }
}

/// The folders and `.meta` files read so far, so that many materials share one search.
#[derive(Debug, Default)]
pub(crate) struct AssetIndex {
    listings: Mutex<FxHashMap<PathBuf, Arc<OnceLock<Listing>>>>,
}

impl AssetIndex {
    /// The asset with this GUID that is nearest to the scope's file.
    pub(super) fn find(&self, scope: &Scope, kind: AssetKind, guid: Guid) -> Option<PathBuf> {
        let mut seen = FxHashSet::default();
        for tree in &scope.trees {
            let mut pending = VecDeque::from([tree.clone()]);
            while let Some(folder) = pending.pop_front() {
                if !seen.insert(folder.clone().into_os_string()) {
                    continue;
                }
                let listing = self.listing(&folder);
                let listing = listing.get_or_init(|| Listing::read(&folder));
                if let Some(asset) = listing.find(kind, guid) {
                    return Some(asset);
                }
                pending.extend(listing.folders.iter().cloned());
            }
        }
        None
    }

    fn listing(&self, folder: &Path) -> Arc<OnceLock<Listing>> {
        self.listings.lock().unwrap_or_else(PoisonError::into_inner).entry(folder.to_owned()).or_default().clone()
    }
}
