//! The passes that Unity generates for a target, and their state.

use super::{Blending, Kind, Target};

const Z_TESTS: [&str; 9] = ["Always", "Never", "Less", "Equal", "LEqual", "Greater", "NotEqual", "GEqual", "Always"];
const CULLS: [&str; 3] = ["Off", "Front", "Back"];

const URP_LIGHTS: &str = "#pragma multi_compile_fog
#pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE
#pragma multi_compile _ _ADDITIONAL_LIGHTS_VERTEX _ADDITIONAL_LIGHTS
#pragma multi_compile _ _ADDITIONAL_LIGHT_SHADOWS
#pragma multi_compile _ _SHADOWS_SOFT";

const CANVAS_STATE: &str = "ZTest [unity_GUIZTestMode] ZWrite Off Cull Off Blend One OneMinusSrcAlpha ColorMask [_ColorMask]
Stencil { Ref [_Stencil] Comp [_StencilComp] Pass [_StencilOp] ReadMask [_StencilReadMask] WriteMask [_StencilWriteMask] }";

pub struct Pass {
    /// Its `LightMode`, if it has one.
    pub mode: Option<&'static str>,
    /// What follows `SHADERPASS_`.
    pub kind: &'static str,
    pub state: String,
    pub pragmas: &'static str,
}

impl Target<'_> {
    /// What stands in its SubShader's `Tags` block.
    pub fn tags(&self) -> String {
        let (render_type, queue) = match (self.kind, self.blending) {
            (Kind::Fullscreen, _) => ("Overlay", "Overlay"),
            (_, Blending::Opaque) => ("Opaque", if self.clips { "AlphaTest" } else { "Geometry" }),
            _ => ("Transparent", "Transparent"),
        };
        let pipeline = if self.is_urp { " \"RenderPipeline\" = \"UniversalPipeline\"" } else { "" };
        let preview = if matches!(self.kind, Kind::Lit | Kind::Unlit) { "" } else { " \"PreviewType\" = \"Plane\"" };
        format!("\"RenderType\" = \"{render_type}\" \"Queue\" = \"{queue}\"{pipeline}{preview}")
    }

    pub fn passes(&self) -> Vec<Pass> {
        let (prefix, z_test) = (self.prefix(), Z_TESTS[self.z_test()]);
        let [source, destination, source_alpha, destination_alpha] = self.factors();
        let blend = format!("Blend {source} {destination}, {source_alpha} {destination_alpha}");
        let cull = if self.is_open { format!("[{}]", self.cull_property()) } else { CULLS[self.cull()].into() };
        let state = match self.kind {
            Kind::Sprite => format!("ZWrite Off Cull Off {blend}"),
            Kind::Canvas => CANVAS_STATE.into(),
            Kind::Fullscreen => format!("ZTest {z_test} ZWrite Off Cull Off {blend}"),
            _ if self.is_open => format!(
                "ZTest [{prefix}_ZTest] ZWrite [{prefix}_ZWrite] Cull {cull} Blend [{prefix}_SrcBlend] [{prefix}_DstBlend]"
            ),
            _ => {
                format!("ZTest {z_test} ZWrite {} Cull {cull} {blend}", if self.writes_depth() { "On" } else { "Off" })
            }
        };
        let color = |mode, kind, pragmas| Pass { mode, kind, state: state.clone(), pragmas };
        let depth =
            |mode, kind, pragmas| Pass { mode: Some(mode), kind, state: format!("Cull {cull} ColorMask 0"), pragmas };
        let mut passes = match (self.kind, self.is_urp) {
            (Kind::Sprite, _) => return vec![color(Some("UniversalForward"), "SPRITEFORWARD", "")],
            (Kind::Canvas, _) => return vec![color(None, "CUSTOM_UI", "")],
            // URP draws one pass that has no mode, and that may be the one that grabs the picture.
            (Kind::Fullscreen, _) => return vec![color(Some("UniversalForward"), "DRAWPROCEDURAL", "")],
            (Kind::Lit, true) => {
                vec![color(Some("UniversalForward"), "FORWARD", URP_LIGHTS)]
            }
            (Kind::Unlit, true) => vec![color(None, "UNLIT", "")],
            (Kind::Unlit, false) => vec![color(Some("ForwardBase"), "UNLIT", "")],
            (Kind::Lit, false) => vec![
                color(
                    Some("ForwardBase"),
                    "FORWARD",
                    "#pragma multi_compile_fwdbase novertexlight\n#pragma multi_compile_fog",
                ),
                Pass {
                    state: "ZWrite Off Blend SrcAlpha One ColorMask RGB".into(),
                    ..color(
                        Some("ForwardAdd"),
                        "FORWARD",
                        "#pragma multi_compile_fwdadd_fullshadows\n#pragma multi_compile_fog",
                    )
                },
            ],
        };
        if self.is_open || self.object.number_or("m_CastShadows", 1) != 0 {
            let pragmas = match self.is_urp {
                true => "#pragma multi_compile _ _CASTING_PUNCTUAL_LIGHT_SHADOW",
                false => "#pragma multi_compile_shadowcaster",
            };
            passes.push(depth("ShadowCaster", "SHADOWCASTER", pragmas));
        }
        if self.is_urp {
            passes.extend((self.is_open || self.writes_depth()).then(|| depth("DepthOnly", "DEPTHONLY", "")));
            let mode = if self.kind == Kind::Lit { "DepthNormals" } else { "DepthNormalsOnly" };
            passes.push(Pass { state: format!("Cull {cull}"), ..depth(mode, "DEPTHNORMALS", "") });
        }
        passes
    }
}
