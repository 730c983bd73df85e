//! A scene's `[globals]`: values for what shaders declare with no property.

use std::collections::BTreeMap;

use super::materials::Materials;
use super::options::Override;
use super::property::KeyedValue;
use super::read::{Table, Value};
use crate::{Error, Result};

/// By name.
pub(super) struct Globals<'a>(BTreeMap<&'a str, Value<'a>>);

impl<'a> Globals<'a> {
    pub fn read(scene: Table<'a>) -> Result<Self> {
        Ok(Self(scene.entries("globals")?.into_iter().map(|value| (value.key, value)).collect()))
    }

    /// Takes `set` if it is written as `globals._Name`, or names a global that the scene has.
    pub fn claim(&mut self, set: Override<'a>) -> bool {
        let claimed = set.material.map_or(self.0.contains_key(set.value.key), |name| name == "globals");
        self.0.extend(claimed.then_some((set.value.key, set.value)));
        claimed
    }

    /// The values, and a note for each that no shader reads. That is no error, as another variant may.
    /// Those of `overrides` that no material has a property for must be globals that a shader reads.
    pub fn finish(
        mut self,
        overrides: &[Override<'a>],
        materials: &Materials,
    ) -> Result<(BTreeMap<String, KeyedValue>, Vec<String>)> {
        let all = || materials.made.iter();
        let is_read = |name: &str| all().any(|material| material.reads_global(name));
        for &Override { value, .. } in overrides.iter().filter(|set| !all().any(|material| material.has(set.value.key)))
        {
            if !is_read(value.key) {
                let properties = all().flat_map(|material| material.base.shader().properties());
                let error = Error::new(format!("no material has the property `{}`", value.key));
                return Err(value.blame_key(error.suggest(value.key, properties.map(|property| &property.name))));
            }
            self.0.insert(value.key, value);
        }
        let notes =
            self.0.keys().filter(|name| !is_read(name)).map(|name| format!("no shader reads the global `{name}`"));
        let values = self.0.iter().map(|(&name, &value)| {
            let is_texture = all().any(|material| material.samples(name));
            Ok((name.to_owned(), KeyedValue::global(value, is_texture, &materials.workshop.textures)?))
        });
        Ok((values.collect::<Result<_>>()?, notes.collect()))
    }
}
