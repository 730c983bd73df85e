use super::*;

/// The floor's point that the tests look at, which is a pixel's centre.
const POINT: Vec3 = Vec3::new(0.125, 0.0, 0.125);

fn point_light(color: Vec3, height: f32) -> Light {
    Light { kind: LightKind::Point { position: POINT + Vec3::Y * height, range: 10.0 }, color, ..Light::default() }
}

fn spot_light(inner_angle: Option<f32>) -> Light {
    let kind = LightKind::Spot { position: POINT + Vec3::Y * 2.0, range: 10.0, angle: 90.0, inner_angle };
    Light { kind, direction: Vec3::NEG_Y, ..Light::default() }
}

/// A floor that shows the light of each `ForwardAdd` pass, over `base`.
fn built_in_floor(base: &str, lights: Vec<Light>) -> Frame {
    let includes = "#include \"UnityCG.cginc\"\n#include \"Lighting.cginc\"\n#include \"AutoLight.cginc\"";
    let passes = [
        pass(r#"Tags { "LightMode" = "ForwardBase" }"#, &format!("#pragma multi_compile_fwdbase\n{includes}"), base),
        pass(
            r#"Tags { "LightMode" = "ForwardAdd" } Blend One One"#,
            &format!("#pragma multi_compile_fwdadd\n{includes}"),
            "UNITY_LIGHT_ATTENUATION(left, v, world); return _LightColor0 * left;",
        ),
    ];
    Frame { lights, ..from_above(vec![level(material("", &passes), Vec3::ZERO, 8.0)]) }
}

fn urp_floor(lights: Vec<Light>) -> Frame {
    let body = "float3 sum = 0;
        for (int n = 0; n < GetAdditionalLightsCount(); n++) {
            Light light = GetAdditionalLight(n, world);
            sum += light.color * light.distanceAttenuation;
        }
        return float4(sum, 1);";
    let floor = material(r#""RenderPipeline" = "UniversalPipeline""#, &[pass("", URP_LIGHTING, body)]);
    Frame { lights, ..from_above(vec![level(floor, Vec3::ZERO, 8.0)]) }
}

#[test]
fn the_built_in_pipeline_adds_each_light_with_its_falloff() {
    let sun = Light { color: Vec3::Z * 0.25, ..Light::default() };
    let frame = built_in_floor("return 0;", vec![point_light(Vec3::X, 2.0), point_light(Vec3::Y, 9.0), sun]);
    // 1 / (1 + 25 d²), and past d = 0.8 also (1 - d²) / 0.36.
    assert_within(Picture::of(&frame).at(0.1, 0.1), [0.5, 0.19 / 0.36 / 21.25, 0.25], 0.004);
}

#[test]
fn a_spot_light_stays_in_its_cone() {
    let built_in = Picture::of(&built_in_floor("return 0;", vec![spot_light(None)]));
    assert_within(built_in.at(0.1, 0.1), [0.5; 3], 0.004);
    assert_within(built_in.at(1.1, 0.1), [1.0 / 2.25; 3], 0.004);
    assert_within(built_in.at(2.4, 0.1), [0.0; 3], 0.0);

    let urp = Picture::of(&urp_floor(vec![spot_light(Some(0.0))]));
    // 1 / d², times (1 - (d / range)⁴)², times the square of how far the cosine is from the rim's to the axis's.
    let inside = (2.0 / 5f32.sqrt() - 0.5f32.sqrt()) / (1.0 - 0.5f32.sqrt());
    assert_within(urp.at(1.1, 0.1), [0.2 * 0.9975 * 0.9975 * inside * inside; 3], 1e-4);
    assert_within(urp.at(2.4, 0.1), [0.0; 3], 0.0);
}

#[test]
fn lights_past_the_pixel_count_go_to_vertices_and_then_to_ambient_light() {
    let lights = vec![point_light(Vec3::Y, 4.0), point_light(Vec3::ONE, 2.0)];
    let mut frame = built_in_floor("return float4(unity_4LightPosY0.x, unity_LightColor[0].g, 0, 0);", lights);
    frame.settings.pixel_lights = Some(2);
    assert_within(Picture::of(&frame).at(0.1, 0.1), [4.5, 1.5, 0.5], 0.004);

    let faint = Light {
        direction: Vec3::NEG_Y,
        color: Vec3::X * 0.5,
        importance: Importance::NotImportant,
        ..Light::default()
    };
    let mut frame = built_in_floor(
        "return float4(SHEvalLinearL0L1(half4(0, 1, 0, 1)) + SHEvalLinearL2(half4(0, 1, 0, 1)), 1);",
        vec![faint],
    );
    frame.light.ambient = Vec3::ZERO;
    assert_within(Picture::of(&frame).at(0.1, 0.1), [0.5, 0.0, 0.0], 1e-5);
}

#[test]
fn urp_keeps_the_brightest_lights_of_an_objects_layer() {
    let masked = Light { culling_mask: !1, ..point_light(Vec3::Z, 0.5) };
    let mut frame = urp_floor(vec![point_light(Vec3::Y, 8.0), point_light(Vec3::X, 1.0), masked]);
    frame.settings.pixel_lights = Some(1);
    assert_within(Picture::of(&frame).at(0.1, 0.1), [0.9998, 0.0, 0.0], 1e-4);
}

#[test]
fn urp_applies_intensity_in_linear_light() {
    let urp = material(
        r#""RenderPipeline" = "UniversalPipeline""#,
        &[pass("", URP_LIGHTING, "return float4(GetMainLight().color, 1);")],
    );
    let built_in = material("", &[pass("", "#include \"Lighting.cginc\"", "return _LightColor0;")]);
    for (material, wanted) in [(urp, 0.5), (built_in, 0.214)] {
        let mut frame = from_above(vec![level(material, Vec3::ZERO, 8.0)]);
        (frame.target.color_space, frame.light.intensity) = (ColorSpace::Linear, 0.5);
        assert_within(Picture::of(&frame).at(0.0, 0.0), [wanted; 3], 1e-3);
    }
}

#[test]
fn a_light_with_no_meaning_is_refused() {
    let kind = LightKind::Point { position: Vec3::ZERO, range: 0.0 };
    let frame = Frame { lights: vec![Light { kind, ..Light::default() }], ..Frame::default() };
    assert!(frame.validate().unwrap_err().message().contains("`range`"));
    let frame = Frame { lights: vec![Light::default(); 5000], ..Frame::default() };
    assert_eq!(frame.validate().unwrap_err().kind(), ErrorKind::Limit);
}
