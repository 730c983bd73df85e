//! What a pass is for, and which passes each render pipeline draws into the picture.

use super::RenderPipeline;
use crate::error::nearest;

macro_rules! light_modes {
    ($($(#[$doc:meta])* $variant:ident = $tag:literal,)*) => {
        /// A pass's `LightMode` tag, which tells the render pipeline when to draw it.
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum LightMode {
            /// It has no such tag, and both pipelines draw it.
            #[default]
            Untagged,
            $($(#[$doc])* $variant,)*
            /// A tag that no pipeline here knows, as it is written.
            Other(String),
        }

        impl LightMode {
            /// All that have a tag of their own.
            pub const KNOWN: &[Self] = &[$(Self::$variant),*];

            /// The tag's value.
            pub fn tag(&self) -> Option<&str> {
                match self {
                    Self::Untagged => None,
                    $(Self::$variant => Some($tag),)*
                    Self::Other(tag) => Some(tag),
                }
            }
        }
    };
}

light_modes! {
    /// Built-in: drawn once, with no light.
    Always = "Always",
    /// Built-in: the main light and ambient light.
    ForwardBase = "ForwardBase",
    /// Built-in: drawn again for each further light.
    ForwardAdd = "ForwardAdd",
    /// Built-in: lit at the vertices, and drawn if there is no `ForwardBase` pass.
    Vertex = "Vertex",
    /// Built-in: the same as `Always`, under a name by which a material can disable a `GrabPass`.
    GrabPass = "GrabPass",
    /// Shadow maps, and the built-in pipeline's depth texture.
    ShadowCaster = "ShadowCaster",
    /// The same as no tag.
    SrpDefaultUnlit = "SRPDefaultUnlit",
    /// URP: all lights.
    UniversalForward = "UniversalForward",
    /// URP: the same, even in a deferred renderer.
    UniversalForwardOnly = "UniversalForwardOnly",
    /// URP: the name that `UniversalForward` had before Unity 2019.3.
    LightweightForward = "LightweightForward",
    /// URP: the 2D Renderer.
    Universal2D = "Universal2D",
    /// URP: the depth texture.
    DepthOnly = "DepthOnly",
    /// URP: the depth and normals textures.
    DepthNormals = "DepthNormals",
    /// URP: the same, even in a deferred renderer.
    DepthNormalsOnly = "DepthNormalsOnly",
}

/// What Unity uses passes for that no frame here draws, and their tags.
const UNDRAWN: [(&str, &[&str]); 7] = [
    ("deferred rendering", &["Deferred", "PrepassBase", "PrepassFinal", "UniversalGBuffer", "GBuffer"]),
    ("lightmaps", &["Meta", "VertexLM", "VertexLMRGBM"]),
    ("motion vectors", &["MotionVectors", "XRMotionVectors"]),
    ("Unity's editor", &["SceneSelectionPass", "ScenePickingPass", "Picking"]),
    ("the 2D Renderer's lights", &["NormalsRendering"]),
    ("Unity 4's shadows", &["ShadowCollector"]),
    ("nothing", &["Never"]),
];

impl LightMode {
    /// What Unity uses the pass for, if that is something that ablate does not draw.
    pub fn undrawn_purpose(&self) -> Option<&'static str> {
        UNDRAWN.iter().find(|(_, tags)| tags.iter().any(|tag| self.is(tag))).map(|(purpose, _)| *purpose)
    }

    /// Whether only a render pass of the project's own can draw it.
    pub(crate) fn is_custom(&self) -> bool {
        matches!(self, Self::Other(_)) && self.undrawn_purpose().is_none()
    }

    /// The tag of Unity's of which this may be a misspelling.
    pub(crate) fn nearest_known(&self) -> Option<&'static str> {
        let undrawn = UNDRAWN.iter().flat_map(|(_, tags)| tags.iter().copied());
        nearest(self.tag()?, Self::KNOWN.iter().filter_map(Self::tag).chain(undrawn))
    }

    /// Letter case does not matter.
    pub(crate) fn of_tag(tag: Option<&str>) -> Self {
        let Some(tag) = tag.map(str::trim) else { return Self::Untagged };
        Self::KNOWN.iter().find(|known| known.is(tag)).cloned().unwrap_or_else(|| Self::Other(tag.to_owned()))
    }

    pub(crate) fn is(&self, tag: &str) -> bool {
        self.tag().is_some_and(|own| own.eq_ignore_ascii_case(tag))
    }

    /// Which of the passes with these `modes` draw an object into the picture, in the order of drawing.
    pub(crate) fn color_order(modes: &[&Self], pipeline: RenderPipeline) -> Vec<usize> {
        use LightMode::*;
        let all = |wanted: &[Self]| (0..modes.len()).filter(|&n| wanted.contains(modes[n])).collect();
        let first = |wanted: &[Self]| modes.iter().position(|mode| wanted.contains(mode));
        match pipeline {
            RenderPipeline::BuiltIn if modes.contains(&&ForwardBase) || !modes.contains(&&Vertex) => {
                all(&[Untagged, SrpDefaultUnlit, Always, GrabPass, ForwardBase, ForwardAdd])
            }
            RenderPipeline::BuiltIn => all(&[Untagged, SrpDefaultUnlit, Always, GrabPass, Vertex]),
            RenderPipeline::Urp => {
                let tags: [&[Self]; 3] =
                    [&[Untagged, SrpDefaultUnlit], &[UniversalForward, LightweightForward], &[UniversalForwardOnly]];
                let forward: Vec<_> = tags.into_iter().filter_map(first).collect();
                // A shader with nothing else to draw is meant for the 2D Renderer.
                if forward.is_empty() { first(&[Universal2D]).into_iter().collect() } else { forward }
            }
        }
    }
}
