//! Changes to a scene that are made from outside its file.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::str::FromStr;

use toml::Spanned;
use toml::de::DeValue;

use super::read::Value;
use super::source::Source;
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
    /// Whether a preview stands in for what a bare shader lacks to show a dissolve: noise for its
    /// noise maps, a middle value for its control, and a time after 0. It goes by their names.
    pub stand_ins: bool,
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
        Ok(Self { source: Source::Setting(text.to_owned()), start: name.len() + 1 })
    }
}

impl Setting {
    /// The name of the property that it sets.
    pub fn property(&self) -> &str {
        self.name().1
    }

    fn name(&self) -> (Option<&str>, &str) {
        split_name(self.source.text()[..self.start - 1].trim())
    }

    /// The TOML value that it gives, or else its text as a string.
    pub(super) fn value(&self) -> Spanned<DeValue<'_>> {
        let text = self.source.text()[self.start..].trim();
        DeValue::parse(text).unwrap_or_else(|_| Spanned::new(0..0, DeValue::String(text.into())))
    }

    pub(super) fn with_value<'a>(&'a self, value: &'a Spanned<DeValue<'a>>) -> Override<'a> {
        let (material, property) = self.name();
        Override { material, value: Value::root(&self.source, property, value) }
    }
}

/// The material, if there is one, and the property of `MATERIAL._Prop`.
pub(super) fn split_name(name: &str) -> (Option<&str>, &str) {
    name.rsplit_once('.').map_or((None, name), |(material, property)| (Some(material), property))
}

/// A property's value for one material, or for all that have the property.
#[derive(Clone, Copy)]
pub(super) struct Override<'a> {
    pub material: Option<&'a str>,
    /// Its key is the property's name.
    pub value: Value<'a>,
}
