//! ShaderLab: the blocks and commands around a shader's programs. Its words ignore letter case.

mod blocks;
mod fixed_function;
mod properties;
mod state;

use std::ops::Range;
use std::sync::Arc;

pub use fixed_function::{Color, ColorMaterial, FixedFunction, Material};
pub use properties::Declaration;
pub use state::{Setting, State};

use super::lexer::{self, Kind, Lexer, Token};
use super::limits::MAX_TEXT;
use super::source::{Sources, Span};
use crate::pipeline::{LightMode, Property, Queue};
use crate::{Error, Result};

#[derive(Debug, Default)]
pub struct Document {
    pub name: String,
    pub span: Span,
    pub properties: Vec<Declaration>,
    pub subshaders: Vec<SubShader>,
    /// `CGINCLUDE` and `HLSLINCLUDE` blocks. Wherever one stands, it is part of every program.
    pub includes: Vec<Code>,
    /// The name of the `Fallback` shader.
    pub fallback: Option<String>,
}

#[derive(Debug)]
pub struct SubShader {
    pub span: Span,
    pub tags: Tags,
    pub passes: Vec<Pass>,
    pub requirements: Vec<Requirement>,
}

/// A pass, with all that it inherits.
#[derive(Clone, Debug, Default)]
pub struct Pass {
    pub span: Span,
    pub name: Option<String>,
    pub scope: Scope,
    pub body: Body,
}

#[derive(Clone, Debug, Default)]
pub enum Body {
    /// It has commands alone.
    #[default]
    FixedFunction,
    Program(Code),
    /// A program outside any `Pass` block, from which passes are generated.
    Surface(Code),
    /// `GrabPass`, with the name of its texture.
    Grab(Option<String>),
    /// `UsePass "Shader/Name/PASS"`.
    Use(String),
}

/// A line of a `PackageRequirements` block.
#[derive(Clone, Debug)]
pub struct Requirement {
    pub span: Span,
    pub package: String,
    /// Empty if any version will do.
    pub versions: String,
}

/// What a block hands down to the passes in it.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub tags: Tags,
    pub state: State,
    pub requirements: Vec<Requirement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Cg,
    Hlsl,
    Glsl,
}

/// The text between `CGPROGRAM` and `ENDCG`, or the like.
#[derive(Clone, Debug)]
pub struct Code {
    pub language: Language,
    /// The word that opens it.
    pub span: Span,
    pub bytes: Range<usize>,
    /// The same with the words that open and close it.
    pub whole: Range<usize>,
}

/// The use of a feature that is refused if it would be drawn.
#[derive(Clone, Copy, Debug)]
pub struct Unsupported {
    pub span: Span,
    pub feature: &'static str,
}

/// Keys and values. Later ones win.
#[derive(Clone, Debug, Default)]
pub struct Tags(Vec<(Arc<str>, Arc<str>)>);

impl Tags {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().rfind(|tag| tag.0.eq_ignore_ascii_case(key)).map(|(_, value)| &**value)
    }

    pub fn to_vec(&self) -> Vec<(String, String)> {
        self.0.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect()
    }
}

impl Pass {
    pub fn light_mode(&self) -> LightMode {
        LightMode::of_tag(self.scope.tags.get("LightMode"))
    }

    pub fn code(&self) -> Option<&Code> {
        if let Body::Program(code) | Body::Surface(code) = &self.body { Some(code) } else { None }
    }
}

impl SubShader {
    pub fn has_surface(&self) -> bool {
        self.passes.iter().any(|pass| matches!(pass.body, Body::Surface(_)))
    }

    /// A `Queue` tag that Unity cannot read means the default there too.
    pub fn queue(&self) -> Queue {
        const QUEUES: [(&str, Queue); 6] = [
            ("Background", Queue::BACKGROUND),
            ("Geometry", Queue::GEOMETRY),
            ("AlphaTest", Queue::ALPHA_TEST),
            ("GeometryLast", Queue::GEOMETRY_LAST),
            ("Transparent", Queue::TRANSPARENT),
            ("Overlay", Queue::OVERLAY),
        ];
        let tag: String = self.tags.get("Queue").unwrap_or_default().split_whitespace().collect();
        let (name, offset) = tag.split_at(tag.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(tag.len()));
        let named = QUEUES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        match (named, offset.parse::<i16>().map(i32::from)) {
            (Some((_, queue)), offset) => Queue(queue.0 + offset.unwrap_or(0)),
            (None, Ok(number)) if name.is_empty() => Queue(number),
            _ => Queue::GEOMETRY,
        }
    }
}

impl Document {
    pub fn plain_properties(&self) -> Vec<Property> {
        self.properties.iter().map(|declaration| declaration.property.clone()).collect()
    }

    /// Those of all its SubShaders.
    pub fn passes(&self) -> impl Iterator<Item = &Pass> + Clone {
        self.subshaders.iter().flat_map(|subshader| &subshader.passes)
    }

    /// The include blocks in the language of `program`, and then `program`.
    pub fn parts<'d>(&'d self, program: &'d Code) -> impl Iterator<Item = &'d Code> {
        self.includes.iter().filter(|code| code.language == program.language).chain([program])
    }
}

/// Parses the first of `sources`.
pub fn parse(sources: &Sources<'_>) -> Result<Document> {
    Parser { sources, lexer: Lexer::new(sources.file_at(0)), items: 0, includes: Vec::new() }.shader()
}

struct Parser<'a, 's> {
    sources: &'s Sources<'a>,
    lexer: Lexer<'a>,
    /// Passes, tags and include blocks so far.
    items: usize,
    includes: Vec<Code>,
}

impl<'a> Parser<'a, '_> {
    fn expected(&self, wanted: &str, found: Token<'_>) -> Error {
        self.sources.error(found.span, format!("expected {wanted}, found {}", found.describe()))
    }

    fn eat(&mut self, word: &str) -> bool {
        let found = self.lexer.peek().text.eq_ignore_ascii_case(word);
        if found {
            self.lexer.next();
        }
        found
    }

    fn expect(&mut self, word: &str) -> Result<()> {
        let found = self.lexer.next();
        if found.text.eq_ignore_ascii_case(word) {
            return Ok(());
        }
        let error = self.expected(&format!("`{word}`"), found);
        Err(if found.kind == Kind::Name && word.len() > 1 { error.suggest(found.text, [word]) } else { error })
    }

    fn take(&mut self, kind: Kind, wanted: &str) -> Result<Token<'a>> {
        let token = self.lexer.next();
        // Each pass gets a copy of the names that it inherits.
        if token.text.len() > MAX_TEXT {
            return Err(self
                .sources
                .error(token.span, format!("a name or a text in quotes may have {MAX_TEXT} bytes")));
        }
        if token.kind == kind { Ok(token) } else { Err(self.expected(wanted, token)) }
    }

    fn string(&mut self) -> Result<String> {
        Ok(self.take(Kind::String, "text in quotes")?.unquoted().to_owned())
    }

    fn number(&mut self) -> Result<f32> {
        let sign = if !self.eat("+") && self.eat("-") { -1.0 } else { 1.0 };
        let token = self.take(Kind::Number, "a number")?;
        lexer::float(token.text).map(|number| sign * number).ok_or_else(|| self.expected("a number", token))
    }

    /// The same, but that a whole number is exact.
    fn precise_number(&mut self) -> Result<f64> {
        let start = self.lexer.rest();
        let number = self.number()?;
        Ok(start[..start.len() - self.lexer.rest().len()].trim().parse::<i32>().map_or(number.into(), f64::from))
    }

    /// `(x, y, z, w)`. Unity lets the last numbers be left out; w is then 1.
    fn vector(&mut self) -> Result<[f32; 4]> {
        let mut vector = [0.0, 0.0, 0.0, 1.0];
        self.expect("(")?;
        for (n, component) in vector.iter_mut().enumerate() {
            if n == 0 || self.eat(",") {
                *component = self.number()?;
            }
        }
        self.expect(")")?;
        Ok(vector)
    }

    /// The name in `[_Name]`, if that comes next.
    fn reference(&mut self) -> Result<Option<String>> {
        if !self.eat("[") {
            return Ok(None);
        }
        let name = self.take(Kind::Name, "a property's name")?.text.to_owned();
        self.expect("]")?;
        Ok(Some(name))
    }

    /// Passes over a `{ }` block whose contents have no bearing on the picture.
    fn skip_block(&mut self) -> Result<()> {
        self.expect("{")?;
        let mut depth = 1;
        while depth > 0 {
            let token = self.lexer.next();
            match token.text {
                "{" => depth += 1,
                "}" => depth -= 1,
                "" => return Err(self.expected("`}`", token)),
                _ => {}
            }
        }
        Ok(())
    }
}
