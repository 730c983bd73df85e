//! The values of the stand-ins for Unity's includes.
//!
//! The camera is at the origin and looks along z, from 1 to 5, and the object is 2 in front of it.
//! The target holds floats, so it is drawn upside down, as Unity draws into a texture.

use std::path::Path;

use ablate::glam::Vec3;
use ablate::shader::{Options, ShaderFile};
use ablate::{ColorSpace, Material, PropertyValue};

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
            ("ComputeScreenPos(float4(2, -2, 7, 2))", [2.0, 2.0, 7.0, 2.0]),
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
                [0.25, 0.25, 0.21404114, 3.0],
            ),
        ],
    );
}

#[test]
fn both_pipelines_see_the_frames_light_unshadowed() {
    let built_in = (
        "#include \"Lighting.cginc\"\n#include \"AutoLight.cginc\"",
        "UNITY_LIGHT_ATTENUATION(lit, i, 0) return float4(UnityWorldSpaceLightDir(0).y, _LightColor0.g * lit, ShadeSH9(float4(0, 1, 0, 1)).b, UNITY_LIGHTMODEL_AMBIENT.r);",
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

/// What `body` returns in `color_space`, with `globals` in place of the engine's uniforms.
fn run_with(color_space: ColorSpace, declarations: &str, globals: &[(&str, &[f32])], body: &str) -> [f32; 4] {
    let file = ShaderFile::parse(Path::new("Test.shader"), &with_body(declarations, body)).unwrap();
    let shader = file.compile(&Options { color_space, ..Options::default() }).unwrap_or_else(|error| panic!("{error}"));
    let mut frame = frame(Material::new(&shader), [1, 1]);
    frame.globals.extend(globals.iter().map(|&(name, floats)| (name.into(), PropertyValue::Floats(floats.into()))));
    pixels(&frame)[0]
}

#[track_caller]
fn assert_linear(declarations: &str, globals: &[(&str, &[f32])], cases: &[(&str, [f32; 4])]) {
    for &(body, wanted) in cases {
        assert_near(run_with(ColorSpace::Linear, declarations, globals, body), wanted, body);
    }
}

/// Red is 0.5 + 0.25 y + 0.125 z z + 0.0625 (x x - y y).
const HARMONICS: &[(&str, &[f32])] = &[
    ("unity_SHAr", &[0.0, 0.25, 0.0, 0.5]),
    ("unity_SHBr", &[0.0, 0.0, 0.125, 0.0]),
    ("unity_SHC", &[0.0625, 0.0, 0.0, 0.0]),
];

#[test]
fn ambient_light_is_split_between_the_stages_as_the_shader_model_has_it() {
    let body = "float3 n = float3(0, 0.6, 0.8), vertex = ShadeSHPerVertex(n, 0);
        return float4(ShadeSH9(float4(n, 2)).r, vertex.r, ShadeSHPerPixel(n, vertex, 0).r, DotClamped(1, 1));";
    let lighting = "#include \"Lighting.cginc\"";
    assert_linear(lighting, HARMONICS, &[(body, [1.2075, 0.7075, 0.7075, 1.0])]);
    assert_linear(&format!("#pragma target 3.0\n{lighting}"), HARMONICS, &[(body, [1.2075, 0.0575, 0.7075, 3.0])]);
    // 1.055 * 0.7075^(1 / 2.4) - 0.055
    let gamma = run_with(ColorSpace::Gamma, lighting, HARMONICS, "return ShadeSH9(float4(0, 0.6, 0.8, 1)).r;");
    assert_near(gamma, [1.055 * 0.7075f32.powf(1.0 / 2.4) - 0.055; 4], "in gamma");

    let body = "float3 n = float3(0, 0.6, 0.8); return float2(SampleSHVertex(n).r, SampleSHPixel(9, n).r).xyxy;";
    assert_linear(URP, HARMONICS, &[(body, [0.7075, 9.0, 0.7075, 9.0])]);
    assert_linear(&format!("#define _NORMALMAP\n{URP}"), HARMONICS, &[(body, [0.0, 0.7075, 0.0, 0.7075])]);
}

#[test]
fn highlights_seen_head_on_follow_the_textbook() {
    // With the light, the view and the normal as one, GGX is 1 / (pi r r) and visibility a quarter. At a smoothness of
    // 0.5 r is 0.25, so the highlight is 4 times the reflectance, and a reflection is dulled by 1 / (1 + r r).
    let standard = "SurfaceOutputStandard s = { 0.5.xxx, float3(0, 0, 1), 0.0.xxx, METALLIC, 0.5, 1, 1 };
        UnityGI gi = { float3(1, 0, 0), s.Normal, 0, float3(0, 1, 0), float3(0, 0, 1) };
        return LightingStandard(s, s.Normal, gi);";
    // URP's fit is r r / (r r)^2 / (4 r + 2), or 16 / 3.
    let urp = "BRDFData brdf; half alpha = 1; float3 n = float3(0, 0, 1);
        InitializeBRDFData(0.5, METALLIC, 0, 0.5, alpha, brdf);
        return float4(LightingPhysicallyBased(brdf, 1, n, 1, n, n).r, EnvironmentBRDF(brdf, float3(0, 1, 0), n, 0).gb, 1);";
    for (metallic, diffuse, reflectance) in [("0", 0.48, 0.04), ("0.5", 0.24, 0.27), ("1", 0.0, 0.5)] {
        let built_in = "#pragma target 3.0\n#include \"UnityPBSLighting.cginc\"";
        for (include, body, highlight) in [(built_in, standard, 4.0), (URP, urp, 16.0 / 3.0)] {
            let found = run_with(ColorSpace::Linear, include, &[], &body.replace("METALLIC", metallic));
            let wanted = [diffuse + highlight * reflectance, diffuse, reflectance / 1.0625, 1.0];
            // Both keep their denominators from zero by a little.
            assert!(found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-3), "{found:?} is not {wanted:?}");
        }
    }
}

#[test]
fn fog_leaves_the_same_share_in_both_pipelines() {
    // A clip-space z of 0.5 is 2.5 along a camera whose planes are at 1 and 5.
    let globals: &[(&str, &[f32])] =
        &[("unity_FogParams", &[0.8, 0.8, -0.1, 1.0]), ("unity_FogColor", &[0.0, 1.0, 0.0, 1.0])];
    let built_in = "struct { UNITY_FOG_COORDS(0) } o; float4 color = float4(1, 0, 0, 1);
        { UNITY_TRANSFER_FOG(o, float4(0, 0, 0.5, 1)); } UNITY_APPLY_FOG(o.fogCoord, color); return color;";
    let urp = "return float4(MixFog(float3(1, 0, 0), ComputeFogFactor(0.5)), 1);";
    for (mode, left) in [("FOG_LINEAR", 0.75), ("FOG_EXP", 0.25), ("FOG_EXP2", 0.0625)] {
        let unity_cg = "#include \"UnityCG.cginc\"";
        let newer = format!("#pragma target 3.0\n{unity_cg}");
        for (include, body) in [(unity_cg, built_in), (&newer, built_in), (URP, urp)] {
            let declarations = format!("#define {mode}\n{include}");
            assert_linear(&declarations, globals, &[(body, [left, 1.0 - left, 0.0, 1.0])]);
        }
    }
}

#[test]
fn a_tents_reads_weigh_each_texel_by_the_area_above_it() {
    // A tent 3 texels wide at 8.25 has 1/72, 24/72, 38/72 and 9/72 of its area above texels 6 to 9.
    let tap = |n| {
        format!("return ablate_tent_tap(8.25 / 16, float4(1.0.xx / 16, 16, 16), 3, {n}).xzxz * float4(16, 72, 0, 0);")
    };
    let cases = [(&*tap(0), [6.5 + 24.0 / 25.0, 25.0, 0.0, 0.0]), (&*tap(1), [8.5 + 9.0 / 47.0, 47.0, 0.0, 0.0])];
    assert_linear(URP, &[], &cases);
}

#[test]
fn casters_are_pushed_from_the_light_and_shrunk() {
    let built_in = "float4 flat = UnityApplyLinearShadowBias(float4(0, 0, 3, 2)), far = UnityApplyLinearShadowBias(float4(0, 0, 1, 2));
        return float4(flat.z, far.z, UnityClipSpaceShadowCasterPos(0.0.xxx, float3(1, 0, 0)).xy);";
    // The light grazes the surface, so it shrinks by the whole 0.125, which is 0.25 of clip space.
    let globals: &[(&str, &[f32])] =
        &[("unity_LightShadowBias", &[-0.5, 1.0, 0.125, 0.0]), ("_WorldSpaceLightPos0", &[0.0, 1.0, 0.0, 0.0])];
    assert_linear("#include \"UnityCG.cginc\"", globals, &[(built_in, [2.0, 0.75, -0.25, 0.0])]);
    let urp = "return float4(ApplyShadowBias(0, float3(0.8, 0.6, 0), float3(0, 1, 0)), 0);";
    assert_linear(URP, &[("_ShadowBias", &[-1.0, -0.5, 0.0, 0.0])], &[(urp, [-0.16, -1.12, 0.0, 0.0])]);
}

#[test]
fn urps_lights_fade_by_distance_angle_and_cascade() {
    let globals: &[(&str, &[f32])] = &[
        // The second light is 2 above the origin, has a range of 4, and shines down in a cone.
        ("_AdditionalLightsPosition", &[0.0, 0.0, 0.0, 0.0, 0.0, 2.0, 0.0, 1.0]),
        ("_AdditionalLightsAttenuation", &[0.0, 0.0, 0.0, 0.0, 0.0625, 0.0, 2.0, -1.5]),
        ("_AdditionalLightsSpotDir", &[0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0]),
        ("_CascadeShadowSplitSphereRadii", &[1.0, 4.0, 9.0, 16.0]),
    ];
    let light = "Light light = GetAdditionalLight(1, 0); return float4(light.direction, light.distanceAttenuation);";
    let cascades = "float3 x = float3(1, 0, 0); return float4(ComputeCascadeIndex(0), ComputeCascadeIndex(1.5 * x), \
        ComputeCascadeIndex(3.5 * x), ComputeCascadeIndex(5 * x));";
    let reach = 0.25 * (15.0f32 / 16.0).powi(2) * 0.25;
    assert_linear(URP, globals, &[(light, [0.0, 1.0, 0.0, reach]), (cascades, [0.0, 1.0, 3.0, 4.0])]);
}

#[test]
fn packed_values_come_back() {
    let textures = "#include \"Packages/com.unity.render-pipelines.core/ShaderLibrary/Texture.hlsl\"
        TEXTURE2D(_MainTex); SAMPLER(sampler_MainTex); float4 _MainTex_TexelSize; static float4 _MainTex_ST = float4(2, 3, 4, 5);";
    assert_values(
        &format!("{URP}\n{textures}"),
        &[
            (
                "float4(UnpackNormalOctQuadEncode(PackNormalOctQuadEncode(float3(0.6, 0, -0.8))), AnyIsNaN(float2(0, 0 / (one - 1))))",
                [0.6, 0.0, -0.8, 1.0],
            ),
            (
                "float4(UnpackNormalOctRectEncode(PackNormalOctRectEncode(float3(0, -0.6, -0.8))), 0)",
                [0.0, -0.6, -0.8, 0.0],
            ),
            (
                "float4(Unpack888ToFloat2(PackFloat2To888(float2(0.2, 1))), UnpackFromR8G8B8A8(0x33ff).xy)",
                [0.2, 1.0, 1.0, 0.2],
            ),
            ("float4(ComputeViewSpacePosition(float2(1, 0.5), 0.5, UNITY_MATRIX_I_P), 0)", [0.5, 0.0, 3.0, 0.0]),
            ("UnityBuildTexture2DStruct(_MainTex).GetTransformedUV(1).xyxy", [6.0, 8.0, 6.0, 8.0]),
            (
                "SAMPLE_TEXTURE2D(UnityBuildTexture2DStruct(_MainTex), UnityBuildSamplerStateStruct(sampler_MainTex), 0).rggg",
                [1.0, 0.0, 0.0, 0.0],
            ),
        ],
    );
    assert_values(
        "#include \"UnityCG.cginc\"\n#include \"UnityUI.cginc\"",
        &[
            ("float4(UnpackNormal(float4(1, 0.5, 1, 0.8)), DecodeLightmap(0.5, 9).r)", [0.6, 0.0, 0.8, 0.5]),
            (
                "float4(DecodeHDR(0.5, float4(4, 2, 0, 1), 0).r, DecodeHDR(0.5, float4(4, 2, 0, 1), 1).r, UIGammaToLinear(float3(0, 1, 0)).xy)",
                [0.5, 1.0, -0.000163029, 0.99586413],
            ),
        ],
    );
}

#[test]
fn noise_hashes_give_unitys_numbers() {
    let body = "float2 cell; float permuted; Hash_Tchou_2_2_float(float2(3, -2), cell); Hash_LegacyMod_2_1_half(float2(3, 5), permuted);
        return float4(cell, permuted, GenerateHashedRandomFloat(7u));";
    let hashes = "#include \"Packages/com.unity.render-pipelines.core/ShaderLibrary/Hashes.hlsl\"";
    assert_near(run(hashes, body), [0.342217, 0.011317, -0.317073, 0.066408], "the hashes");
}

#[test]
fn code_saved_from_shader_graph_runs_in_each_of_its_forms() {
    let urp = "Packages/com.unity.render-pipelines.universal";
    let built_in = "Packages/com.unity.shadergraph/Editor/Generation/Targets/BuiltIn";
    let newer = "#define SHADERPASS SHADERPASS_UNLIT\n#define COLOUR BaseColor";
    let older = "#define SHADERPASS_UNLIT\n#define COLOUR Color";
    for (package, library, pass) in [(urp, "Core", newer), (urp, "Core", older), (built_in, "Shim/Shims", newer)] {
        let program = format!(
            "{pass}\n#define VARYINGS_NEED_TEXCOORD0\n#define _AlphaClip 1
            #include \"{package}/ShaderLibrary/{library}.hlsl\"
            struct Attributes {{ float3 positionOS : POSITION; float4 uv0 : TEXCOORD0; }};
            struct Varyings {{ float4 positionCS : SV_POSITION; float4 texCoord0 : TEXCOORD0; }};
            #define PackedVaryings Varyings
            Varyings PackVaryings(Varyings i) {{ return i; }}
            Varyings UnpackVaryings(Varyings i) {{ return i; }}
            struct SurfaceDescription {{ float3 COLOUR; float Alpha, AlphaClipThreshold; }};
            float2 BuildSurfaceDescriptionInputs(Varyings i) {{ return i.texCoord0.xy; }}
            SurfaceDescription SurfaceDescriptionFunction(float2 uv) {{ SurfaceDescription s = {{ uv, 1, uv.x, 0.5 }}; return s; }}
            #include \"{package}/Editor/ShaderGraph/Includes/Varyings.hlsl\"
            #include \"{package}/Editor/ShaderGraph/Includes/UnlitPass.hlsl\""
        );
        let drawn = draw(&with_program(&program), [2, 1]);
        assert_eq!(drawn[0], BACKGROUND);
        assert_near(drawn[1], [0.75, 0.5, 1.0, 0.75], package);
    }
}

/// A block for each function that `text` defines whatever the keywords, which calls it.
fn calls(text: &str) -> Vec<String> {
    let mut depth = 0;
    let joined = text.replace(",\n        ", ", ");
    let unconditional = joined.lines().filter(|line| {
        depth += i32::from(line.starts_with("#if")) - i32::from(line.starts_with("#endif"));
        depth == 0
            && line.starts_with(char::is_alphabetic)
            && !line.starts_with("static")
            && !line.contains("ABLATE_ALPHA")
    });
    let call = |line: &str| {
        let head = line.split_once(" {")?.0.trim_end_matches(" : SV_Target");
        let (name, parameters) = head.strip_suffix(')')?.split_once(' ')?.1.split_once('(')?;
        let parameters = parameters.split(" = half3(").next()?.split(", ").filter(|parameter| !parameter.is_empty());
        let declared = parameters.filter_map(|parameter| parameter.split([':', '=']).next()?.rsplit("out ").next());
        let declared: Vec<_> = declared.collect();
        let passed: Vec<_> = declared.iter().filter_map(|variable| variable.split([' ', '[']).nth(1)).collect();
        Some(format!("{{ {}; {name}({}); }}\n", declared.join("; "), passed.join(", ")))
    };
    unconditional.filter_map(call).collect()
}

/// A stand-in's functions are read only when called, so a slip in one would wait for a user to find it.
#[test]
fn every_function_of_every_stand_in_is_well_typed() {
    let folder = crate::common::path("src/shader/include");
    let files = [folder.clone(), folder.join("urp")].into_iter().flat_map(|folder| folder.read_dir().unwrap());
    let mut functions = 0;
    for path in files.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        let urp = |name| format!("Packages/com.unity.render-pipelines.core/{name}");
        // Only stand-ins can include those with small letters, and URP's passes need their inputs.
        let includes = match (path.parent() == Some(&folder), name.starts_with(char::is_lowercase)) {
            (true, true) => vec!["UnityStandardParticles.cginc".to_owned()],
            (true, false) => vec![name.to_owned()],
            (false, true) => vec![urp("DepthOnlyPass.hlsl")],
            (false, false) => vec![urp("LitInput.hlsl"), urp(name)],
        };
        let includes: String = includes.iter().map(|include| format!("#include \"{include}\"\n")).collect();
        let calls = calls(&std::fs::read_to_string(&path).unwrap());
        functions += calls.len();
        // Nothing is run, since the textures are not set.
        let program = format!("{includes}void all_of_them() {{ {} }}", calls.concat());
        compile(&with_body(&program, "if (false) all_of_them(); return 1;"))
            .unwrap_or_else(|error| panic!("{name}: {error}"));
    }
    assert!(functions > 400, "only {functions} functions were found");
}
