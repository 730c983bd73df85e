//! A shader's passes, what each is for, and its render state.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use ablate::{Face, LightMode, Pass, PassKind, PassState, RenderPipeline, Result, Shader, StateField};
use serde::Serialize;

#[derive(Serialize)]
pub struct PassRow {
    name: Option<String>,
    /// Where it is, if `UsePass` or `Fallback` brings it from another shader.
    file: Option<PathBuf>,
    line: usize,
    light_mode: Option<String>,
    purpose: String,
    has_program: bool,
    /// Why a pass that only some frames need does not compile.
    error: Option<String>,
    /// ShaderLab's commands and their arguments.
    #[serde(serialize_with = "as_object")]
    state: Vec<(&'static str, String)>,
}

fn as_object<S: serde::Serializer>(pairs: &[(&str, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

/// The passes that the pipeline uses, those for colour first, and the passes that it skips. `own` is the shader's file.
pub fn rows(shader: &Shader, own: &Path) -> Result<[Vec<PassRow>; 2]> {
    let others: &[_] = match shader.pipeline() {
        RenderPipeline::BuiltIn => &[(LightMode::ShadowCaster, "shadows and the depth texture")],
        _ => &[
            (LightMode::ShadowCaster, "shadows"),
            (LightMode::DepthOnly, "the depth texture"),
            (LightMode::DepthNormals, "the depth and normals textures"),
            (LightMode::DepthNormalsOnly, "the depth and normals textures"),
        ],
    };
    let mut used: Vec<_> = shader.color_passes().map(|pass| (pass, color_purpose(pass))).collect();
    for (mode, purpose) in others {
        used.extend(shader.pass(mode)?.map(|pass| (pass, purpose.to_string())));
    }
    let skipped = shader.passes().iter().filter(|&pass| !used.iter().any(|&(other, _)| std::ptr::eq(pass, other)));
    let skipped = skipped.map(|pass| PassRow::new(pass, own, skipped_purpose(&pass.light_mode).into())).collect();
    let checked = |(pass, purpose): (&Pass, String)| {
        let error = pass.check().err().filter(|_| !matches!(pass.kind, PassKind::Grab(_)));
        PassRow { error: error.map(|error| error.to_string()), ..PassRow::new(pass, own, purpose) }
    };
    Ok([used.into_iter().map(checked).collect(), skipped])
}

fn color_purpose(pass: &Pass) -> String {
    match (&pass.kind, &pass.light_mode) {
        (PassKind::Grab(Some(name)), _) => format!("a copy of the picture so far, in `{name}`"),
        (PassKind::Grab(None), _) => "a copy of the picture so far, in `_GrabTexture`".into(),
        (_, LightMode::ForwardBase) => "colour under the main light and ambient light".into(),
        (_, LightMode::ForwardAdd) => "colour under each further light".into(),
        (_, LightMode::Vertex) => "colour, lit at the vertices".into(),
        _ => "colour".into(),
    }
}

fn skipped_purpose(mode: &LightMode) -> &'static str {
    mode.undrawn_purpose().unwrap_or(match mode {
        LightMode::Other(_) => "a render pass of the project's own, if any",
        _ => "another render pipeline, or repeats an earlier pass's LightMode",
    })
}

impl PassRow {
    fn new(pass: &Pass, own: &Path, purpose: String) -> Self {
        let (file, line) = pass.location.clone().unwrap_or_default();
        Self {
            name: pass.name.clone(),
            file: Some(file).filter(|file| file != own),
            line,
            light_mode: pass.light_mode.tag().map(str::to_owned),
            purpose,
            has_program: pass.kind == PassKind::Program,
            error: None,
            state: if let PassKind::Grab(_) = pass.kind { Vec::new() } else { commands(&pass.state) },
        }
    }

    fn title(&self) -> String {
        let name = self.name.as_ref().map(|name| format!(" \"{name}\"")).unwrap_or_default();
        let file = self.file.as_ref().map(|file| format!(" of {}", file.display())).unwrap_or_default();
        let mode = self.light_mode.as_ref().map(|mode| format!(", LightMode {mode}")).unwrap_or_default();
        format!("\nPass{name} at line {}{file}{mode}", self.line)
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        let title =
            format!("{}{}: {}", self.title(), if self.has_program { "" } else { ", with no program" }, self.purpose);
        let state = self.state.iter().map(|(command, arguments)| format!("  {command} {arguments}"));
        [title].into_iter().chain(state).chain(self.error.clone())
    }

    pub fn skipped_line(&self) -> String {
        format!("{}: skipped; it is for {}", self.title(), self.purpose)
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
