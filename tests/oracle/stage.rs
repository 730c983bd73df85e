//! Frames and shaders for the tests.

use std::collections::BTreeSet;

use ablate::glam::{Mat4, Vec3};
use ablate::image::RgbaImage;
use ablate::model::Primitive;
use ablate::oracle::{Profile, Report, check};
use ablate::scene::Scene;
use ablate::shader::{Options, compile};
use ablate::{Draw, Frame, Material, Pixels, Renderer, Shader, Target};

use crate::common::path;

const EFFECTS: &str = "tests/oracle/shaders/effects.shader";

/// One of the scenes that the frames in `tests/cases/frames` show.
pub fn case(name: &str) -> Frame {
    let scene = Scene::load(path(&format!("tests/cases/gpu/{name}.toml"))).unwrap();
    scene.frame(scene.time()).unwrap()
}

pub fn effect(keyword: &str) -> Shader {
    compile(&path(EFFECTS), &Options { keywords: BTreeSet::from([keyword.to_owned()]), ..Options::default() }).unwrap()
}

/// The line of the effects' file that holds `text`.
pub fn line_of(text: &str) -> u32 {
    std::fs::read_to_string(path(EFFECTS)).unwrap().lines().position(|line| line.contains(text)).unwrap() as u32 + 1
}

/// A quad that faces the default camera from `distance`, and fills the middle of the view.
pub fn card(material: Material, distance: f32) -> Draw {
    let transform = Mat4::from_translation(Vec3::Z * distance) * Mat4::from_scale(Vec3::splat(distance * 0.9));
    Draw::new(Primitive::Quad.mesh(), material, transform)
}

pub fn frame_of(draws: impl IntoIterator<Item = Draw>) -> Frame {
    Frame {
        target: Target { size: [64, 64], ..Target::default() },
        draws: draws.into_iter().collect(),
        ..Frame::default()
    }
}

pub fn render(frame: &Frame) -> RgbaImage {
    let Pixels::Rgba8(image) = Renderer::new().render(frame).unwrap() else { panic!("a float target") };
    image
}

pub fn judge(frame: &Frame, image: impl Into<ablate::image::DynamicImage>) -> Report {
    check(frame, image, &Profile::DESKTOP).unwrap()
}
