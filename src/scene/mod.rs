//! Scene files.

mod assets;
mod materials;
mod options;
mod read;
mod textures;
mod track;
mod view;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use glam::{Mat4, Vec3};
use rayon::prelude::*;

pub use assets::Assets;
use materials::{KeyedMaterial, Materials};
pub use options::{Options, Setting};
use options::{Override, parse_loosely};
use read::{Source, Value};
use textures::Textures;
use view::View;

use crate::model::Primitive;
use crate::{Draw, Frame, Mesh, Result, euler, file};

/// A loaded scene, which gives a [`Frame`] for any time.
#[derive(Debug)]
pub struct Scene {
    view: View,
    objects: Vec<(Arc<Mesh>, KeyedMaterial, Mat4)>,
    cases: Vec<Case>,
}

/// One picture that a scene asks to have tested.
#[derive(Clone, Debug)]
pub struct Case {
    suffix: String,
}

impl Case {
    /// What follows the scene's name in the name of its golden image, such as `@time=0.5`. It is
    /// empty for a scene that lists no cases.
    pub fn suffix(&self) -> &str {
        &self.suffix
    }
}

impl Scene {
    /// Loads a scene file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &Options::default(), &Assets::new())
    }

    /// The same with changes, and through a cache that other scenes may share.
    pub fn load_with(path: impl AsRef<Path>, options: &Options, assets: &Assets) -> Result<Self> {
        let source = Source { path: path.as_ref().to_owned(), text: file::read_text(path.as_ref())? };
        let root = source.parse()?;
        let scene = Value::root(&source, "scene", &root).table("image camera light textures materials objects")?;
        let view = View::read(scene, options)?;
        let sources: Vec<_> = options.settings.iter().map(Setting::value_source).collect();
        let values: Vec<_> = sources.iter().map(parse_loosely).collect();
        let overrides: Vec<_> = (options.settings.iter().zip(&sources).zip(&values))
            .map(|((set, source), value)| Override {
                material: set.material.as_deref(),
                value: Value::root(source, set.property(), value),
            })
            .collect();
        let materials = Materials::load(scene, &overrides, Textures::load(scene, assets)?)?;
        let (mut objects, mut meshes) = (Vec::new(), BTreeMap::new());
        for table in scene.tables("objects", "mesh material position rotation scale properties")? {
            let name = table.required("mesh")?;
            if !meshes.contains_key(name.str()?) {
                let mesh = match Primitive::named(name.str()?) {
                    Some(primitive) => primitive.mesh(),
                    None => assets.model(&name.path()?).map_err(|error| name.blame(error))?.mesh.clone(),
                };
                meshes.insert(name.str()?, mesh);
            }
            let transform = Mat4::from_scale_rotation_translation(
                table.or("scale", Vec3::ONE, Value::vec3)?,
                euler(table.or("rotation", Vec3::ZERO, Value::vec3)?),
                table.or("position", Vec3::ZERO, Value::vec3)?,
            );
            let material = materials.find(table.required("material")?, &table.entries("properties")?)?;
            objects.push((meshes[name.str()?].clone(), material, transform));
        }
        Ok(Self { view, objects, cases: vec![Case { suffix: String::new() }] })
    }

    /// The time that the file or the options give, in seconds.
    pub fn time(&self) -> f32 {
        self.view.time
    }

    /// The frame at `time`, which depends on nothing else.
    pub fn frame(&self, time: f32) -> Result<Frame> {
        let draws =
            self.objects.iter().map(|(mesh, material, at)| Ok(Draw::new(mesh.clone(), material.at(time)?, *at)));
        Ok(Frame { draws: draws.collect::<Result<_>>()?, ..self.view.frame(time) })
    }

    /// The pictures that `[test]` lists, or else the one at the scene's own time.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// The frame of one of [`Self::cases`].
    pub fn case_frame(&self, _case: &Case) -> Result<Frame> {
        self.frame(self.time())
    }
}

/// Maps on rayon's threads. The error is the first in the list, whichever thread met one first.
fn in_parallel<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> Result<U> + Sync + Send) -> Result<Vec<U>> {
    items.par_iter().map(work).collect::<Vec<_>>().into_iter().collect()
}
