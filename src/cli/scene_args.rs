//! The options that name a scene and change it.

use std::path::{Path, PathBuf};

use ablate::scene::{Assets, Options, Scene, Setting};
use ablate::{Frame, Result};

use crate::values::{parsed, seconds};

pub const SCENE_HELP: &str = "A scene file; or a .shader file, .mat file or built-in kernel to preview";

/// One scene at one time.
#[derive(clap::Args)]
pub struct SceneArgs {
    #[arg(help = SCENE_HELP)]
    pub scene: PathBuf,
    /// The time in seconds [default: the scene's]
    #[arg(long, value_name = "T", allow_hyphen_values = true, value_parser = seconds)]
    pub time: Option<f32>,
    #[command(flatten)]
    pub changes: SceneChanges,
}

impl SceneArgs {
    pub fn load(&self) -> Result<Scene> {
        self.changes.load_at(&self.scene, self.time)
    }

    /// The frame at the time asked for.
    pub fn frame(&self) -> Result<Frame> {
        let scene = self.load()?;
        scene.frame(scene.time())
    }
}

/// The changes alone, for commands that name their scenes or their times in another way.
#[derive(clap::Args)]
pub struct SceneChanges {
    /// The image's size [default: the scene's]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Set a property of one material, or of all that have it
    #[arg(long = "set", value_name = "[MATERIAL.]_Prop=VALUE", value_parser = parsed::<Setting>)]
    settings: Vec<Setting>,
    /// Turn a shader keyword on in every material
    #[arg(long = "keyword", short, value_name = "NAME")]
    keywords: Vec<String>,
    /// Seek shaders' includes in this folder too
    #[arg(long = "include", short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// The mesh of a preview: quad, plane, cube, sphere, cylinder, capsule, or a model file
    #[arg(long)]
    mesh: Option<String>,
    /// Preview a shader with its own defaults at time 0: no noise map, middle amount or edge colour
    #[arg(long)]
    no_stand_ins: bool,
}

impl SceneChanges {
    pub fn options(&self) -> Options {
        Options {
            include_dirs: self.include_dirs.clone(),
            keywords: self.keywords.iter().cloned().collect(),
            settings: self.settings.clone(),
            size: self.size,
            time: None,
            mesh: self.mesh.clone(),
            stand_ins: false,
        }
    }

    /// Loads a scene or a preview, and passes on its notes.
    pub fn load_at(&self, path: &Path, time: Option<f32>) -> Result<Scene> {
        let scene =
            Scene::load_with(path, &Options { time, stand_ins: !self.no_stand_ins, ..self.options() }, &Assets::new())?;
        scene.notes().iter().for_each(|note| crate::output::note(format_args!("note: {note}")));
        Ok(scene)
    }
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let sides =
        text.split_once(['x', 'X']).and_then(|(width, height)| Some([width.parse().ok()?, height.parse().ok()?]));
    sides.ok_or_else(|| "write the width and height, such as 1920x1080".into())
}
