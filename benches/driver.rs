//! The renderer beside this machine's OpenGL driver: `cargo bench --bench driver [-- SCENE.toml...]`.
//!
//! The two take turns, and each gets its best median of three rounds. A frame runs from the clear
//! until it is finished, with assets and compiled shaders kept. The driver's is not read back.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ablate::capture::Driver;
use ablate::scene::Scene;
use ablate::{Framebuffer, Readback, Renderer, Result};

const ROUNDS: usize = 3;
const ROUND: Duration = Duration::from_millis(500);

fn main() -> Result<()> {
    // `cargo test --all-targets` runs benchmarks too, but without this flag.
    if !std::env::args().any(|arg| arg == "--bench") {
        return Ok(());
    }
    let mut scenes: Vec<_> = std::env::args().filter(|arg| arg.ends_with(".toml")).map(PathBuf::from).collect();
    if scenes.is_empty() {
        for folder in ["tests/cases/bench", "tests/cases/production"] {
            let files = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().into_iter().flatten().flatten();
            scenes
                .extend(files.map(|file| file.path()).filter(|path| path.extension().is_some_and(|end| end == "toml")));
        }
        scenes.sort();
    }
    let (driver, renderer) = (Driver::open()?, Renderer::new());
    println!("driver: {}\nablate: {}, {} threads\n", driver.name(), renderer.simd(), renderer.threads());
    println!("{:14} {:>10} {:>10} {:>7}", "scene", "driver ms", "ablate ms", "ratio");
    let mut logarithms = 0.0;
    for path in &scenes {
        let scene = Scene::load(path)?;
        let frame = scene.frame(scene.time())?;
        let (upload, mut framebuffer) = (driver.upload(&frame)?, Framebuffer::default());
        let [mut theirs, mut ours] = [f64::INFINITY; 2];
        for _ in 0..ROUNDS {
            theirs = theirs.min(median_ms(|| upload.draw())?);
            ours = ours.min(median_ms(|| renderer.render_into(&frame, Readback::default(), &mut framebuffer))?);
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        println!("{name:14} {theirs:10.2} {ours:10.2} {:6.2}x", theirs / ours);
        logarithms += (theirs / ours).ln();
    }
    println!("geometric mean {:.2}x", (logarithms / scenes.len() as f64).exp());
    Ok(())
}

/// Of at least three frames, after one to warm up.
fn median_ms(mut draw: impl FnMut() -> Result<()>) -> Result<f64> {
    draw()?;
    let (round, mut times) = (Instant::now(), Vec::new());
    while times.len() < 3 || round.elapsed() < ROUND {
        let start = Instant::now();
        draw()?;
        times.push(start.elapsed());
    }
    times.sort();
    Ok(times[times.len() / 2].as_secs_f64() * 1e3)
}
