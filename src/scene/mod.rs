//! Scene files: TOML in, a [`Frame`] for any time out. `docs/scenes.md` describes the format.
//!
//! ```
//! use ablate::{Renderer, scene::Scene};
//!
//! let scene = Scene::load("scenes/dissolve.toml")?;
//! let pixels = Renderer::new().render(&scene.frame(scene.time())?)?;
//! assert_eq!(pixels.extension(), "png");
//! # Ok::<(), ablate::Error>(())
//! ```

mod assets;
mod cases;
mod figure;
mod globals;
mod materials;
mod objects;
mod options;
mod particles;
mod pattern;
mod preview;
mod property;
mod random;
mod read;
mod source;
mod textures;
mod track;
mod view;

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

pub use assets::Assets;
pub use cases::Case;
use cases::Sweep;
use globals::Globals;
use materials::{Materials, Workshop};
use objects::{Models, Objects};
pub use options::{Options, Setting};
use particles::Emitter;
use property::{KeyedMaterial, KeyedValue};
use read::Value;
use source::Source;
use textures::Textures;
use view::View;

use crate::{Error, Frame, Result, Target};

/// The most draws in one frame.
const MAX_DRAWS: usize = 1_000_000;
const KEYS: &str = "image camera light keywords globals textures materials objects emitters test";

/// A loaded scene, which gives a [`Frame`] for any time.
#[derive(Debug)]
pub struct Scene {
    view: View,
    globals: BTreeMap<String, KeyedValue>,
    materials: Vec<KeyedMaterial>,
    objects: Objects,
    emitters: Vec<Emitter>,
    cases: Vec<Case>,
    notes: Vec<String>,
    /// Kept if cases set properties, since a value may choose another shader or texture.
    origin: Option<(Source, Options, Assets)>,
}

impl Scene {
    /// Loads a scene file, or makes the preview of a `.shader` file, a `.mat` file or a built-in kernel.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &Options::default(), &Assets::new())
    }

    /// The same with changes, and through a cache that other scenes may share.
    pub fn load_with(path: impl AsRef<Path>, options: &Options, assets: &Assets) -> Result<Self> {
        let path = path.as_ref();
        if preview::is_wanted(path) {
            let (source, note) = preview::scene(path, options, assets)?;
            let mut scene = Self::read(&source, options, assets, &[])?;
            scene.notes.extend(note);
            return Ok(scene);
        }
        if options.mesh.is_some() {
            return Err(Error::in_file(path, "only the preview of a shader or a material takes a mesh"));
        }
        Self::read(&Source::open(path)?, options, assets, &[])
    }

    /// Loads `text` as if it were the scene file at `path`, which need not exist.
    pub fn parse(path: impl AsRef<Path>, text: &str, options: &Options, assets: &Assets) -> Result<Self> {
        Self::read(&Source::file(path.as_ref(), text.to_owned())?, options, assets, &[])
    }

    /// `choices` are those of a case.
    fn read(source: &Source, options: &Options, assets: &Assets, choices: &[usize]) -> Result<Self> {
        let root = source.parse()?;
        let scene = Value::root(source, "scene", &root).table(KEYS)?;
        let view = View::read(scene, options)?;
        let test = scene.section("test", "times set")?;
        let sweeps = Sweep::read_all(test)?;
        let cases = cases::read(test, &sweeps)?;

        let values: Vec<_> = options.settings.iter().map(Setting::value).collect();
        let overrides = options.settings.iter().zip(&values).map(|(setting, value)| setting.with_value(value));
        let overrides = overrides.chain(sweeps.iter().zip(choices).map(|(sweep, &choice)| sweep.choose(choice)));
        let mut globals = Globals::read(scene)?;
        let overrides: Vec<_> = overrides.filter(|&set| !globals.claim(set)).collect();

        let object_tables = scene.tables("objects", objects::KEYS)?;
        let load_materials = || {
            let keywords = scene.or("keywords", Vec::new(), Value::names)?;
            let (textures, color_space) = (Textures::load(scene, assets)?, view.target.color_space);
            Materials::load(scene, &overrides, Workshop { textures, assets, options, color_space, keywords })
        };
        let (materials, models) = rayon::join(load_materials, || Models::load(&object_tables, assets));
        let mut materials = materials?;
        let objects = Objects::read(&object_tables, &models?, &mut materials, &view)?;

        let emitters = Emitter::read_all(scene, &objects, &mut materials, &view)?;
        let (globals, notes) = globals.finish(&overrides, &materials)?;
        let origin = (!sweeps.is_empty()).then(|| (source.clone(), options.clone(), assets.clone()));
        Ok(Self { view, globals, materials: materials.made, objects, emitters, cases, notes, origin })
    }

    /// The time that the file or the options give, in seconds.
    pub fn time(&self) -> f32 {
        self.view.time
    }

    /// The image that its frames are drawn into.
    pub fn target(&self) -> Target {
        self.view.target
    }

    /// What its user should know: a preview's stand-ins, and globals that no shader reads.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The frame at `time`, which depends on nothing else. Its skinned meshes and particles have
    /// only the streams that their own materials read.
    pub fn frame(&self, time: f32) -> Result<Frame> {
        if !time.is_finite() {
            return Err(Error::new(format!("the time must be finite, not {time}")));
        }
        let mut frame = self.view.frame(time);
        frame.globals = self.globals.iter().map(|(name, value)| (name.clone(), value.at(time))).collect();
        let materials: Vec<_> = self.materials.iter().map(|material| material.at(time)).collect::<Result<_>>()?;
        frame.draws = self.objects.draws(&materials, time);
        self.emitters.iter().try_for_each(|emitter| emitter.draw(&self.objects, &materials, &mut frame))?;
        Ok(frame)
    }

    /// The pictures that `[test]` lists, or else the one at the scene's own time.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// The frame of one of [`Self::cases`].
    pub fn case_frame(&self, case: &Case) -> Result<Frame> {
        let time = case.time.unwrap_or(self.time());
        match &self.origin {
            Some((source, options, assets)) => Self::read(source, options, assets, &case.choices)?.frame(time),
            None => self.frame(time),
        }
    }
}

/// Maps on rayon's threads. The error is the first in the list, whichever thread met one first.
fn in_parallel<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> Result<U> + Sync + Send) -> Result<Vec<U>> {
    items.par_iter().map(work).collect::<Vec<_>>().into_iter().collect()
}
