use super::*;

/// A floor that shows an expression of the built-in pipeline's uniforms.
fn showing(program: &str, expression: &str) -> Frame {
    let program = format!("#include \"UnityCG.cginc\"\n{program}");
    from_above(vec![level(material("", &[pass("", &program, &format!("{expression};"))]), Vec3::ZERO, 8.0)])
}

fn ambient_toward(normal: &str, environment: &Environment, light: Light) -> Vec4 {
    let body = format!("half4 n = half4({normal}, 1); return float4(SHEvalLinearL0L1(n) + SHEvalLinearL2(n), 1)");
    let mut frame = Frame { environment: environment.clone(), light, ..showing("", &body) };
    frame.target.color_space = ColorSpace::Linear;
    Picture::of(&frame).at(0.0, 0.0)
}

/// A sky that is `expression` of the direction `d`.
fn sky(expression: &str) -> Option<Arc<Material>> {
    let body = format!("float3 d = normalize(world - _WorldSpaceCameraPos); return float4({expression}, 1);");
    Some(Arc::new(material("", &[pass("Cull Off ZWrite Off", "", &body)])))
}

#[test]
fn a_gradient_gives_each_side_its_colour() {
    let ambient = Ambient::Gradient { sky: Vec3::X, equator: Vec3::ZERO, ground: Vec3::Z };
    let environment = Environment { ambient, ..Environment::default() };
    // Nine terms let a seventeenth of a light round to the back.
    assert_within(ambient_toward("0, 1, 0", &environment, Light::default()), [1.0, 0.0, 1.0 / 17.0], 1e-5);
}

#[test]
fn the_skys_light_is_its_cosine_weighted_mean() {
    let environment = Environment {
        sky: sky("1, 1 + d.y, 1 + d.x"),
        ambient: Ambient::Sky { intensity: 1.0 },
        ..Environment::default()
    };
    assert_within(ambient_toward("0, 1, 0", &environment, Light::default()), [1.0, 5.0 / 3.0, 1.0], 0.003);
    assert_within(ambient_toward("-1, 0, 0", &environment, Light::default()), [1.0, 1.0, 1.0 / 3.0], 0.003);
}

#[test]
fn the_reflection_is_the_sky_and_blurs_with_each_mip() {
    let toward = |direction: &str, mip: u32| {
        let mut frame =
            showing("", &format!("return UNITY_SAMPLE_TEXCUBE_LOD(unity_SpecCube0, float3({direction}), {mip})"));
        frame.environment.sky = sky("1 + d");
        Picture::of(&frame).at(0.0, 0.0)
    };
    assert_within(toward("0.6, 0, -0.8", 0), [1.6, 1.0, 0.2], 0.003);
    assert_within(toward("0, -0.8, 0.6", 0), [1.0, 0.2, 1.6], 0.003);
    // The roughest lobe is the cosine's, which keeps 2/3. That mip has 2×2 texels, whose centres have y = √(2/3).
    assert_within(toward("0, 1, 0", 6), [1.0, 1.0 + (2.0f32 / 3.0).powf(1.5), 1.0], 0.1);
    assert!(toward("0, 1, 0", 3).y > toward("0, 1, 0", 5).y);
}

#[test]
fn the_sky_is_drawn_after_the_opaque_queues() {
    let mask = material(r#""Queue" = "Geometry-1""#, &["Pass { ColorMask 0 }".to_owned()]);
    let glass = material(r#""Queue" = "Transparent""#, &[pass("ZWrite Off Blend One One", "", "return 0.25;")]);
    let mut frame = from_above(vec![level(mask, Vec3::X * -2.0, 2.0), level(glass, Vec3::X * 2.0, 2.0)]);
    frame.environment.sky = sky("0.5, 0, 0");
    let picture = Picture::of(&frame);
    assert_within(picture.at(0.0, 3.0), [0.5, 0.0, 0.0], 0.0);
    assert_within(picture.at(-2.0, 0.0), [0.0; 3], 0.0);
    assert_within(picture.at(2.0, 0.0), [0.75, 0.25, 0.25], 0.0);
    frame.environment.backdrop = Backdrop::Color;
    assert_within(Picture::of(&frame).at(0.0, 3.0), [0.0; 3], 0.0);
}

#[test]
fn a_sky_of_six_passes_is_a_cube() {
    let passes: Vec<_> = (0..6).map(|n| pass("Cull Off ZWrite Off", "", &format!("return {n};"))).collect();
    let mut frame = from_above(Vec::new());
    frame.environment.sky = Some(Arc::new(material("", &passes)));
    for (n, toward) in [Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y].into_iter().enumerate() {
        frame.camera = Camera::default().looking_at(toward);
        assert_within(Picture::of(&frame).pixel(16, 16), [n as f32; 3], 0.0);
    }
}

#[test]
fn fog_thickens_as_its_mode_says() {
    let body = "struct F { UNITY_FOG_COORDS(0) }; F f; UNITY_TRANSFER_FOG(f, v.clip); float4 c = 1; UNITY_APPLY_FOG(f.fogCoord, c); return c";
    let mut frame = showing("#pragma multi_compile_fog", body);
    frame.camera = Camera { projection: Projection::Perspective { fov: 30.0 }, near: 0.001, ..frame.camera };
    for (mode, left) in [
        (FogMode::Linear { start: 5.0, end: 25.0 }, 0.75),
        (FogMode::Exponential { density: 0.05 }, (-0.5f32).exp()),
        (FogMode::ExponentialSquared { density: 0.05 }, (-0.25f32).exp()),
    ] {
        frame.environment.fog = Some(Fog { color: Vec4::X, mode });
        assert_within(Picture::of(&frame).pixel(16, 16), [1.0, left, left], 1e-3);
    }
}

#[test]
fn an_object_reflects_the_probe_around_it() {
    let mut frame =
        showing("", "return UNITY_SAMPLE_TEXCUBE_LOD(unity_SpecCube0, float3(0, 1, 0), 0) * unity_SpecCube0_HDR.x");
    let mirror = frame.draws[0].material.clone();
    let ceiling = material("", &[pass("Cull Off", "", "return float4(0, 0.25, 0, 1);")]);
    frame.draws = vec![
        level(mirror.clone(), Vec3::X * -2.0, 2.0),
        level(mirror, Vec3::X * 2.0, 2.0),
        level(ceiling, Vec3::Y * 12.0, 40.0),
    ];
    let bounds = [Vec3::new(0.0, -1.0, -1.0), Vec3::new(4.0, 2.0, 1.0)];
    frame.environment.probes =
        vec![ReflectionProbe { position: Vec3::Y, bounds, intensity: 2.0, ..ReflectionProbe::default() }];
    frame.environment.sky = sky("1, 0, 0");
    let picture = Picture::of(&frame);
    assert_within(picture.at(-2.0, 0.0), [1.0, 0.0, 0.0], 1e-3);
    assert_within(picture.at(2.0, 0.0), [0.0, 0.5, 0.0], 1e-3);
}
