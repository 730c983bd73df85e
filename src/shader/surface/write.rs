//! The text around a surface shader's own code: commands and includes before it, and macros that fit
//! `program.hlsl` to it after.

use super::analysis::Analysis;
use super::directive::{Directive, Transparency};
use crate::pipeline::LightMode;
use crate::shader::hlsl::Member;

/// The passes that Unity's forward path gets from a surface shader.
pub fn modes(directive: &Directive<'_>) -> impl Iterator<Item = LightMode> + use<> {
    let add = (!directive.has("noforwardadd")).then_some(LightMode::ForwardAdd);
    [LightMode::ForwardBase].into_iter().chain(add).chain(directive.has("addshadow").then_some(LightMode::ShadowCaster))
}

pub fn pass_name(mode: &LightMode) -> &'static str {
    if *mode == LightMode::ShadowCaster { "ShadowCaster" } else { "FORWARD" }
}

/// The ShaderLab commands of a pass.
pub fn commands(directive: &Directive<'_>, mode: &LightMode) -> String {
    use Transparency::*;
    let state = match (mode, directive.transparency()) {
        (LightMode::ShadowCaster, _) => "ZWrite On ZTest LEqual",
        (LightMode::ForwardBase, Opaque) => "",
        (LightMode::ForwardBase, Fade | BlendedDecal) => "ZWrite Off Blend SrcAlpha OneMinusSrcAlpha",
        (LightMode::ForwardBase, Premultiplied) => "ZWrite Off Blend One OneMinusSrcAlpha",
        (_, Fade | BlendedDecal) => "ZWrite Off Blend SrcAlpha One",
        _ => "ZWrite Off Blend One One",
    };
    let is_caster = *mode == LightMode::ShadowCaster;
    let mask = if !is_caster && (directive.has("alpha") || directive.has("alphatest")) { " ColorMask RGB" } else { "" };
    let (name, tag) = (pass_name(mode), mode.tag().unwrap_or_default());
    format!("Name \"{name}\"\nTags {{ \"LightMode\" = \"{tag}\" }}\n{state}{mask}\n")
}

fn applies_fog(directive: &Directive<'_>) -> bool {
    !directive.has("nofog") && !directive.has("finalcolor")
}

/// The pragmas that declare a pass's variants.
pub fn variants(directive: &Directive<'_>, mode: &LightMode) -> String {
    let is_shadowed = !directive.has("noshadow") && !directive.has("alpha");
    let mut pragmas = vec![match mode {
        LightMode::ShadowCaster => "multi_compile_shadowcaster",
        LightMode::ForwardAdd if is_shadowed && directive.has("fullforwardshadows") => {
            "multi_compile_fwdadd_fullshadows"
        }
        LightMode::ForwardAdd => "multi_compile_fwdadd",
        _ if is_shadowed => "multi_compile_fwdbase",
        _ => "multi_compile_fwdbasealpha",
    }];
    pragmas.extend((applies_fog(directive) && *mode != LightMode::ShadowCaster).then_some("multi_compile_fog"));
    pragmas.extend(directive.has("noambient").then_some("skip_variants LIGHTPROBE_SH"));
    pragmas.extend(directive.has("novertexlights").then_some("skip_variants VERTEXLIGHT_ON"));
    pragmas.iter().map(|pragma| format!("#pragma {pragma}\n")).collect()
}

/// What the shader's own code can use without declaring it.
pub fn prelude(directive: &Directive<'_>, writes_normal: bool) -> String {
    let blending = match directive.transparency() {
        Transparency::Fade => "#define _ALPHABLEND_ON 1\n",
        Transparency::Premultiplied => "#define _ALPHAPREMULTIPLY_ON 1\n",
        _ => "",
    };
    let model = if directive.is_physically_based() { "#include \"UnityPBSLighting.cginc\"\n" } else { "" };
    let normals = if writes_normal {
        "#define INTERNAL_DATA half3 internalSurfaceTtoW0; half3 internalSurfaceTtoW1; half3 internalSurfaceTtoW2;\n\
         #define WorldNormalVector(data, n) \
         mul(float3x3(data.internalSurfaceTtoW0, data.internalSurfaceTtoW1, data.internalSurfaceTtoW2), (float3)(n))\n\
         #define WorldReflectionVector(data, n) reflect(data.worldRefl, WorldNormalVector(data, n))\n"
    } else {
        "#define INTERNAL_DATA\n\
         #define WorldNormalVector(data, n) n\n\
         #define WorldReflectionVector(data, n) data.worldRefl\n"
    };
    format!(
        "#define SHADER_TARGET_SURFACE 1\n{blending}#include \"UnityShaderVariables.cginc\"\n#include \"UnityCG.cginc\"\n\
         #include \"Lighting.cginc\"\n{model}#include \"AutoLight.cginc\"\n{normals}"
    )
}

/// Where a member of the surface function's input gets its value.
enum Supply<'m> {
    /// A UV set, with a texture's tiling and offset.
    Uv {
        set: &'static str,
        texture: &'m str,
    },
    Vertex(&'static str),
    Fragment(&'static str),
    /// The parameter for the side that is seen.
    Face,
    /// The shader's vertex function, if anywhere.
    Custom,
}

fn supply(member: &Member, writes_normal: bool) -> Supply<'_> {
    let sets = [("uv2", "texcoord1"), ("uv3", "texcoord2"), ("uv4", "texcoord3"), ("uv", "texcoord")];
    match (member.name.as_str(), member.semantic.as_deref().unwrap_or_default()) {
        (_, "COLOR" | "COLOR0") => Supply::Vertex("v.color"),
        (_, "VFACE" | "FACE" | "SV_ISFRONTFACE") => Supply::Face,
        ("screenPos", _) => Supply::Vertex("ComputeScreenPos(clipPosition)"),
        ("worldPos", _) => Supply::Fragment("i.position"),
        ("viewDir", _) if writes_normal => Supply::Fragment("mul(worldToTangent, toCamera)"),
        ("viewDir", _) => Supply::Fragment("toCamera"),
        // These two then have meaning only through `WorldNormalVector` and `WorldReflectionVector`.
        ("worldNormal", _) if writes_normal => Supply::Fragment("0"),
        ("worldRefl", _) if writes_normal => Supply::Fragment("-toCamera"),
        ("worldNormal", _) => Supply::Fragment("i.normal"),
        ("worldRefl", _) => Supply::Vertex("reflect(-UnityWorldSpaceViewDir(o.position), o.normal)"),
        ("internalSurfaceTtoW0", _) if writes_normal => Supply::Fragment("transpose(worldToTangent)[0]"),
        ("internalSurfaceTtoW1", _) if writes_normal => Supply::Fragment("transpose(worldToTangent)[1]"),
        ("internalSurfaceTtoW2", _) if writes_normal => Supply::Fragment("transpose(worldToTangent)[2]"),
        (name, _) => match sets.into_iter().find_map(|(prefix, set)| Some((set, name.strip_prefix(prefix)?))) {
            Some((set, texture)) if !texture.is_empty() => Supply::Uv { set, texture },
            _ => Supply::Custom,
        },
    }
}

/// The uniforms, macros and functions that follow the shader's own code.
pub fn program(directive: &Directive<'_>, analysis: &Analysis) -> String {
    let Analysis { input, output, vertex, writes_normal, uses_gi, takes_view, uniforms } = analysis;
    let mut declared: Vec<_> = uniforms.clone();
    let [mut text, mut at_vertex, mut at_fragment, mut face] = [const { String::new() }; 4];
    let mut declare = |ty: &str, name: String| {
        if !declared.contains(&name) {
            text += &format!("{ty} {name};\n");
            declared.push(name);
        }
    };
    for member in &input.members {
        // A member may be longer than its value, and is then filled from the start.
        let first =
            |len: usize| format!("data.{}{}", member.name, if member.ty.size() > len { &".xyz"[..=len] } else { "" });
        match supply(member, *writes_normal) {
            Supply::Uv { set, texture } => {
                declare("float4", format!("{texture}_ST"));
                let value = format!("TRANSFORM_TEX(v.{set}, {texture})");
                // Amplify's shaders give the macro four components.
                let padded = if member.ty.size() > 2 { format!("surface_padded({value})") } else { value };
                at_vertex += &format!(" o.data.{} = {padded};", member.name);
            }
            Supply::Vertex(value) => at_vertex += &format!(" o.data.{} = {value};", member.name),
            Supply::Fragment(value) => at_fragment += &format!(" {} = {value};", first(3)),
            Supply::Face => {
                face = format!(", {} face : {}", member.ty, member.semantic.as_deref().unwrap_or_default());
                at_fragment += &format!(" data.{} = face;", member.name);
            }
            Supply::Custom => {}
        }
    }
    let option = |name| directive.value(name).map(|value| value.text.to_owned());
    if let Some(cutoff) = option("alphatest") {
        declare("float", cutoff);
    }

    let (model, view) = (directive.model.text, if *takes_view { "view, " } else { "" });
    let light = if *uses_gi { format!("{view}gi") } else { format!("toLight, {view}attenuation") };
    let data = if vertex.as_ref().is_some_and(|(_, fills_input)| *fills_input) { ", data" } else { "" };
    let keeps_alpha = directive.transparency() != Transparency::Opaque || directive.has("keepalpha");
    let flag = |on: bool| Some(u8::from(on).to_string());
    let macros = [
        ("INPUT", Some(input.name.clone())),
        ("OUTPUT", Some(output.name.clone())),
        ("APPDATA", Some(vertex.as_ref().map_or("appdata_full", |(ty, _)| ty).to_owned())),
        ("MODIFY_VERTEX(v, data)", Some(option("vertex").map(|name| format!("{name}(v{data});")).unwrap_or_default())),
        ("VERTEX_INPUTS", Some(at_vertex)),
        ("FRAGMENT_INPUTS", Some(at_fragment)),
        ("FACE_PARAMETER", Some(face)),
        ("DEFAULTS", Some(if output.has("Occlusion") { "s.Occlusion = 1;" } else { "" }.to_owned())),
        ("FUNCTION", Some(directive.function.text.to_owned())),
        ("CUTOFF", option("alphatest")),
        ("GI", uses_gi.then(|| format!("Lighting{model}_GI"))),
        ("LIGHTING", Some(format!("Lighting{model}(s, {light})"))),
        ("FINAL_COLOR", option("finalcolor")),
        ("WRITES_NORMAL", flag(*writes_normal)),
        ("USES_GI", flag(*uses_gi)),
        ("HALF_AS_VIEW", flag(directive.has("halfasview"))),
        ("APPLIES_FOG", flag(applies_fog(directive))),
        ("KEEPS_ALPHA", flag(keeps_alpha)),
    ];
    text.extend(
        macros.iter().filter_map(|(name, body)| Some(format!("#define SURFACE_{name} {}\n", body.as_ref()?.trim()))),
    );
    text + "\n" + include_str!("program.hlsl")
}
