//! Changes to a scene that are made from outside its file.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::str::FromStr;

use toml::Spanned;
use toml::de::DeValue;

use super::read::{Source, Value};
use crate::{Error, Result};

/// What the command line can change in a scene.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// Where shaders' includes are sought, after the including file's folder.
    pub include_dirs: Vec<PathBuf>,
    /// Keywords that are on in every material.
    pub keywords: BTreeSet<String>,
    /// Values for materials' properties. The last for a property wins.
    pub settings: Vec<Setting>,
    /// The image's size, in place of the scene's.
    pub size: Option<[u32; 2]>,
    /// The time, in place of the scene's.
    pub time: Option<f32>,
    /// The mesh of a preview: a primitive's name or a model file.
    pub mesh: Option<String>,
}

/// A value for a property, parsed from `MATERIAL._Prop=VALUE`, or from `_Prop=VALUE` for every
/// material that has it. The value is written as in a scene file, but a name or path needs no quotes.
///
/// ```
/// let setting: ablate::scene::Setting = "burn._EdgeColor=[1, 0, 0, 1]".parse()?;
/// assert_eq!(setting.property(), "_EdgeColor");
/// # Ok::<(), ablate::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub(super) material: Option<String>,
    property: String,
    /// The whole setting.
    source: Source,
    /// Where the value starts in it.
    start: usize,
}

impl FromStr for Setting {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, _) = (text.split_once('='))
            .filter(|(name, value)| !name.trim().is_empty() && !value.trim().is_empty())
            .ok_or_else(|| Error::new(format!("`{text}` is not MATERIAL._Prop=VALUE or _Prop=VALUE")))?;
        let (material, property) = match name.trim().rsplit_once('.') {
            Some((material, property)) => (Some(material.to_owned()), property),
            None => (None, name.trim()),
        };
        let source = Source { path: "--set".into(), text: text.to_owned() };
        Ok(Self { material, property: property.to_owned(), source, start: name.len() + 1 })
    }
}

impl Setting {
    /// The name of the property that it sets.
    pub fn property(&self) -> &str {
        &self.property
    }

    /// The value alone, which spans are counted in.
    pub(super) fn value_source(&self) -> Source {
        Source { path: self.source.path.clone(), text: self.source.text[self.start..].trim().to_owned() }
    }
}

/// The TOML value that `source` is, or else all of it as a string.
pub(super) fn parse_loosely(source: &Source) -> Spanned<DeValue<'_>> {
    DeValue::parse(&source.text)
        .unwrap_or_else(|_| Spanned::new(0..source.text.len(), DeValue::String(source.text.as_str().into())))
}

/// A property's value for one material, or for all that have the property.
#[derive(Clone, Copy)]
pub(super) struct Override<'a> {
    pub material: Option<&'a str>,
    /// Its key is the property's name.
    pub value: Value<'a>,
}
