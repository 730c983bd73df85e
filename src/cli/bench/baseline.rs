//! Saved times, and how much slower new ones are.

use std::collections::BTreeMap;
use std::path::Path;

use ablate::{Error, Renderer, Result};
use serde::{Deserialize, Serialize};

use super::timing::Timing;

const MAX_BYTES: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
pub struct Baseline {
    simd: String,
    threads: usize,
    scenes: BTreeMap<String, Timing>,
}

impl Baseline {
    pub fn new(renderer: &Renderer, scenes: impl Iterator<Item = (String, Timing)>) -> Self {
        Self { simd: renderer.simd().to_string(), threads: renderer.threads(), scenes: scenes.collect() }
    }

    /// Fails unless it holds times for all these scenes, taken as `renderer` would take them.
    pub fn open(path: &Path, renderer: &Renderer, scenes: &[String]) -> Result<Self> {
        let refused = |why: String| {
            Error::new(format!("{}: {why}", path.display())).help("`--save-baseline FILE` makes a new baseline")
        };
        let baseline: Self = serde_json::from_str(&ablate::read_text(path, "a baseline", MAX_BYTES)?)
            .map_err(|cause| refused(format!("this is not a baseline: {cause}")))?;
        let Self { simd, threads, .. } = &baseline;
        if *simd != renderer.simd().to_string() || *threads != renderer.threads() {
            return Err(refused(format!("these times compare only with `--simd {simd} --threads {threads}`")));
        }
        match scenes.iter().find(|scene| !baseline.scenes.contains_key(*scene)) {
            Some(scene) => Err(refused(format!("there is no time for {scene}")).suggest(scene, baseline.scenes.keys())),
            None => Ok(baseline),
        }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let text = serde_json::to_string_pretty(self).map_err(|cause| Error::new(cause.to_string()))?;
        ablate::write(path, (text + "\n").as_bytes())
    }

    /// The best frame escapes short disturbances. Lasting ones, and a slower machine, slow the
    /// yardstick too, and that much is excused.
    pub fn slowdown_percent(&self, scene: &str, now: &Timing) -> Result<f64> {
        let then = self.scenes[scene];
        if then.size != now.size {
            let [width, height] = then.size;
            return Err(Error::new(format!("the baseline's time for {scene} is that of a {width}x{height} image")));
        }
        let excused = now.yardstick_ms.zip(then.yardstick_ms).map_or(1.0, |(now, then)| (now / then).max(1.0));
        Ok((now.best_ms / then.best_ms / excused - 1.0) * 100.0)
    }
}
