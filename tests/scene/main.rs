//! Scene files, models, particles, image files and `ablate render`.

#[path = "../common/mod.rs"]
mod common;

mod animation;
#[cfg(feature = "cli")]
mod command;
mod crack;
mod engine;
mod errors;
#[cfg(feature = "fbx")]
mod fbx;
mod format;
mod fuzz;
mod gltf;
mod materials;
mod model_importer;
mod obj;
mod particles;
mod primitives;
mod project;
mod texture_importer;
mod textures;
mod unity_scenes;

use std::path::{Path, PathBuf};

use ablate::glam::Vec3;
use ablate::image::RgbaImage;
use ablate::scene::{Assets, Options, Scene};
use ablate::{Attribute, Draw, Frame, Pixels, PropertyValue, Renderer, Result};

/// A material `m` of one flat colour.
const FLAT: &str = "[materials.m]\nshader = 'unlit-custom'\n";

/// A temporary folder, with a space and Chinese in its name, that scenes' paths start from.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::Builder::new().prefix("溶解 scenes").tempdir().unwrap())
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        ablate::write(&path, bytes.as_ref()).unwrap();
        path
    }

    fn load(&self, text: &str) -> Result<Scene> {
        self.load_with(text, &Options::default())
    }

    fn load_with(&self, text: &str, options: &Options) -> Result<Scene> {
        Scene::parse(self.path().join("scene.toml"), text, options, &Assets::new())
    }
}

/// A scene whose paths start from the shipped scenes' folder.
fn load(text: &str) -> Result<Scene> {
    Scene::parse(common::path("scenes/test.toml"), text, &Options::default(), &Assets::new())
}

fn frame(text: &str, time: f32) -> Frame {
    load(text).unwrap().frame(time).unwrap()
}

fn settings(settings: &[&str]) -> Options {
    Options { settings: settings.iter().map(|setting| setting.parse().unwrap()).collect(), ..Options::default() }
}

fn draw(frame: &Frame) -> RgbaImage {
    match Renderer::new().render(frame).unwrap() {
        Pixels::Rgba8(image) => image,
        Pixels::Float(_) => panic!("the target has floats"),
    }
}

fn number(draw: &Draw, property: &str) -> f32 {
    match draw.material.get(property) {
        Some(&PropertyValue::Float(number)) => number,
        other => panic!("{property} is {other:?}"),
    }
}

/// A stream's first three components at each vertex.
fn stream(mesh: &ablate::Mesh, attribute: Attribute) -> Vec<Vec3> {
    (0..mesh.vertex_count()).map(|vertex| Vec3::from_slice(&mesh.attribute(attribute, vertex))).collect()
}

/// Where a draw's vertices are in the world.
fn points(draw: &Draw) -> Vec<Vec3> {
    stream(&draw.mesh, Attribute::Position).into_iter().map(|point| draw.transform.transform_point3(point)).collect()
}

#[track_caller]
fn assert_near(found: Vec3, expected: impl Into<Vec3>) {
    let expected = expected.into();
    assert!(found.abs_diff_eq(expected, 1e-4), "{found} is not {expected}");
}

/// The text of the error, which must hold `cause`.
#[track_caller]
fn assert_refused<T>(result: Result<T>, cause: &str) -> String {
    let error = result.err().unwrap_or_else(|| panic!("nothing was refused, where `{cause}` was expected")).to_string();
    assert!(error.contains(cause), "`{cause}` is not in:\n{error}");
    error
}
