//! The fixed-function stages, against values worked out here.

use ablate::glam::{Mat4, Vec3, Vec4};
use ablate::math::{Domain, Float4, Vector};
use ablate::*;
use proptest::array::{uniform2, uniform4};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::common::seeded;
use crate::stage::{Flat, Textured, covered, draw, floats, material, pixel_frame, rectangle, rgba8};
use crate::strategies;

const SIZE: [u32; 2] = [4, 4];

fn layer(state: RenderState, color: [f32; 4], z: f32) -> Draw {
    Flat::draw(state, color, rectangle(SIZE, z))
}

fn blending(blend: Blend) -> RenderState {
    RenderState { blend_color: blend, blend_alpha: blend, ..RenderState::default() }
}

fn stencilling(reference: u8, comp: CompareFunction, [pass, fail, zfail]: [StencilOp; 3]) -> RenderState {
    let stencil =
        Stencil { reference, faces: [StencilFace { comp, pass, fail, zfail }; 2], ..RenderState::default().stencil };
    RenderState { stencil, ..RenderState::default() }
}

/// Leaves `value` in the stencil buffer, at depth 0.5, and no colour.
fn stored(value: u8) -> Draw {
    layer(stencilling(value, CompareFunction::Always, [StencilOp::Replace; 3]), [0.0; 4], 0.5)
}

/// The first pixel's colour, depth and stencil.
fn outcome(draws: Vec<Draw>) -> ([u8; 4], f32, u8) {
    let drawn = draw(&pixel_frame(SIZE, draws));
    let (depth, stencil) = (drawn.depth.as_ref().unwrap()[(0, 0)][0], drawn.stencil.as_ref().unwrap()[(0, 0)][0]);
    (rgba8(drawn)[(0, 0)].0, depth, stencil)
}

/// Whether each compare function, in Unity's order, passes a value that is less, equal and greater.
const PASSES: [[u8; 3]; 9] =
    [[1, 1, 1], [0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 0, 1], [1, 0, 1], [0, 1, 1], [1, 1, 1]];

#[test]
fn depth_compares_with_less_as_nearer_and_is_stored_reversed() {
    for (&ztest, passes) in CompareFunction::ALL.iter().zip(PASSES) {
        for ((z, passes), zwrite) in
            [0.25, 0.5, 0.75].into_iter().zip(passes).zip([true, true, ztest != CompareFunction::Always])
        {
            let (color, depth, _) =
                outcome(vec![stored(0), layer(RenderState { ztest, zwrite, ..RenderState::default() }, [1.0; 4], z)]);
            let written = passes == 1 && zwrite && ztest != CompareFunction::Disabled;
            assert_eq!((color, depth), ([255 * passes; 4], if written { 1.0 - z } else { 0.5 }), "{ztest:?} at {z}");
        }
    }
}

#[test]
fn stencil_compares_the_masked_reference_on_the_left() {
    for (&comp, passes) in CompareFunction::ALL.iter().zip(PASSES) {
        for (reference, passes) in [0xf4, 0x05, 0x16].into_iter().zip(passes) {
            let mut state = stencilling(reference, comp, [StencilOp::Keep; 3]);
            state.stencil.read_mask = 0x0f;
            assert_eq!(
                outcome(vec![stored(0x85), layer(state, [1.0; 4], 0.5)]).0,
                [255 * passes; 4],
                "{reference} {comp:?}"
            );
        }
    }
}

#[test]
fn each_stencil_operation_acts_on_its_own_outcome_and_bits() {
    use {CompareFunction::*, StencilOp::Keep};
    for (before, afters) in [(0, [0, 0, 9, 1, 0, 255, 1, 255]), (255, [255, 0, 9, 255, 254, 0, 0, 254])] {
        for (&op, after) in StencilOp::ALL.iter().zip(afters) {
            let run = |comp, ops, z, write_mask| {
                let mut state = stencilling(9, comp, ops);
                state.stencil.write_mask = write_mask;
                outcome(vec![stored(before), layer(state, [1.0; 4], z)]).2
            };
            assert_eq!(run(Always, [op, Keep, Keep], 0.25, 255), after, "pass {op:?}");
            assert_eq!(run(Never, [Keep, op, Keep], 0.75, 255), after, "fail {op:?}");
            assert_eq!(run(Always, [Keep, Keep, op], 0.75, 0x0f), after & 0x0f | before & 0xf0, "zfail {op:?}");
            assert_eq!(run(Always, [Keep, op, op], 0.25, 255), before);
            assert_eq!(run(Disabled, [op; 3], 0.25, 255), before);
        }
    }
}

#[test]
fn clockwise_is_the_front_unless_the_transform_mirrors() {
    let mirror = Mat4::from_translation(Vec3::X * 4.0) * Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    let turn = Mat4::from_translation(Vec3::new(4.0, 0.0, 1.0)) * Mat4::from_scale(Vec3::new(-1.0, 1.0, -1.0));
    for (transform, front) in [(Mat4::IDENTITY, true), (mirror, true), (turn, false)] {
        for (cull, drawn) in [(CullMode::Off, true), (CullMode::Back, front), (CullMode::Front, !front)] {
            let mut state = RenderState { cull, ..stencilling(7, CompareFunction::Always, [StencilOp::Replace; 3]) };
            state.stencil.faces[Face::Back as usize].pass = StencilOp::IncrSat;
            let expected = u8::from(drawn) * if front { 7 } else { 1 };
            assert_eq!(
                outcome(vec![Draw { transform, ..layer(state, [1.0; 4], 0.5) }]).2,
                expected,
                "{cull:?} {transform}"
            );
        }
    }
}

#[test]
fn a_negative_offset_moves_toward_the_camera() {
    let offset = |offset_factor, offset_units| RenderState { offset_factor, offset_units, ..RenderState::default() };
    assert_eq!(outcome(vec![layer(offset(0.0, -1.0), [1.0; 4], 0.5)]).1, 0.5f32.next_up());
    // Depth falls by 1/16 for each pixel to the right.
    let sloped = Mesh::new(&[[0.0, 0.0, 0.0], [0.0, 8.0, 0.0], [8.0, 0.0, 0.5]], vec![[0, 1, 2]]).unwrap();
    assert_eq!(outcome(vec![Flat::draw(offset(2.0, 0.0), [1.0; 4], sloped)]).1, 1.0 - 2.5 / 16.0);
}

#[test]
fn what_is_outside_the_near_or_far_plane_is_cut() {
    let ramp = Mesh::new(&[[0.0, 0.0, -0.5], [0.0, 9e4, -0.5], [80.0, 0.0, 19.5]], vec![[0, 1, 2]]).unwrap();
    let image = rgba8(draw(&pixel_frame([8, 1], vec![Flat::draw(RenderState::default(), [1.0; 4], ramp)])));
    assert_eq!(image.pixels().map(|pixel| pixel[0] / 255).collect::<Vec<_>>(), [0, 0, 1, 1, 1, 1, 0, 0]);
}

#[test]
fn the_viewport_places_the_picture_and_the_scissor_cuts_it() {
    let cut =
        Draw { scissor: Some(Rect { origin: [0, 0], size: [6, 5] }), ..layer(RenderState::default(), [1.0; 4], 0.5) };
    let mut frame = Frame { viewport: Some(Rect { origin: [3, 3], size: SIZE }), ..pixel_frame(SIZE, vec![cut]) };
    frame.target.size = [9, 9];
    for (x, y, pixel) in rgba8(draw(&frame)).enumerate_pixels() {
        assert_eq!(pixel[0] == 255, (3..6).contains(&x) && (3..5).contains(&y), "at {x}, {y}");
    }
}

#[test]
fn four_samples_resolve_in_linear_light() {
    let half =
        Mesh::new(&[[0.0, 0.0, 0.5], [0.0, 1.0, 0.5], [0.5, 1.0, 0.5], [0.5, 0.0, 0.5]], vec![[0, 1, 2], [0, 2, 3]])
            .unwrap();
    let mut frame = pixel_frame([1, 1], vec![Flat::draw(RenderState::default(), [1.0; 4], half)]);
    frame.target.samples = Samples::Four;
    assert_eq!(rgba8(draw(&frame))[(0, 0)].0, [128; 4]);
    frame.target.color_space = ColorSpace::Linear;
    assert_eq!(rgba8(draw(&frame))[(0, 0)].0, [188, 188, 188, 128]);
}

#[test]
fn every_8_bit_colour_survives_linear_colour_space_and_an_idle_blend() {
    let (set, keep) =
        (material(&Flat(RenderState::default())), blending(Blend::add(BlendFactor::Zero, BlendFactor::One)));
    let column = |code: u32| {
        let material = set.clone().with("_Color", [code as f32 / 255.0; 4]).unwrap();
        Draw::new(rectangle([1, 1], 0.5), material, Mat4::from_translation(Vec3::X * code as f32))
    };
    let mut frame = pixel_frame(
        [256, 1],
        (0..256).map(column).chain([Flat::draw(keep, [1.0; 4], rectangle([256, 1], 0.5))]).collect(),
    );
    for color_space in [ColorSpace::Gamma, ColorSpace::Linear] {
        frame.target.color_space = color_space;
        assert!(rgba8(draw(&frame)).enumerate_pixels().all(|(x, _, pixel)| pixel.0 == [x as u8; 4]));
    }
}

#[test]
fn float_targets_keep_hdr_colours_at_their_precision() {
    let mut frame =
        covered([1, 1], material(&Flat(RenderState::default())).with("_Color", [4.0005, -0.1, 1e6, 1e-7]).unwrap());
    assert_eq!(floats(draw(&frame)), [[4.0005, -0.1, 1e6, 1e-7]]);
    frame.target.format = Format::Rgba16f;
    assert_eq!(floats(draw(&frame)), [[4.0, -1638.0 / 16384.0, 65504.0, 2.0 / 16_777_216.0]]);
}

/// Shows the world's x and z, and the derivatives of the pixel's position.
struct World;

impl Kernel for World {
    fn name(&self) -> &str {
        "world"
    }

    fn properties(&self) -> Vec<Property> {
        Vec::new()
    }

    fn vertex<D: Domain>(&self, v: &Vertex<D>) -> VertexOutput<D> {
        VertexOutput::new(v.object_to_clip(v.position())).pass(v.position().swizzle([0, 2]))
    }

    fn fragment<D: Domain>(&self, f: &Fragment<D>) -> Float4<D> {
        let [x, y, _, w] = f.position().0;
        Vector([f.uv()[0], f.uv()[1], w, f.ddx(3.0 * x + y) + 10.0 * f.ddy(x + 5.0 * y)])
    }
}

#[test]
fn a_floor_through_the_near_plane_and_guard_band_is_interpolated_with_perspective() {
    let floor = Mesh::new(&[[-900.0, -1.0, -50.0], [0.0, -1.0, 900.0], [900.0, -1.0, -50.0]], vec![[0, 1, 2]]).unwrap();
    let frame = Frame {
        target: Target { size: [64, 64], format: Format::Rgba32f, ..Target::default() },
        camera: Camera { projection: Projection::Perspective { fov: 90.0 }, ..Camera::default() },
        draws: vec![Draw::new(floor, material(&World), Mat4::IDENTITY)],
        ..Frame::default()
    };
    for (n, [x, z, w, slopes]) in floats(draw(&frame)).into_iter().enumerate().skip(36 * 64) {
        let [right, down] = [n % 64, n / 64].map(|pixel| (pixel as f32 + 0.5) / 32.0 - 1.0);
        assert!(
            (z * down - 1.0).abs() < 1e-3 && (x / z - right).abs() < 1e-3 && (w / z - 1.0).abs() < 1e-4,
            "pixel {n}: {x} {z} {w}"
        );
        assert_eq!(slopes, 53.0);
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    /// Vertices lie on half pixels, so that many edges run through samples.
    #[test]
    fn a_shared_edge_is_covered_exactly_once(nudges in vec(uniform2(-5..=5i32), 49), reach in select(&[1.0, 1e4][..]), four in any::<bool>()) {
        let place = |n: usize| [0, 1].map(|axis| match [n % 7, n / 7][axis] {
            0 => -3.0 * reach,
            6 => 80.0 * reach,
            step => 12.0 * step as f32 + nudges[n][axis] as f32 / 2.0,
        });
        let positions: Vec<_> = (0..49).map(place).map(|[x, y]| [x, y, 0.5]).collect();
        let cells = (0..42).filter(|n| n % 7 != 6).flat_map(|n| [[n, n + 7, n + 8], [n, n + 8, n + 1]]);
        // A thin border cell may fold over. Counting faces up and down makes that cancel out.
        let mut state = RenderState { cull: CullMode::Off, ..stencilling(0, CompareFunction::Always, [StencilOp::IncrWrap; 3]) };
        state.stencil.faces[Face::Back as usize] = stencilling(0, CompareFunction::Always, [StencilOp::DecrWrap; 3]).stencil.faces[0];
        let mut frame = pixel_frame([72, 72], vec![Flat::draw(state, [1.0; 4], Mesh::new(&positions, cells.collect()).unwrap())]);
        frame.target.samples = if four { Samples::Four } else { Samples::One };
        let drawn = draw(&frame);
        prop_assert!(drawn.stencil.as_ref().unwrap().iter().all(|&count| count == 1));
        prop_assert!(rgba8(drawn).iter().all(|&byte| byte == 255));
    }

    #[test]
    fn masked_channels_never_change(state in strategies::state(), mesh in strategies::mesh(), empty in strategies::frame(Just(vec![]))) {
        let frame = Frame { draws: vec![Flat::draw(state, [0.9, 0.1, 0.4, 0.7], mesh)], ..empty.clone() };
        let [before, after] = [empty, frame].map(|frame| image::DynamicImage::from(draw(&frame).color).into_rgba32f());
        for (channel, _) in state.color_mask.channels().into_iter().enumerate().filter(|(_, written)| !written) {
            prop_assert!(before.pixels().zip(after.pixels()).all(|(before, after)| before[channel] == after[channel]));
        }
    }

    #[test]
    fn a_discarded_fragment_changes_nothing(
        state in strategies::state(),
        mesh in strategies::mesh(),
        mut frame in strategies::frame(vec(strategies::draw(strategies::mesh()), 1)).no_shrink(),
    ) {
        let before = draw(&frame);
        frame.draws.push(Draw::new(mesh, material(&Textured { state, discards: true }).with("_Cutoff", 2.0).unwrap(), Mat4::IDENTITY));
        prop_assert!(draw(&frame) == before);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn blending_follows_its_equations(state in strategies::state(), src in uniform4(0f32..1.0), dst in uniform4(0f32..1.0)) {
        let RenderState { blend_color, blend_alpha, .. } = state;
        let mut frame = covered([1, 1], material(&Flat(RenderState { blend_color, blend_alpha, ..RenderState::default() })).with("_Color", src).unwrap());
        frame.target.background = dst.into();
        let (s, d, one) = (Vec4::from(src), Vec4::from(dst), Vec4::ONE);
        let saturated = Vec3::splat(s.w.min(1.0 - d.w)).extend(1.0);
        let factors = [Vec4::ZERO, one, d, s, one - d, one * s.w, one - s, one * d.w, one - d.w, saturated, one - s.w];
        let equation = |blend: Blend| {
            let (a, b) = (s * factors[blend.src as usize], d * factors[blend.dst as usize]);
            [a + b, a - b, b - a, s.min(d), s.max(d)][blend.op as usize]
        };
        let expected = equation(blend_color).with_w(equation(blend_alpha).w);
        prop_assert!(Vec4::from(floats(draw(&frame))[0]).abs_diff_eq(expected, 1e-6));
        frame.target.format = Format::Rgba8;
        let bytes = Vec4::from(rgba8(draw(&frame))[(0, 0)].0.map(f32::from));
        prop_assert!(bytes.abs_diff_eq(expected.clamp(Vec4::ZERO, one) * 255.0, 1.6), "{bytes} {expected}");
    }
}
