//! Reads a scene file's TOML into a [`Description`]. `docs/scenes.md` describes the format.

mod cases;
mod emitters;
mod keys;
mod materials;
mod objects;
pub mod properties;
mod text;
mod textures;
mod value;
mod view;

use std::path::Path;
use std::sync::Arc;

use materials::MaterialNames;
use value::Value;

use super::description::Description;
use crate::Result;
use crate::origin::SourceFile;

const KEYS: &str = "image render camera light keywords globals textures materials objects emitters test";

pub(super) fn open(path: &Path) -> Result<Description> {
    read(path, text::open(path)?)
}

/// Reads `text` as if it were the file at `path`.
pub(super) fn read(path: &Path, text: String) -> Result<Description> {
    let source = Arc::new(SourceFile { path: path.to_owned(), text });
    let root = text::parse(&source)?;
    let scene = Value::root(&source, "scene", &root).table(KEYS)?;
    let mut description = Description { origin: scene.value.origin(), ..Description::default() };
    view::read(scene, &mut description)?;
    description.tests = cases::read(scene)?;
    description.keywords = scene.or("keywords", Vec::new(), Value::names)?;
    description.globals = properties::assignments(scene, "globals")?;
    description.textures = textures::read(scene)?;
    description.materials = scene.entries("materials")?.into_iter().map(materials::read).collect::<Result<_>>()?;
    let materials = MaterialNames::of(&description.materials);
    let objects = objects::read(scene, &materials, &mut description.models, &mut description.objects)?;
    for table in scene.tables("emitters", emitters::KEYS)? {
        description.emitters.push(emitters::read(table, &objects, &materials)?);
    }
    Ok(description)
}
