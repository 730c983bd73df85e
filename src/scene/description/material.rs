//! Materials, and the textures that they can name.

use std::path::PathBuf;

use super::value::Assignment;
use crate::scene::origin::{Located, Origin};
use crate::scene::pattern::Pattern;
use crate::unity::ImportSettings;
use crate::{Queue, Shader, TextureSettings};

/// A shader or a `.mat` file, or both, with changes.
#[derive(Debug, Default)]
pub struct Material {
    pub name: String,
    pub origin: Origin,
    /// It replaces the file's.
    pub shader: Option<Located<ShaderSource>>,
    pub file: Option<Located<PathBuf>>,
    pub queue: Option<Queue>,
    pub keywords: Vec<Located<String>>,
    pub properties: Vec<Assignment>,
}

#[derive(Debug)]
pub enum ShaderSource {
    Kernel(Shader),
    File(PathBuf),
}

#[derive(Debug)]
pub struct Texture {
    pub name: String,
    pub source: Located<TextureSource>,
}

#[derive(Debug)]
pub enum TextureSource {
    File(PathBuf, ImportSettings),
    Generated(Pattern, TextureSettings),
}
