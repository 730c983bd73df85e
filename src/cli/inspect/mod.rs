//! `ablate inspect`.

mod passes;

use std::collections::BTreeSet;
use std::path::PathBuf;

use ablate::scene::{Assets, Options, shader_of};
use ablate::shader::Declaration;
use ablate::{ColorSpace, Error, PropertyKind, PropertyValue, RenderPipeline, Result};
use passes::PassRow;
use serde::Serialize;

use crate::output::{self, Status};
use crate::scene_args::ProjectArgs;

#[derive(clap::Args)]
pub struct Args {
    /// A .shader or .mat file
    file: PathBuf,
    /// A folder in which to seek includes
    #[arg(short = 'I', long = "include", value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// A keyword to turn on [default: the material's, or those that the properties' defaults turn on]
    #[arg(short, long = "keyword", value_name = "NAME")]
    keywords: Vec<String>,
    /// Short for --color-space linear
    #[arg(long, conflicts_with = "color_space")]
    linear: bool,
    #[command(flatten)]
    project: ProjectArgs,
    /// Print the ShaderLab and HLSL that a surface shader becomes
    #[arg(long, conflicts_with = "json")]
    emit: bool,
    /// Print the operations, branches and loops that each colour pass compiles to
    #[arg(long, conflicts_with_all = ["json", "emit"])]
    dump: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    name: &'a str,
    pipeline: &'static str,
    queue: i32,
    properties: Vec<PropertyRow<'a>>,
    keywords: BTreeSet<String>,
    enabled_keywords: BTreeSet<String>,
    passes: Vec<PassRow>,
    skipped_passes: Vec<PassRow>,
}

#[derive(Serialize)]
struct PropertyRow<'a> {
    name: &'a str,
    label: &'a str,
    #[serde(rename = "type")]
    type_name: &'a str,
    range: Option<[f32; 2]>,
    default: Value<'a>,
    attributes: &'a [String],
}

#[derive(Serialize)]
#[serde(untagged)]
enum Value<'a> {
    Number(f32),
    Integer(i32),
    Vector([f32; 4]),
    Texture(&'a str),
}

pub fn run(args: Args) -> Result<Status> {
    let color_space = args.project.color_space.or(args.linear.then_some(ColorSpace::Linear));
    let given = Options { include_dirs: args.include_dirs, color_space, ..args.project.options() };
    let (file, mut options) = shader_of(&args.file, &given, &Assets::new())?;
    let declared = file.keywords(&options.include_dirs)?;
    if let Some(unknown) = args.keywords.iter().find(|&keyword| !declared.contains(keyword)) {
        return Err(Error::new(format!("the shader declares no keyword `{unknown}`")).suggest(unknown, &declared));
    }
    if !args.keywords.is_empty() {
        options.keywords = args.keywords.into_iter().collect();
    }
    if args.emit {
        output::print(file.emit(&options)?)?;
        return Ok(Status::Fine);
    }
    let shader = file.compile(&options)?;
    if args.dump {
        for (number, pass) in
            (1..).zip(shader.color_passes()).filter(|(_, pass)| !matches!(pass.kind, ablate::PassKind::Grab(_)))
        {
            output::print(format_args!("pass {number}\n{}", pass.dump()?))?;
        }
        return Ok(Status::Fine);
    }
    let [passes, skipped_passes] = passes::rows(&shader, file.path())?;
    let report = Report {
        name: shader.name(),
        pipeline: if shader.pipeline() == RenderPipeline::Urp { "urp" } else { "built-in" },
        queue: shader.queue().0,
        properties: file.declarations().iter().map(PropertyRow::new).collect(),
        enabled_keywords: &options.keywords & &declared,
        keywords: declared,
        passes,
        skipped_passes,
    };
    if args.json { output::json(&report) } else { output::print(report.lines().join("\n")) }?;
    Ok(Status::Fine)
}

impl Report<'_> {
    fn lines(&self) -> Vec<String> {
        let mut lines = vec![format!("Shader \"{}\", queue {}, pipeline {}", self.name, self.queue, self.pipeline)];
        let width = self.properties.iter().map(|property| property.name.chars().count()).max();
        lines.extend(width.map(|_| "\nProperties".to_owned()));
        lines.extend(self.properties.iter().map(|property| property.line(width.unwrap_or(0))));
        if !self.keywords.is_empty() {
            let mark = |keyword| if self.enabled_keywords.contains(keyword) { " (on)" } else { "" };
            lines.push("\nKeywords".into());
            lines.extend(self.keywords.iter().map(|keyword| format!("  {keyword}{}", mark(keyword))));
        }
        lines.extend(self.passes.iter().flat_map(PassRow::lines));
        lines.extend(self.skipped_passes.iter().map(PassRow::skipped_line));
        lines
    }
}

impl<'a> PropertyRow<'a> {
    fn new(declaration: &'a Declaration) -> Self {
        let Declaration { property, label, type_name, default_texture, attributes, .. } = declaration;
        let default = match property.default {
            PropertyValue::Float(number) => Value::Number(number),
            PropertyValue::Integer(number) => Value::Integer(number),
            PropertyValue::Vector(vector) => Value::Vector(vector.into()),
            _ => Value::Texture(default_texture.as_deref().unwrap_or_default()),
        };
        let range = if let PropertyKind::Range(min, max) = property.kind { Some([min, max]) } else { None };
        Self { name: &property.name, label, type_name, range, default, attributes }
    }

    fn line(&self, width: usize) -> String {
        let ends = self.range.map(|[min, max]| format!("({min}, {max})")).unwrap_or_default();
        let default = match self.default {
            Value::Number(number) => number.to_string(),
            Value::Integer(number) => number.to_string(),
            Value::Vector([x, y, z, w]) => format!("[{x}, {y}, {z}, {w}]"),
            Value::Texture(name) => format!("\"{name}\""),
        };
        let attributes: String = self.attributes.iter().map(|attribute| format!(" [{attribute}]")).collect();
        format!("  {:width$}  {}{ends} = {default}{attributes}", self.name, self.type_name)
    }
}
