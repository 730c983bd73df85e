//! Frames of several render passes, and the state that decides coverage and depth. `draw` holds each to the reference.

use ablate::glam::{Mat4, Vec3, Vec4};
use ablate::*;

use crate::common::passes_material as material;
use crate::stage::{covered, draw, floats, pixel_frame, rectangle, rgba8};

/// A rectangle of `material` from the corner `[x, y]` of a [`pixel_frame`], with these values.
fn card(material: Material, [x, y, z]: [f32; 3], size: [u32; 2], values: &[(&str, f32)]) -> Draw {
    let material = values.iter().fold(material, |material, &(name, value)| material.with(name, value).unwrap());
    Draw::new(rectangle(size, z), material, Mat4::from_translation(Vec3::new(x, y, 0.0)))
}

fn colored(keywords: &[&str], color: [f32; 4]) -> Material {
    material(keywords).with("_Color", color).unwrap()
}

fn depths(frame: &Frame) -> Vec<f32> {
    draw(frame).depth.unwrap().into_raw()
}

#[test]
fn a_flipped_frame_comes_out_upright() {
    let scissor = Some(Rect { origin: [3, 60], size: [20, 9] });
    let front = Draw { scissor, ..card(material(&["UV"]), [1.0, 2.0, 0.5], [64, 32], &[("_Cull", 2.0)]) };
    let mut frame =
        Frame { viewport: Some(Rect { origin: [0, 6], size: [70, 70] }), ..pixel_frame([70, 70], vec![front]) };
    frame.target.size = [70, 80];
    let upright = draw(&frame);
    frame.settings.destination = Some(Destination::Texture);
    let flipped = draw(&frame);
    assert!(flipped.depth == upright.depth);
    let (flipped, upright) = (rgba8(flipped), rgba8(upright));
    assert_eq!(flipped.pixels().filter(|pixel| pixel[3] > 0).count(), 20 * 9);
    assert!(flipped.iter().zip(upright.iter()).all(|(a, b)| a.abs_diff(*b) <= 1));
}

#[test]
fn a_pass_continues_with_every_sample_and_the_stencil() {
    let marks = card(colored(&[], [1.0, 0.0, 0.0, 1.0]), [0.4, 0.4, 0.5], [66, 3], &[("_StencilPass", 2.0)]);
    let hidden = card(colored(&[], [0.0, 1.0, 0.0, 1.0]), [0.0, 0.0, 0.7], [130, 2], &[]);
    let adds = [("_StencilComp", 3.0), ("_DstBlend", 1.0)];
    let where_marked = card(colored(&[], [0.0, 0.0, 1.0, 0.0]), [0.0, 0.0, 0.2], [130, 5], &adds);
    let mut frame = pixel_frame([130, 5], vec![marks, hidden, where_marked]);
    frame.target.samples = Samples::Four;
    let whole = draw(&frame);
    // Each of these ends a pass, and draws nothing.
    let grab = card(material(&["GRAB"]), [0.0, 0.0, 0.1], [9, 9], &[("_Cutoff", 2.0)]);
    frame.draws.insert(2, grab.clone());
    frame.draws.insert(1, grab);
    assert!(draw(&frame) == whole);
    assert_eq!(rgba8(whole)[(65, 3)].0, [255, 0, 255, 255]);
}

#[test]
fn a_result_is_read_where_it_was_drawn() {
    for (format, color_space) in
        [(Format::Rgba8, ColorSpace::Linear), (Format::Rgba8, ColorSpace::Gamma), (Format::Rgba32f, ColorSpace::Gamma)]
    {
        let ramp = card(material(&["UV"]), [0.0, 0.0, 0.5], [67, 66], &[]);
        let mut frame = pixel_frame([67, 66], vec![ramp]);
        frame.target = Target { format, color_space, ..frame.target };
        let plain = draw(&frame).color.to_display(color_space);
        frame.draws.push(card(material(&["GRAB"]), [0.0, 0.0, 0.2], [67, 66], &[]));
        assert!(draw(&frame).color.to_display(color_space) == plain, "{format:?} in {color_space:?}");
    }
}

#[test]
fn a_pass_of_depth_alone_leaves_out_what_is_discarded() {
    let mut reader = card(material(&["SCENE_DEPTH"]), [0.0, 0.0, 0.1], [3, 1], &[]);
    std::sync::Arc::make_mut(&mut reader.material).queue = Queue::TRANSPARENT;
    let solid = card(material(&[]), [0.0, 0.0, 0.25], [1, 1], &[]);
    let gone = card(material(&[]), [1.0, 0.0, 0.25], [1, 1], &[("_Cutoff", 2.0)]);
    let mut frame = pixel_frame([3, 1], vec![solid, gone, reader]);
    frame.target.format = Format::Rgba32f;
    assert_eq!(floats(draw(&frame)).iter().map(|pixel| pixel[0]).collect::<Vec<_>>(), [0.75, 0.0, 0.0]);
}

/// Tiles that are known to be empty are not cleared again.
#[test]
fn a_texture_shows_nothing_of_the_frame_before() {
    let mut reader = card(material(&["SCENE_DEPTH"]), [0.0, 0.0, 0.1], [190, 1], &[]);
    std::sync::Arc::make_mut(&mut reader.material).queue = Queue::TRANSPARENT;
    let renderer = Renderer::new();
    for x in [0, 70, 140, 0] {
        let solid = card(material(&[]), [x as f32, 0.0, 0.25], [1, 1], &[]);
        let mut frame = pixel_frame([190, 1], vec![solid, reader.clone()]);
        frame.target.format = Format::Rgba32f;
        let mut framebuffer = Framebuffer::default();
        renderer.render_into(&frame, Readback::default(), &mut framebuffer).unwrap();
        let pixels = floats(framebuffer);
        assert_eq!(Vec::from_iter((0..190).filter(|&x| pixels[x][0] != 0.0)), [x]);
    }
}

#[test]
fn r11g11b10_rounds_toward_zero_and_has_no_alpha() {
    let stored = |color: [f32; 4]| {
        let mut frame = covered([1, 1], colored(&[], color));
        frame.target.format = Format::R11g11b10;
        floats(draw(&frame))[0]
    };
    assert_eq!(stored([1.03, -1.0, 1.06, 0.25]), [1.0 + 1.0 / 64.0, 0.0, 1.0 + 1.0 / 32.0, 1.0]);
    assert_eq!(stored([1e9, f32::INFINITY, 1e9, 0.0]), [65024.0, f32::INFINITY, 64512.0, 1.0]);
    let step = 1.0 / (1 << 20) as f32;
    assert_eq!(stored([3.9 * step, 0.9 * step, 3.9 * step, 1.0]), [3.0 * step, 0.0, 2.0 * step, 1.0]);
    assert!(stored([f32::NAN; 4])[0].is_nan());
}

#[test]
fn depth_output_is_clamped_tested_and_written() {
    for (keyword, added, wanted) in [
        ("DEPTH", 0.25, 0.75),
        ("DEPTH", 7.0, 1.0),
        ("DEPTH", -0.125, 0.375),
        ("DEPTH", -0.375, 0.25),
        ("DEPTH_GREATER", 0.25, 0.75),
        ("DEPTH_GREATER", -0.125, 0.5),
        ("DEPTH_LESS", 0.25, 0.5),
        ("DEPTH_LESS", -0.125, 0.375),
    ] {
        let wall = card(material(&[]), [0.0, 0.0, 0.75], [1, 1], &[]);
        let moved = card(material(&[keyword]), [0.0, 0.0, 0.5], [1, 1], &[("_Depth", added)]);
        assert_eq!(depths(&pixel_frame([1, 1], vec![wall, moved])), [wanted], "{keyword} with {added}");
    }
    // The triangle's own depth would fail the test.
    let wall = card(material(&[]), [0.0, 0.0, 0.25], [1, 1], &[]);
    let through = card(material(&["DEPTH"]), [0.0, 0.0, 0.5], [1, 1], &[("_Depth", 0.375)]);
    assert_eq!(depths(&pixel_frame([1, 1], vec![wall, through])), [0.875]);
}

#[test]
fn alpha_keeps_its_share_of_the_samples() {
    let alphas = [-1.0, 0.0, 0.2, 0.45, 0.5, 0.8, 1.0, f32::NAN];
    let masked =
        |(x, alpha)| card(colored(&[], [1.0, 1.0, 1.0, alpha]), [x as f32, 0.0, 0.5], [1, 1], &[("_AlphaToMask", 1.0)]);
    let mut frame = pixel_frame([8, 1], alphas.into_iter().enumerate().map(masked).collect());
    frame.target.format = Format::Rgba32f;
    assert_eq!(depths(&frame), [0.0, 0.0, 0.0, 0.0, 0.5, 0.5, 0.5, 0.0]);
    frame.target.samples = Samples::Four;
    let shares: Vec<_> = floats(draw(&frame)).iter().map(|pixel| pixel[0]).collect();
    assert_eq!(shares, [0.0, 0.0, 0.25, 0.5, 0.5, 0.75, 1.0, 0.0]);
}

#[test]
fn without_zclip_depth_is_clamped() {
    let cards =
        |zclip| [(0.0, -0.5), (1.0, 1.5)].map(|(x, z)| card(material(&[]), [x, 0.0, z], [1, 1], &[("_ZClip", zclip)]));
    assert_eq!(*rgba8(draw(&pixel_frame([2, 1], cards(1.0).into()))), [0; 8]);
    let clamped = pixel_frame([2, 1], cards(0.0).into());
    assert_eq!((depths(&clamped), rgba8(draw(&clamped)).into_raw()), (vec![1.0, 0.0], vec![255; 8]));
}

#[test]
fn a_centroid_stays_inside_its_triangle() {
    let u_at_the_edge = |keywords: &[&str]| {
        // Of the first pixel, it covers only the sample 7/8 of the way across.
        let mut frame = pixel_frame([2, 1], vec![card(material(keywords), [0.75, -4.0, 0.5], [8, 9], &[])]);
        frame.target =
            Target { samples: Samples::Four, format: Format::Rgba32f, background: Vec4::ZERO, ..frame.target };
        let pixels = floats(draw(&frame));
        [pixels[0][0] * 4.0, pixels[1][0]].map(|u| (u * 8.0 * 1024.0).round() / 1024.0)
    };
    assert_eq!(u_at_the_edge(&["UV"]), [-0.25, 0.75]);
    assert_eq!(u_at_the_edge(&["UV", "CENTROID"]), [0.125, 0.75]);
}
