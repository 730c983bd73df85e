//! A scene's `[textures]`, and what a texture's name means.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Assets;
use super::read::{Table, Value};
use crate::{Error, Filter, Result, Texture, TextureSettings, Wrap};

pub(super) struct Textures<'a> {
    named: BTreeMap<&'a str, Arc<Texture>>,
    assets: &'a Assets,
}

impl<'a> Textures<'a> {
    pub fn load(scene: Table<'a>, assets: &'a Assets) -> Result<Self> {
        let named = super::in_parallel(&scene.entries("textures")?, |&entry| Ok((entry.key, load(entry, assets)?)))?;
        Ok(Self { named: named.into_iter().collect(), assets })
    }

    /// A name from `[textures]`, one of Unity's default textures, or an image file.
    pub fn find(&self, value: Value) -> Result<Arc<Texture>> {
        let name = value.toml().as_str().ok_or_else(|| value.expected("a texture's name, or an image file"))?;
        if let Some(texture) = self.named.get(name).cloned().or_else(|| Texture::named(name)) {
            return Ok(texture);
        }
        if !name.contains(['.', '/', '\\']) {
            let names = self.named.keys().copied().chain(["white", "black", "gray", "bump", "red"]);
            return Err(value.blame(Error::new(format!("there is no texture `{name}`")).suggest(name, names)));
        }
        self.assets.texture(&value.path()?, TextureSettings::default()).map_err(|error| value.blame(error))
    }
}

fn load(entry: Value, assets: &Assets) -> Result<Arc<Texture>> {
    let table = entry.table("file filter wrap mipmaps srgb")?;
    let file = table.required("file")?;
    assets.texture(&file.path()?, settings(table, TextureSettings::default())?).map_err(|error| file.blame(error))
}

fn settings(table: Table, usual: TextureSettings) -> Result<TextureSettings> {
    let wrap = |name: Value| {
        use Wrap::*;
        name.choice(&[("repeat", Repeat), ("clamp", Clamp), ("mirror", Mirror), ("mirror_once", MirrorOnce)])
    };
    let sampler = crate::Sampler {
        filter: table.or("filter", usual.sampler.filter, |name| {
            name.choice(&[("point", Filter::Point), ("bilinear", Filter::Bilinear), ("trilinear", Filter::Trilinear)])
        })?,
        wrap: table.or("wrap", usual.sampler.wrap, |value| match value.elements() {
            Some(_) => value.array("one mode, or [u, v]", wrap),
            None => Ok([wrap(value)?; 2]),
        })?,
    };
    Ok(TextureSettings {
        sampler,
        mipmaps: table.or("mipmaps", usual.mipmaps, Value::bool)?,
        srgb: table.or("srgb", usual.srgb, Value::bool)?,
    })
}
