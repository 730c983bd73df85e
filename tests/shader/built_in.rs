//! Our versions of the shaders that come with Unity.

use std::collections::BTreeSet;
use std::sync::Arc;

use ablate::glam::{Vec3, Vec4};
use ablate::shader::{BuiltIn, Options};
use ablate::{ColorSpace, Frame, Light, Material, PassKind, Projection, Texture};

use crate::stage::*;

fn material(name: &str, keywords: &[&str]) -> Material {
    let file = BuiltIn::named(name).unwrap_or_else(|| panic!("there is no `{name}`")).open().unwrap();
    let keywords = keywords.iter().map(|&keyword| keyword.to_owned()).collect();
    let options = Options { keywords, color_space: ColorSpace::Linear, ..Options::default() };
    Material::new(&file.compile(&options).unwrap_or_else(|error| panic!("{name}: {error}")))
}

/// One pixel of a quad over grey, in linear light. A white light shines straight at it, and there is no ambient light.
fn head_on(material: Material) -> Frame {
    let mut frame = frame(material, [1, 1]);
    frame.target.color_space = ColorSpace::Linear;
    frame.target.background = Vec4::ONE;
    frame.light = Light { direction: Vec3::Z, ambient: Vec3::ZERO, ..Light::default() };
    frame
}

fn flat(color: [f32; 4]) -> Arc<Texture> {
    Arc::new(Texture::flat(color))
}

#[test]
fn materials_and_fallbacks_find_them() {
    let archive = "0000000000000000f000000000000000";
    let name = |found: Option<BuiltIn>| found.map(BuiltIn::name);
    assert_eq!(name(BuiltIn::with_id(archive, 46)), Some("Standard"));
    assert_eq!(
        name(BuiltIn::with_id("933532a4fcc9baf4fa0491de14d08ed7", 4800000)),
        Some("Universal Render Pipeline/Lit")
    );
    assert_eq!(name(BuiltIn::with_id("933532a4fcc9baf4fa0491de14d08ed8", 46)), None);
    assert_eq!(name(BuiltIn::named("Particles/Additive")), Some("Legacy Shaders/Particles/Additive"));
    assert!(BuiltIn::all().all(|shader| BuiltIn::at(&shader.path()) == Some(shader)));
}

#[test]
fn every_pass_of_each_compiles() {
    for built_in in BuiltIn::all() {
        let name = built_in.name();
        let file = built_in.open().unwrap_or_else(|error| panic!("{error}"));
        // With every keyword on, the first of each set wins. Members of the large legacy families have none.
        let all = file.keywords(&[]).unwrap();
        for keywords in BTreeSet::from([BTreeSet::new(), all]) {
            let shader =
                file.compile(&Options { keywords, ..Options::default() }).unwrap_or_else(|error| panic!("{error}"));
            assert_eq!(shader.name(), name);
            let programs = shader.passes().iter().filter(|pass| !matches!(pass.kind, PassKind::Grab(_)));
            programs.for_each(|pass| pass.check().unwrap_or_else(|error| panic!("{error}")));
        }
    }
}

#[test]
fn unlit_ones_blend_as_their_names_say() {
    // A texel of (0.5, 0.25, 0) at half alpha, over white. A particle's grey tint is 0.214 in linear light, and is doubled.
    let tint = 2.0 * 0.21404114;
    for (name, red) in [
        ("Unlit/Texture", 0.5),
        ("Unlit/Transparent", 0.75),
        ("Unlit/Transparent Cutout", 0.5),
        ("Sprites/Default", 0.75),
        ("UI/Default", 0.75),
        ("Mobile/Particles/Additive", 1.25),
        ("Mobile/Particles/Multiply", 0.75),
        ("Particles/Additive", 1.0 + 0.25 * tint),
        ("Particles/Alpha Blended", 0.5 + 0.25 * tint),
        ("Particles/Alpha Blended Premultiply", 1.0),
        ("Particles/Additive (Soft)", 1.0),
        ("Particles/Multiply (Double)", 1.5),
        ("Particles/Standard Unlit", 0.5),
        ("Universal Render Pipeline/2D/Sprite-Unlit-Default", 0.75),
    ] {
        let material = material(name, &[]).with("_MainTex", flat([0.5, 0.25, 0.0, 0.5])).unwrap();
        assert_near([pixels(&head_on(material))[0][0]; 4], [red; 4], name);
    }
}

#[test]
fn lit_ones_give_their_models_values_head_on() {
    // At a smoothness of 0.5 a highlight is 4 times the reflectance of 0.04 in the built-in pipeline, and 16 / 3 times in URP.
    for (name, map, keywords, wanted) in [
        ("Standard", "_MainTex", &[][..], 0.48 + 0.16),
        ("Standard", "_MainTex", &["_SPECULARHIGHLIGHTS_OFF"], 0.48),
        ("Diffuse", "_MainTex", &[], 0.5),
        ("Bumped Diffuse", "_MainTex", &[], 0.5),
        ("Specular", "_MainTex", &[], 0.5 + 0.21404114),
        ("Universal Render Pipeline/Lit", "_BaseMap", &[], 0.48 + 0.64 / 3.0),
        ("Universal Render Pipeline/Particles/Lit", "_BaseMap", &[], 0.48 + 0.64 / 3.0),
        ("Universal Render Pipeline/Simple Lit", "_BaseMap", &["_SPECULAR_COLOR"], 0.5 + 0.21404114),
    ] {
        let material = material(name, keywords).with(map, flat([0.5, 0.5, 0.5, 1.0])).unwrap();
        let [red, .., alpha] = pixels(&head_on(material))[0];
        assert!((red - wanted).abs() < 1e-3 && alpha == 1.0, "{name} gave {red} at an alpha of {alpha}, not {wanted}");
    }
}

#[test]
fn cutout_modes_discard_below_the_cutoff() {
    for (name, map) in [
        ("Standard", "_MainTex"),
        ("Universal Render Pipeline/Lit", "_BaseMap"),
        ("Transparent/Cutout/Diffuse", "_MainTex"),
    ] {
        for (alpha, is_drawn) in [(0.4, false), (0.6, true)] {
            let material = material(name, &["_ALPHATEST_ON"]).with(map, flat([0.0, 0.0, 0.0, alpha])).unwrap();
            assert_eq!(pixels(&head_on(material))[0][0] < 1.0, is_drawn, "{name} at an alpha of {alpha}");
        }
    }
}

#[test]
fn a_six_sided_sky_shows_the_side_that_the_camera_faces() {
    let mut sky = material("Mobile/Skybox", &[]);
    let sides = [("_FrontTex", 0.0), ("_LeftTex", 90.0), ("_BackTex", 180.0), ("_RightTex", 270.0)];
    for (side, turn) in sides {
        sky.set(side, flat([turn, 0.0, 0.0, 1.0])).unwrap();
    }
    for (side, turn) in sides {
        let mut frame = head_on(sky.clone());
        frame.draws.clear();
        frame.environment.sky = Some(Arc::new(sky.clone()));
        frame.camera.projection = Projection::Perspective { fov: 30.0 };
        frame.camera.rotation = ablate::euler(Vec3::Y * turn);
        assert_near(pixels(&frame)[0], [turn, 0.0, 0.0, 1.0], side);
    }
}
