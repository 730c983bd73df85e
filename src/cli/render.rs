//! `ablate render`.

use std::path::{Path, PathBuf};

use ablate::guard::{self, Output};
use ablate::picture::Film;
use ablate::scene::Scene;
use ablate::{Error, Framebuffer, Readback, Renderer, Result};
use clap::builder::{PathBufValueParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::drawing::Drawing;
use crate::output::{self, Status};
use crate::scene_args::{SCENE_HELP, SceneChanges};
use crate::values::seconds;

/// The rate of a range of times with no `--frames`. A GIF can play it exactly.
const FRAMES_PER_SECOND: f32 = 25.0;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = SCENE_HELP)]
    scene: PathBuf,
    /// The file to write: .png or .exr; for a range of times .gif, .apng or f-%03d.png [default: SCENE.render.png]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The time in seconds, or the first and last of an animation [default: the scene's]
    #[arg(long, value_name = "T|A..B", allow_hyphen_values = true, value_parser = times)]
    time: Option<Times>,
    /// How many frames the animation has [default: 25 a second]
    #[arg(long, value_name = "N")]
    frames: Option<usize>,
    /// Write the animation's frames on a contact sheet too: .png
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
    #[command(flatten)]
    changes: SceneChanges,
    /// Write the depth buffer too: .exr, or a 16-bit .png
    #[arg(long, value_name = "FILE", value_parser = ending(&["png", "exr"]))]
    depth: Option<PathBuf>,
    /// Write the stencil buffer too: .png
    #[arg(long, value_name = "FILE", value_parser = ending(&["png"]))]
    stencil: Option<PathBuf>,
    /// Print what was written as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    drawing: Drawing,
}

#[derive(Clone, Copy)]
enum Times {
    One(f32),
    Range([f32; 2]),
}

fn times(text: &str) -> Result<Times, String> {
    let times = match text.split_once("..") {
        Some((first, last)) => seconds(first).and_then(|first| Ok(Times::Range([first, seconds(last)?]))),
        None => seconds(text).map(Times::One),
    };
    times.map_err(|advice| format!("{advice}, or a range such as 0..4"))
}

/// Checks a name before anything is written, so that a slip in one leaves all the files alone.
fn ending(extensions: &'static [&str]) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        let fits =
            path.extension().is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)));
        if fits { Ok(path) } else { Err(format!("the name must end in .{}", extensions.join(" or ."))) }
    })
}

pub fn run(args: Args) -> Result<Status> {
    let renderer = args.drawing.renderer()?;
    let scene = args.changes.load_at(&args.scene, None)?;
    let (times, frames) = match (args.time.unwrap_or(Times::One(scene.time())), args.frames) {
        (Times::One(time), None | Some(1)) => ([time; 2], 1),
        (Times::One(_), Some(_)) => return Err(Error::new("--frames needs a range of times, such as --time 0..4")),
        (Times::Range(times @ [first, last]), frames) => {
            (times, frames.unwrap_or(((last - first).abs() * FRAMES_PER_SECOND + 1.5) as usize))
        }
    };
    let unnamed = args.output.is_none() && args.sheet.is_none();
    let mut usual = args.scene.file_stem().unwrap_or_default().to_owned();
    usual.push(if frames == 1 { ".render.png" } else { ".render.gif" });
    let path = if unnamed { Some(Path::new(&usual)) } else { args.output.as_deref() };
    let outputs = [path, args.sheet.as_deref(), args.depth.as_deref(), args.stencil.as_deref()];
    outputs.into_iter().flatten().try_for_each(|path| guard::reserve(path, Output::Image))?;

    let files = match path {
        Some(path) if frames == 1 && args.sheet.is_none() && !Film::accepts(path) => {
            args.still(&renderer, &scene, times[0], path)?
        }
        _ if args.depth.is_some() || args.stencil.is_some() => {
            return Err(Error::new("--depth and --stencil are for one image, not an animation"));
        }
        _ => {
            let film = Film::new(scene.target(), times, frames)?;
            let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {eta} left");
            let progress = ProgressBar::new(frames as u64)
                .with_style(style.expect("the template is valid"))
                .with_finish(ProgressFinish::AndClear);
            let draw = |time| renderer.render(&scene.frame(time)?).inspect(|_| progress.inc(1));
            film.write(path, args.sheet.as_deref(), draw)?
        }
    };
    if args.json {
        let files: Vec<_> = files.iter().map(|path| path.to_string_lossy()).collect();
        output::json(&serde_json::json!({ "files": files, "frames": frames, "size": scene.target().size }))?;
    } else if unnamed {
        output::print(usual.display())?;
    }
    Ok(Status::Fine)
}

impl Args {
    /// Writes one frame, and returns the paths of its files.
    fn still(&self, renderer: &Renderer, scene: &Scene, time: f32, path: &Path) -> Result<Vec<PathBuf>> {
        let readback = Readback { depth: self.depth.is_some(), stencil: self.stencil.is_some() };
        let mut drawn = Framebuffer::default();
        renderer.render_into(&scene.frame(time)?, readback, &mut drawn)?;
        drawn.color.save_shown(path, scene.target().color_space)?;
        self.depth.iter().try_for_each(|path| drawn.save_depth(path))?;
        self.stencil.iter().try_for_each(|path| drawn.save_stencil(path))?;
        Ok(std::iter::once(path.to_owned()).chain(self.depth.clone()).chain(self.stencil.clone()).collect())
    }
}
