//! The `dissolve` kernel, and what the audit says of the others.

use ablate::audit::{Audit, Kind, Sweep};
use ablate::kernels::{self, Dissolve};
use ablate::scene::Scene;
use ablate::{Material, Probe, Renderer, Simd};
use proptest::prelude::*;

use crate::common::{path, seeded};
use crate::folder::Folder;

fn kinds(material: Material, sweep: &str) -> Vec<Kind> {
    let report = Audit::new(material, sweep.parse::<Sweep>().unwrap()).run(&Renderer::new()).unwrap();
    report.findings().iter().map(|finding| finding.kind).collect()
}

fn material(kernel: &str) -> Material {
    Material::new(&kernels::named(kernel).unwrap())
}

#[test]
fn the_audit_finds_the_quirks_that_the_docs_list() {
    use Kind::*;
    assert_eq!(kinds(material("dissolve-one-color"), "_DissolveAmount=0..1"), [LeftAtEnd, Jump, Nan]);
    assert_eq!(kinds(material("dissolve-timed"), "time=0..1"), [HolesAtStart]);
    assert_eq!(
        kinds(material("dissolve-triggered").with("_DissolveStartTime", 1.0).unwrap(), "time=1..2"),
        [HolesAtStart]
    );
    assert_eq!(kinds(material("dissolve-blend"), "_AlphaFactor=1..0"), [LeftAtEnd]);
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn dissolve_passes_the_audit_however_it_is_set(
        softness in prop_oneof![Just(0.0f32), 0.0..0.25f32],
        width in prop_oneof![Just(0.0f32), 0.0..0.5f32],
        weight in prop_oneof![Just(1.0f32), 0.0..1.0f32],
        direction in prop::array::uniform3(-1.0..1.0f32),
    ) {
        let [x, y, z] = direction;
        let material = material("dissolve").with("_Softness", softness)?.with("_EdgeWidth", width)?;
        let material = material.with("_DirectionWeight", weight)?.with("_Direction", [x, y, z, 0.8])?;
        prop_assert_eq!(kinds(material, "_Amount=0..1"), []);
    }
}

#[test]
fn dissolve_reads_the_chosen_channel_and_glows_above_white() {
    let shade = |channel: [f32; 4], texel| {
        let material = material("dissolve").with("_NoiseChannel", channel).unwrap().with("_Shading", 0.0).unwrap();
        Probe { texels: &[("_NoiseTex", texel)], ..Probe::new(&material) }.shade(&Dissolve).unwrap()
    };
    assert_eq!(shade([0.0, 1.0, 0.0, 0.0], [1.0, 0.1, 1.0, 1.0]), None);
    assert_eq!(shade([0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.0, 0.9]), Some([1.0; 4]));
    // At the default amount the front is at 1 - (1 + 0.006 + 0.2) / 2 = 0.397.
    let [red, .., alpha] = shade([1.0, 0.0, 0.0, 0.0], [0.4; 4]).unwrap();
    assert!(red > 2.0 && (alpha - 0.5).abs() < 0.01, "{red} {alpha}");
}

#[test]
fn dissolve_and_its_twin_give_the_same_floats() {
    let folder = Folder::new();
    let draw = |shader: &str, simd| {
        let scene = format!(
            "image = {{ size = [64, 64], format = 'rgba32f', color_space = 'linear' }}\ncamera.position = [0, 0, -1.5]\n\
             textures = {{ noise.generate = 'clouds', bricks.generate = 'bricks' }}\n\
             objects = [{{ mesh = 'sphere', material = 'm', rotation = [10, 20, 30], scale = [1, 1.3, 0.8] }}]\n\
             [materials.m]\nshader = '{shader}'\n[materials.m.properties]\n_NoiseTex = 'noise'\n_MainTex = 'bricks'\n\
             _NoiseTex_ST = [2, 1, 0.1, 0]\n_Softness = 0.1\n_DirectionWeight = 0.3\n_Direction = [1, 2, 3, 0.6]"
        );
        let frame = Scene::load(folder.write("scene.toml", scene)).unwrap().frame(0.0).unwrap();
        Renderer::new().with_simd(simd).unwrap().render(&frame).unwrap()
    };
    assert!(draw("dissolve", Simd::Scalar) == draw(path("kernels/dissolve.shader").to_str().unwrap(), Simd::best()));
}
