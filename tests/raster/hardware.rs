//! The renderer is at least as close to an NVIDIA H100's frames as llvmpipe is.

use ablate::image::RgbaImage;
use ablate::scene::Scene;
use ablate::{Pixels, Renderer};

use crate::common::path;

/// The percentage of pixels with a channel more than 2 levels apart.
fn share_apart(a: &RgbaImage, b: &RgbaImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    let apart = a.pixels().zip(b.pixels()).filter(|(a, b)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 2));
    100.0 * apart.count() as f64 / f64::from(a.width() * a.height())
}

fn frame_of(driver: &str, name: &str) -> RgbaImage {
    ablate::image::open(path(&format!("tests/cases/frames/{driver}/{name}.png"))).unwrap().into_rgba8()
}

fn render(name: &str) -> RgbaImage {
    let scene = Scene::load(path(&format!("tests/cases/gpu/{name}.toml"))).unwrap();
    let Pixels::Rgba8(image) = Renderer::new().render(&scene.frame(scene.time()).unwrap()).unwrap() else {
        panic!("a float target")
    };
    image
}

/// Compares the scenes that use `.shader` files, or those that do not.
fn compare(with_shader_files: bool) {
    let mut scenes: Vec<_> = path("tests/cases/gpu").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    scenes.retain(|scene| std::fs::read_to_string(scene).unwrap().contains(".shader") == with_shader_files);
    scenes.sort();
    assert!(!scenes.is_empty());
    let (mut our_sum, mut their_sum) = (0.0, 0.0);
    for name in scenes.iter().map(|scene| scene.file_stem().unwrap().to_str().unwrap()) {
        let h100 = frame_of("h100", name);
        let (ours, theirs) = (share_apart(&render(name), &h100), share_apart(&frame_of("llvmpipe", name), &h100));
        println!("{name:20} ablate {ours:6.3}%   llvmpipe {theirs:6.3}%");
        assert!(ours <= 1.25 * theirs + 0.02, "{name} is much further from the H100 than llvmpipe is");
        (our_sum, their_sum) = (our_sum + ours, their_sum + theirs);
    }
    println!(
        "{:20} ablate {:6.3}%   llvmpipe {:6.3}%",
        "mean",
        our_sum / scenes.len() as f64,
        their_sum / scenes.len() as f64
    );
    assert!(our_sum <= their_sum);
}

#[test]
fn with_built_in_kernels() {
    compare(false);
}

#[test]
fn with_shader_files() {
    compare(true);
}

#[test]
fn the_fill_rule_is_exact() {
    assert!(render("fill-rule") == frame_of("h100", "fill-rule"));
}
