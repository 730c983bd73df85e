//! Loading scenes, building draw lists, and encoding images. Each draw list is timed beside drawing it.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use ablate::picture::Film;
use ablate::scene::{Assets, Options, Scene};
use ablate::{Framebuffer, Readback, Renderer};
use criterion::{Criterion, criterion_group, criterion_main};

fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

const STAGE: &str = "image.size = [1920, 1080]\ncamera = { position = [0, 6, -14], look_at = [0, 0, 0] }\n";

fn parse(text: &str) -> Scene {
    Scene::parse(path("scenes/bench.toml"), text, &Options::default(), &Assets::new()).unwrap()
}

/// A square crowd of objects with these keys.
fn crowd(count: usize, keys: &str) -> String {
    let (mut text, side) = (format!("{STAGE}materials.m.shader = 'dissolve'\n"), count.isqrt());
    for n in 0..count {
        let [x, z] = [n % side, n / side].map(|place| 16.0 * place as f32 / side as f32 - 8.0);
        let scale = 12.0 / side as f32;
        writeln!(text, "[[objects]]\nmaterial = 'm'\nposition = [{x}, 0, {z}]\nscale = {scale}\n{keys}").unwrap();
    }
    text
}

fn particles(count: usize, shader: &str, keys: &str) -> String {
    format!(
        "{STAGE}materials.m.shader = '{shader}'\n[[emitters]]\nmaterial = 'm'\nrate = {count}\nspread = 180\n\
         speed = [2, 9]\ngravity = [0, -2, 0]\nsize = [0.05, 0.15]\n{keys}"
    )
}

/// A grid of about this many triangles, with UVs and normals.
fn obj(triangles: usize) -> String {
    let (mut text, side) = (String::new(), (triangles / 2).isqrt() + 1);
    for n in 0..side * side {
        let [u, v] = [n % side, n / side].map(|place| place as f32 / side as f32);
        writeln!(text, "v {u:.5} {v:.5} {:.5}\nvt {u:.5} {v:.5}\nvn 0.00000 0.00000 1.00000", u * v).unwrap();
    }
    for a in (1..side * (side - 1)).filter(|corner| corner % side != 0) {
        let [b, c, d] = [a + 1, a + side + 1, a + side];
        writeln!(text, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}\nf {a}/{a}/{a} {c}/{c}/{c} {d}/{d}/{d}").unwrap();
    }
    text
}

fn load(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("load");
    group.sample_size(10);
    for (name, file) in [("thumbnail", "tests/cases/bench/thumbnail.toml"), ("crack", "scenes/crack.toml")] {
        group.bench_function(name, |bencher| bencher.iter(|| Scene::load(path(file)).unwrap()));
    }
    for count in [5_000, 50_000] {
        let text = crowd(count, "mesh = 'cube'\nproperties = { _Amount = 0.3 }");
        group.bench_function(format!("{count} objects"), |bencher| bencher.iter(|| parse(&text)));
    }
    for triangles in [100_000, 1_000_000] {
        let file = tempfile::NamedTempFile::with_suffix(".obj").unwrap();
        std::fs::write(&file, obj(triangles)).unwrap();
        let open = || ablate::model::Model::open(&file).unwrap();
        group.bench_function(format!("{triangles} triangles"), |bencher| bencher.iter(open));
    }
}

fn draw_lists(criterion: &mut Criterion) {
    let fade = "over_life.color = { keys = [[0, [1, 0.8, 0.4]], [1, [1, 0.1, 0, 0]]] }";
    let dissolve = "backface = true\nover_life.properties._AlphaFactor = { keys = [[0, 1], [1, 0]] }";
    let scenes = [
        ("100 skinned knights", crowd(100, "mesh = 'models/knight.glb'\nclip = 'Walk'")),
        ("100000 particles", particles(100_000, "shaders/glow.shader", fade)),
        ("10000 particles with a draw each", particles(10_000, "dissolve-blend", dissolve)),
        ("50000 objects", crowd(50_000, "mesh = 'cube'")),
    ];
    let (renderer, mut framebuffer) = (Renderer::new(), Framebuffer::default());
    for (name, text) in scenes {
        let (scene, mut group) = (parse(&text), criterion.benchmark_group(name));
        let frame = scene.frame(1.3).unwrap();
        group.sample_size(10).bench_function("build", |bencher| bencher.iter(|| scene.frame(1.3).unwrap()));
        group.bench_function("draw", |bencher| {
            bencher.iter(|| renderer.render_into(&frame, Readback::default(), &mut framebuffer).unwrap());
        });
    }
}

fn encode(criterion: &mut Criterion) {
    let (scene, renderer) = (Scene::load(path("scenes/crack.toml")).unwrap(), Renderer::new());
    let (film, folder) = (Film::new(scene.target(), [0.0, 4.0], 25).unwrap(), tempfile::tempdir().unwrap());
    let mut group = criterion.benchmark_group("25 frames of the crack");
    for (name, file) in [("gif", "a.gif"), ("apng", "a.apng"), ("png", "a-%d.png")] {
        let write = || film.write(Some(&folder.path().join(file)), None, |time| renderer.render(&scene.frame(time)?));
        group.sample_size(10).bench_function(name, |bencher| bencher.iter(|| write().unwrap()));
    }
}

criterion_group!(benches, load, draw_lists, encode);
criterion_main!(benches);
