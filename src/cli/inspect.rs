//! `ablate inspect`.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::path::PathBuf;

use ablate::scene::{Assets, Options, shader_of};
use ablate::shader::Declaration;
use ablate::{
    ColorSpace, Error, Face, LightMode, Pass, PassKind, PassState, PropertyKind, PropertyValue, Result, StateField,
};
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
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    name: &'a str,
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
    Vector([f32; 4]),
    Texture(&'a str),
}

#[derive(Serialize)]
struct PassRow {
    name: Option<String>,
    line: usize,
    light_mode: Option<String>,
    has_program: bool,
    /// ShaderLab's commands and their arguments.
    #[serde(serialize_with = "as_object")]
    state: Vec<(&'static str, String)>,
}

fn as_object<S: serde::Serializer>(pairs: &[(&str, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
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
    let shader = file.compile(&options)?;
    let drawn: Vec<_> = shader.color_passes().filter(|pass| pass.light_mode != LightMode::ForwardAdd).collect();
    let skipped = shader.passes().iter().filter(|&pass| !drawn.iter().any(|&other| std::ptr::eq(pass, other)));
    let report = Report {
        name: shader.name(),
        queue: shader.queue().0,
        properties: file.declarations().iter().map(PropertyRow::new).collect(),
        enabled_keywords: &options.keywords & &declared,
        keywords: declared,
        passes: drawn.iter().copied().map(PassRow::new).collect(),
        skipped_passes: skipped.map(PassRow::new).collect(),
    };
    if args.json { output::json(&report) } else { output::print(report.lines().join("\n")) }?;
    Ok(Status::Fine)
}

impl Report<'_> {
    fn lines(&self) -> Vec<String> {
        let mut lines = vec![format!("Shader \"{}\", queue {}", self.name, self.queue)];
        let width = self.properties.iter().map(|property| property.name.chars().count()).max();
        lines.extend(width.map(|_| "\nProperties".to_owned()));
        lines.extend(self.properties.iter().map(|property| property.line(width.unwrap_or(0))));
        if !self.keywords.is_empty() {
            let mark = |keyword| if self.enabled_keywords.contains(keyword) { " (on)" } else { "" };
            lines.push("\nKeywords".into());
            lines.extend(self.keywords.iter().map(|keyword| format!("  {keyword}{}", mark(keyword))));
        }
        for pass in &self.passes {
            lines.push(format!("\n{}{}", pass.title(), if pass.has_program { "" } else { ", with no program" }));
            lines.extend(pass.state.iter().map(|(command, arguments)| format!("  {command} {arguments}")));
        }
        lines.extend(self.skipped_passes.iter().map(|pass| format!("\n{}: skipped", pass.title())));
        lines
    }
}

impl<'a> PropertyRow<'a> {
    fn new(declaration: &'a Declaration) -> Self {
        let Declaration { property, label, type_name, default_texture, attributes, .. } = declaration;
        let default = match property.default {
            PropertyValue::Float(number) => Value::Number(number),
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
            Value::Vector([x, y, z, w]) => format!("[{x}, {y}, {z}, {w}]"),
            Value::Texture(name) => format!("\"{name}\""),
        };
        let attributes: String = self.attributes.iter().map(|attribute| format!(" [{attribute}]")).collect();
        format!("  {:width$}  {}{ends} = {default}{attributes}", self.name, self.type_name)
    }
}

impl PassRow {
    fn new(pass: &Pass) -> Self {
        Self {
            name: pass.name.clone(),
            line: pass.location.as_ref().map_or(0, |(_, line)| *line),
            light_mode: pass.light_mode.tag().map(str::to_owned),
            has_program: pass.kind == PassKind::Program,
            state: commands(&pass.state),
        }
    }

    fn title(&self) -> String {
        let name = self.name.as_ref().map(|name| format!(" \"{name}\"")).unwrap_or_default();
        let mode = self.light_mode.as_ref().map(|mode| format!(", LightMode {mode}")).unwrap_or_default();
        format!("Pass{name} at line {}{mode}", self.line)
    }
}

/// The state as ShaderLab would write it. `Offset`, `BlendOp` and `Stencil` are left out where they do nothing.
fn commands(state: &PassState) -> Vec<(&'static str, String)> {
    use StateField::*;
    let word = |state: &PassState, field: StateField, literal: &dyn Debug| match state
        .from_properties
        .iter()
        .find(|(set, _)| *set == field)
    {
        Some((_, property)) => format!("[{property}]"),
        None => format!("{literal:?}"),
    };
    let all = |state: &PassState| {
        let (literal, word) = (&state.literal, |field, literal: &dyn Debug| word(state, field, literal));
        let (color, alpha, stencil) = (literal.blend_color, literal.blend_alpha, literal.stencil);
        let pair = |color: String, alpha: String| if color == alpha { color } else { format!("{color}, {alpha}") };
        let factors = |src, dst, blend: ablate::Blend| format!("{} {}", word(src, &blend.src), word(dst, &blend.dst));
        let switch = |field, is_on| word(field, &format_args!("{}", if is_on { "On" } else { "Off" }));
        let channels: String =
            "RGBA".chars().zip(literal.color_mask.channels()).filter_map(|(name, on)| on.then_some(name)).collect();
        let face = |face: Face, suffix: &str| {
            let ops = stencil.faces[face as usize];
            let words = [
                word(StencilComp(face), &ops.comp),
                word(StencilPass(face), &ops.pass),
                word(StencilFail(face), &ops.fail),
                word(StencilZFail(face), &ops.zfail),
            ];
            ["Comp", "Pass", "Fail", "ZFail"]
                .iter()
                .zip(words)
                .map(|(command, word)| format!("{command}{suffix} {word} "))
                .collect::<String>()
        };
        let faces = match face(Face::Front, "") {
            both if both == face(Face::Back, "") => both,
            _ => face(Face::Front, "Front") + &face(Face::Back, "Back"),
        };
        let (reference, read, write) = (
            word(StencilRef, &stencil.reference),
            word(StencilReadMask, &stencil.read_mask),
            word(StencilWriteMask, &stencil.write_mask),
        );
        [
            ("Cull", word(Cull, &literal.cull)),
            ("ZTest", word(ZTest, &literal.ztest)),
            ("ZWrite", switch(ZWrite, literal.zwrite)),
            ("ZClip", switch(ZClip, literal.zclip)),
            ("AlphaToMask", switch(AlphaToMask, literal.alpha_to_mask)),
            ("ColorMask", word(ColorMask, &format_args!("{}", if channels.is_empty() { "0" } else { &channels }))),
            ("Blend", pair(factors(SrcBlend, DstBlend, color), factors(SrcBlendAlpha, DstBlendAlpha, alpha))),
            ("BlendOp", pair(word(BlendOp, &color.op), word(BlendOpAlpha, &alpha.op))),
            (
                "Offset",
                format!("{}, {}", word(OffsetFactor, &literal.offset_factor), word(OffsetUnits, &literal.offset_units)),
            ),
            ("Stencil", format!("{{ Ref {reference} ReadMask {read} WriteMask {write} {faces}}}")),
        ]
    };
    let is_shown = |(own, default): &((&str, String), _)| {
        !matches!(own.0, "ZClip" | "AlphaToMask" | "BlendOp" | "Offset" | "Stencil") || own != default
    };
    all(state).into_iter().zip(all(&PassState::default())).filter(is_shown).map(|(own, _)| own).collect()
}
