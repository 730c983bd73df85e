//! `ablate explain`.

use ablate::oracle::{Fate, FragmentRecord, explain};
use ablate::{Face, Result};
use serde_json::{Value, json};

use crate::check::{Rules, cause, number, numbers, ranges};
use crate::drawing::Drawing;
use crate::output::{self, Status};
use crate::scene_args::SceneArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// The pixel's column, from 0 at the left
    x: u32,
    /// Its row, from 0 at the top
    y: u32,
    #[command(flatten)]
    rules: Rules,
    /// Print the history as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    drawing: Drawing,
}

pub fn run(args: Args) -> Result<Status> {
    args.drawing.renderer()?;
    let history = explain(&args.scene.frame()?, [args.x, args.y], &args.rules.profile)?;
    if args.json {
        output::json(&json!({
            "x": args.x,
            "y": args.y,
            "fragments": history.fragments.iter().map(fragment).collect::<Value>(),
            "color": numbers(&history.color),
            "allowed": ranges(&history.allowed),
            "cause": history.cause.as_ref().map(cause),
        }))?;
    } else {
        output::print(history)?;
    }
    Ok(Status::Fine)
}

fn fragment(fragment: &FragmentRecord) -> Value {
    let reads = fragment.reads.iter().map(|read| {
        json!({
            "texture": read.texture,
            "uv": numbers(&read.uv),
            "w": read.w.map(number),
            "reference": read.reference.map(number),
            "value": read.value.map(|channel| channel.map(number)),
        })
    });
    let fate = fragment.fates.iter().flatten().next();
    let discarded_at = match fate {
        Some(Fate::Discarded { file, line, node }) => {
            json!({ "file": file.to_string_lossy(), "line": line, "node": node })
        }
        _ => Value::Null,
    };
    json!({
        "pass": fragment.pass,
        "draw": (fragment.draw != usize::MAX).then_some(fragment.draw),
        "object": fragment.object,
        "triangle": fragment.triangle,
        "face": if fragment.face == Face::Front { "front" } else { "back" },
        "depth": number(fragment.depth),
        "inputs": numbers(&fragment.inputs),
        "reads": reads.collect::<Value>(),
        "output": fragment.output.map(|output| numbers(&output)),
        "fate": fate.map(Fate::name),
        "discarded_at": discarded_at,
        "samples": fragment.fates.iter().map(|fate| fate.as_ref().map(Fate::name)).collect::<Value>(),
        "leaves": {
            "color": numbers(&fragment.color_after),
            "depth": number(fragment.depth_after),
            "stencil": fragment.stencil_after,
        },
    })
}
