use super::*;

const LIT: [&str; 2] = ["Standard", "Universal Render Pipeline/Lit"];

/// Each throws the shadow of a square at (-2, 2, 0) onto the origin.
fn lights(kind: ShadowType) -> [Light; 3] {
    // With coarser cascades, the default biases let a floor shade itself a little under the soft filter.
    let shadows = Shadows { kind, resolution: Some(1024), ..Shadows::default() };
    let light = Light { direction: Vec3::new(1.0, -1.0, 0.0), intensity: 1.0, shadows, ..Light::default() };
    let (position, range) = (Vec3::new(-4.0, 4.0, 0.0), 30.0);
    let near =
        [LightKind::Spot { position, range, angle: 100.0, inner_angle: None }, LightKind::Point { position, range }];
    [LightKind::Directional, near[0], near[1]].map(|kind| Light { kind, ..light })
}

fn scene(floor: &str, caster: Material, light: Light) -> Frame {
    let mut frame =
        from_above(vec![level(built_in(floor), Vec3::ZERO, 8.0), level(caster, Vec3::new(-2.0, 2.0, 0.0), 2.0)]);
    frame.light = Light { ambient: Vec3::ZERO, ..light };
    frame
}

/// The share of the light that shadows leave at the origin, and on the open floor.
fn light_left(frame: &Frame) -> [f32; 2] {
    let mut open = frame.clone();
    open.light.shadows.kind = ShadowType::None;
    let [with, without] = [frame, &open].map(Picture::of);
    [(0.1, 0.1), (0.1, 3.6)].map(|(x, z)| with.at(x, z).x / without.at(x, z).x)
}

#[track_caller]
fn assert_left(frame: &Frame, wanted: f32) {
    let [shadowed, open] = light_left(frame);
    assert!((shadowed - wanted).abs() < 0.01 && (open - 1.0).abs() < 0.01, "{shadowed}, {open}: {:?}", frame.light);
}

#[test]
fn every_kind_of_light_casts_shadows_in_both_pipelines() {
    for name in LIT {
        for light in [ShadowType::Hard, ShadowType::Soft].into_iter().flat_map(lights) {
            assert_left(&scene(name, built_in(name), light), 0.0);
        }
    }
}

#[test]
fn cascades_and_strength() {
    for name in LIT {
        let mut frame = scene(name, built_in(name), lights(ShadowType::Hard)[0]);
        frame.light.shadows.strength = 0.75;
        for splits in [vec![], vec![0.2], vec![0.05, 0.1], vec![0.1, 0.2, 0.6]] {
            frame.settings.shadows.cascade_splits = Some(splits);
            assert_left(&frame, 0.25);
        }
        // The floor is 10 away.
        frame.settings.shadows.distance = Some(4.0);
        assert_left(&frame, 1.0);
    }
}

#[test]
fn a_shadow_dissolves_with_its_object() {
    let twin = shader::compile(&crate::common::path("kernels/dissolve.shader"), &Options::default()).unwrap();
    for (amount, left) in [(0.0, 0.0), (1.0, 1.0)] {
        let caster = Material::new(&twin).with("_Amount", amount).unwrap();
        assert_left(&scene("Standard", caster, lights(ShadowType::Hard)[0]), left);
    }
}

#[test]
fn a_fallbacks_shadow_stays_after_its_object_has_gone() {
    let gone = pass("", "", "discard; return 0;");
    for (fallback, left) in [("Fallback \"Diffuse\"", 0.0), ("", 1.0)] {
        let shader = compile(&format!("Shader \"Gone\" {{ SubShader {{ {gone} }} {fallback} }}")).unwrap();
        assert_left(&scene("Standard", Material::new(&shader), lights(ShadowType::Hard)[0]), left);
    }
}

#[test]
fn renderers_choose_whether_to_cast_and_receive() {
    let frame = scene("Standard", built_in("Standard"), lights(ShadowType::Hard)[0]);
    let changed = |change: &dyn Fn(&mut [Draw])| {
        let mut frame = frame.clone();
        change(&mut frame.draws);
        frame
    };
    assert_left(&changed(&|draws| draws[1].cast_shadows = CastShadows::Off), 1.0);
    assert_left(&changed(&|draws| draws[0].receive_shadows = false), 1.0);

    let face_down = |draw: &mut Draw| draw.transform *= Mat4::from_rotation_x(std::f32::consts::PI);
    assert_left(&changed(&|draws| face_down(&mut draws[1])), 1.0);
    let mut two_sided = changed(&|draws| face_down(&mut draws[1]));
    two_sided.draws[1].cast_shadows = CastShadows::TwoSided;
    assert_left(&two_sided, 0.0);

    let unseen = changed(&|draws| draws[1].cast_shadows = CastShadows::ShadowsOnly);
    assert_left(&unseen, 0.0);
    let depth = render_reference(&unseen).unwrap().depth.unwrap();
    assert_eq!(depth.get_pixel(8, 16), depth.get_pixel(24, 16));
}
