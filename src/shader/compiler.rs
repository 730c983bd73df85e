//! From one pass of a file to its program.

use std::path::Path;

use super::hlsl::{self, Context};
use super::keywords::{KeywordSet, Stage};
use super::lexer::{Kind, Lexer, Token};
use super::lower::{self, Entry};
use super::options::Options;
use super::parsed::Parsed;
use super::pragmas::Pragmas;
use super::preprocess::{Output, StandIn, preprocess};
use super::shaderlab::{Body, Language, Pass, Setting};
use super::source::{Sources, Span};
use crate::Result;
use crate::ir::Program;
use crate::pipeline::{ColorSpace, Keywords, LightMode, Property};

pub struct Compiler<'a, 's> {
    pub file: &'s Parsed,
    pub sources: &'s Sources<'a>,
    pub properties: &'s [Property],
    pub options: &'s Options,
    pub keywords: Keywords,
    pub optimises: bool,
}

impl<'a> Compiler<'a, '_> {
    pub fn program(&self, pass: &Pass) -> Result<Program> {
        let state = &pass.scope.state;
        if let Some(unsupported) = state.unsupported.or(state.fixed_function().filter(|_| pass.code().is_none())) {
            return Err(self.sources.unsupported(unsupported.span, unsupported.feature));
        }
        let (language, span, texts) = match &pass.body {
            Body::Program(code) => (code.language, code.span, self.file.document.texts(self.sources, code)),
            Body::FixedFunction => (Language::Cg, pass.span, vec![self.flat_color(state.color.as_ref())]),
            Body::Surface(_) => return Err(self.sources.unsupported(pass.span, "surface shaders")),
            Body::Grab(_) | Body::Use(_) => return Err(self.sources.unsupported(pass.span, "GrabPass")),
        };
        let search = self.file.search(self.options);
        let pragmas = Pragmas::of(self.sources, &search, &texts)?;
        let declared: Vec<_> = pragmas.sets.iter().flat_map(KeywordSet::keywords).collect();
        let context = Context { sources: self.sources, properties: self.properties, keywords: &declared, span };
        let automatic: &[StandIn] = match language {
            Language::Cg => &[StandIn::INTRINSICS, StandIn::SHADER_VARIABLES],
            _ => &[StandIn::INTRINSICS],
        };
        let defines = [Stage::Vertex, Stage::Fragment].map(|stage| self.defines(pass, &pragmas, stage));
        let check = |defines: &[(&'a str, &'a str)]| {
            let text = preprocess(self.sources, &search, defines, automatic, &texts)?;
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
    fn defines(&self, pass: &Pass, pragmas: &Pragmas<'a>, stage: Stage) -> Vec<(&'a str, &'a str)> {
        let mut on = vec![if stage == Stage::Vertex { "SHADER_STAGE_VERTEX" } else { "SHADER_STAGE_FRAGMENT" }];
        on.extend((self.options.color_space == ColorSpace::Gamma).then_some("UNITY_COLORSPACE_GAMMA"));
        on.extend(match pass.light_mode() {
            LightMode::ForwardBase => Some("UNITY_PASS_FORWARDBASE"),
            LightMode::ForwardAdd => Some("UNITY_PASS_FORWARDADD"),
            LightMode::ShadowCaster => Some("UNITY_PASS_SHADOWCASTER"),
            other if other.is("Deferred") => Some("UNITY_PASS_DEFERRED"),
            other => other.is("Meta").then_some("UNITY_PASS_META"),
        });
        let seen = pragmas.sets.iter().filter(|set| set.stage.is_none_or(|only| only == stage));
        on.extend(seen.filter_map(|set| set.choose(self.keywords, &self.options.keywords)));
        let numbers =
            [("SHADER_TARGET", pragmas.target(&on).into()), ("UNITY_VERSION", self.options.unity().as_macro())];
        let numbers = numbers.map(|(name, number)| (name, self.sources.keep(number.to_string())));
        on.into_iter().map(|name| (name, "1")).chain(numbers).collect()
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
