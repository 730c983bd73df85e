//! `ablate audit`.

use std::path::{Path, PathBuf};

use ablate::audit::{Audit, Dissolve, Example, Finding, Kind, Report, Sweep, Value};
use ablate::scene::{Assets, Options, Scene, Setting};
use ablate::shell::quoted;
use ablate::{Error, Face, Material, Renderer, Result, kernels};
use serde_json::json;

use crate::drawing::Drawing;
use crate::output::{self, Status};
use crate::scene_args::ProjectArgs;
use crate::values::{parsed, seconds};

#[derive(clap::Args)]
pub struct Args {
    /// A .shader file, a .mat file or a built-in kernel
    shader: PathBuf,
    /// The control, from where the dissolve should be whole to where it should be gone; or time=A..B
    /// [default: found by trial]
    #[arg(long, value_name = "_Prop=WHOLE..GONE", value_parser = parsed::<Sweep>)]
    sweep: Option<Sweep>,
    /// The noise texture [default: those that decide when a pixel goes]
    #[arg(long, value_name = "_Tex")]
    noise: Vec<String>,
    /// Set a property. A real noise map is used for the report's film strip and plot
    #[arg(long = "set", value_name = "_Prop=VALUE")]
    settings: Vec<String>,
    /// Do not try the ends of this Range property
    #[arg(long, value_name = "_Prop")]
    keep: Vec<String>,
    /// Leave out findings of this kind
    #[arg(long, value_name = "KIND", value_parser = parsed::<Kind>)]
    allow: Vec<Kind>,
    /// Draw this primitive or model file [default: a unit quad, rippled in depth]
    #[arg(long)]
    mesh: Option<String>,
    /// The time in seconds at which a property is swept [default: 0]
    #[arg(long, value_name = "T", allow_hyphen_values = true, value_parser = seconds)]
    time: Option<f32>,
    /// Turn a shader keyword on
    #[arg(long = "keyword", short, value_name = "NAME")]
    keywords: Vec<String>,
    /// Seek the shader's includes in this folder too
    #[arg(long = "include", short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    #[command(flatten)]
    project: ProjectArgs,
    /// Write index.html in this folder
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    drawing: Drawing,
}

pub fn run(mut args: Args) -> Result<Status> {
    let renderer = args.drawing.renderer()?;
    let sweep = match args.sweep.clone() {
        Some(sweep) => sweep,
        None => args.find_sweep(&renderer)?,
    };
    let report = args.audit(sweep.clone())?.run(&renderer)?;
    if let Some(folder) = &args.report {
        report.save(folder, &renderer, |finding, example| Some(args.command(finding, example)))?;
    }
    if args.json {
        output::json(&args.to_json(&sweep, &report))?;
    } else {
        args.print(&report)?;
    }
    Ok(if report.findings().is_empty() { Status::Fine } else { Status::Wrong })
}

impl Args {
    fn preview(&self, mesh: &str) -> Result<Scene> {
        let is = |wanted| self.shader.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
        if self.shader.extension().is_none() {
            kernels::named(&self.shader.to_string_lossy())?;
        } else if !["shader", "shadergraph", "mat"].into_iter().any(is) {
            return Err(Error::new(
                "`audit` takes a .shader file, a Shader Graph, a .mat file or a built-in kernel, not a scene",
            ));
        }
        let options = Options {
            include_dirs: self.include_dirs.clone(),
            keywords: self.keywords.iter().cloned().collect(),
            settings: self.settings.iter().map(|setting| setting.parse()).collect::<Result<Vec<Setting>>>()?,
            mesh: Some(mesh.into()),
            time: self.time,
            ..self.project.options()
        };
        Scene::load_with(&self.shader, &options, &Assets::new())
    }

    /// Finds the control, and turns on the keyword that it needs.
    fn find_sweep(&mut self, renderer: &Renderer) -> Result<Sweep> {
        // A quad has no depth to dissolve along, and all of a sphere is equally far from its centre.
        for mesh in self.mesh.clone().map_or(vec!["quad".into(), "sphere".into()], |mesh| vec![mesh]) {
            if let Some(Dissolve { sweep, keyword, .. }) = self.preview(&mesh)?.dissolve(renderer)? {
                let needs = keyword.as_ref().map(|keyword| format!(" --keyword {keyword}")).unwrap_or_default();
                output::note(format_args!("note: found by trial: --sweep {sweep}{needs}"));
                self.keywords.extend(keyword);
                return Ok(sweep);
            }
        }
        let why = "neither a property nor the time takes its surface away piece by piece";
        Err(Error::new(format!("{} is no dissolve: {why}", self.shader.display()))
            .help("if it needs a value or a model, give --set or --mesh; or name the control with --sweep"))
    }

    fn audit(&self, sweep: Sweep) -> Result<Audit> {
        let (time, scene) = (self.time.unwrap_or(0.0), self.preview(self.mesh.as_deref().unwrap_or("quad"))?);
        output::assumed(scene.notes());
        let preview = scene.frame(time)?;
        let draw = preview.draws.first().ok_or_else(|| Error::new("the mesh has nothing to draw"))?;
        let mut audit =
            Audit::new(Material::clone(&draw.material), sweep).time(time).color_space(preview.target.color_space);
        audit = self.noise.iter().fold(audit, |audit, name| audit.noise(name));
        audit = self.keep.iter().fold(audit, |audit, name| audit.keep(name));
        audit = self.allow.iter().fold(audit, |audit, &kind| audit.allow(kind));
        audit = preview.globals.iter().fold(audit, |audit, (name, value)| audit.global(name, value.clone()));
        // A mesh has a draw for each of its submeshes, and a preview may have a backdrop.
        let parts = preview.draws.iter().filter(|other| std::sync::Arc::ptr_eq(&other.material, &draw.material));
        let parts = parts.filter(|draw| self.mesh.is_some() && matches!(draw.submesh, None | Some(0)));
        Ok(parts.fold(audit, |audit, draw| audit.mesh(draw.mesh.clone(), draw.transform)))
    }

    /// The `ablate render` line that draws an example.
    fn command(&self, finding: &Finding, example: &Example) -> String {
        // A quad's back faces away from a preview's camera, and a sphere's inside does not.
        let mesh = self.mesh.as_deref().unwrap_or(if example.face == Face::Front { "quad" } else { "sphere" });
        let is_replaced = |setting: &&String| {
            setting
                .parse()
                .is_ok_and(|setting: Setting| example.values.iter().any(|(name, _)| name == setting.property()))
        };
        let settings = (self.settings.iter().filter(|setting| !is_replaced(setting)).cloned())
            .chain(example.values.iter().map(|(name, value)| format!("{name}={value}")));
        let number = finding.examples.iter().position(|other| std::ptr::eq(other, example));
        let suffix = number.filter(|_| finding.examples.len() > 1).map_or(String::new(), |n| format!("-{}", n + 1));
        let path = |path: &Path| path.to_string_lossy().into_owned();
        let options = [("--mesh", mesh.to_owned())]
            .into_iter()
            .chain(self.include_dirs.iter().map(|folder| ("-I", path(folder))))
            .chain(self.project.given())
            .chain(self.keywords.iter().map(|keyword| ("--keyword", keyword.clone())))
            .chain(example.time.or(self.time).map(|time| ("--time", time.to_string())))
            .chain(settings.map(|setting| ("--set", setting)))
            .chain([("-o", format!("{}{suffix}.png", finding.kind))]);
        let options: Vec<_> = options.map(|(option, value)| format!("{option} {}", quoted(&value))).collect();
        format!("ablate render {} --no-stand-ins {}", quoted(&path(&self.shader)), options.join(" "))
    }

    fn print(&self, report: &Report) -> Result<()> {
        for finding in report.findings() {
            output::print(finding)?;
            for example in &finding.examples {
                output::print(format_args!("  with {example}\n    {}", self.command(finding, example)))?;
            }
            output::print(format_args!("  help: {}\n", finding.kind.advice()))?;
        }
        output::print(report.verdict())?;
        self.report
            .iter()
            .try_for_each(|folder| output::print(format_args!("report: {}", folder.join("index.html").display())))
    }

    fn to_json(&self, sweep: &Sweep, report: &Report) -> serde_json::Value {
        // Through text, or a float would gain the digits of its nearest double.
        let value =
            |value: &Value| serde_json::from_str(&value.to_string()).unwrap_or_else(|_| json!(value.to_string()));
        let example = |finding: &Finding, example: &Example| {
            let time = example.time.map(|time| ("time".to_owned(), Value::Number(time)));
            let values = time.iter().chain(&example.values).map(|(name, found)| (name.clone(), value(found)));
            json!({ "values": values.collect::<serde_json::Map<_, _>>(), "command": self.command(finding, example) })
        };
        let finding = |finding: &Finding| {
            let Finding { kind, message, source, examples, .. } = finding;
            json!({
                "kind": Kind::name(*kind),
                "message": message,
                "file": source.as_ref().map(|(file, _)| file.to_string_lossy()),
                "line": source.as_ref().map(|(_, line)| line),
                "examples": examples.iter().map(|found| example(finding, found)).collect::<Vec<_>>(),
            })
        };
        let [from, to] = sweep.ends().map(|end| value(&Value::Number(end)));
        json!({
            "sweep": { "control": sweep.control(), "from": from, "to": to },
            "keywords": self.keywords,
            "noise": report.noise(),
            "findings": report.findings().iter().map(finding).collect::<Vec<_>>(),
        })
    }
}
