//! Unity's `.shader` files: ShaderLab, the C preprocessor and HLSL.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::{ColorSpace, Error, Property, Result, Shader};

/// What decides a variant of a shader, beside its file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// Where includes are sought after the including file's folder.
    pub include_dirs: Vec<PathBuf>,
    /// All the keywords that are on. Those that the shader does not declare are ignored.
    pub keywords: BTreeSet<String>,
    /// Gamma defines `UNITY_COLORSPACE_GAMMA`.
    pub color_space: ColorSpace,
}

/// Compiles the passes of a `.shader` file that are drawn.
pub fn compile(path: &Path, options: &Options) -> Result<Shader> {
    ShaderFile::open(path)?.compile(options)
}

/// A `.shader` file whose ShaderLab is parsed, and whose programs are not yet compiled.
#[derive(Debug)]
pub struct ShaderFile {
    path: PathBuf,
}

impl ShaderFile {
    /// Reads and parses a file.
    pub fn open(path: &Path) -> Result<Self> {
        Self::parse(path, &crate::file::read_text(path)?)
    }

    /// Parses `text` as if it were the file at `path`, which need not exist.
    pub fn parse(path: &Path, _text: &str) -> Result<Self> {
        Ok(Self { path: path.to_owned() })
    }

    /// What a material can set.
    pub fn properties(&self) -> &[Property] {
        &[]
    }

    /// The keywords that its `multi_compile` and `shader_feature` pragmas declare.
    pub fn keywords(&self, _include_dirs: &[PathBuf]) -> Result<BTreeSet<String>> {
        Ok(BTreeSet::new())
    }

    /// The keywords that the properties' defaults turn on.
    pub fn default_keywords(&self) -> BTreeSet<String> {
        BTreeSet::new()
    }

    /// Turns `keywords` on and off as Unity's inspector does when `property` is set to `value`.
    pub fn update_keywords(&self, _property: &str, _value: f32, _keywords: &mut BTreeSet<String>) {}

    /// Compiles the passes that are drawn.
    pub fn compile(&self, _options: &Options) -> Result<Shader> {
        Err(Error::in_file(&self.path, "the shader compiler is not built yet"))
    }
}
