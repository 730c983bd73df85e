//! What the test binaries share.

#![allow(dead_code, reason = "each binary uses its own part")]

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use proptest::test_runner::{Config, RngSeed};

/// A path under the package's root.
pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// A material of `passes.shader` with these keywords. `GRAB` also gives it a `GrabPass`.
pub fn passes_material(keywords: &[&str]) -> ablate::Material {
    use ablate::shader::{Options, ShaderFile};
    let grab = if keywords.contains(&"GRAB") { "GrabPass {}" } else { "" };
    let text = include_str!("passes.shader").replace("// GrabPass", grab);
    let options = Options { keywords: keywords.iter().map(|&keyword| keyword.into()).collect(), ..Options::default() };
    ablate::Material::new(&ShaderFile::parse("passes.shader".as_ref(), &text).unwrap().compile(&options).unwrap())
}

/// A property test with the same `cases` on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0xab1a7e), failure_persistence: None, ..Config::default() }
}

/// Counts up from 0 for at least `least` rounds, and for as long as `ABLATE_FUZZ_SECONDS` says.
pub fn fuzz_rounds(least: u64) -> impl Iterator<Item = u64> {
    let seconds = std::env::var("ABLATE_FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let end = Instant::now() + Duration::from_secs(seconds);
    (0..).take_while(move |&round| round < least || Instant::now() < end)
}

/// What a run of the command left behind.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Standard output, which must be one JSON value.
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|cause| panic!("{cause}: {self:#?}"))
    }
}

/// Runs the command in `folder`.
#[cfg(feature = "cli")]
pub fn ablate(folder: &Path, args: &[&str]) -> Run {
    let output =
        std::process::Command::new(env!("CARGO_BIN_EXE_ablate")).current_dir(folder).args(args).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}
