//! What a report says.

use ablate::glam::{Mat4, Vec3, Vec4};
use ablate::image::{DynamicImage, Rgba, RgbaImage, imageops};
use ablate::kernels::{DissolveOneColor, UnlitCustom};
use ablate::oracle::{Cause, Mishap, Profile, Verdict, check};
use ablate::{ColorSpace, Format, Material, Pixels, Rect, Renderer, Samples, Shader, Texture, TextureSettings};

use crate::stage::{card, case, effect, frame_of, judge, line_of, render};

fn flat(color: [f32; 4]) -> Material {
    let material = Material::new(&Shader::from_kernel(&UnlitCustom).unwrap());
    material.with("_Color", color).unwrap().with("_ZWrite", 1.0).unwrap()
}

#[test]
fn one_pixel_six_levels_off_fails_and_is_described() {
    let grey = Texture::new(RgbaImage::from_pixel(8, 8, Rgba([90, 120, 30, 255])), TextureSettings::default()).unwrap();
    let textured = Material::new(&Shader::from_kernel(&DissolveOneColor).unwrap());
    let textured = textured.with("_MainTexture", grey).unwrap().with("_DissolveAmount", 0.0).unwrap();
    let blended = flat([0.3, 0.5, 0.2, 0.5]).with("_SrcBlend", 5.0).unwrap().with("_DstBlend", 10.0).unwrap();
    for material in [flat([0.3, 0.5, 0.2, 1.0]), textured, blended] {
        for (color_space, samples, step) in
            [(ColorSpace::Gamma, Samples::One, 6), (ColorSpace::Linear, Samples::Four, -6)]
        {
            let mut frame = frame_of([card(material.clone(), 2.0)]);
            (frame.target.color_space, frame.target.samples) = (color_space, samples);
            let mut image = render(&frame);
            image[(20, 30)][1] = image[(20, 30)][1].wrapping_add_signed(step);
            let report = judge(&frame, image.clone());
            assert_eq!((report.verdict, report.bad_pixels), (Verdict::Fail, 1));
            assert_eq!(report.bad_region, Some(Rect { origin: [20, 30], size: [1, 1] }));
            let pixel = &report.examples[0];
            assert_eq!((pixel.position, &pixel.seen[..]), ([20, 30], &image[(20, 30)].0.map(f32::from)[..]));
            assert_eq!(pixel.objects, [format!("object 0 ({})", material.shader().name())]);
            assert!(pixel.allowed[0].high[1] - pixel.allowed[0].low[1] <= 4.0, "{report}");
            assert_eq!([report.diff()[(20, 30)].0, report.diff()[(26, 30)].0], [[255, 0, 0], [255, 220, 0]]);
        }
    }
}

#[test]
fn slips_in_saving_are_named() {
    let frame = case("one-color-screen");
    let slipped = |flip: bool, change: fn(&mut Rgba<u8>)| {
        let mut image = if flip { imageops::flip_vertical(&render(&frame)) } else { render(&frame) };
        image.pixels_mut().for_each(change);
        let report = judge(&frame, image);
        assert_eq!(report.verdict, Verdict::Fail);
        report.mishaps
    };
    assert_eq!(slipped(true, |_| {}), [Mishap::Flipped]);
    assert_eq!(slipped(false, |pixel| pixel.0.swap(0, 2)), [Mishap::RedAndBlueSwapped]);
    assert_eq!(slipped(false, |pixel| pixel[3] = 0), [Mishap::Alpha]);
    assert_eq!(slipped(true, |pixel| pixel.0.swap(0, 2)), [Mishap::Flipped, Mishap::RedAndBlueSwapped]);
    assert_eq!(slipped(false, |pixel| pixel[1] /= 2), []);
}

#[test]
fn an_image_without_alpha_is_judged_on_rgb() {
    let frame = frame_of([card(flat([0.2, 0.4, 0.6, 0.5]), 2.0)]);
    let mut image = DynamicImage::from(render(&frame)).into_rgb8();
    assert_eq!(judge(&frame, image.clone()).verdict, Verdict::Pass);
    image[(32, 20)][2] = 0;
    assert_eq!(judge(&frame, image).examples[0].seen, [51.0, 102.0, 0.0]);
}

#[test]
fn a_wrong_size_is_an_error_that_gives_both() {
    let error = check(&frame_of([]), RgbaImage::new(64, 48), &Profile::DESKTOP).unwrap_err();
    assert_eq!(error.message(), "the image is 64x48, but the scene is 64x64");
}

#[test]
fn a_sine_hash_is_undecidable_at_its_line_in_either_stage() {
    for keyword in ["HASH", "SCATTER"] {
        let frame = frame_of([card(Material::new(&effect(keyword)), 2.0)]);
        let report = judge(&frame, render(&frame));
        assert_eq!(report.verdict, Verdict::Undecidable, "{keyword}");
        assert!(matches!(report.cause, Some(Cause::Shader { line, .. }) if line == line_of("43758")), "{report}");
    }
}

#[test]
fn a_wall_does_not_vouch_for_an_object_that_is_missing() {
    let (wall, mut hash) = (card(flat([0.2, 0.3, 0.4, 1.0]), 3.0), card(Material::new(&effect("HASH")), 2.0));
    hash.transform *= Mat4::from_scale(Vec3::splat(0.4));
    // What hides most of the object does not vouch for the rest.
    let mut cover = card(flat([1.0; 4]), 1.0);
    cover.transform *= Mat4::from_translation(Vec3::X * 0.4);
    for front in [None, Some(cover)] {
        let image = render(&frame_of([wall.clone()].into_iter().chain(front.clone())));
        let mut frame = frame_of([wall.clone(), hash.clone()].into_iter().chain(front));
        let report = judge(&frame, image.clone());
        assert_eq!(report.verdict, Verdict::Undecidable, "{report}");
        assert!(report.undecided_pixels * 2 < report.drawn_pixels && report.undecided_object.is_some(), "{report}");
        assert!(matches!(report.cause, Some(Cause::Shader { line, .. }) if line == line_of("43758")), "{report}");
        frame.draws.remove(1);
        assert_eq!(judge(&frame, image).verdict, Verdict::Pass);
    }
}

#[test]
fn a_frame_that_draws_nothing_is_no_pass() {
    let frame = frame_of([card(flat([1.0; 4]), -2.0)]);
    assert_eq!(judge(&frame, render(&frame)).verdict, Verdict::Undecidable);
}

#[test]
fn burnt_away_or_drawn_does_not_allow_what_lies_between() {
    let frame = frame_of([card(Material::new(&effect("HASH")), 2.0)]);
    let verdicts = [0, 128, 255].map(|grey| {
        let mut image = render(&frame);
        image[(20, 30)] = Rgba([grey, grey, grey, 255]);
        judge(&frame, image).verdict
    });
    assert_eq!(verdicts, [Verdict::Undecidable, Verdict::Fail, Verdict::Undecidable]);
}

#[test]
fn depths_tie_only_where_rounding_can_part_them() {
    let red_then_green = |turn: f32, shrink: f32| {
        let [mut first, mut second] = [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0]].map(|color| card(flat(color), 2.0));
        first.transform *= Mat4::from_rotation_y(turn);
        second.transform = first.transform * Mat4::from_scale(Vec3::splat(shrink));
        let frame = frame_of([first, second]);
        let report = judge(&frame, render(&frame));
        (report.verdict, report.cause)
    };
    assert_eq!(red_then_green(0.5, 1.0), (Verdict::Pass, None));
    assert_eq!(red_then_green(0.0, 0.9), (Verdict::Pass, None));
    assert_eq!(
        red_then_green(0.5, 0.9),
        (Verdict::Undecidable, Some(Cause::DepthTie("object 1 (unlit-custom)".into())))
    );
}

#[test]
fn only_the_mobile_profile_allows_16_bit_half() {
    let frame = frame_of([card(Material::new(&effect("HALF")), 2.0)]);
    // From 8 up, a half has steps of 1/128, which is two codes.
    let mut image = render(&frame);
    image.pixels_mut().for_each(|pixel| pixel.0[..3].iter_mut().for_each(|code| *code &= !1));
    let verdict = |profile| check(&frame, image.clone(), profile).unwrap().verdict;
    assert_eq!([verdict(&Profile::DESKTOP), verdict(&Profile::MOBILE)], [Verdict::Fail, Verdict::Pass]);
}

#[test]
fn a_float_target_is_judged_as_floats_or_as_displayed() {
    for format in [Format::Rgba16f, Format::Rgba32f] {
        let mut frame = frame_of([card(flat([0.25, 1.5, 0.5, 1.0]), 2.0)]);
        (frame.target.format, frame.target.color_space, frame.target.background) =
            (format, ColorSpace::Linear, Vec4::splat(0.3));
        let pixels = Renderer::new().render(&frame).unwrap();
        assert_eq!(judge(&frame, pixels.to_display(ColorSpace::Linear)).verdict, Verdict::Pass);
        let Pixels::Float(mut image) = pixels else { panic!("bytes") };
        image[(20, 30)][1] *= 1.01;
        image[(21, 30)][0] = f32::NAN;
        assert_eq!(judge(&frame, image).bad_pixels, 2);
    }
}

#[test]
fn a_loop_that_never_ends_is_an_error_at_its_line() {
    let mut frame = frame_of([card(Material::new(&effect("ENDLESS")), 2.0)]);
    frame.target.size = [2, 2];
    let error = check(&frame, RgbaImage::new(2, 2), &Profile::DESKTOP).unwrap_err();
    assert!(error.message().ends_with(&format!(":{}: this loop does not end", line_of("while ("))), "{error}");
}

#[test]
fn the_report_is_the_same_on_any_number_of_threads() {
    let (frame, image) = (case("stencil-msaa"), render(&case("stencil")));
    let [one, three] =
        [1, 3].map(|threads| Renderer::new().with_threads(threads).unwrap().install(|| judge(&frame, image.clone())));
    assert_eq!((one.verdict, &one), (Verdict::Fail, &three));
}

/// An H100 rounds a fragment's colour to a code before it blends it.
#[test]
fn a_blend_into_srgb_may_round_its_source_and_no_more() {
    let adding = flat([0.986047, 0.0, 0.0, 1.0]).with("_SrcBlend", 1.0).unwrap().with("_DstBlend", 1.0).unwrap();
    let mut frame = frame_of([card(adding, 2.0)]);
    (frame.target.color_space, frame.target.background) = (ColorSpace::Linear, Vec4::new(25.0 / 255.0, 0.0, 0.0, 1.0));
    let verdict = |red: u8| {
        let mut image = render(&frame);
        image.get_pixel_mut(32, 32)[0] = red;
        judge(&frame, image).verdict
    };
    assert_eq!([254, 255].map(verdict), [Verdict::Pass, Verdict::Fail]);
}
