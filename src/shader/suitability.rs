//! Which render pipeline and which packages a SubShader asks for.

use super::options::Options;
use super::parsed::Parsed;
use super::shaderlab::{Requirement, SubShader};
use super::source::Session;
use super::version::Version;
use crate::pipeline::{LightMode, RenderPipeline};

/// The packages that come with URP.
const URP_PACKAGES: [&str; 3] =
    ["com.unity.render-pipelines.universal", "com.unity.render-pipelines.core", "com.unity.shadergraph"];

/// What a SubShader's `RenderPipeline` tag says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meant {
    Any,
    Urp,
    Hdrp,
}

pub fn meant(subshader: &SubShader) -> Meant {
    match subshader.tags.get("RenderPipeline").unwrap_or_default().trim() {
        name if name.starts_with("HD") || name.starts_with("HighDefinition") => Meant::Hdrp,
        name if name.starts_with("Universal") || name.starts_with("Lightweight") => Meant::Urp,
        _ => Meant::Any,
    }
}

/// The pipeline that the first SubShader outside HDRP needs, unless it suits both.
pub fn written_for(file: &Parsed) -> Option<RenderPipeline> {
    use LightMode::*;
    let subshader = file.document.subshaders.iter().find(|subshader| meant(subshader) != Meant::Hdrp)?;
    let has = |modes: &[LightMode]| subshader.passes.iter().any(|pass| modes.contains(&pass.light_mode()));
    let session = Session::default();
    let sources = file.sources(&session);
    let includes_urp = |pass| file.pragmas(&sources, pass, &Options::default()).is_ok_and(|found| found.includes_urp);
    let has_urp_pass = has(&[UniversalForward, UniversalForwardOnly, LightweightForward, Universal2D]);
    let needs_urp = subshader.requirements.iter().any(|requirement| requirement.package == URP_PACKAGES[0]);
    if (meant(subshader) == Meant::Urp || needs_urp) && (has_urp_pass || has(&[Untagged, SrpDefaultUnlit])) {
        Some(RenderPipeline::Urp)
    } else if has(&[ForwardBase, Always, Vertex]) || subshader.has_surface() {
        Some(RenderPipeline::BuiltIn)
    } else {
        (has_urp_pass || subshader.passes.iter().any(includes_urp)).then_some(RenderPipeline::Urp)
    }
}

pub fn is_met(requirement: &Requirement, options: &Options, pipeline: RenderPipeline) -> bool {
    let Requirement { package, versions, .. } = requirement;
    let comes_with_pipeline = pipeline == RenderPipeline::Urp && URP_PACKAGES.contains(&package.as_str());
    let installed: Option<Option<Version>> = match package.as_str() {
        "unity" => Some(Some(options.unity())),
        _ => options.packages.get(package).copied().or(comes_with_pipeline.then_some(None)),
    };
    installed.is_some_and(|version| match versions.trim().strip_prefix("unity=") {
        Some(ranges) => options.unity().is_in(ranges),
        None => version.is_none_or(|version| version.is_in(versions)),
    })
}
