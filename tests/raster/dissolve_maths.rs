//! The built-in dissolves' maths, on plain numbers and then in lanes.

use ablate::image::Rgba32FImage;
use ablate::kernels::{DissolveBlend, DissolveOneColor, DissolveTimed, DissolveTriggered};
use ablate::*;
use proptest::array::uniform4;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::seeded;
use crate::stage::{covered, draw, floats, material};
use crate::strategies::wild;

const ALBEDO: [f32; 4] = [0.8, 0.6, 0.4, 1.0];
const EDGE: [f32; 4] = [1.0, 0.25, 0.0, 0.5];
/// The timed kernels' edge multiplies the albedo.
const TINTED: [f32; 4] = [0.8, 0.15, 0.0, 0.5];
const NOISES: [&str; 3] = ["_NoiseTex", "_DissolveTexture", "_Mask"];

fn with(kernel: &impl Kernel, values: &[(&str, f32)]) -> Material {
    let mut material = material(kernel);
    if material.get("_EdgeColor").is_some() {
        material.set("_EdgeColor", EDGE).unwrap();
    }
    values.iter().fold(material, |material, &(name, value)| material.with(name, value).unwrap())
}

fn shade(kernel: &impl Kernel, values: &[(&str, f32)], time: f32, noise: f32) -> Option<[f32; 4]> {
    let texels: Vec<_> = NOISES
        .map(|name| (name, [noise; 4]))
        .into_iter()
        .chain([("_MainTex", ALBEDO), ("_MainTexture", ALBEDO)])
        .collect();
    Probe { time, texels: &texels, ..Probe::new(&with(kernel, values)) }.shade(kernel).unwrap()
}

fn timed(noise: f32, time: f32, duration: f32, width: f32) -> Option<[f32; 4]> {
    shade(&DissolveTimed, &[("_DissolveSpeed", duration), ("_EdgeWidth", width)], time, noise)
}

fn triggered(noise: f32, time: f32, start: f32, rate: f32) -> Option<[f32; 4]> {
    shade(&DissolveTriggered, &[("_DissolveStartTime", start), ("_DissolveSpeed", rate)], time, noise)
}

fn one_color(noise: f32, amount: f32, width: f32) -> Option<[f32; 4]> {
    shade(&DissolveOneColor, &[("_DissolveAmount", amount), ("_EdgeWidth", width)], 0.0, noise)
}

fn blend(noise: f32, factor: f32) -> [f32; 4] {
    shade(&DissolveBlend, &[("_AlphaFactor", factor)], 0.0, noise).expect("it never discards")
}

/// Whether `color` is `share` of the way from the albedo to `edge`.
fn is_mix(color: Option<[f32; 4]>, edge: [f32; 4], share: f32) -> bool {
    color.is_some_and(|color| (0..4).all(|n| (color[n] - (ALBEDO[n] + (edge[n] - ALBEDO[n]) * share)).abs() < 1e-4))
}

fn fraction() -> impl Strategy<Value = f32> {
    prop_oneof![1 => Just(0.0), 1 => Just(1.0), 6 => 0f32..=1.0]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn coverage_only_shrinks([noise, a, b, width] in uniform4(fraction())) {
        let (early, late) = (a.min(b), a.max(b));
        prop_assert!(timed(noise, early, 1.0, width).is_some() >= timed(noise, late, 1.0, width).is_some());
        prop_assert!(triggered(noise, 2.0 * early, 0.5, 1.0).is_some() >= triggered(noise, 2.0 * late, 0.5, 1.0).is_some());
        prop_assert!(one_color(noise, early, width).is_some() >= one_color(noise, late, width).is_some());
        prop_assert!(blend(noise, 1.0 - early)[3] >= blend(noise, 1.0 - late)[3]);
    }

    #[test]
    fn whole_at_the_start_and_gone_at_the_end(noise in 0.001f32..0.999, width in 0f32..0.3, duration in 0.1f32..9.0) {
        prop_assert_eq!(timed(noise, 0.0, duration, width), Some(ALBEDO));
        prop_assert_eq!(timed(noise, duration, duration, width), None);
        prop_assert_eq!(triggered(noise, 1.0, 1.0, duration), Some(ALBEDO));
        prop_assert_eq!(triggered(noise, 1.0 + 1.0 / duration, 1.0, duration), None);
        prop_assert_eq!(one_color(noise, 0.0, width), Some(ALBEDO));
        prop_assert_eq!(one_color(noise, 1.0, width), None);
        prop_assert_eq!((blend(noise, 1.0), blend(noise, 0.0)[3]), (ALBEDO, 0.0));
    }

    #[test]
    fn the_band_runs_from_the_cut_for_its_width(level in 0.1f32..0.7, width in 0.05f32..0.3, along in 0.01f32..2.0) {
        let share = (1.0 - along).max(0.0);
        prop_assert!(is_mix(one_color(level + along * width, level, width), EDGE, share));
        // The timed band is a share of the level, so it widens as time passes.
        prop_assert!(is_mix(timed(level * (1.0 + along * width), level, 1.0, width), TINTED, share));
    }

    #[test]
    fn colour_stays_between_albedo_and_edge([noise, level, width, _] in uniform4(prop_oneof![fraction(), wild()])) {
        for (color, edge) in [(one_color(noise, level, width), EDGE), (timed(noise, level, 1.0, width), TINTED)] {
            for (n, channel) in color.into_iter().flatten().enumerate() {
                prop_assert!((ALBEDO[n].min(edge[n]) - 1e-6..=ALBEDO[n].max(edge[n]) + 1e-6).contains(&channel));
            }
        }
    }

    #[test]
    fn noise_equal_to_the_level_goes_or_stays_as_each_listing_has_it(level in 0.01f32..=1.0, width in 0f32..0.3) {
        prop_assert_eq!(timed(level, level, 1.0, width), None);
        prop_assert!(timed(level.next_up(), level, 1.0, width).is_some());
        prop_assert!(is_mix(one_color(level, level, width), EDGE, 1.0));
        prop_assert_eq!(one_color(level.next_down(), level, width), None);
        prop_assert_eq!((blend(level, level)[3], blend(level.next_up(), level)[3]), (1.0, 0.0));
    }
}

#[test]
fn worked_values() {
    assert!(is_mix(timed(0.52, 0.5, 1.0, 0.1), TINTED, 0.6));
    assert!(is_mix(one_color(0.52, 0.5, 0.05), EDGE, 0.6));
}

#[test]
fn zero_width_leaves_no_band() {
    assert_eq!(timed(0.501, 0.5, 1.0, 0.0), Some(ALBEDO));
    assert_eq!(one_color(0.501, 0.5, 0.0), Some(ALBEDO));
    // 0/0 saturates to 0, which is all edge, even at amount 0.
    assert!(is_mix(one_color(0.0, 0.0, 0.0), EDGE, 1.0));
}

#[test]
fn zero_time_and_zero_or_negative_speed() {
    assert_eq!(timed(0.0, 0.0, 1.0, 0.1), None, "noise 0 is a hole from the start");
    assert_eq!(timed(0.5, 0.0, 0.0, 0.1), Some(ALBEDO), "0/0 counts as not begun");
    assert_eq!(timed(1.0, 1e-6, 0.0, 0.1), None);
    assert_eq!(timed(0.5, 0.0, -1.0, 0.1), Some(ALBEDO), "-0 must not turn the band over");
    assert_eq!(timed(0.5, 9.0, -1.0, 0.1), Some(ALBEDO));
    assert_eq!(triggered(0.0, 9.0, 0.0, 1.0), Some(ALBEDO), "a start at 0 is no trigger");
    assert_eq!(triggered(0.0, 0.5, 1.0, 1.0), None, "once set, noise 0 is a hole before the start");
    assert_eq!(triggered(0.5, 0.5, 1.0, 0.0), Some(ALBEDO));
}

#[test]
fn the_sign_of_the_amount_moves_the_band() {
    assert_eq!(one_color(0.0, 0.0, 0.05), Some(ALBEDO));
    assert!(is_mix(one_color(0.025, 1e-9, 0.05), EDGE, 0.5));
    assert_eq!(one_color(0.0, -0.01, 0.05), Some(ALBEDO));
}

#[test]
fn nan_noise_is_kept_as_edge() {
    assert!(is_mix(one_color(f32::NAN, 0.5, 0.05), EDGE, 1.0));
    assert!(is_mix(timed(f32::NAN, 0.5, 1.0, 0.1), TINTED, 1.0));
}

#[test]
fn the_default_one_color_material_is_solid_edge_colour() {
    let pixels = floats(draw(&covered([9, 9], with(&DissolveOneColor, &[]))));
    assert!(pixels.iter().all(|&pixel| pixel == EDGE));
}

/// Draws each noise value in a pixel of its own, and compares that with the kernel run on plain numbers.
fn lanes_equal_scalar(kernel: &impl Kernel, values: &[(&str, f32)], time: f32, noises: &[f32]) {
    let float_texture = |texels: Vec<f32>| {
        let settings = TextureSettings {
            sampler: Sampler { filter: Filter::Point, ..Sampler::default() },
            mipmaps: false,
            srgb: false,
        };
        Texture::new(Rgba32FImage::from_raw(texels.len() as u32 / 4, 1, texels).unwrap(), settings).unwrap()
    };
    let mut material = with(kernel, values);
    for property in kernel.properties().iter().filter(|property| property.kind == PropertyKind::Texture) {
        let texels = if NOISES.contains(&property.name.as_str()) {
            noises.iter().flat_map(|&noise| [noise; 4]).collect()
        } else {
            ALBEDO.to_vec()
        };
        material.set(&property.name, float_texture(texels)).unwrap();
    }
    let frame = Frame { time, ..covered([noises.len() as u32, 1], material) };
    for (pixel, &noise) in floats(draw(&frame)).into_iter().zip(noises) {
        assert_eq!(
            pixel.map(f32::to_bits),
            shade(kernel, values, time, noise).unwrap_or_default().map(f32::to_bits),
            "noise {noise}"
        );
    }
}

/// [`DissolveBlend`] without its state, which would hide its output.
struct Unblended;

impl Kernel for Unblended {
    fn name(&self) -> &str {
        "unblended"
    }

    fn properties(&self) -> Vec<Property> {
        DissolveBlend.properties()
    }

    fn vertex<D: math::Domain>(&self, v: &Vertex<D>) -> VertexOutput<D> {
        DissolveBlend.vertex(v)
    }

    fn fragment<D: math::Domain>(&self, f: &Fragment<D>) -> math::Float4<D> {
        DissolveBlend.fragment(f)
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn lanes_equal_scalar_bit_for_bit(noises in vec(prop_oneof![fraction(), wild()], 37), [a, b, c, time] in uniform4(prop_oneof![3 => fraction(), 1 => wild()])) {
        lanes_equal_scalar(&DissolveTimed, &[("_DissolveSpeed", a), ("_EdgeWidth", b)], time, &noises);
        lanes_equal_scalar(&DissolveTriggered, &[("_DissolveSpeed", a), ("_EdgeWidth", b), ("_DissolveStartTime", c)], time, &noises);
        lanes_equal_scalar(&DissolveOneColor, &[("_DissolveAmount", a), ("_EdgeWidth", b)], time, &noises);
        lanes_equal_scalar(&Unblended, &[("_AlphaFactor", a)], time, &noises);
    }
}
