//! `ablate render`.

use std::path::PathBuf;

use ablate::{Framebuffer, Pixels, Readback, Result};

use crate::drawing::Drawing;
use crate::output::{self, Status};
use crate::scene_args::SceneArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// The image to write: .png or .exr
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Write the depth buffer too: .exr, or a 16-bit .png
    #[arg(long, value_name = "FILE")]
    depth: Option<PathBuf>,
    /// Write the stencil buffer too: .png
    #[arg(long, value_name = "FILE")]
    stencil: Option<PathBuf>,
    /// Print what was written as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    drawing: Drawing,
}

pub fn run(args: Args) -> Result<Status> {
    let renderer = args.drawing.renderer()?;
    let frame = args.scene.frame()?;
    let mut drawn = Framebuffer::default();
    renderer.render_into(
        &frame,
        Readback { depth: args.depth.is_some(), stencil: args.stencil.is_some() },
        &mut drawn,
    )?;
    args.depth.iter().try_for_each(|path| drawn.save_depth(path))?;
    args.stencil.iter().try_for_each(|path| drawn.save_stencil(path))?;
    match &drawn.color {
        Pixels::Float(_) if !args.output.extension().is_some_and(|found| found.eq_ignore_ascii_case("exr")) => {
            Pixels::Rgba8(drawn.color.to_display(frame.target.color_space)).save(&args.output)?
        }
        color => color.save(&args.output)?,
    }
    if args.json {
        output::json(&serde_json::json!({ "files": [args.output.to_string_lossy()], "size": frame.target.size }))?;
    }
    Ok(Status::Fine)
}
