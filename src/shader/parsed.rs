//! A `.shader` file whose ShaderLab is parsed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::options::Options;
use super::pragmas::Pragmas;
use super::preprocess::Search;
use super::shaderlab::{self, Document, Pass};
use super::source::{self, Session, Sources};
use crate::Result;

#[derive(Debug)]
pub struct Parsed {
    pub path: PathBuf,
    pub text: String,
    pub document: Document,
}

impl Parsed {
    pub fn new(path: &Path, text: String) -> Result<Arc<Self>> {
        source::check_size(path, &text)?;
        let document = shaderlab::parse(&Sources::new(&Session::default(), path, &text))?;
        Ok(Arc::new(Self { path: path.to_owned(), text, document }))
    }

    pub fn sources<'a>(&'a self, session: &'a Session) -> Sources<'a> {
        Sources::new(session, &self.path, &self.text)
    }

    pub fn search<'s>(&'s self, options: &'s Options) -> Search<'s> {
        Search { shader: &self.path, include_dirs: &options.include_dirs }
    }

    /// The pragmas of one of its passes.
    pub fn pragmas<'a>(&self, sources: &Sources<'a>, pass: &Pass, options: &Options) -> Result<Pragmas<'a>> {
        let texts = pass.code().map(|code| self.document.texts(sources, code)).unwrap_or_default();
        Pragmas::of(sources, &self.search(options), &texts)
    }
}
