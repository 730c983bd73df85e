//! Unity's own files: settings, scenes, prefabs, materials, the `.meta` files beside assets, and the GUIDs that join them.

mod binary;
pub mod built_in;
pub mod curve;
mod file_ids;
pub mod hierarchy;
mod import;
pub mod index;
pub mod library;
pub mod lighting_data;
mod material;
mod mesh;
mod model_materials;
mod model_prefab;
pub mod prefab;
pub mod project;
pub mod serialized;
pub mod sprite;
mod yaml;

pub(crate) use import::{ImportSettings, clip_files, import_model};
pub(crate) use material::{MaterialFile, bind_texture, reads_texture};
