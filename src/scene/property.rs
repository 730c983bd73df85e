//! Values for shaders' properties and for globals, fixed or keyed.

use std::sync::Arc;

use glam::Vec4;

use super::read::Value;
use super::textures::Textures;
use super::track::Track;
use crate::{Material, Property, PropertyKind, PropertyValue, Result};

/// The type of a property, with `NAME_ST` as a vector.
pub(super) fn kind_of(name: &str, properties: &[Property]) -> Option<PropertyKind> {
    let kind = |name: &str| properties.iter().find(|property| property.name == name).map(|property| property.kind);
    let tiles = || kind(name.strip_suffix("_ST")?).filter(|&kind| kind == PropertyKind::Texture);
    kind(name).or_else(|| tiles().map(|_| PropertyKind::Vector))
}

/// A property's value over time.
#[derive(Clone, Debug)]
pub(super) enum KeyedValue {
    Fixed(PropertyValue),
    Float(Track<f32>),
    Vector(Track<Vec4>),
}

impl KeyedValue {
    fn float(value: Value) -> Result<Self> {
        Ok(match Track::read(value, number)? {
            Track::Constant(number) => Self::Fixed(number.into()),
            track => Self::Float(track),
        })
    }

    fn vector(value: Value, read: fn(Value) -> Result<Vec4>) -> Result<Self> {
        Ok(match Track::read(value, read)? {
            Track::Constant(vector) => Self::Fixed(vector.into()),
            track => Self::Vector(track),
        })
    }

    /// A global that is no texture has the type of its value.
    pub fn global(value: Value, is_texture: bool, textures: &Textures) -> Result<Self> {
        if is_texture || value.toml().is_str() {
            return Ok(Self::Fixed(textures.find(value)?.into()));
        }
        let first_key =
            || value.entries().ok()?.iter().find(|e| e.key == "keys")?.elements()?.next()?.elements()?.nth(1);
        let sample = if value.is_table() { first_key().unwrap_or(value) } else { value };
        match sample.elements() {
            None => Self::float(value),
            Some(elements) if elements.len() <= 4 && elements.clone().all(|element| element.elements().is_none()) => {
                Self::vector(value, vector)
            }
            // A shader's matrices and arrays have four floats to a row or an element.
            Some(_) => {
                let row = |row: Value| match row.elements() {
                    Some(_) => padded(row, 1, Vec4::ZERO, "rows of up to four numbers"),
                    None => Ok(Vec4::new(row.any_float()?, 0.0, 0.0, 0.0)),
                };
                let rows = value.list("a list with no keys, if it is a matrix or an array", row)?;
                Ok(Self::Fixed(PropertyValue::Floats(rows.iter().flat_map(Vec4::to_array).collect())))
            }
        }
    }

    pub fn at(&self, time: f32) -> PropertyValue {
        match self {
            Self::Fixed(value) => value.clone(),
            Self::Float(track) => track.at(time).into(),
            Self::Vector(track) => track.at(time).into(),
        }
    }
}

/// `true` is 1 and `false` is 0, for toggles.
pub(super) fn number(value: Value) -> Result<f32> {
    value.toml().as_bool().map_or_else(|| value.any_float(), |on| Ok(on.into()))
}

fn color(value: Value) -> Result<Vec4> {
    padded(value, 3, Vec4::W, "a colour, such as [1, 0.5, 0, 1]")
}

pub(super) fn vector(value: Value) -> Result<Vec4> {
    padded(value, 1, Vec4::ZERO, "a vector, such as [1, 1, 0, 0]")
}

fn scale_offset(value: Value) -> Result<Vec4> {
    padded(value, 2, Vec4::ZERO, "[tile x, tile y, offset x, offset y]")
}

/// From `least` to four numbers. Those that are left out come from `padding`.
fn padded(value: Value, least: usize, mut padding: Vec4, what: &str) -> Result<Vec4> {
    let elements = value.elements().filter(|elements| (least..=4).contains(&elements.len()));
    for (n, element) in elements.ok_or_else(|| value.expected(what))?.enumerate() {
        padding[n] = element.any_float()?;
    }
    Ok(padding)
}

/// A material, some of whose properties may change with time.
#[derive(Clone, Debug)]
pub(super) struct KeyedMaterial {
    pub base: Arc<Material>,
    keyed: Vec<(String, KeyedValue)>,
}

impl From<Material> for KeyedMaterial {
    fn from(base: Material) -> Self {
        Self { base: Arc::new(base), keyed: Vec::new() }
    }
}

impl KeyedMaterial {
    /// Sets the properties that the values' keys name.
    pub fn with(mut self, values: &[Value], textures: &Textures) -> Result<Self> {
        for &value in values {
            let name = value.key;
            let keyed = match kind_of(name, self.base.shader().properties()) {
                Some(PropertyKind::Float | PropertyKind::Range(..)) => KeyedValue::float(value)?,
                Some(PropertyKind::Color) => KeyedValue::vector(value, color)?,
                Some(PropertyKind::Vector) if name.ends_with("_ST") => KeyedValue::vector(value, scale_offset)?,
                Some(PropertyKind::Vector) => KeyedValue::vector(value, vector)?,
                Some(PropertyKind::Texture) => KeyedValue::Fixed(textures.find(value)?.into()),
                // The material words the refusal.
                None => KeyedValue::Fixed(0.0.into()),
            };
            Arc::make_mut(&mut self.base).set(name, keyed.at(0.0)).map_err(|error| value.blame_key(error))?;
            self.check_state(name, &keyed).map_err(|error| value.blame(error))?;
            self.keyed.retain(|(other, _)| other != name);
            if !matches!(keyed, KeyedValue::Fixed(_)) {
                self.keyed.push((name.to_owned(), keyed));
            }
        }
        Ok(self)
    }

    /// Fails if the property sets render state, and a value of it is no such state.
    fn check_state(&self, name: &str, value: &KeyedValue) -> Result<()> {
        let fields = self.base.shader().passes().iter().flat_map(|pass| &pass.state.from_properties);
        for (field, _) in fields.filter(|(_, property)| property == name) {
            let check = |number| crate::RenderState::default().set(*field, number);
            match value {
                KeyedValue::Fixed(PropertyValue::Float(number)) => check(*number)?,
                KeyedValue::Float(track) => track.values().try_for_each(check)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether its shader takes `name` from the globals.
    pub fn reads_global(&self, name: &str) -> bool {
        let mut names = self.base.shader().variants().flat_map(|pass| {
            let (uniforms, textures) = (pass.program.uniforms.iter(), pass.program.textures.iter());
            let state = pass.state.from_properties.iter().map(|(_, name)| name);
            uniforms.map(|uniform| &uniform.name).chain(textures.map(|slot| &slot.name)).chain(state)
        });
        !self.has(name) && names.any(|read| read == name)
    }

    /// Whether its shader samples a texture of this name.
    pub fn samples(&self, name: &str) -> bool {
        self.base.shader().variants().flat_map(|pass| &pass.program.textures).any(|slot| slot.name == name)
    }

    pub fn has(&self, property: &str) -> bool {
        kind_of(property, self.base.shader().properties()).is_some()
    }

    pub fn at(&self, time: f32) -> Result<Arc<Material>> {
        self.apply(self.base.clone(), time)
    }

    /// `material`, which has the same shader, with the keyed properties as they are at `time`.
    pub fn apply(&self, mut material: Arc<Material>, time: f32) -> Result<Arc<Material>> {
        for (name, value) in &self.keyed {
            Arc::make_mut(&mut material).set(name, value.at(time))?;
        }
        Ok(material)
    }
}
