//! `ablate test`.

use std::io::{IsTerminal, stderr};
use std::path::{Path, PathBuf};

use ablate::golden::{CaseResult, Outcome, Shard, Store, Suite, Summary};
use ablate::scene::Options;
use ablate::{Error, Result};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::drawing::Drawing;
use crate::output::{self, Status};
use crate::values::parsed;

pub const SCENES: &str = "scenes";
pub const REFERENCES: &str = "reference_images";

#[derive(clap::Args)]
pub struct Args {
    /// The folder of scenes
    #[arg(value_name = "DIR", default_value = SCENES)]
    scenes: PathBuf,
    /// The folder of golden images
    #[arg(long, value_name = "DIR", default_value = REFERENCES)]
    references: PathBuf,
    /// Write the golden images that are missing or differ
    #[arg(long)]
    update: bool,
    /// Delete the golden images that have no scene
    #[arg(long)]
    prune: bool,
    /// Run only the scenes with this in their name
    #[arg(long, short, value_name = "TEXT")]
    filter: Vec<String>,
    /// Run only the Ith of N parts, from 1
    #[arg(long, value_name = "I/N", value_parser = parsed::<Shard>)]
    shard: Option<Shard>,
    /// Write index.html in this folder
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Seek shaders' includes in this folder too
    #[arg(long = "include", short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    #[command(flatten)]
    drawing: Drawing,
}

pub fn run(args: Args) -> Result<Status> {
    let renderer = args.drawing.renderer()?;
    let suite = args.suite()?;
    let bar = ProgressBar::new(suite.scene_count() as u64);
    if let Ok(style) = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}") {
        bar.set_style(style);
    }
    let on_terminal = stderr().is_terminal() && !bar.is_hidden();
    let summary = suite.run(&Store::new(&args.references).updating(args.update), &renderer, |results| {
        for CaseResult { name, outcome, .. } in results {
            if on_terminal {
                bar.set_message(name.clone());
            } else {
                output::note(format_args!("{:8}{name}", outcome.label()));
            }
        }
        bar.inc(1);
    });
    bar.finish_and_clear();
    let summary = summary?;

    args.junit.iter().try_for_each(|path| summary.save_junit(path))?;
    for orphan in summary.orphans.iter().filter(|_| args.prune) {
        std::fs::remove_file(orphan)
            .map_err(|cause| Error::new(format!("cannot delete {}: {cause}", orphan.display())))?;
    }
    if args.json {
        output::json(&to_json(&summary, args.prune))?;
    } else {
        args.print(&summary)?;
    }
    Ok(if summary.failures().next().is_none() { Status::Fine } else { Status::Wrong })
}

impl Args {
    fn suite(&self) -> Result<Suite> {
        let options = Options { include_dirs: self.include_dirs.clone(), ..Options::default() };
        let mut suite = Suite::find(&self.scenes)?.with_options(options);
        if !self.filter.is_empty() {
            suite = suite.filter(&self.filter)?;
        }
        if let Some(shard) = self.shard {
            suite = suite.shard(shard);
        }
        if let Some(folder) = &self.report {
            suite = suite.with_report(folder);
        }
        if self.prune && holds(&self.references, &self.scenes) {
            return Err(Error::new(
                "the scenes are in the folder of golden images, so --prune would delete their textures",
            )
            .help("keep golden images in a folder of their own"));
        }
        Ok(suite)
    }

    fn print(&self, summary: &Summary) -> Result<()> {
        for CaseResult { name, outcome, .. } in &summary.results {
            match outcome {
                Outcome::Passed => {}
                Outcome::Updated => output::print(format_args!("UPDATED {name}"))?,
                Outcome::Broken(error) => output::print(format_args!("FAILED  {name}\n{error}"))?,
                _ => output::print(format_args!("FAILED  {name}: {outcome}"))?,
            }
        }
        for orphan in &summary.orphans {
            let (label, advice) = if self.prune { ("DELETED", "") } else { ("UNUSED ", "; --prune deletes it") };
            output::print(format_args!("{label} {}: no scene gives this golden image{advice}", orphan.display()))?;
        }
        output::print(format_args!("{summary} in {:.2} s", summary.time.as_secs_f64()))?;
        if let Some(folder) = &self.report {
            output::print(format_args!("report: {}", folder.join("index.html").display()))?;
        }
        if summary.failures().any(|result| !matches!(result.outcome, Outcome::Broken(_))) {
            let look = if self.report.is_some() { "" } else { "`--report DIR` shows the pictures; " };
            output::note(format_args!("help: {look}if the new pictures are right, `--update` accepts them"));
        }
        Ok(())
    }
}

fn holds(outer: &Path, inner: &Path) -> bool {
    matches!((outer.canonicalize(), inner.canonicalize()), (Ok(outer), Ok(inner)) if inner.starts_with(&outer))
}

fn to_json(summary: &Summary, pruned: bool) -> serde_json::Value {
    let result = |CaseResult { name, scene, outcome, time, .. }: &CaseResult| {
        let mut result = json!({
            "name": name,
            "scene": scene.to_string_lossy(),
            "outcome": outcome.label(),
            "message": outcome.to_string(),
            "ms": time.as_secs_f64() * 1e3,
        });
        if let Outcome::Differs(difference) = outcome {
            result["pixels"] = difference.pixels.into();
            result["worst"] = json!(difference.worst);
        }
        result
    };
    json!({
        "passed": summary.passed(),
        "failed": summary.failures().count(),
        "updated": summary.updated(),
        "results": summary.results.iter().map(result).collect::<Vec<_>>(),
        "orphans": summary.orphans.iter().map(|orphan| orphan.to_string_lossy()).collect::<Vec<_>>(),
        "pruned": pruned,
        "seconds": summary.time.as_secs_f64(),
    })
}
