//! From one pass of a file to its program.

use std::path::Path;

use super::Options;
use super::hlsl::{self, Context};
use super::keywords::{self, KeywordSet, Stage};
use super::lexer::{Kind, Lexer, Token};
use super::lower::{self, Entry};
use super::preprocess::{Output, Search, StandIn, preprocess};
use super::shaderlab::{Language, Pass, Setting};
use super::source::{Sources, Span};
use crate::ir::Program;
use crate::{ColorSpace, Property, Result};

pub struct Compiler<'a, 's> {
    pub sources: &'s Sources<'a>,
    pub search: Search<'s>,
    pub properties: &'s [Property],
    pub options: &'s Options,
    pub optimises: bool,
}

/// The text of a pass's program, after that of its include blocks.
pub fn texts<'a>(sources: &Sources<'a>, pass: &Pass) -> Vec<Lexer<'a>> {
    pass.code().map(|code| Lexer::part(sources.file_at(0), code.bytes.clone())).collect()
}

impl<'a> Compiler<'a, '_> {
    pub fn program(&self, pass: &Pass) -> Result<Program> {
        let state = &pass.scope.state;
        if let Some(unsupported) = state.unsupported.or(state.fixed_function().filter(|_| pass.program.is_none())) {
            return Err(self.sources.unsupported(unsupported.span, unsupported.feature));
        }
        let (language, span, texts) = match &pass.program {
            Some(code) if code.language == Language::Glsl => {
                return Err(self.sources.unsupported(code.span, "GLSLPROGRAM"));
            }
            Some(code) => (code.language, code.span, texts(self.sources, pass)),
            None => (Language::Cg, pass.span, vec![self.flat_color(state.color.as_ref())]),
        };
        let sets = keywords::declared(self.sources, &self.search, &texts)?;
        let declared: Vec<_> = sets.iter().flat_map(KeywordSet::keywords).collect();
        let context = Context { sources: self.sources, properties: self.properties, keywords: &declared, span };
        let automatic: &[StandIn] = match language {
            Language::Cg => &[StandIn::INTRINSICS, StandIn::SHADER_VARIABLES],
            _ => &[StandIn::INTRINSICS],
        };
        let defines = [Stage::Vertex, Stage::Fragment].map(|stage| self.defines(pass, &sets, stage));
        let check = |defines: &[&'a str]| {
            let text = preprocess(self.sources, &self.search, defines, automatic, &texts)?;
            Ok((hlsl::parse(context, &text, self.entry_names(&text, span)?)?, text.tests_stage))
        };
        // Unity compiles the text once for each stage. That seldom makes a difference.
        let ((unit, [vertex, fragment]), tests_stage) = check(&defines[0])?;
        let second = if tests_stage || defines[0][1..] != defines[1][1..] { Some(check(&defines[1])?.0) } else { None };
        let vertex = Entry { context, unit: &unit, function: vertex, optimises: self.optimises };
        let fragment = match &second {
            Some((unit, [_, function])) => Entry { unit, function: *function, ..vertex },
            None => Entry { function: fragment, ..vertex },
        };
        lower::program(vertex, fragment)
    }

    /// The macros that are set before the first line, of which the first is the stage's.
    fn defines(&self, pass: &Pass, sets: &[KeywordSet<'a>], stage: Stage) -> Vec<&'a str> {
        let mut defines = vec![if stage == Stage::Vertex { "SHADER_STAGE_VERTEX" } else { "SHADER_STAGE_FRAGMENT" }];
        if self.options.color_space == ColorSpace::Gamma {
            defines.push("UNITY_COLORSPACE_GAMMA");
        }
        if pass.light_mode().is_some_and(|mode| mode.eq_ignore_ascii_case("ForwardBase")) {
            defines.push("UNITY_PASS_FORWARDBASE");
        }
        let seen = sets.iter().filter(|set| set.stage.is_none_or(|only| only == stage));
        defines.extend(seen.filter_map(|set| set.choose(&self.options.keywords)));
        defines
    }

    /// The names of the vertex and the fragment function.
    fn entry_names(&self, text: &Output<'a>, program: Span) -> Result<[Token<'a>; 2]> {
        let mut names = [None; 2];
        for pragma in &text.pragmas {
            let [word, name, ..] = pragma[..] else { continue };
            match word.text {
                "vertex" if name.kind == Kind::Name => names[0] = Some(name),
                "fragment" if name.kind == Kind::Name => names[1] = Some(name),
                "surface" => return Err(self.sources.unsupported(word.span, "surface shaders")),
                "geometry" => return Err(self.sources.unsupported(word.span, "geometry stages")),
                "hull" | "domain" => return Err(self.sources.unsupported(word.span, "tessellation stages")),
                _ => {}
            }
        }
        let missing = |stage: &str| {
            let error = self.sources.error(program, format!("this program has no `#pragma {stage}`"));
            let slip = text
                .pragmas
                .iter()
                .filter_map(|pragma| pragma.first())
                .find(|word| strsim::osa_distance(word.text, stage) <= 2);
            slip.into_iter()
                .fold(error, |error, word| error.help(format!("did you mean that by `#pragma {}`?", word.text)))
        };
        Ok([names[0].ok_or_else(|| missing("vertex"))?, names[1].ok_or_else(|| missing("fragment"))?])
    }

    /// The program that Unity writes for a pass with none: white, or the colour of its `Color` command.
    fn flat_color(&self, color: Option<&Setting<[f32; 4]>>) -> Lexer<'a> {
        let (declaration, color) = match color {
            Some(Setting::Property(name)) => (format!("float4 {name};"), name.clone()),
            Some(Setting::Literal(color)) => (
                String::new(),
                format!("float4({})", color.map(|channel| format!("{:?}", channel.clamp(0.0, 1.0))).join(", ")),
            ),
            None => (String::new(), "1".to_owned()),
        };
        let text = format!(
            "#pragma vertex place\n#pragma fragment paint\n{declaration}
            float4 place(float3 position : POSITION) : SV_POSITION {{ return UnityObjectToClipPos(position); }}
            float4 paint() : SV_Target {{ return saturate({color}); }}"
        );
        Lexer::new(self.sources.add(Path::new("<fixed function>"), self.sources.keep(text), true, None))
    }
}
