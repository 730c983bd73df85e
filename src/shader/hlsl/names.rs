//! What names mean, and what is said of those that mean nothing.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::{Expr, ExprKind, Member, Parser, Type, intrinsics};
use crate::shader::lexer::Token;
use crate::shader::limits::MAX_WORDS;
use crate::shader::source::Span;
use crate::{Error, Result};

const COMMON_TYPES: [&str; 16] = [
    "float",
    "float2",
    "float3",
    "float4",
    "half",
    "half2",
    "half3",
    "half4",
    "fixed",
    "fixed2",
    "fixed3",
    "fixed4",
    "float4x4",
    "sampler2D",
    "Texture2D",
    "SamplerState",
];

/// The types that only geometry and tessellation stages have.
const STAGE_TYPES: [&str; 5] = ["TriangleStream", "LineStream", "PointStream", "InputPatch", "OutputPatch"];

#[derive(Clone, Copy)]
pub enum Storage {
    Local(usize),
    Global(usize),
    /// A `const` scalar whose bits are known.
    Literal(u32),
}

#[derive(Clone)]
pub struct Variable {
    pub storage: Storage,
    pub ty: Type,
}

impl Variable {
    pub fn read(&self, span: Span) -> Expr {
        let kind = match self.storage {
            Storage::Local(start) => ExprKind::Local(start),
            Storage::Global(index) => ExprKind::Global(index),
            Storage::Literal(bits) => ExprKind::Literal(bits),
        };
        Expr::new(kind, self.ty.clone(), span)
    }
}

/// The declarations outside functions.
#[derive(Default)]
pub struct Table<'a> {
    pub types: FxHashMap<&'a str, Type>,
    pub variables: FxHashMap<&'a str, Variable>,
    pub functions: FxHashMap<&'a str, Vec<usize>>,
}

/// The stand-ins have a table of their own. They are not Unity's includes name for name, so a
/// user's declaration hides one of theirs where Unity might never have had the name.
#[derive(Default)]
pub struct Names<'a> {
    pub user: Table<'a>,
    pub library: Table<'a>,
    /// Whether a stand-in is being read.
    pub in_library: bool,
    /// The whole name of the namespace or the struct that is being read, or nothing.
    pub namespace: &'a str,
    pub locals: Locals<'a>,
    /// The names that each open scope declares.
    scopes: Vec<Vec<&'a str>>,
}

/// For each name, its variables from the outermost in, with the depths of their scopes.
pub type Locals<'a> = FxHashMap<&'a str, Vec<(usize, Variable)>>;

impl<'a> Names<'a> {
    /// The table that declarations go to.
    pub fn own(&mut self) -> &mut Table<'a> {
        if self.in_library { &mut self.library } else { &mut self.user }
    }

    /// The tables, in the order of search.
    pub fn tables(&self) -> [&Table<'a>; 2] {
        if self.in_library { [&self.library, &self.user] } else { [&self.user, &self.library] }
    }

    /// The whole names that `name` may stand for here, from the innermost namespace out.
    fn meanings<'n>(&self, name: &'n str) -> impl Iterator<Item = Cow<'n, str>> {
        let innermost = Some(self.namespace).filter(|namespace| !namespace.is_empty());
        let around = std::iter::successors(innermost, |namespace| Some(namespace.rsplit_once("::")?.0));
        around.map(move |namespace| format!("{namespace}::{name}").into()).chain([name.into()])
    }

    pub fn ty(&self, name: &str) -> Option<Type> {
        let declared = |name: Cow<'_, str>| self.tables().into_iter().find_map(|table| table.types.get(&*name));
        self.meanings(name).find_map(declared).cloned().or_else(|| Type::named(name))
    }

    pub fn local(&self, name: &str) -> Option<&Variable> {
        self.locals.get(name)?.last().map(|(_, variable)| variable)
    }

    pub fn variable(&self, name: &str) -> Option<&Variable> {
        let declared = |name: Cow<'_, str>| self.tables().into_iter().find_map(|table| table.variables.get(&*name));
        self.local(name).or_else(|| self.meanings(name).find_map(declared))
    }

    /// The overloads of `name`. A stand-in sees none of the user's if it has its own.
    pub fn functions(&self, name: &str) -> Vec<usize> {
        let declared = |name: Cow<'_, str>| -> Vec<_> {
            let overloads = self.tables().into_iter().filter_map(|table| table.functions.get(&*name));
            overloads.take(if self.in_library { 1 } else { 2 }).flatten().copied().collect()
        };
        self.meanings(name).flat_map(declared).collect()
    }

    pub fn open_scope(&mut self) {
        self.scopes.push(Vec::new());
    }

    pub fn close_scope(&mut self) {
        for name in self.scopes.pop().unwrap_or_default() {
            self.locals.get_mut(name).and_then(Vec::pop);
        }
    }

    pub fn close_all_scopes(&mut self) {
        self.scopes.clear();
        self.locals = FxHashMap::default();
    }

    pub fn is_in_this_scope(&self, name: &str) -> bool {
        self.locals
            .get(name)
            .and_then(|variables| variables.last())
            .is_some_and(|(depth, _)| *depth == self.scopes.len())
    }

    /// Names a variable in the innermost scope. Another may take the name there if it `gives_way`.
    pub fn bind(&mut self, name: &'a str, variable: Variable, gives_way: bool) {
        self.locals.entry(name).or_default().push((if gives_way { 0 } else { self.scopes.len() }, variable));
        self.scopes.last_mut().into_iter().for_each(|scope| scope.push(name));
    }
}

impl<'a> Parser<'a, '_> {
    /// Makes room in the frame for a variable, and gives its first word.
    pub(super) fn allocate(&mut self, member: &Member) -> Result<usize> {
        let (start, ty, span) = (self.frame.words.len(), &member.ty, member.span);
        if start + ty.size() > MAX_WORDS {
            return Err(self.error(span, format!("a function's variables may hold {MAX_WORDS} numbers in all")));
        }
        self.context.sources.spend_steps(ty.parts(), span)?;
        self.frame.words.extend(ty.bases());
        self.frame.constants.extend((member.modifiers.is_const && ty.size() > 0).then_some(start));
        Ok(start)
    }

    pub(super) fn variable(&mut self, name: Token<'a>) -> Result<Expr> {
        if let Some(member) = self.own_member(name)? {
            return Ok(member);
        }
        if let Some(variable) = self.names.variable(name.text) {
            return Ok(variable.read(name.span));
        }
        self.context.sources.spend_steps(self.context.keywords.len(), name.span)?;
        match self.context.keywords.contains(&name.text) {
            true => Ok(Expr::new(ExprKind::Literal(0), Type::BOOL, name.span)),
            false => Err(self.undeclared(name)),
        }
    }

    pub(super) fn undeclared(&mut self, name: Token<'a>) -> Error {
        let text = name.text;
        if STAGE_TYPES.contains(&text) {
            return self.unsupported(name.span, &format!("geometry and tessellation stages (`{text}`)"));
        }
        let error = self.error(name.span, format!("`{text}` is not declared"));
        if let Some(property) = self.context.properties.iter().find(|property| property.name == text) {
            let ty = match property.default {
                crate::PropertyValue::Float(_) => "float",
                crate::PropertyValue::Integer(_) => "int",
                crate::PropertyValue::Texture(..) => "sampler2D",
                _ => "float4",
            };
            return error.help(format!("a property must be declared again in the program: `{ty} {text};`"));
        }
        if [text.strip_suffix("_ST"), text.strip_suffix("_TexelSize")]
            .into_iter()
            .flatten()
            .any(|stem| self.context.is_property(stem))
        {
            return error.help(format!("declare it beside the texture: `float4 {text};`"));
        }
        // Unity's libraries have more names than our stand-ins, and this may be one.
        self.excusable =
            text.starts_with(|first: char| first == '_' || first.is_ascii_uppercase()) || text.starts_with("unity");
        let declares =
            |tokens: &[Token<'_>]| tokens.iter().take_while(|token| token.text != "{").any(|token| token.text == text);
        if let Some((_, cause)) = self.excused.iter().find(|(tokens, _)| declares(&self.tokens[tokens.clone()])) {
            self.excusable = true;
            return cause.clone();
        }
        let locals = self.names.scopes.iter().flatten();
        let tables = self.names.tables().into_iter();
        let declared =
            tables.flat_map(|table| table.types.keys().chain(table.variables.keys()).chain(table.functions.keys()));
        let known = locals
            .chain(declared)
            .copied()
            .chain(intrinsics::names())
            .chain(COMMON_TYPES)
            .chain(self.text.macros.iter().copied());
        // Comparing costs the product of two lengths.
        let is_near =
            |known: &&str| text.len() < 100 && known.len().abs_diff(text.len()) < 8 && !known.starts_with("ablate_");
        let error = error.suggest(text, known.filter(is_near).take(4096));
        match (self.text.left_out.first(), crate::shader::preprocess::StandIn::declaring(text)) {
            (_, Some(include)) => error.help(format!("Unity declares it in \"{include}\"")),
            (Some(include), None) => error.help(format!("if \"{include}\" declares it, that part is not supported")),
            (None, None) => error,
        }
    }
}
