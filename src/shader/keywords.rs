//! The keywords that a program declares, and which of them a variant has on.

use std::collections::BTreeSet;

use super::lexer::{Kind, Lexer, Token};
use super::preprocess::{Search, include_path};
use super::source::Sources;
use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Vertex,
    Fragment,
}

/// The keywords of one pragma. A variant has one of them on, or none if there is a blank such as `_`.
pub struct KeywordSet<'a> {
    options: Vec<&'a str>,
    /// The one stage that sees them.
    pub stage: Option<Stage>,
}

fn is_blank(option: &str) -> bool {
    option.bytes().all(|byte| byte == b'_')
}

impl<'a> KeywordSet<'a> {
    fn of_pragma(pragma: &str, line: &[Token<'a>]) -> Option<Self> {
        // Of the variants that Unity makes for a base pass, the one with a light and no shadows.
        if pragma.starts_with("multi_compile_fwdbase") {
            return Some(Self { options: vec!["DIRECTIONAL"], stage: None });
        }
        let suffix =
            ["multi_compile", "shader_feature", "dynamic_branch"].iter().find_map(|stem| pragma.strip_prefix(stem))?;
        let mut options: Vec<_> = line.iter().filter(|word| word.kind != Kind::Symbol).map(|word| word.text).collect();
        if options.len() == 1 && !pragma.starts_with("multi_compile") {
            options.insert(0, "_");
        }
        let stage = match suffix.strip_prefix("_local").unwrap_or(suffix) {
            "" => None,
            "_vertex" => Some(Stage::Vertex),
            "_fragment" => Some(Stage::Fragment),
            // Unity's own sets, such as those for fog and instancing, are all off.
            _ => return None,
        };
        Some(Self { options, stage })
    }

    pub fn keywords(&self) -> impl Iterator<Item = &'a str> {
        self.options.iter().copied().filter(|option| !is_blank(option))
    }

    /// The keyword that is on: the first of those `enabled`, or else the default, if that is no blank.
    pub fn choose(&self, enabled: &BTreeSet<String>) -> Option<&'a str> {
        let default = self.options.first().copied().filter(|_| !self.options.iter().any(|option| is_blank(option)));
        self.keywords().find(|keyword| enabled.contains(*keyword)).or(default)
    }
}

/// The sets that `texts` declare. They are defined before the first line is preprocessed, so they
/// are sought without regard to conditionals, and only through `#include_with_pragmas`.
pub fn declared<'a>(sources: &Sources<'a>, search: &Search<'_>, texts: &[Lexer<'a>]) -> Result<Vec<KeywordSet<'a>>> {
    let (mut sets, mut seen) = (Vec::new(), BTreeSet::new());
    let mut open: Vec<_> = texts.iter().rev().cloned().collect();
    while let Some(lexer) = open.last_mut() {
        let token = sources.next_token(lexer)?;
        if token.kind == Kind::End {
            open.pop();
        } else if token.starts_line && token.text == "#" {
            match &sources.rest_of_line(lexer, token)?[..] {
                [directive, pragma, line @ ..] if directive.text == "pragma" => {
                    sets.extend(KeywordSet::of_pragma(pragma.text, line));
                }
                [directive, line @ ..] if directive.text == "include_with_pragmas" => {
                    // If it is missing and matters, the preprocessor says so.
                    let found = include_path(line).and_then(|(path, span)| search.find(sources, &path, span).ok());
                    open.extend(found.filter(|(file, _)| seen.insert(file.index)).map(|(file, _)| Lexer::new(file)));
                }
                _ => {}
            }
        }
    }
    Ok(sets)
}
