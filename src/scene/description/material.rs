//! Materials, and the textures that they can name.

use std::path::{Path, PathBuf};

use super::value::Assignment;
use crate::origin::{Located, Origin};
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

impl Material {
    /// The `.mat` and `.shader` files that it names.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let shader = self.shader.as_deref().and_then(|source| match source {
            ShaderSource::File(path) => Some(path),
            ShaderSource::Kernel(_) => None,
        });
        self.file.as_deref().into_iter().chain(shader).map(PathBuf::as_path)
    }
}

#[derive(Debug)]
pub enum ShaderSource {
    Kernel(Shader),
    /// Or the path that stands for a built-in shader.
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
