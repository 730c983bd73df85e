//! Unity's own files: settings, materials, the `.meta` files beside assets, and the GUIDs that join them.

#![allow(dead_code, reason = "scenes are not read yet")]

pub mod built_in;
mod import;
pub mod index;
mod material;
pub mod project;
pub mod serialized;
mod yaml;

pub(crate) use import::{ImportSettings, clip_files, import_model};
pub(crate) use material::MaterialFile;
