//! Our own texts for Unity's includes, and the names that lead to them.

use std::path::Path;

use crate::shader::source::{File, Sources, Span};

#[derive(Clone, Copy)]
pub struct StandIn {
    name: &'static str,
    text: &'static str,
}

macro_rules! stand_in {
    ($name:literal) => {
        StandIn { name: $name, text: include_str!(concat!("../include/", $name)) }
    };
}

/// Each stand-in, with the other includes of the built-in pipeline that it serves for.
const BUILT_IN: &[(StandIn, &[&str])] = &[
    (StandIn::SHADER_VARIABLES, &["HLSLSupport.cginc", "UnityShaderUtilities.cginc", "UnityInstancing.cginc"]),
    (stand_in!("UnityCG.cginc"), &[]),
    (LIGHTING, &["UnityLightingCommon.cginc", "UnityStandardConfig.cginc"]),
    (stand_in!("UnityStandardUtils.cginc"), &[]),
    (stand_in!("AutoLight.cginc"), &[]),
    (stand_in!("UnityUI.cginc"), &[]),
    (stand_in!("UnitySprites.cginc"), &[]),
];

const LIGHTING: StandIn = stand_in!("Lighting.cginc");

/// Includes of the built-in pipeline that add only what is not supported to `Lighting.cginc`.
const BUILT_IN_IN_PART: &[&str] = &[
    "UnityIndirect.cginc",
    "UnityBuiltin2xTreeLibrary.cginc",
    "TerrainSplatmapCommon.cginc",
    "UnityStandardCoreForwardSimple.cginc",
    "UnityStandardParticleShadow.cginc",
    "SpeedTreeCommon.cginc",
    "UnityPBSLighting.cginc",
    "UnityStandardBRDF.cginc",
    "UnityGlobalIllumination.cginc",
    "UnityImageBasedLighting.cginc",
    "UnityShadowLibrary.cginc",
    "UnityDeprecated.cginc",
    "UnityGBuffer.cginc",
    "UnityMetaPass.cginc",
    "UnityDeferredLibrary.cginc",
    "UnityStandardCore.cginc",
    "UnityStandardCoreForward.cginc",
    "UnityStandardInput.cginc",
    "UnityStandardMeta.cginc",
    "UnityStandardShadow.cginc",
    "UnityStandardParticles.cginc",
    "UnityStandardParticleInstancing.cginc",
    "UnityCustomRenderTexture.cginc",
    "UnityBuiltin3xTreeLibrary.cginc",
    "TerrainEngine.cginc",
    "Tessellation.cginc",
];

const URP_CORE: StandIn = stand_in!("urp/Core.hlsl");
const URP_FULLSCREEN: StandIn = stand_in!("urp/Fullscreen.hlsl");
const URP_COMMON: StandIn = stand_in!("urp/Common.hlsl");

/// The same for the packages of URP, by the names of the files in any of their folders.
const URP: &[(StandIn, &[&str])] = &[
    (URP_FULLSCREEN, &[]),
    (stand_in!("urp/Blit.hlsl"), &[]),
    (URP_COMMON, &["Macros.hlsl", "Texture.hlsl", "CommonMaterial.hlsl", "Packing.hlsl"]),
    (stand_in!("urp/Color.hlsl"), &[]),
    (stand_in!("urp/SpaceTransforms.hlsl"), &[]),
    (URP_CORE, &["Input.hlsl", "UnityInput.hlsl", "ShaderVariablesFunctions.hlsl", "ShaderPass.hlsl"]),
    (stand_in!("urp/Lighting.hlsl"), &["Shadows.hlsl", "RealtimeLights.hlsl"]),
    (stand_in!("urp/ShaderGraphFunctions.hlsl"), &["Functions.hlsl"]),
    (stand_in!("urp/SurfaceData.hlsl"), &[]),
    (stand_in!("urp/SurfaceInput.hlsl"), &[]),
    (stand_in!("urp/UnlitInput.hlsl"), &["LitInput.hlsl", "SimpleLitInput.hlsl"]),
    (stand_in!("urp/DeclareDepthTexture.hlsl"), &["DeclareOpaqueTexture.hlsl", "DeclareNormalsTexture.hlsl"]),
];

/// What both pipelines share. Only stand-ins include it.
const ENGINE: StandIn = stand_in!("engine.hlsl");

const PIPELINE_PACKAGES: [&str; 2] = ["Packages/com.unity.render-pipelines.", "Packages/com.unity.shadergraph/"];

pub fn is_pipeline_package(path: &str) -> bool {
    PIPELINE_PACKAGES
        .iter()
        .any(|start| path.get(..start.len()).is_some_and(|written| written.eq_ignore_ascii_case(start)))
}

/// The includes of the built-in pipeline.
pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    BUILT_IN
        .iter()
        .flat_map(|(stand_in, others)| others.iter().copied().chain([stand_in.name]))
        .chain(BUILT_IN_IN_PART.iter().copied())
}

impl StandIn {
    /// What comes before every program.
    pub const INTRINSICS: Self = stand_in!("intrinsics.hlsl");
    /// What comes before a `CGPROGRAM` as well.
    pub const SHADER_VARIABLES: Self = stand_in!("UnityShaderVariables.cginc");

    /// The stand-in for `path`, and whether it is meant to have all that the real one has.
    pub(super) fn named(path: &str) -> Option<(Self, bool)> {
        let file_name = |path: &'static str| path.rsplit('/').next().unwrap_or(path);
        let wanted = path.rsplit('/').next().unwrap_or(path);
        let is_wanted = |name: &&'static str| file_name(name).eq_ignore_ascii_case(wanted);
        let find = |table: &[(Self, &[&'static str])]| {
            let entry =
                table.iter().find(|(stand_in, others)| is_wanted(&stand_in.name) || others.iter().any(is_wanted));
            entry.map(|&(stand_in, _)| (stand_in, true))
        };
        if !is_pipeline_package(path) {
            let in_part = BUILT_IN_IN_PART.iter().any(is_wanted).then_some((LIGHTING, false));
            return find(BUILT_IN).or(in_part);
        }
        let package = path.split('/').nth(1).unwrap_or_default().to_ascii_lowercase();
        match package.rsplit('.').next() {
            Some("universal" | "lightweight") if is_wanted(&"Common.hlsl") => Some((URP_FULLSCREEN, false)),
            Some("universal" | "lightweight") => find(URP).or(Some((URP_CORE, false))),
            Some("core" | "shadergraph") => find(URP).or(Some((URP_COMMON, false))),
            _ => None,
        }
    }

    /// The stand-in that another includes as `name`.
    pub(super) fn own(name: &str) -> Option<Self> {
        BUILT_IN.iter().chain(URP).map(|(stand_in, _)| *stand_in).chain([ENGINE]).find(|stand_in| stand_in.name == name)
    }

    /// The include that a shader lacks, if it uses `name` and that is the fault.
    pub fn declaring(name: &str) -> Option<&'static str> {
        let declares = |line: &str| {
            let mut words = line.split([' ', '(', ';', ',']);
            line.starts_with(|first: char| first == '#' || first.is_ascii_lowercase()) && words.nth(1) == Some(name)
        };
        let mut stand_ins = BUILT_IN.iter().chain(URP).map(|(stand_in, _)| stand_in);
        let found = stand_ins.find(|stand_in| stand_in.text.lines().any(declares))?;
        Some(match found.name {
            "urp/Lighting.hlsl" => "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl",
            "urp/Core.hlsl" | "urp/Common.hlsl" | "urp/SpaceTransforms.hlsl" => {
                "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
            }
            other if other.starts_with("urp/") => return None,
            other => other,
        })
    }

    pub(super) fn load<'a>(self, sources: &Sources<'a>, included_at: Option<Span>) -> File<'a> {
        let path = format!("<ablate>/{}", self.name);
        sources.find(Path::new(&path)).unwrap_or_else(|| sources.add(Path::new(&path), self.text, true, included_at))
    }
}
