//! Unity's importers: what the `.meta` file beside an image or a model makes of it.

mod meta;
mod model;
mod texture;

pub(crate) use model::{clip_files, import_model, import_prefab};
pub(crate) use texture::ImportSettings;
