//! One pixel's history.

use ablate::glam::{Mat4, Vec3};
use ablate::kernels::UnlitCustom;
use ablate::oracle::{Fate, Profile, explain};
use ablate::{Material, Samples, Shader};

use crate::stage::{card, effect, frame_of, line_of, render};

fn flat(settings: &[(&str, f32)]) -> Material {
    let material =
        Material::new(&Shader::from_kernel(&UnlitCustom).unwrap()).with("_Color", [1.0, 0.6, 0.2, 0.4]).unwrap();
    settings.iter().fold(material, |material, &(name, value)| material.with(name, value).unwrap())
}

#[test]
fn each_fragment_has_its_fate_in_order() {
    let frame = frame_of([
        card(flat(&[("_ZWrite", 1.0)]), 2.0),
        card(flat(&[("_Cull", 1.0)]), 1.0),
        card(Material::new(&effect("DISTORT")).with("_Amount", 2.0).unwrap(), 1.0),
        card(flat(&[("_StencilTest", 3.0), ("_StencilRef", 1.0)]), 1.0),
        card(flat(&[]), 3.0),
        card(flat(&[("_ColorWriteMask", 0.0), ("_StencilTest", 8.0), ("_StencilOp", 3.0)]), 1.0),
        card(flat(&[("_SrcBlend", 5.0), ("_DstBlend", 1.0)]), 1.0),
    ]);
    let history = explain(&frame, [20, 30], &Profile::DESKTOP).unwrap();
    let fates: Vec<_> = history.fragments.iter().map(|fragment| fragment.fates[0].clone().unwrap()).collect();
    let names = ["written", "culled", "discarded", "failed stencil", "failed depth", "masked", "blended"];
    assert_eq!(fates.iter().map(Fate::name).collect::<Vec<_>>(), names);
    assert!(matches!(fates[2], Fate::Discarded { line, .. } if line == line_of("clip(color.g")));
    assert_eq!(history.fragments[0].output, Some([1.0, 0.6, 0.2, 0.4]));
    assert_eq!(
        (history.fragments[2].inputs.len(), history.fragments[2].reads[0].value),
        (2, [Some(1.0), None, None, None])
    );
    assert_eq!((history.fragments[5].draw, history.fragments[5].stencil_after), (5, 1));
    assert_eq!(history.color, render(&frame)[(20, 30)].0.map(f32::from));
    let [allowed] = history.allowed[..] else { panic!("{history}") };
    assert!((0..4).all(|n| (allowed.low[n]..=allowed.high[n]).contains(&history.color[n])), "{history}");
}

#[test]
fn samples_have_fates_of_their_own() {
    // The card's right edge runs down the middle of column 32.
    let mut half = card(flat(&[]), 2.0);
    half.transform = Mat4::from_translation(Vec3::X * (30f32.to_radians().tan() / 32.0 - 0.9)) * half.transform;
    let mut frame = frame_of([half]);
    frame.target.samples = Samples::Four;
    let history = explain(&frame, [32, 40], &Profile::DESKTOP).unwrap();
    assert_eq!(history.fragments[0].fates, [Some(Fate::Written), None, Some(Fate::Written), None]);
}

#[test]
fn a_pixel_outside_the_image_is_an_error() {
    let error = explain(&frame_of([]), [64, 0], &Profile::DESKTOP).unwrap_err();
    assert_eq!(error.message(), "the pixel (64, 0) is outside the 64x64 image");
}
