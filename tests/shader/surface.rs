//! Surface shaders, and passes of fixed-function commands.

use ablate::glam::Vec3;
use ablate::shader::{Options, ShaderFile};
use ablate::{Blend, Frame, LightMode, Material};

use crate::stage::*;

/// A shader whose directive is on line 2, its `Input` on line 3 and the rest of its code on line 4.
fn surface(directive: &str, input: &str, code: &str) -> String {
    format!(
        "Shader \"Test\" {{ Properties {{ _MainTex (\"\", 2D) = \"red\" {{}} _Cut (\"\", Float) = 0.5 }} SubShader {{ \
         CGPROGRAM\n#pragma surface {directive}\nstruct Input {{ {input} }};\n{code}\nENDCG }} }}"
    )
}

/// A quad that faces a light of 0.5, in ambient light of 0.25.
fn lit(text: &str) -> Frame {
    let mut frame = frame(Material::new(&compile(text).unwrap()), [1, 1]);
    (frame.light.direction, frame.light.color, frame.light.ambient) = (Vec3::Z, Vec3::splat(0.5), Vec3::splat(0.25));
    frame
}

/// What `value` is in a surface function, after `statements`.
fn emitted(options: &str, input: &str, code: &str, statements: &str, value: &str) -> [f32; 4] {
    let code = format!("{code} void surf(Input i, inout SurfaceOutput o) {{ {statements} o.Emission = {value}; }}");
    let mut frame = lit(&surface(&format!("surf Lambert {options}"), input, &code));
    std::sync::Arc::make_mut(&mut frame.draws[0].material).set("_MainTex_ST", [2.0, 4.0, 0.5, 0.0]).unwrap();
    pixels(&frame)[0]
}

#[test]
fn each_lighting_model_adds_its_light_to_the_ambient() {
    let red = |directive: &str, output: &str, code: &str| {
        let code = format!("{code} void surf(Input i, inout {output} o) {{ o.Albedo = 0.5; o.Emission = 1; }}");
        pixels(&lit(&surface(directive, "float3 worldPos;", &code)))[0][0]
    };
    let plain = "half4 LightingOwn(SurfaceOutput s, half3 light, half attenuation) { return -light.z * 10; }";
    let viewed = "half4 LightingOwn(SurfaceOutput s, half3 light, half3 view, half a) { return -view.z * 20; }";
    let with_gi = "half4 LightingOwn(SurfaceOutput s, UnityGI gi) { return gi.indirect.diffuse.r; }
        void LightingOwn_GI(SurfaceOutput s, UnityGIInput data, inout UnityGI gi) { gi.indirect.diffuse = 7; }";
    let tint = "void tint(Input i, SurfaceOutput o, inout fixed4 color) { color *= 2; }";
    for (directive, code, wanted) in [
        ("surf Lambert", "", 1.375),
        ("surf Lambert noambient", "", 1.25),
        ("surf BlinnPhong finalcolor:tint", tint, 2.75),
        ("surf Own", plain, 11.125),
        ("surf Own", viewed, 21.125),
        ("surf Own", with_gi, 8.0),
    ] {
        let found = red(directive, "SurfaceOutput", code);
        assert!((found - wanted).abs() < 0.005, "{directive}: {found}, not {wanted}");
    }
    for (model, output) in
        [("Standard", "SurfaceOutputStandard"), ("StandardSpecular", "SurfaceOutputStandardSpecular")]
    {
        let found = red(&format!("surf {model}"), output, "");
        assert!((1.25..1.5).contains(&found), "{model}: {found}");
    }
}

#[test]
fn each_member_of_the_input_gets_its_value() {
    let bumped = "o.Normal = float3(1, 0, 0);";
    for (input, statements, value, wanted) in [
        ("float2 uv_MainTex;", "", "float3(i.uv_MainTex, 0)", [1.5, 2.0, 0.0]),
        ("float4 uv_MainTex;", "", "i.uv_MainTex.xyz", [1.5, 2.0, 0.0]),
        ("float3 worldPos;", "", "i.worldPos", [0.0, 0.0, 2.0]),
        ("float4 screenPos;", "", "i.screenPos.xyw", [0.5, 0.5, 1.0]),
        ("float4 tint : COLOR;", "", "i.tint", [1.0; 3]),
        ("float side : VFACE;", "", "i.side", [1.0; 3]),
        ("float3 viewDir;", "", "i.viewDir", [0.0, 0.0, -1.0]),
        ("float3 viewDir;", bumped, "i.viewDir", [0.0, 0.0, 1.0]),
        ("float3 worldNormal;", "", "i.worldNormal + o.Normal", [0.0, 0.0, -2.0]),
        ("float3 worldRefl;", "", "i.worldRefl", [0.0, 0.0, -2.0]),
        ("float3 worldNormal; INTERNAL_DATA", bumped, "WorldNormalVector(i, float3(1, 2, 3))", [1.0, 2.0, -3.0]),
        ("float3 worldRefl; INTERNAL_DATA", bumped, "WorldReflectionVector(i, o.Normal)", [0.0, 0.0, 1.0]),
    ] {
        let [x, y, z] = wanted;
        assert_near(emitted("", input, "", statements, value), [x, y, z, 1.0], input);
    }
    let vertex = "void move(inout appdata_full v, out Input o) { o = (Input)0; o.own = 3; v.vertex.z += 1; }";
    let found = emitted("vertex:move", "float own; float3 worldPos;", vertex, "", "i.own * i.worldPos");
    assert_near(found, [0.0, 0.0, 9.0, 1.0], "a vertex function");
}

#[test]
fn options_decide_alpha_and_the_passes() {
    let with_alpha = |options| emitted(options, "float3 worldPos;", "", "o.Alpha = 0.25;", "1");
    assert_eq!(with_alpha("keepalpha"), [1.0, 1.0, 1.0, 0.25]);
    assert_eq!(with_alpha("alphatest:_Cut"), BACKGROUND);
    assert_eq!(with_alpha("alpha:fade"), [-5.0, -5.0, -5.0, -7.0]);
    assert_eq!(with_alpha("alpha:premul"), [-4.25, -4.25, -4.25, -7.0]);
    assert_eq!(with_alpha("decal:add")[0], -6.0);

    let shader = |options: &str| {
        let code = "void surf(Input i, inout SurfaceOutputStandard o) { clip(i.worldPos.x); }";
        compile(&surface(&format!("surf Standard {options}"), "float3 worldPos;", code)).unwrap()
    };
    let modes = |options| shader(options).passes().iter().map(|pass| pass.light_mode.clone()).collect::<Vec<_>>();
    assert_eq!(modes("fullforwardshadows"), [LightMode::ForwardBase, LightMode::ForwardAdd]);
    assert_eq!(modes("addshadow noforwardadd"), [LightMode::ForwardBase, LightMode::ShadowCaster]);
    shader("addshadow").passes().iter().for_each(|pass| pass.check().unwrap());
    assert_ne!(shader("alpha").passes()[0].state.literal.blend_color, Blend::ALPHA, "Standard keeps its reflections");
}

#[test]
fn errors_point_at_the_users_lines() {
    let surf = "void surf(Input i, inout SurfaceOutput o) { }";
    for (directive, code, line, part) in [
        ("surf Lambert", "void surf(Input i, inout SurfaceOutput o) { o.Albedo = tint; }", 4, "`tint` is not declared"),
        ("surf Lambret", surf, 2, "did you mean `LightingLambert`?"),
        ("surf Standard", surf, 4, "lights a `SurfaceOutputStandard`"),
        ("surf Lambert vertex:vert", surf, 2, "no function `vert`"),
        ("surf Lambert finalcolor:surf", surf, 2, "in the code written for this"),
        ("surf Lambert tessellate:split", surf, 2, "not supported: tessellation"),
        ("surf", surf, 2, "a lighting model"),
    ] {
        assert_fails(&surface(directive, "float3 worldPos;", code), line, &[part]);
    }
}

#[test]
fn the_emitted_text_is_a_shader_that_draws_the_same() {
    let text = r#"Shader "Test" { SubShader {
        CGINCLUDE
        struct Input { float3 worldNormal; INTERNAL_DATA };
        void surf(Input i, inout SurfaceOutput o) { o.Normal = float3(0.6, 0, 0.8); o.Albedo = 1; }
        ENDCG
        CGPROGRAM
        #pragma surface surf Lambert addshadow
        ENDCG
    } }"#;
    let emitted = ShaderFile::parse("Test.shader".as_ref(), text).unwrap().emit(&Options::default()).unwrap();
    assert!(
        emitted.contains("// #pragma surface") && emitted.contains("\"LightMode\" = \"ShadowCaster\""),
        "{emitted}"
    );
    assert_eq!(pixels(&lit(&emitted)), pixels(&lit(text)));
    assert!((pixels(&lit(text))[0][0] - 0.65).abs() < 0.005);
}

fn fixed(commands: &str) -> String {
    format!(
        "Shader \"Test\" {{ Properties {{ _Red (\"\", 2D) = \"red\" {{}} _C (\"\", Color) = (0.5, 0.25, 1, 0.25) \
         _X (\"\", Float) = 0.75 }} SubShader {{ Pass {{ Color [_C] {commands} }} }} }}"
    )
}

#[test]
fn texture_combiners_follow_their_formulas() {
    for (stage, wanted) in [
        ("", [0.5, 0.0, 0.0, 0.0]),
        ("{ combine texture + primary double, constant }", [3.0, 0.5, 2.0, 1.0]),
        ("{ constantColor (0, 1, 0, [_X]) combine texture lerp (constant) primary }", [0.875, 0.0625, 0.25, 0.0625]),
        ("{ combine one - primary alpha * texture quad, primary +- constant }", [3.0, 0.0, 0.0, 0.75]),
        ("{ combine texture * primary + previous }", [0.75, 0.25, 1.0, 0.25]),
        (
            "{ combine primary - texture } SetTexture [_Red] { combine previous * previous }",
            [0.25, 0.0625, 1.0, 0.0625],
        ),
        ("{ combine primary } AlphaTest Greater 0.25", BACKGROUND),
        ("{ combine primary } AlphaTest Less [_X]", [0.5, 0.25, 1.0, 0.25]),
    ] {
        assert_near(draw(&fixed(&format!("SetTexture [_Red] {stage}")), [1, 1])[0], wanted, stage);
    }
    assert_fails(&fixed("SetTexture [_Red] { combine textrue }"), 1, &["did you mean `texture`?"]);
}

#[test]
fn fixed_function_light_is_half_as_bright_with_or_without_a_tag() {
    for tags in ["", "Tags { \"LightMode\" = \"Vertex\" }"] {
        let material = "Material { Diffuse [_C] Ambient (1, 0, 0, 0) Emission (0, 0.5, 0, 0) }";
        let found = pixels(&lit(&fixed(&format!("{tags} Lighting On {material}"))))[0];
        assert_near(found, [0.25, 0.5625, 0.25, 0.25], tags);
    }
}
