//! The tiled rasterizer gives the plain one's bytes, with every back end and thread count.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ablate::glam::{Mat4, Vec3};
use ablate::math::{Domain, Float, Float4, Vector};
use ablate::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::common::fuzz_rounds;
use crate::stage::{self, Flat};
use crate::strategies::{draw, frame, frame_of_passes, mesh, wild_mesh};

/// Draws `least` of `frames`, or more with `ABLATE_FUZZ_SECONDS`. Each has its own seed.
fn fuzz(least: u64, frames: impl Strategy<Value = Frame>) {
    let mut count = 0;
    for round in fuzz_rounds(least) {
        let mut runner = TestRunner::new(Config { rng_seed: RngSeed::Fixed(round), ..Config::default() });
        let frame = frames.new_tree(&mut runner).unwrap().current();
        assert!(catch_unwind(AssertUnwindSafe(|| stage::draw(&frame))).is_ok(), "with the seed {round}");
        count += 1;
    }
    println!("{count} frames");
}

#[test]
fn on_random_scenes_and_states() {
    fuzz(96, frame(vec(draw(mesh()), 1..5)));
}

#[test]
fn on_wild_vertices_and_uvs() {
    fuzz(96, frame(vec(draw(wild_mesh()), 1..3)));
}

#[test]
fn on_random_frames_of_several_passes() {
    fuzz(32, frame_of_passes());
}

/// Edge functions are at the end of their range here.
#[test]
fn on_the_widest_and_tallest_images() {
    let triangle = |n: f32| [[-3e4, -2e4 + n, 0.5], [n, 4e4, 0.5], [16380.0 + n, 2.0, 0.5]];
    let state = RenderState { cull: CullMode::Off, blend_color: Blend::ALPHA, ..RenderState::default() };
    let draws = || {
        [0.3, 2.6, -9e3]
            .map(|n| Flat::draw(state, [0.9, 0.5, 0.1, 0.5], Mesh::new(&triangle(n), vec![[0, 1, 2]]).unwrap()))
    };
    for size in [[MAX_IMAGE_SIZE, 3], [3, MAX_IMAGE_SIZE]] {
        let mut frame = stage::pixel_frame(size, draws().into());
        frame.target.samples = Samples::Four;
        assert!(stage::rgba8(stage::draw(&frame)).iter().any(|&byte| byte > 0));
    }
}

/// Blending does not commute, so any change of order shows.
#[test]
fn draw_order_holds_across_jobs_and_batches() {
    let state = RenderState {
        cull: CullMode::Off,
        blend_color: Blend::ALPHA,
        blend_alpha: Blend::ALPHA,
        ..RenderState::default()
    };
    let positions: Vec<_> =
        (0..9000u32).map(|n| [(n / 3 % 67 + n % 3 * 2) as f32, (n / 3 % 5 + n % 2 * 3) as f32, 0.5]).collect();
    let mesh = Mesh::new(&positions, (0..3000).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect()).unwrap();
    let material = stage::material(&Flat(state));
    let small = |n: u32| {
        let color = [(n % 7) as f32 / 6.0, (n % 3) as f32 / 2.0, (n % 5) as f32 / 4.0, 0.3];
        Draw::new(stage::rectangle([n % 70, 8], 0.5), material.clone().with("_Color", color).unwrap(), Mat4::IDENTITY)
    };
    let draws =
        (0..150).map(small).chain([Flat::draw(state, [1.0, 0.5, 0.0, 0.05], mesh)]).chain((150..160).map(small));
    stage::draw(&stage::pixel_frame([70, 8], draws.collect()));
}

/// Large opaque triangles are drawn nearer first. Here some tie, some cross, and some are not opaque.
#[test]
fn opaque_layers_keep_their_order_where_it_shows() {
    let layer = |n: u32| {
        let (z, slope) = ((n * 7 % 5) as f32 * 0.1 + 0.2, if n % 4 == 3 { 0.25 } else { 0.0 });
        let corners = [[n as f32, 0.0, z], [n as f32, 200.0, z], [260.0 - 2.0 * n as f32, 0.0, z + slope]];
        let blend_color = if n % 11 == 10 { Blend::ALPHA } else { Blend::OFF };
        let state = RenderState { blend_color, zwrite: n != 30, ..RenderState::default() };
        Flat::draw(state, [n as f32 / 40.0, 0.5, 1.0, 0.5], Mesh::new(&corners, vec![[0, 1, 2]]).unwrap())
    };
    stage::draw(&stage::pixel_frame([150, 70], (0..40).map(layer).collect()));
}

/// Each triangle has a colour of its own.
struct ByTriangle {
    discards: bool,
}

impl Kernel for ByTriangle {
    fn name(&self) -> &str {
        "by triangle"
    }

    fn properties(&self) -> Vec<Property> {
        Vec::new()
    }

    fn state(&self) -> PassState {
        RenderState { cull: CullMode::Off, ..RenderState::default() }.into()
    }

    fn fragment<D: Domain>(&self, f: &Fragment<D>) -> Float4<D> {
        let [shade, cut] = f.uv().0;
        if self.discards {
            f.clip(cut - 0.3);
        }
        Vector([shade; 4])
    }
}

/// A two-sided mesh is drawn front faces first.
#[test]
fn the_later_of_two_faces_wins_a_tie() {
    for (discards, side) in [(false, 5.0), (true, 5.0), (true, 60.0)] {
        let corner = |n: u32| {
            let (triangle, [x, y]) = (n / 3, [[0.0, 0.0], [0.0, side], [side, 0.0]][n as usize % 3]);
            let position = [(triangle * 3 % 70) as f32 + x, (triangle % 4) as f32 + y, (triangle % 7 / 5) as f32 * 0.5];
            (Vec3::from(position) + Vec3::Z * 0.25, [triangle as f32 / 240.0, x / side])
        };
        let (positions, uvs): (Vec<_>, Vec<_>) = (0..720).map(corner).map(|(at, uv)| (at.to_array(), uv)).unzip();
        let triangles = (0..240).map(|n| if n % 3 == 0 { [0, 2, 1] } else { [0, 1, 2] }.map(|corner| 3 * n + corner));
        let mesh = Mesh::new(&positions, triangles.collect()).unwrap().with(Attribute::TexCoord(0), &uvs).unwrap();
        let draw = Draw::new(mesh, stage::material(&ByTriangle { discards }), Mat4::IDENTITY);
        let shifted = Draw { transform: Mat4::from_translation(Vec3::X * 9.0), ..draw.clone() };
        let picture = stage::rgba8(stage::draw(&stage::pixel_frame([90, 20], vec![draw, shifted])));
        assert!(picture.iter().any(|&byte| byte > 0));
    }
}

#[test]
fn a_framebuffer_can_be_used_again_for_another_shape() {
    let (renderer, mut framebuffer) = (Renderer::new(), Framebuffer::default());
    for (size, format) in
        [([70, 9], Format::Rgba8), ([9, 70], Format::Rgba8), ([9, 70], Format::Rgba32f), ([1, 1], Format::Rgba8)]
    {
        let mut frame =
            stage::pixel_frame(size, vec![Flat::draw(RenderState::default(), [1.0; 4], stage::rectangle([5, 5], 0.5))]);
        frame.target.format = format;
        renderer.render_into(&frame, Readback::ALL, &mut framebuffer).unwrap();
        assert_eq!(framebuffer, render_reference(&frame).unwrap());
    }
}

/// Octaves of lattice noise, whose hashes generated code reuses while the cell stays the same.
struct Lattice;

impl Kernel for Lattice {
    fn name(&self) -> &str {
        "lattice"
    }

    fn properties(&self) -> Vec<Property> {
        vec![Property::float("_Scale", 1.0), Property::float("_Seed", 0.0)]
    }

    fn fragment<D: Domain>(&self, f: &Fragment<D>) -> Float4<D> {
        let octave = |scale: f32| {
            let point = f.uv() * f.float("_Scale") * scale;
            let cell = point.map(Float::floor);
            let [a, b] = [0.0, 1.0]
                .map(|step| ((cell + step).dot([12.9, 78.2]) + f.float("_Seed")).sin() * 437.5)
                .map(Float::frac);
            (a.lerp(b, (point - cell)[0]), a.lt(b), b)
        };
        let ((coarse, rises, corner), (fine, ..)) = (octave(1.0), octave(3.0));
        // So that some results pass to a later stage.
        f.clip(coarse + fine - 0.6);
        Vector([coarse, fine, rises.to_float(), corner])
    }
}

#[test]
fn on_noise_whose_cells_are_larger_and_smaller_than_a_stamp() {
    let material = stage::material(&Lattice);
    for scale in [0.0, 0.7, 3.0, 11.0, 200.0, f32::NAN] {
        let seeded = |seed: f32| material.clone().with("_Scale", scale).unwrap().with("_Seed", seed).unwrap();
        let mut frame = stage::covered([90, 40], seeded(0.0));
        frame.draws.push(Draw::new(stage::rectangle([70, 9], 0.25), seeded(5.0), Mat4::IDENTITY));
        stage::draw(&frame);
    }
}
