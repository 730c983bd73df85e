//! The values of the stand-ins for Unity's includes.
//!
//! The camera is at the origin and looks along z, from 1 to 5, and the object is 2 in front of it.

use ablate::Material;
use ablate::glam::Vec3;

use crate::stage::*;

const URP: &str = "#include \"Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl\"";

#[test]
fn the_built_in_pipeline_has_unitys_spaces() {
    assert_values(
        "#include \"UnityCG.cginc\"",
        &[
            ("UnityObjectToClipPos(float4(0.25, 0.5, 0, 9))", [0.5, 1.0, 0.75, 1.0]),
            ("mul(UNITY_MATRIX_MVP, float4(0.25, 0.5, 0, 1))", [0.5, 1.0, 0.75, 1.0]),
            (
                "float4(UnityObjectToViewPos(float3(1, 0, 1)), mul(_Object2World, float4(0, 0, 0, 1)).z)",
                [1.0, 0.0, -3.0, 2.0],
            ),
            (
                "float4(ObjSpaceViewDir(float4(1, 0, 0, 1)), mul((float3x3)UNITY_MATRIX_IT_MV, float3(0, 0, 1)).z)",
                [-1.0, 0.0, -2.0, -1.0],
            ),
            ("ComputeScreenPos(float4(2, -2, 7, 2))", [2.0, 0.0, 7.0, 2.0]),
            (
                "float4(LinearEyeDepth(1), LinearEyeDepth(0), Linear01Depth(1), DecodeFloatRGBA(EncodeFloatRGBA(0.3)))",
                [1.0, 5.0, 0.2, 0.3],
            ),
            ("float4(UnpackNormal(float4(0.8, 0.5, 0, 1)), Luminance(float3(1, 0, 0)))", [0.6, 0.0, 0.8, 0.22]),
            (
                "float4(DecodeViewNormalStereo(EncodeViewNormalStereo(float3(0.6, 0, 0.8)).xyxy), GammaToLinearSpaceExact(0.5))",
                [0.6, 0.0, 0.8, 0.21404114],
            ),
            ("unity_CameraWorldClipPlanes[4]", [0.0, 0.0, 1.0, -1.0]),
        ],
    );
}

#[test]
fn urp_has_the_same_spaces() {
    assert_values(
        URP,
        &[
            ("GetVertexPositionInputs(float3(0.25, 0.5, 0)).positionNDC", [0.75, 1.0, 0.75, 1.0]),
            (
                "float4(TransformWorldToView(TransformObjectToWorld(1)), GetWorldSpaceViewDir(5).z)",
                [1.0, 1.0, -3.0, -1.0],
            ),
            (
                "float4(GetVertexNormalInputs(float3(0, 0, -2), float4(1, 0, 0, -1)).bitangentWS, 0)",
                [0.0, 1.0, 0.0, 0.0],
            ),
            (
                "float4(TransformWorldToTangent(float3(2, 3, 0), float3x3(2, 0, 0, 0, 0, 1, 0, 3, 0), false), 0)",
                [1.0, 0.0, 1.0, 0.0],
            ),
            ("float4(HsvToRgb(float3(0.5, 0.5, 1)), round(RgbToHsv(float3(0, 0, 1)).x * 6))", [0.5, 1.0, 1.0, 4.0]),
            (
                "float4(GetNormalizedScreenSpaceUV(float4(0.25, 0.25, 0, 0)), SRGBToLinear(0.5), MixFog(3, 1).r)",
                [0.25, 0.75, 0.21404114, 3.0],
            ),
        ],
    );
}

#[test]
fn both_pipelines_see_the_frames_light_unshadowed() {
    let built_in = (
        "#include \"Lighting.cginc\"\n#include \"AutoLight.cginc\"",
        "UNITY_LIGHT_ATTENUATION(lit, i, 0) return float4(UnityWorldSpaceLightDir(0).y, _LightColor0.g * lit, ShadeSH9(1).b, UNITY_LIGHTMODEL_AMBIENT.r);",
    );
    let declared_by_hand = (
        "float4 _LightColor0; float4 unity_AmbientGround;",
        "return float4(_WorldSpaceLightPos0.y, _LightColor0.g, unity_AmbientGround.br);",
    );
    let urp = (
        URP,
        "Light light = GetMainLight(TransformWorldToShadowCoord(0)); return float4(light.direction.y, light.color.g * light.shadowAttenuation * light.distanceAttenuation, SampleSH(1).br);",
    );
    for (declarations, body) in [built_in, declared_by_hand, urp] {
        let mut frame = frame(Material::new(&compile(&with_body(declarations, body)).unwrap()), [1, 1]);
        frame.light = ablate::Light {
            direction: Vec3::NEG_Y,
            color: Vec3::splat(0.25),
            intensity: 2.0,
            ambient: Vec3::new(0.1, 0.2, 0.3),
            ..ablate::Light::default()
        };
        assert_near(pixels(&frame)[0], [1.0, 0.5, 0.3, 0.1], body);
    }
}

#[test]
fn a_shaders_own_names_hide_those_of_the_stand_ins() {
    let declarations =
        "#include \"Lighting.cginc\"\nhalf DotClamped(half3 a, half3 b) { return 7; } struct UnityLight { float x; };";
    assert_values(
        declarations,
        &[("float4(DotClamped(1, 1), LambertTerm(1, 1), ((UnityLight)2).x, 0)", [7.0, 1.0, 2.0, 0.0])],
    );
}

#[test]
fn a_shaders_macros_leave_the_stand_ins_variables_alone() {
    let declarations = "#define height 2\n#define direction 3\n#include \"UnityCG.cginc\"";
    assert_values(declarations, &[("float4(UnityWorldToViewPos(direction), height)", [3.0, 3.0, -3.0, 2.0])]);
}

#[test]
fn sprites_ui_and_full_screen_passes_have_their_programs() {
    let sprite = with_program("#include \"UnitySprites.cginc\"")
        .replace("vertex vert", "vertex SpriteVert")
        .replace("fragment frag", "fragment SpriteFrag");
    let mut sprite = frame(Material::new(&compile(&sprite.replace("\"red\"", "\"white\"")).unwrap()), [1, 1]);
    sprite.globals.extend([("_Color".into(), [1.0, 0.5, 0.0, 0.5].into())]);
    assert_eq!(pixels(&sprite), [[0.5, 0.25, 0.0, 0.5]]);
    assert_values(
        "#include \"UnityUI.cginc\"\nfloat4 _ClipRect;",
        &[(
            "float4(UnityGet2DClipping(500, _ClipRect), UnityGet2DClipping(float2(1, 3), float4(0, 0, 2, 2)), 0, 0)",
            [1.0, 0.0, 0.0, 0.0],
        )],
    );
    let blit = with_program(
        "#include \"Packages/com.unity.render-pipelines.universal/Shaders/PostProcessing/Common.hlsl\"
        float4 frag(Varyings i) : SV_Target { return UnpackUIntToFloat(PackFloatToUInt(i.uv.x, 4, 2), 4, 2); }",
    );
    assert_near(draw(&blit.replace("vertex vert", "vertex FullscreenVert"), [1, 1])[0], [2.0 / 3.0; 4], "two bits");
}

/// A stand-in's functions are read only when called. Pasted in as the user's text, they all are.
#[test]
fn every_function_of_every_stand_in_is_well_typed() {
    let folder = crate::common::path("src/shader/include");
    let files = [folder.clone(), folder.join("urp")].into_iter().flat_map(|folder| folder.read_dir().unwrap());
    let mut functions = 0;
    for path in files.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        let text = std::fs::read_to_string(&path).unwrap();
        let text = text
            .replace("\"urp/", "\"Packages/com.unity.render-pipelines.core/")
            .replace("#include \"engine.hlsl\"", "");
        // An undeclared name that may be Unity's is an error only in a function that is called.
        let names = text.lines().filter(|line| {
            line.starts_with(char::is_alphabetic) && !line.starts_with("static") && line.contains(") {")
        });
        let mut calls = String::new();
        for signature in names.filter_map(|line| line.split_once(") {")?.0.split_once(' ')?.1.split_once('(')) {
            let parameters: Vec<_> = signature
                .1
                .split(", ")
                .filter_map(|parameter| parameter.split(" = ").next()?.rsplit(' ').nth(1))
                .collect();
            let declared: String = parameters.iter().enumerate().map(|(n, ty)| format!("{ty} p{n}; ")).collect();
            let passed: Vec<_> = (0..parameters.len()).map(|n| format!("p{n}")).collect();
            calls += &format!("{{ {declared}{}({}); }}\n", signature.0, passed.join(", "));
            functions += 1;
        }
        compile(&with_body(&text, &format!("{calls} return 1;")))
            .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    }
    assert!(functions > 200, "only {functions} functions were found");
}
