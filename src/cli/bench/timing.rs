//! Times a scene's frames, and the machine beside them.

use std::hint::black_box;
use std::time::{Duration, Instant};

use ablate::scene::Scene;
use ablate::{Framebuffer, Readback, Renderer, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// How long a scene is timed for, and the fewest frames, unless a number is asked for.
const DURATION: Duration = Duration::from_millis(700);
const FEWEST_FRAMES: usize = 5;
/// About how many rounds of the yardstick one core runs in a millisecond.
const ROUNDS_PER_MS: f64 = 100.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Timing {
    pub size: [u32; 2],
    pub frames: usize,
    pub median_ms: f64,
    pub best_ms: f64,
    /// It also compiles the kernels, makes the mips and allocates the buffers.
    pub first_ms: f64,
    /// The best time of a round of fixed work, which tells how fast the machine was meanwhile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub yardstick_ms: Option<f64>,
}

impl Timing {
    /// A frame runs from building the draw list to a row-major image.
    pub fn of(renderer: &Renderer, scene: &Scene, frames: Option<u32>, with_yardstick: bool) -> Result<Self> {
        let mut framebuffer = Framebuffer::default();
        let mut draw = || {
            let start = Instant::now();
            renderer.render_into(&scene.frame(scene.time())?, Readback::default(), black_box(&mut framebuffer))?;
            Ok(milliseconds(start))
        };
        let first_ms = draw()?;
        let (start, mut times, mut rounds_ms) = (Instant::now(), Vec::new(), Vec::new());
        let mut best_ms = f64::INFINITY;
        while frames.map_or(times.len() < FEWEST_FRAMES || start.elapsed() < DURATION, |n| times.len() < n as usize) {
            let time: f64 = draw()?;
            best_ms = best_ms.min(time);
            times.push(time);
            if with_yardstick {
                // As long as a frame, so that other processes interrupt both alike.
                let rounds = (best_ms * ROUNDS_PER_MS).ceil() as u32 * renderer.threads() as u32;
                rounds_ms.push(renderer.install(|| yardstick(rounds)));
            }
        }
        Ok(Self {
            size: framebuffer.color.size(),
            frames: times.len(),
            median_ms: median(times).unwrap_or(first_ms),
            best_ms,
            first_ms,
            yardstick_ms: rounds_ms.into_iter().reduce(f64::min),
        })
    }

    /// A second attempt, with the best times of both.
    pub fn after(self, earlier: Self) -> Self {
        let yardstick_ms = self.yardstick_ms.into_iter().chain(earlier.yardstick_ms).reduce(f64::min);
        Self { first_ms: earlier.first_ms, best_ms: self.best_ms.min(earlier.best_ms), yardstick_ms, ..self }
    }
}

/// Runs fixed work on all threads, and gives the milliseconds a round. Saved baselines depend on
/// this work staying as it is.
fn yardstick(rounds: u32) -> f64 {
    let start = Instant::now();
    (0..rounds).into_par_iter().for_each(|round| {
        let step = |x: u64, _| (x ^ x >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        black_box((0..8192).fold(u64::from(black_box(round)) + 1, step));
    });
    milliseconds(start) / f64::from(rounds)
}

fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    Some(values.get(values.len() / 2)?.midpoint(values[(values.len() - 1) / 2]))
}
