//! HLSL and Cg, as fxc reads them for Unity. As in C, a name is declared before it is used, so one
//! pass both parses and checks types.

mod attributes;
mod calls;
mod control;
mod declarations;
mod expressions;
mod functions;
mod intrinsics;
mod names;
mod operations;
mod overloads;
mod scopes;
mod statements;
mod structs;
mod textures;
mod tree;
mod types;
mod typing;

use std::ops::Range;

use rustc_hash::FxHashSet;

use names::Names;
pub use operations::{Componentwise, Folding, Op, convert};
pub use tree::*;
pub use types::{Base, Member, Modifiers, Object, Precision, Shape, Type};

use super::lexer::{Kind, Token};
use super::limits::{MAX_LIST, MAX_NESTING};
use super::preprocess::Output;
use super::source::{Sources, Span};
use crate::{Error, Property, PropertyKind, Result};

/// What a program can know of the file around it.
#[derive(Clone, Copy)]
pub struct Context<'a, 's> {
    pub sources: &'s Sources<'a>,
    pub properties: &'s [Property],
    /// Those that are off can be tested with a plain `if`, and are false.
    pub keywords: &'s [&'a str],
    /// The word that opens the program.
    pub span: Span,
}

impl Context<'_, '_> {
    pub fn is_property(&self, name: &str) -> bool {
        self.properties.iter().any(|property| property.name == name)
    }

    /// Whether `name` is a `Float`, an `Int` or an `Integer`.
    pub fn is_number(&self, name: &str) -> bool {
        self.properties.iter().any(|property| property.name == name && property.kind == PropertyKind::Float)
    }
}

/// Checks `text`, and finds the function that each of `entries` names.
pub fn parse<'a>(context: Context<'a, '_>, text: &Output<'a>, entries: [Token<'a>; 2]) -> Result<(Unit, [usize; 2])> {
    let tokens = scopes::with_qualified_names(context.sources, &text.tokens)?;
    let mut parser = Parser {
        context,
        text,
        tokens: &tokens,
        position: 0,
        nesting: 0,
        unit: Unit::default(),
        names: Names::default(),
        frame: Frame::default(),
        unread: Vec::new(),
        wanted: Vec::new(),
        excusable: false,
        excused: Vec::new(),
    };
    parser.declarations()?;
    let entries = [parser.entry(entries[0])?, parser.entry(entries[1])?];
    parser.read_wanted_bodies();
    Ok((parser.unit, entries))
}

struct Parser<'a, 's> {
    context: Context<'a, 's>,
    text: &'s Output<'a>,
    tokens: &'s [Token<'a>],
    position: usize,
    nesting: usize,
    unit: Unit,
    names: Names<'a>,
    frame: Frame,
    /// For each function, where its body starts if that has yet to be read. Most of a stand-in's
    /// functions are never called, and are never read.
    unread: Vec<Option<usize>>,
    /// Functions that are called, and whose bodies may be unread.
    wanted: Vec<usize>,
    /// Whether the last error may be our lack rather than the shader's fault. It then counts only if
    /// the picture depends on it.
    excusable: bool,
    /// The tokens of the declarations that had such errors.
    excused: Vec<(Range<usize>, Error)>,
}

/// What is known of the function being read.
#[derive(Default)]
struct Frame {
    words: Vec<Base>,
    /// Where the `const` variables start.
    constants: FxHashSet<usize>,
    /// Its index among the functions.
    function: Option<usize>,
    result: Option<Type>,
    /// The variables that are assigned, in order.
    writes: Vec<Range<usize>>,
    /// What a `break` would leave.
    innermost: Option<Breakable>,
}

#[derive(Clone, Copy)]
enum Breakable {
    Loop,
    Switch,
}

impl<'a> Parser<'a, '_> {
    fn token(&self, position: usize) -> Token<'a> {
        self.tokens.get(position).copied().unwrap_or_else(|| {
            let span = self.tokens.last().map_or(self.context.span, |last| last.span);
            Token { kind: Kind::End, text: "", span, starts_line: false, painted: false }
        })
    }

    fn peek(&self) -> Token<'a> {
        self.token(self.position)
    }

    fn ahead(&self, tokens: usize) -> Token<'a> {
        self.token(self.position + tokens)
    }

    fn previous(&self) -> Token<'a> {
        self.token(self.position.saturating_sub(1))
    }

    fn next(&mut self) -> Token<'a> {
        self.position += 1;
        self.previous()
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.tokens.get(self.position).is_some_and(|token| token.text == text);
        self.position += usize::from(found);
        found
    }

    fn error(&self, span: Span, message: impl Into<String>) -> Error {
        self.context.sources.error(span, message)
    }

    fn unsupported(&mut self, span: Span, feature: &str) -> Error {
        self.excusable = true;
        self.context.sources.unsupported(span, feature)
    }

    fn expected(&self, wanted: &str) -> Error {
        self.error(self.peek().span, format!("expected {wanted}, found {}", self.peek().describe()))
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        match text {
            _ if self.eat(text) => Ok(()),
            // The line that lacks it is the one to show.
            ";" if self.peek().starts_line => {
                Err(self.error(self.previous().span, format!("expected `;` after {}", self.previous().describe())))
            }
            _ => Err(self.expected(&format!("`{text}`"))),
        }
    }

    fn name(&mut self) -> Result<Token<'a>> {
        if self.peek().kind == Kind::Name { Ok(self.next()) } else { Err(self.expected("a name")) }
    }

    /// Runs `parse` one level deeper.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MAX_NESTING {
            return Err(self.error(self.peek().span, format!("blocks and expressions may nest {MAX_NESTING} deep")));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    /// Items between commas, up to and with `closing`.
    fn list<T>(&mut self, closing: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(closing) {
            items.push(item(self)?);
            if !self.eat(",") && self.peek().text != closing {
                return Err(self.expected(&format!("`,` or `{closing}`")));
            }
        }
        Ok(items)
    }

    fn check_list(&self, len: usize, span: Span, items: &str) -> Result<()> {
        if len > MAX_LIST { Err(self.error(span, format!("there may be {MAX_LIST} {items}"))) } else { Ok(()) }
    }

    /// Passes over the bracket that comes next, up to and with the `closing` one that matches it.
    fn skip_brackets(&mut self, closing: &str) -> Result<()> {
        let opening = self.next();
        let mut depth = 1;
        let closes = |token: &Token<'_>| {
            depth += i32::from(token.text == opening.text) - i32::from(token.text == closing);
            depth == 0
        };
        match self.tokens.iter().skip(self.position).position(closes) {
            Some(inside) => self.position += inside + 1,
            None => return Err(self.error(opening.span, format!("this `{}` has no `{closing}`", opening.text))),
        }
        Ok(())
    }
}
