//! The program that a pass of fixed-function commands stands for.

use std::collections::BTreeMap;

use super::shaderlab::{Color, ColorMaterial, FixedFunction, Material, Setting};
use crate::pipeline::CompareFunction;

/// Light from the eight lights that the engine gives in view space. Their colours are twice what
/// fixed-function hardware had, which is why such shaders say `Double`.
const LIGHTING: &str = "
    float3 normal = normalize(mul((float3x3)UNITY_MATRIX_IT_MV, v.normal));
    o.primary = float4(emission.rgb + ambient.rgb * glstate_lightmodel_ambient.rgb, diffuse.a);
    for (int n = 0; n < 8; n++) if (any(unity_LightColor[n].rgb)) {
        float4 place = unity_LightPosition[n], falloff = unity_LightAtten[n];
        float3 toLight = place.xyz - position * place.w;
        float squared = max(dot(toLight, toLight), 1e-6);
        toLight *= rsqrt(squared);
        float cone = saturate((max(dot(toLight, unity_SpotDirection[n].xyz), 0) - falloff.x) * falloff.y);
        float strength = place.w != 0 && squared > falloff.w ? 0 : 0.5 * cone / (1 + falloff.z * squared);
        float3 light = unity_LightColor[n].rgb * strength;
        float facing = dot(normal, toLight), halfway = max(dot(normal, normalize(toLight - normalize(position))), 0);
        o.primary.rgb += min(light * diffuse.rgb * max(facing, 0), 1);
        if (facing > 0) o.highlight += light * specular.rgb * saturate(pow(halfway, 128 * shininess));
    }";

/// The uniforms that the program reads, with their types.
#[derive(Default)]
struct Uniforms(BTreeMap<String, &'static str>);

impl Uniforms {
    fn read(&mut self, ty: &'static str, name: &str) -> String {
        self.0.entry(name.to_owned()).or_insert(ty);
        name.to_owned()
    }

    fn scalar(&mut self, setting: &Setting) -> String {
        match setting {
            Setting::Literal(number) => format!("{:?}", number.clamp(f32::MIN, f32::MAX)),
            Setting::Property(name) => self.read("float4", name) + ".x",
        }
    }

    fn color(&mut self, color: Option<&Color>, default: &str) -> String {
        match color {
            Some(Setting::Literal(channels)) => {
                format!("float4({})", channels.each_ref().map(|one| self.scalar(one)).join(", "))
            }
            Some(Setting::Property(name)) => self.read("float4", name),
            None => default.to_owned(),
        }
    }
}

pub fn program(fixed: &FixedFunction) -> String {
    let mut uniforms = Uniforms::default();
    let primary = primary(fixed, &mut uniforms);
    let (mut coordinates, mut combiners) = (String::new(), String::new());
    for (index, stage) in fixed.stages.iter().enumerate() {
        let bound = fixed.uv_sets.iter().rfind(|(stage, _)| stage.is_none_or(|stage| stage == index));
        let (set, tiling) =
            (bound.map_or(0, |(_, set)| *set), uniforms.read("float4", &format!("{}_ST", stage.texture)));
        coordinates += &format!("\n    o.uv[{index}] = v.uv[{set}] * {tiling}.xy + {tiling}.zw;");
        let (texture, [color, alpha]) = (uniforms.read("sampler2D", &stage.texture), &stage.formulas);
        let constant = uniforms.color(stage.constant.as_ref(), "1");
        combiners += &format!(
            "\n    texel = tex2D({texture}, i.uv[{index}]); constant = {constant};\
             \n    previous = float4(({color}).rgb, ({alpha}).a);"
        );
    }
    if let Some((comparison, value)) = &fixed.alpha_test {
        use CompareFunction::*;
        let failing = [(Less, ">="), (Equal, "!="), (LEqual, ">"), (Greater, "<="), (NotEqual, "=="), (GEqual, "<")];
        combiners += &match failing.into_iter().find(|(known, _)| known == comparison) {
            Some((_, fails)) => format!("\n    if (previous.a {fails} {}) discard;", uniforms.scalar(value)),
            None => if *comparison == Never { "\n    discard;" } else { "" }.to_owned(),
        };
    }
    let highlight = if fixed.separate_specular == Some(true) { "previous.rgb += i.highlight;" } else { "" };
    let fog = if fixed.fog == Some(false) { "" } else { "#pragma multi_compile_fog" };
    let fog_color = uniforms.color(fixed.fog_color.as_ref(), "unity_FogColor");
    let declarations: String = uniforms.0.iter().map(|(name, ty)| format!("{ty} {name};\n")).collect();
    let stages = fixed.stages.len().max(1);
    format!(
        "#pragma vertex fixed_vertex
#pragma fragment fixed_fragment
{fog}
#include \"UnityCG.cginc\"
{declarations}
struct Attributes {{ float3 vertex : POSITION, normal : NORMAL; float4 color : COLOR; float2 uv[2] : TEXCOORD0; }};
struct Varyings {{
    float4 pos : SV_POSITION, primary : COLOR0;
    float3 highlight : COLOR1;
    float clearness : TEXCOORD0;
    float2 uv[{stages}] : TEXCOORD1;
}};

Varyings fixed_vertex(Attributes v) {{
    Varyings o = (Varyings)0;
    o.pos = UnityObjectToClipPos(v.vertex);
    float3 position = UnityObjectToViewPos(v.vertex);
    {primary}
    o.primary = saturate(o.primary);
    o.highlight = saturate(o.highlight);{coordinates}
    UNITY_CALC_FOG_FACTOR_RAW(length(position));
    o.clearness = saturate(unityFogFactor);
    return o;
}}

float4 fixed_fragment(Varyings i) : SV_Target {{
    float4 primary = i.primary, previous = primary, texel, constant;{combiners}
    {highlight}
#if defined(FOG_LINEAR) || defined(FOG_EXP) || defined(FOG_EXP2)
    previous.rgb = lerp({fog_color}.rgb, previous.rgb, i.clearness);
#endif
    return previous;
}}
",
    )
}

/// The statements that find a vertex's colour.
fn primary(fixed: &FixedFunction, uniforms: &mut Uniforms) -> String {
    if fixed.lighting != Some(true) {
        let color = fixed.color.as_ref().filter(|_| fixed.color_material.is_none());
        return format!("o.primary = {};", uniforms.color(color, "v.color"));
    }
    let Material { diffuse, ambient, specular, emission, shininess } = fixed.material.clone().unwrap_or_default();
    let mut part = |color: Option<Color>, replaced_by: Option<ColorMaterial>| match fixed.color_material {
        Some(_) if fixed.color_material == replaced_by => "v.color".to_owned(),
        _ => uniforms.color(color.as_ref(), "0"),
    };
    format!(
        "float4 diffuse = {}, ambient = {}, emission = {}, specular = {};\n    float shininess = {};{LIGHTING}",
        part(diffuse, Some(ColorMaterial::AmbientAndDiffuse)),
        part(ambient, Some(ColorMaterial::AmbientAndDiffuse)),
        part(emission, Some(ColorMaterial::Emission)),
        part(specular, None),
        uniforms.scalar(&shininess.unwrap_or(Setting::Literal(0.0))),
    )
}
