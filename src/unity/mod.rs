//! Unity's own files: materials, the `.meta` files beside assets, and the GUIDs that join them.

mod import;
mod material;
mod project;
mod yaml;

pub(crate) use import::ImportSettings;
pub(crate) use material::MaterialFile;
pub(crate) use project::AssetIndex;
