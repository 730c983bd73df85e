//! A scene's `[materials]`, and values for their properties.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec4;

use super::options::Override;
use super::read::{Table, Value};
use super::textures::Textures;
use super::track::Track;
use crate::{Error, Material, PropertyKind, PropertyValue, Queue, Result, kernels};

/// A property's value over time.
#[derive(Clone, Debug)]
pub(super) enum KeyedValue {
    Fixed(PropertyValue),
    Float(Track<f32>),
    Vector(Track<Vec4>),
}

impl KeyedValue {
    fn float(value: Value) -> Result<Self> {
        let track = Track::read(value, |value| value.toml().as_bool().map_or(value.any_float(), |on| Ok(on.into())))?;
        Ok(if let Track::Constant(number) = track { Self::Fixed(number.into()) } else { Self::Float(track) })
    }

    /// Components that are left out come from `padding`.
    fn vector(value: Value, least: usize, padding: Vec4, what: &str) -> Result<Self> {
        let track = Track::read(value, |value| {
            let elements = value.elements().filter(|elements| (least..=4).contains(&elements.len()));
            let mut vector = padding;
            for (n, element) in elements.ok_or_else(|| value.expected(what))?.enumerate() {
                vector[n] = element.any_float()?;
            }
            Ok(vector)
        })?;
        Ok(if let Track::Constant(vector) = track { Self::Fixed(vector.into()) } else { Self::Vector(track) })
    }

    pub fn at(&self, time: f32) -> PropertyValue {
        match self {
            Self::Fixed(value) => value.clone(),
            Self::Float(track) => track.at(time).into(),
            Self::Vector(track) => track.at(time).into(),
        }
    }
}

/// A material, some of whose properties may change with time.
#[derive(Clone, Debug)]
pub(super) struct KeyedMaterial {
    pub base: Arc<Material>,
    keyed: Vec<(String, KeyedValue)>,
}

impl KeyedMaterial {
    pub fn at(&self, time: f32) -> Result<Arc<Material>> {
        let mut material = self.base.clone();
        for (name, value) in &self.keyed {
            Arc::make_mut(&mut material).set(name, value.at(time))?;
        }
        Ok(material)
    }

    /// The type of a property, with `NAME_ST` as a vector.
    fn kind(&self, name: &str) -> Option<PropertyKind> {
        let kind = |name: &str| self.base.shader().properties().iter().find(|p| p.name == name).map(|p| p.kind);
        let tiles = || kind(name.strip_suffix("_ST")?).filter(|&kind| kind == PropertyKind::Texture);
        kind(name).or_else(|| tiles().map(|_| PropertyKind::Vector))
    }

    /// Sets the property that `value`'s key names.
    fn set(&mut self, value: Value, textures: &Textures) -> Result<()> {
        let name = value.key;
        let keyed = match self.kind(name) {
            Some(PropertyKind::Float | PropertyKind::Range(..)) => KeyedValue::float(value)?,
            Some(PropertyKind::Color) => KeyedValue::vector(value, 3, Vec4::W, "a colour, such as [1, 0.5, 0, 1]")?,
            Some(PropertyKind::Vector) => KeyedValue::vector(value, 2, Vec4::ZERO, "a vector, such as [1, 1, 0, 0]")?,
            Some(PropertyKind::Texture) => KeyedValue::Fixed(textures.find(value)?.into()),
            // The material words the refusal.
            None => KeyedValue::Fixed(0.0.into()),
        };
        Arc::make_mut(&mut self.base).set(name, keyed.at(0.0)).map_err(|error| value.blame_key(error))?;
        self.keyed.retain(|(other, _)| other != name);
        if !matches!(keyed, KeyedValue::Fixed(_)) {
            self.keyed.push((name.to_owned(), keyed));
        }
        Ok(())
    }
}

/// The materials that objects can name.
pub(super) struct Materials<'a> {
    named: BTreeMap<&'a str, KeyedMaterial>,
    textures: Textures<'a>,
}

impl<'a> Materials<'a> {
    pub fn load(scene: Table<'a>, overrides: &[Override], textures: Textures<'a>) -> Result<Self> {
        let mut named = BTreeMap::new();
        for entry in scene.entries("materials")? {
            let table = entry.table("shader queue properties")?;
            let shader = table.required("shader")?;
            let mut base = Material::new(&kernels::named(shader.str()?).map_err(|error| shader.blame(error))?);
            base.queue = Queue(table.or("queue", base.queue.0, |queue| queue.whole(0..=5000))?);
            let mut material = KeyedMaterial { base: Arc::new(base), keyed: Vec::new() };
            for value in table.entries("properties")? {
                material.set(value, &textures)?;
            }
            for set in overrides {
                if set.material.map_or(material.kind(set.value.key).is_some(), |name| name == entry.key) {
                    material.set(set.value, &textures)?;
                }
            }
            named.insert(entry.key, material);
        }
        Ok(Self { named, textures })
    }

    /// The material that `name` names, with an object's own properties.
    pub fn find(&self, name: Value, properties: &[Value]) -> Result<KeyedMaterial> {
        let key = name.str()?;
        let missing =
            || name.blame(Error::new(format!("there is no material `{key}`")).suggest(key, self.named.keys()));
        let mut material = self.named.get(key).ok_or_else(missing)?.clone();
        properties.iter().try_for_each(|&value| material.set(value, &self.textures))?;
        Ok(material)
    }
}
