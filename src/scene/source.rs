//! The text that a scene's values come from, and how large it may be.

use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::parser::{Event, EventKind, RecursionGuard, parse_document};

use crate::{Error, Result, file};

/// The most bytes of a scene file: about 200,000 objects.
const MAX_BYTES: u64 = 32 << 20;
/// The most tables in one. Each takes a kilobyte once it is parsed, however short it is.
const MAX_TABLES: usize = 1_000_000;
/// The most numbers, names and lists in one.
const MAX_VALUES: usize = 5_000_000;
const WHAT: &str = "a scene file";

/// Where values come from.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Source {
    File {
        path: PathBuf,
        text: String,
    },
    /// The scene of a preview, which its user never sees.
    Preview(String),
    /// `MATERIAL._Prop=VALUE`.
    Setting(String),
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        let text = file::read_text(path, WHAT, MAX_BYTES)?;
        if text.trim().is_empty() {
            return Err(Error::in_file(path, "the scene file is empty"));
        }
        Self::file(path, text)
    }

    /// `text`, as if it were the file at `path`.
    pub fn file(path: &Path, text: String) -> Result<Self> {
        file::check_len(path, WHAT, text.len() as u64, MAX_BYTES)?;
        check_counts(path, &text)?;
        Ok(Self::File { path: path.to_owned(), text })
    }

    pub fn text(&self) -> &str {
        let (Self::File { text, .. } | Self::Preview(text) | Self::Setting(text)) = self;
        text
    }

    pub fn parse(&self) -> Result<Spanned<DeValue<'_>>> {
        let text = self.text();
        let table = DeTable::parse(text).map_err(|cause| {
            let span = cause.span().unwrap_or(0..0);
            let mut error = Error::new(format!("this is not valid TOML: {}", cause.message()));
            let start = text[..text.floor_char_boundary(span.start)].rfind('\n').map_or(0, |newline| newline + 1);
            let line = text[start..].lines().next().unwrap_or_default();
            if line.contains('\\') {
                error = error.help("write a path with / between folders, or put it in 'single quotes'");
            } else if line.contains('\u{a0}') {
                error = error.help("the line has a no-break space, as text copied from a web page often does");
            }
            self.point(error, span)
        })?;
        Ok(Spanned::new(0..0, DeValue::Table(table.into_inner())))
    }

    pub fn point(&self, error: Error, span: Range<usize>) -> Error {
        let label = if error.location().is_some() { "used here" } else { "" };
        match self {
            Self::File { path, text } => error.at(path, text, span, label),
            Self::Preview(_) => error,
            Self::Setting(text) => error.at(Path::new("--set"), text, 0..text.len(), label),
        }
    }

    /// The file that `name` means.
    pub fn resolve(&self, name: &str) -> PathBuf {
        match self {
            Self::File { path, .. } => file::resolve(path.parent().unwrap_or(Path::new("")), name),
            _ => name.into(),
        }
    }
}

/// Counts tables and values without building them.
fn check_counts(path: &Path, text: &str) -> Result<()> {
    // Each takes two bytes at least.
    if text.len() <= 2 * MAX_TABLES {
        return Ok(());
    }
    let (mut tables, mut values) = (0, 0);
    let mut count = |event: Event| match event.kind() {
        EventKind::StdTableOpen | EventKind::ArrayTableOpen | EventKind::InlineTableOpen | EventKind::KeySep => {
            tables += 1
        }
        EventKind::Scalar | EventKind::ArrayOpen => values += 1,
        _ => {}
    };
    // Faults are left for the real parse to report. It stops at a depth of 80.
    parse_document(
        &toml_parser::Source::new(text).lex().into_vec(),
        &mut RecursionGuard::new(&mut count, 128),
        &mut (),
    );
    if tables > MAX_TABLES || values > MAX_VALUES {
        return Err(Error::in_file(path, format_args!("{WHAT} may have {MAX_TABLES} tables and {MAX_VALUES} values")));
    }
    Ok(())
}
