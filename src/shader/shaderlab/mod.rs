//! ShaderLab: the blocks and commands around a shader's programs. Its words ignore letter case.

mod blocks;
mod properties;
mod state;

use std::ops::Range;
use std::sync::Arc;

pub use properties::Declaration;
pub use state::{Setting, State};

use super::lexer::{self, Kind, Lexer, Token};
use super::limits::MAX_TEXT;
use super::source::{Sources, Span};
use crate::{Error, Result};

#[derive(Debug, Default)]
pub struct Document {
    pub name: String,
    pub span: Span,
    pub properties: Vec<Declaration>,
    pub subshaders: Vec<SubShader>,
}

#[derive(Debug)]
pub struct SubShader {
    pub span: Span,
    pub tags: Tags,
    pub passes: Vec<Pass>,
    /// The first thing in it, outside its passes, that we cannot draw.
    pub unsupported: Option<Unsupported>,
}

/// A pass, with all that it inherits.
#[derive(Debug, Default)]
pub struct Pass {
    pub span: Span,
    pub name: Option<String>,
    pub scope: Scope,
    pub program: Option<Code>,
}

/// What a block hands down to the passes in it.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub tags: Tags,
    pub state: State,
    /// `CGINCLUDE` and `HLSLINCLUDE` blocks.
    pub includes: Vec<Code>,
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
}

impl Pass {
    pub fn light_mode(&self) -> Option<&str> {
        self.scope.tags.get("LightMode")
    }

    /// The blocks that make up its program, in order.
    pub fn code(&self) -> impl Iterator<Item = &Code> {
        let language = self.program.as_ref().map(|program| program.language);
        self.scope.includes.iter().filter(move |code| Some(code.language) == language).chain(&self.program)
    }
}

/// Parses the first of `sources`.
pub fn parse(sources: &Sources<'_>) -> Result<Document> {
    Parser { sources, lexer: Lexer::new(sources.file_at(0)), items: 0 }.shader()
}

struct Parser<'a, 's> {
    sources: &'s Sources<'a>,
    lexer: Lexer<'a>,
    /// Passes, tags and include blocks so far.
    items: usize,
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
