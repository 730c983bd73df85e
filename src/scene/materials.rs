//! A scene's `[materials]`: a shader's variant, and values for its properties.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::assets::ShaderSource;
use super::options::Override;
use super::property::{self, KeyedMaterial, kind_of};
use super::read::{Table, Value};
use super::textures::Textures;
use super::{Assets, Options, in_parallel};
use crate::unity::MaterialFile;
use crate::{ColorSpace, Error, Material, Property, Queue, Result, Shader, kernels, shader};

/// What a material's shader comes from.
pub(super) enum Code {
    Kernel(Shader),
    File(Arc<ShaderSource>),
}

impl Code {
    /// A built-in kernel by its name, or else a `.shader` file.
    pub fn named(name: &str, path: impl FnOnce() -> PathBuf, assets: &Assets) -> Result<Self> {
        if !name.contains(['.', '/', '\\']) {
            return kernels::named(name).map(Self::Kernel);
        }
        let path = &path();
        if crate::file::has_extension(path, "mat") {
            return Err(Error::new("this is a material, not a shader").help(format!("write file = {name:?}")));
        }
        assets.shader_source(path).map(Self::File)
    }

    pub fn properties(&self) -> &[Property] {
        match self {
            Self::Kernel(shader) => shader.properties(),
            Self::File(source) => source.file.properties(),
        }
    }

    /// Fails if `value` has keys, and its property switches keywords.
    fn check_keyable(&self, value: Value) -> Result<()> {
        match value.is_table() && self.switches(value.key) {
            true => Err(value.fault(format!("`{}` switches keywords, and so cannot have keys", value.key))),
            false => Ok(()),
        }
    }

    /// Whether the inspector turns keywords on and off with this property.
    fn switches(&self, property: &str) -> bool {
        let Self::File(source) = self else { return false };
        let keywords = |value| {
            let mut keywords = BTreeSet::new();
            source.file.update_keywords(property, value, &mut keywords);
            keywords
        };
        keywords(0.0) != keywords(1.0)
    }
}

/// A material as the scene describes it. An object's own properties may call for another variant of it.
struct Recipe<'a> {
    /// The key that names the shader.
    origin: Value<'a>,
    code: Code,
    saved: Option<MaterialFile<'a>>,
    keywords: Vec<Value<'a>>,
    queue: Option<Queue>,
    values: Vec<Value<'a>>,
}

/// What all of a scene's materials are made with.
pub(super) struct Workshop<'a> {
    pub textures: Textures<'a>,
    pub assets: &'a Assets,
    pub options: &'a Options,
    pub color_space: ColorSpace,
    /// The scene's own `keywords`.
    pub keywords: Vec<Value<'a>>,
}

impl<'a> Workshop<'a> {
    fn recipe(&self, entry: Value<'a>, overrides: &[Override<'a>]) -> Result<Recipe<'a>> {
        let table = entry.table("shader file queue keywords properties")?;
        let open = |file: Value| {
            let saved = MaterialFile::open(&file.path()?, self.assets.index(), &self.options.include_dirs);
            saved.map_err(|error| file.blame(error))
        };
        let saved = table.optional("file", open)?;
        let (origin, code) = match (table.get("shader"), table.get("file").zip(saved.as_ref())) {
            (Some(value), _) => {
                let name = value.str()?;
                (value, Code::named(name, || value.resolve(name), self.assets))
            }
            (None, Some((file, saved))) => {
                (file, saved.shader().and_then(|path| self.assets.shader_source(&path)).map(Code::File))
            }
            (None, None) => return Err(entry.fault(format!("the material `{}` needs `shader` or `file`", entry.key))),
        };
        let code = code.map_err(|error| origin.blame(error))?;
        let applies = |set: &&Override| match set.material {
            Some(name) => name == entry.key,
            None => kind_of(set.value.key, code.properties()).is_some(),
        };
        let set: Vec<_> = overrides.iter().filter(applies).map(|set| set.value).collect();
        // What is replaced is never loaded, so a missing texture can be mended from the command line.
        let mut values = table.entries("properties")?;
        values.retain(|value| set.iter().all(|set| set.key != value.key));
        values.extend(set);
        let keywords = table.or("keywords", Vec::new(), Value::names)?;
        keywords
            .iter()
            .try_for_each(|&keyword| self.check_keyword(keyword.str()?, [&code]).map_err(|e| keyword.blame(e)))?;
        let queue = table.optional("queue", |queue| queue.whole(-1..=5000))?.filter(|&queue| queue >= 0).map(Queue);
        Ok(Recipe { origin, code, saved, keywords, queue, values })
    }

    /// Fails unless one of these shaders declares the keyword.
    fn check_keyword<'c>(&self, keyword: &str, codes: impl IntoIterator<Item = &'c Code>) -> Result<()> {
        let mut declared = BTreeSet::new();
        for code in codes {
            if let Code::File(source) = code {
                declared.extend(source.file.keywords(&self.options.include_dirs)?);
            }
        }
        match declared.contains(keyword) {
            true => Ok(()),
            false => {
                Err(Error::new(format!("no shader here declares the keyword `{keyword}`")).suggest(keyword, declared))
            }
        }
    }

    /// The variant that the recipe's keywords and `values` choose.
    fn shader(&self, recipe: &Recipe, values: &[Value]) -> Result<Shader> {
        let source = match &recipe.code {
            Code::Kernel(shader) => return Ok(shader.clone()),
            Code::File(source) => source,
        };
        let mut keywords = recipe.saved.as_ref().map_or_else(|| source.file.default_keywords(), MaterialFile::keywords);
        for &value in values.iter().filter(|value| recipe.code.switches(value.key)) {
            recipe.code.check_keyable(value)?;
            source.file.update_keywords(value.key, property::number(value)?, &mut keywords);
        }
        for keyword in recipe.keywords.iter().chain(&self.keywords) {
            turn_on(keyword.str()?, &source.file, &mut keywords);
        }
        self.options.keywords.iter().for_each(|keyword| turn_on(keyword, &source.file, &mut keywords));
        let include_dirs = self.options.include_dirs.clone();
        let options = shader::Options { include_dirs, keywords, color_space: self.color_space, ..Default::default() };
        self.assets.shader(source, options).map_err(|error| recipe.origin.blame(error))
    }

    fn build(&self, recipe: &Recipe, own: &[Value]) -> Result<KeyedMaterial> {
        let values = [&recipe.values, own].concat();
        let shader = self.shader(recipe, &values)?;
        let mut base = match &recipe.saved {
            None => Material::new(&shader),
            Some(saved) => {
                let replaced = |name: &str| values.iter().any(|value| value.key == name);
                let material = saved.material(&shader, replaced, |path, import| self.assets.imported(path, import));
                material.map_err(|error| recipe.origin.blame(error))?
            }
        };
        base.queue = recipe.queue.unwrap_or(base.queue);
        KeyedMaterial::from(base).with(&values, &self.textures)
    }
}

/// Turns a keyword on. If it is a choice of a `[KeywordEnum]`, the other choices go off.
fn turn_on(keyword: &str, file: &shader::ShaderFile, keywords: &mut BTreeSet<String>) {
    /// Unity's limit.
    const CHOICES: u8 = 9;
    for (property, choice) in file.properties().iter().flat_map(|property| (0..CHOICES).map(move |n| (property, n))) {
        let mut chosen = BTreeSet::new();
        file.update_keywords(&property.name, choice.into(), &mut chosen);
        if chosen.contains(keyword) {
            file.update_keywords(&property.name, choice.into(), keywords);
        }
    }
    keywords.insert(keyword.to_owned());
}

/// The materials that objects can name.
pub(super) struct Materials<'a> {
    pub workshop: Workshop<'a>,
    recipes: Vec<Recipe<'a>>,
    /// One for each recipe, then those with an object's own properties.
    pub made: Vec<KeyedMaterial>,
    names: BTreeMap<&'a str, usize>,
}

impl<'a> Materials<'a> {
    /// `overrides` holds none that is meant for a global.
    pub fn load(scene: Table<'a>, overrides: &[Override<'a>], workshop: Workshop<'a>) -> Result<Self> {
        let entries = scene.entries("materials")?;
        let recipes = in_parallel(&entries, |&entry| workshop.recipe(entry, overrides))?;
        let codes = || recipes.iter().map(|recipe| &recipe.code);
        for keyword in &workshop.keywords {
            workshop.check_keyword(keyword.str()?, codes()).map_err(|error| keyword.blame(error))?;
        }
        workshop.options.keywords.iter().try_for_each(|keyword| workshop.check_keyword(keyword, codes()))?;
        let names: BTreeMap<_, _> = entries.iter().map(|entry| entry.key).zip(0..).collect();
        for &Override { material, value } in overrides {
            if let Some(name) = material.filter(|name| !names.contains_key(name)) {
                return Err(value.blame_key(no_material(name, &names)));
            }
        }
        let made = in_parallel(&recipes, |recipe| workshop.build(recipe, &[]))?;
        Ok(Self { workshop, recipes, made, names })
    }

    /// The index in `made` of the material that `name` names, with an object's own properties.
    pub fn find(&mut self, name: Value, own: &[Value]) -> Result<usize> {
        let index = self.index(name)?;
        if own.is_empty() {
            return Ok(index);
        }
        let recipe = &self.recipes[index];
        self.made.push(match own.iter().any(|value| recipe.code.switches(value.key)) {
            true => self.workshop.build(recipe, own)?,
            false => self.made[index].clone().with(own, &self.workshop.textures)?,
        });
        Ok(self.made.len() - 1)
    }

    /// Whether the material that `name` names has the property.
    pub fn has(&self, name: Value, property: &str) -> Result<bool> {
        Ok(kind_of(property, self.recipes[self.index(name)?].code.properties()).is_some())
    }

    /// Fails unless the property that `value` sets can change with time in the material that `name` names.
    pub fn check_keyable(&self, name: Value, value: Value) -> Result<()> {
        self.recipes[self.index(name)?].code.check_keyable(value)
    }

    fn index(&self, name: Value) -> Result<usize> {
        let key = name.str()?;
        self.names.get(key).copied().ok_or_else(|| name.blame(no_material(key, &self.names)))
    }
}

fn no_material(name: &str, names: &BTreeMap<&str, usize>) -> Error {
    let error = Error::new(format!("there is no material `{name}`")).suggest(name, names.keys());
    match names.len() {
        0 => error.help(format!("describe it in a table headed [materials.{name}]")),
        _ => error.help(super::read::listing("materials", names.keys())),
    }
}
