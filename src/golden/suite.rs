//! Finds scenes, draws them on all threads, and checks them against a store.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use rayon::prelude::*;
use walkdir::WalkDir;

use super::report::{Pictures, Report};
use super::store::EXTENSIONS;
use super::{CaseResult, Outcome, Store, Summary};
use crate::scene::{Assets, Options, Scene};
use crate::{Error, Renderer, Result, file};

/// One of several equal parts of a suite, parsed from `I/N` with `I` from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: NonZeroUsize,
    count: NonZeroUsize,
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts =
            |(number, count): (&str, &str)| Some(Self { number: number.parse().ok()?, count: count.parse().ok()? });
        (text.split_once('/').and_then(parts).filter(|shard| shard.number <= shard.count))
            .ok_or_else(|| Error::new(format!("`{text}` is not I/N with I from 1 to N, such as 2/4")))
    }
}

/// The scenes under a folder.
///
/// ```
/// use ablate::Renderer;
/// use ablate::golden::{Store, Suite};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let (scenes, references) = (folder.path().join("scenes"), folder.path().join("references"));
/// # ablate::write(&scenes.join("empty.toml"), b"image.size = [8, 8]")?;
/// let summary = Suite::find(scenes)?.run(&Store::new(references).updating(true), &Renderer::new(), |_| {})?;
/// assert_eq!(summary.to_string(), "1 passed (1 updated), 0 failed");
/// # Ok::<(), ablate::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Suite {
    folder: PathBuf,
    /// The names of all its scenes, and the files of those chosen, under `folder`.
    names: BTreeSet<String>,
    chosen: Vec<PathBuf>,
    options: Options,
    report: Option<PathBuf>,
}

impl Suite {
    /// Every `.toml` file under `folder`, hidden ones apart. It fails if there are none.
    pub fn find(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref().to_owned();
        if folder.is_file() {
            return Err(Error::in_file(&folder, "this is a file, and a suite is a folder of scenes")
                .help("name the folder, and choose scenes in it with --filter"));
        }
        let chosen = files(&folder, &["toml"])?;
        if chosen.is_empty() {
            return Err(Error::new(format!("there are no scenes (.toml files) under {}", folder.display()))
                .help("name the folder that holds them, or start a suite with `ablate init`"));
        }
        let mut names = BTreeSet::new();
        if let Some(twin) = chosen.iter().find(|scene| !names.insert(name_of(scene))) {
            return Err(Error::in_file(
                &folder.join(twin),
                "another scene has this name, and would share its golden image",
            ));
        }
        Ok(Self { folder, names, chosen, options: Options::default(), report: None })
    }

    /// Keeps the scenes whose name, such as `a/b`, holds any of `parts`. It fails if none does.
    pub fn filter(mut self, parts: &[impl AsRef<str>]) -> Result<Self> {
        let parts: Vec<_> = parts.iter().map(|part| part.as_ref().replace('\\', "/")).collect();
        self.chosen.retain(|scene| parts.iter().any(|part| name_of(scene).contains(part)));
        if self.chosen.is_empty() {
            let error = format!("no scene under {} has `{}` in its name", self.folder.display(), parts.join("` or `"));
            return Err(Error::new(error).suggest(&parts.concat(), &self.names));
        }
        Ok(self)
    }

    /// Keeps every Nth scene in the order of their paths, which may leave none.
    pub fn shard(mut self, Shard { number, count }: Shard) -> Self {
        self.chosen = self.chosen.into_iter().skip(number.get() - 1).step_by(count.get()).collect();
        self
    }

    /// Loads every scene with these options.
    pub fn with_options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Makes [`Self::run`] write a self-contained `index.html` in `folder`.
    pub fn with_report(self, folder: impl AsRef<Path>) -> Self {
        Self { report: Some(folder.as_ref().to_owned()), ..self }
    }

    /// How many scenes will be run.
    pub fn scene_count(&self) -> usize {
        self.chosen.len()
    }

    /// Checks every case of every scene, and shows `progress` each scene's results as it ends.
    ///
    /// A scene that cannot be drawn is one of the results. The run as a whole fails only if a
    /// golden image or the report cannot be written.
    pub fn run(&self, store: &Store, renderer: &Renderer, progress: impl Fn(&[CaseResult]) + Sync) -> Result<Summary> {
        let start = Instant::now();
        let report = self.report.as_deref().map(Report::new).transpose()?;
        let run = Run { suite: self, store, renderer, assets: Assets::new(), report: report.as_ref() };
        // One scene in hand for each thread. With a job for each scene, a thread that waits for its
        // frame would start further scenes meanwhile, and memory would grow with the suite.
        let next = AtomicUsize::new(0);
        let work = |_| {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            indices.take_while(|&index| index < self.chosen.len()).map(|index| {
                let tested = run.scene(&self.chosen[index])?;
                progress(&tested.results);
                Ok((index, tested))
            })
        };
        let mut scenes: Vec<_> = renderer
            .install(|| (0..rayon::current_num_threads()).into_par_iter().flat_map_iter(work).collect::<Result<_>>())?;
        scenes.sort_by_key(|(index, _)| *index);

        let orphans = self.orphans(store, scenes.iter().map(|(index, tested)| (&self.chosen[*index], tested)))?;
        let results = scenes.into_iter().flat_map(|(_, tested)| tested.results).collect();
        let summary = Summary { results, orphans, time: start.elapsed() };
        report.map(|report| report.finish(&summary.to_string(), &summary.orphans)).transpose()?;
        Ok(summary)
    }

    /// A scene that was left out or is broken may have any cases, so it keeps all its golden images.
    fn orphans<'a>(
        &self,
        store: &Store,
        tested: impl Iterator<Item = (&'a PathBuf, &'a Tested)>,
    ) -> Result<Vec<PathBuf>> {
        let (mut unknown, mut used) = (self.names.clone(), BTreeSet::new());
        for (scene, tested) in tested {
            used.extend(&tested.goldens);
            if tested.goldens.len() == tested.results.len() {
                unknown.remove(&name_of(scene));
            }
        }
        let may_have_scene = |golden: &Path| {
            let name = name_of(golden);
            unknown.contains(&name) || name.match_indices('@').any(|(suffix, _)| unknown.contains(&name[..suffix]))
        };
        // Where a file system ignores letter case, a file in use may be listed under another spelling.
        let used: BTreeSet<_> = used.into_iter().filter_map(|path| path.canonicalize().ok()).collect();
        let goldens = files(store.folder(), &EXTENSIONS)?.into_iter().filter(|golden| !may_have_scene(golden));
        let is_unused = |path: &PathBuf| path.canonicalize().is_ok_and(|path| !used.contains(&path));
        Ok(goldens.map(|golden| store.folder().join(golden)).filter(is_unused).collect())
    }
}

/// What came of one scene.
#[derive(Default)]
struct Tested {
    results: Vec<CaseResult>,
    /// One for each case that was drawn.
    goldens: Vec<PathBuf>,
}

struct Run<'a> {
    suite: &'a Suite,
    store: &'a Store,
    renderer: &'a Renderer,
    assets: Assets,
    report: Option<&'a Report>,
}

impl Run<'_> {
    fn scene(&self, relative: &Path) -> Result<Tested> {
        let (path, mut start) = (self.suite.folder.join(relative), Instant::now());
        let Tested { mut results, mut goldens } = Tested::default();
        let mut record = |suffix: &str, outcome: Outcome, pictures: Option<Pictures>| {
            let name = name_of(relative) + suffix;
            self.report.map(|report| report.add(&name, &outcome, pictures)).transpose()?;
            let time = std::mem::replace(&mut start, Instant::now()).elapsed();
            results.push(CaseResult { name, scene: path.clone(), outcome, time });
            Ok::<_, Error>(())
        };
        match Scene::load_with(&path, &self.suite.options, &self.assets) {
            Err(error) => record("", Outcome::Broken(error), None)?,
            Ok(scene) => {
                for case in scene.cases() {
                    let drawn =
                        scene.case_frame(case).and_then(|frame| Ok((self.renderer.render(&frame)?, frame.target)));
                    let (actual, target) = match drawn {
                        Ok(drawn) => drawn,
                        Err(error) => {
                            record(case.suffix(), Outcome::Broken(error), None)?;
                            continue;
                        }
                    };
                    let mut name = relative.with_extension("").into_os_string();
                    name.push(case.suffix());
                    let (outcome, expected) = self.store.compare(name.as_ref(), &actual)?;
                    goldens.push(self.store.path(name.as_ref(), &actual));
                    let pictures =
                        Pictures { expected: expected.as_ref(), actual: &actual, color_space: target.color_space };
                    record(case.suffix(), outcome, Some(pictures))?;
                }
            }
        }
        Ok(Tested { results, goldens })
    }
}

/// A relative path with no extension, and `/` between its parts on every system.
fn name_of(relative: &Path) -> String {
    relative.with_extension("").to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The files under `folder` with one of these extensions, sorted and relative to it. A folder that
/// does not exist has none.
fn files(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_wanted = |path: &Path| extensions.iter().any(|extension| file::has_extension(path, extension));
    let mut found = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown) {
        let path = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry.into_path(),
            Err(cause) if cause.loop_ancestor().is_some() => continue,
            // A dangling link is listed, so that it fails when it is read.
            Err(cause) => match cause.path() {
                Some(path) if !path.exists() => path.to_owned(),
                _ => return Err(Error::new(format!("cannot list {}: {cause}", folder.display()))),
            },
        };
        found.extend(path.strip_prefix(folder).ok().filter(|relative| is_wanted(relative)).map(Path::to_owned));
    }
    Ok(found)
}
