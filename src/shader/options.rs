//! What decides how a shader is compiled, beside its file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::version::Version;
use crate::pipeline::{ColorSpace, RenderPipeline};

/// What decides how a shader is compiled, beside its file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// Where includes are sought after the including file's folder.
    pub include_dirs: Vec<PathBuf>,
    /// All the material's keywords that are on. Those that the shader does not declare are ignored.
    /// [`super::ShaderFile::default_keywords`] gives the ones that a new material has in Unity.
    pub keywords: BTreeSet<String>,
    /// Gamma defines `UNITY_COLORSPACE_GAMMA`.
    pub color_space: ColorSpace,
    /// It decides the SubShader and the passes. By default it is the one that the shader is written for.
    pub pipeline: Option<RenderPipeline>,
    /// For `UNITY_VERSION` and `PackageRequirements`. By default it is [`Version::DEFAULT_UNITY`].
    pub unity_version: Option<Version>,
    /// The project's packages, with their versions where those are known, for `PackageRequirements`.
    /// The render pipeline's own packages count as installed whether or not they are here.
    pub packages: BTreeMap<String, Option<Version>>,
    /// Whether a URP shader with no colour pass draws its first pass with a `LightMode` of the project's own,
    /// as a renderer feature might. Otherwise such a shader is an error.
    pub draws_custom_pass: bool,
}

impl Options {
    pub(super) fn unity(&self) -> Version {
        self.unity_version.unwrap_or(Version::DEFAULT_UNITY)
    }
}
