//! A scene's `[textures]`, and what a texture's name means.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Assets;
use super::pattern::Pattern;
use super::read::{Table, Value};
use crate::unity::ImportSettings;
use crate::{Error, Filter, Result, Texture, TextureSettings, Wrap};

/// The most texels in all of a scene's generated textures: two of the largest.
const MAX_GENERATED_TEXELS: u32 = 1 << 25;

pub(super) struct Textures<'a> {
    named: BTreeMap<&'a str, Arc<Texture>>,
    scene: Value<'a>,
    assets: &'a Assets,
}

impl<'a> Textures<'a> {
    pub fn load(scene: Table<'a>, assets: &'a Assets) -> Result<Self> {
        let (mut recipes, mut texels) = (Vec::new(), 0);
        for entry in scene.entries("textures")? {
            let recipe = Recipe::read(entry)?;
            if let Recipe::Generated(pattern, _) = &recipe {
                texels += pattern.area();
            }
            if texels > MAX_GENERATED_TEXELS {
                return Err(entry.fault(format!("a scene may generate {MAX_GENERATED_TEXELS} texels")));
            }
            recipes.push((entry.key, recipe));
        }
        let named = super::in_parallel(&recipes, |(name, recipe)| Ok((*name, recipe.make(assets)?)))?;
        Ok(Self { named: named.into_iter().collect(), scene: scene.value, assets })
    }

    /// A name from `[textures]`, a built-in texture, an image file, or one number or colour for all texels.
    pub fn find(&self, value: Value) -> Result<Arc<Texture>> {
        let Some(name) = value.toml().as_str() else {
            let texel = value.color().or_else(|_| value.float().map(glam::Vec4::splat));
            let texel = texel.map_err(|_| value.expected("a texture's name, an image file, a number or a colour"))?;
            return Ok(Texture::flat(texel.into()).into());
        };
        if let Some(texture) = self.named.get(name).cloned().or_else(|| Texture::named(name)) {
            return Ok(texture);
        }
        if name == "ramp" {
            return Ok(Texture::ramp());
        }
        if !name.contains(['.', '/', '\\']) {
            let names = self.named.keys().copied().chain(["white", "black", "gray", "bump", "red", "ramp"]);
            return Err(value.blame(Error::new(format!("there is no texture `{name}`")).suggest(name, names)));
        }
        // A setting's path may start from the current folder, or from the scene's as in the file.
        let path = [value, self.scene].map(|from| from.resolve(name)).into_iter().find(|path| path.exists());
        self.assets
            .texture(&path.unwrap_or_else(|| value.resolve(name)), TextureSettings::default())
            .map_err(|error| value.blame(error))
    }
}

/// How a texture is made.
enum Recipe<'a> {
    File(Value<'a>, ImportSettings),
    Generated(Pattern, TextureSettings),
}

impl<'a> Recipe<'a> {
    fn read(entry: Value<'a>) -> Result<Self> {
        let table = entry.table("file meta filter wrap mipmaps srgb generate size seed cells octaves bits colors")?;
        if table.get("generate").is_some() {
            ["file", "meta"].iter().try_for_each(|key| table.exclusive("generate", key))?;
            let pattern = Pattern::read(table)?;
            let usual = TextureSettings { srgb: !pattern.is_noise(), ..TextureSettings::default() };
            return Ok(Self::Generated(pattern, settings(table, usual)?));
        }
        let file = table.get("file");
        let file =
            file.ok_or_else(|| entry.fault(format!("the texture `{}` needs `file` or `generate`", entry.key)))?;
        if let Some(value) = Pattern::KEYS.iter().find_map(|key| table.get(key)) {
            return Err(value.blame_key(Error::new(format!("only a generated texture has `{}`", value.key))));
        }
        let mut import = ImportSettings::default();
        if table.or("meta", false, Value::bool)? {
            let found = ImportSettings::of(&file.path()?).map_err(|error| file.blame(error))?;
            import = found.ok_or_else(|| file.fault("there is no .meta file beside this image"))?;
        }
        import.texture = settings(table, import.texture)?;
        Ok(Self::File(file, import))
    }

    fn make(&self, assets: &Assets) -> Result<Arc<Texture>> {
        match self {
            Self::File(file, import) => assets.imported(&file.path()?, *import).map_err(|error| file.blame(error)),
            Self::Generated(pattern, settings) => assets.generated(pattern, *settings),
        }
    }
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
        wrap: table.or("wrap", usual.sampler.wrap, |value| value.pair(wrap))?,
    };
    Ok(TextureSettings {
        sampler,
        mipmaps: table.or("mipmaps", usual.mipmaps, Value::bool)?,
        srgb: table.or("srgb", usual.srgb, Value::bool)?,
    })
}
