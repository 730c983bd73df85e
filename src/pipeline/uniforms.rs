//! Where the value of a name in a shader comes from: the material's properties, or else layers that the engine sets.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{Mat4, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::{Property, PropertyKind, PropertyValue};
use crate::texture::{Dimension, Sampler, Texture};

/// What a name in a shader refers to. Indices are those of the shader's properties.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Property(usize),
    /// `NAME_ST`.
    ScaleOffset(usize),
    /// `NAME_TexelSize`.
    TexelSize(usize),
    /// What a [`Layer`] may set.
    Global(String),
}

impl Source {
    pub fn of(name: &str, properties: &[Property]) -> Self {
        let property = |name: &str| properties.iter().position(|property| property.name == name);
        let texture = |suffix| {
            property(name.strip_suffix(suffix)?).filter(|&index| properties[index].kind == PropertyKind::Texture)
        };
        (property(name).map(Self::Property))
            .or_else(|| texture("_ST").map(Self::ScaleOffset))
            .or_else(|| texture("_TexelSize").map(Self::TexelSize))
            .unwrap_or_else(|| Self::Global(name.to_owned()))
    }
}

/// A render pass, by its place in the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PassId(pub(crate) usize);

/// One of the two images that a render pass draws into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Attachment {
    Color,
    /// Depth and stencil. As a texture, it has depth in red.
    Depth,
}

impl Attachment {
    pub const BOTH: [Self; 2] = [Self::Color, Self::Depth];
}

/// What an earlier pass drew, as a texture with no mips. Four samples give the average colour, and the first depth.
///
/// As on Direct3D, v is 0 at the first row that is rasterized. So the result of a flipped pass is upright.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PassTexture {
    pub pass: PassId,
    pub attachment: Attachment,
    pub size: [u32; 2],
    pub dimension: Dimension,
    pub sampler: Sampler,
}

/// The results of the passes so far.
pub(crate) type DrawnTextures = FxHashMap<PassTexture, Arc<Texture>>;

/// What the engine sets a name to. A texture also sets `NAME_ST` and `NAME_TexelSize`.
#[derive(Clone, Debug)]
pub(crate) enum Value {
    /// Numbers, which reach the shader as given, or a texture.
    Given(PropertyValue),
    /// Up to 16 floats that follow from a draw's transform and its mesh's bounds. They are computed only for a shader that reads them.
    OfTransform(fn(&Mat4, [Vec3; 2]) -> [f32; 16]),
    Drawn(PassTexture),
}

impl<T: Into<PropertyValue>> From<T> for Value {
    fn from(value: T) -> Self {
        Self::Given(value.into())
    }
}

/// Values by name that draws share: those of a camera, of a light or of an object.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layer {
    values: FxHashMap<Cow<'static, str>, Value>,
    /// Gives a vector for every other name.
    rest: Option<fn(&str) -> Vec4>,
}

impl Layer {
    /// A layer that has a vector for every name, and so comes last.
    pub fn of_every_name(value: fn(&str) -> Vec4) -> Self {
        Self { rest: Some(value), ..Self::default() }
    }

    pub fn set(&mut self, name: impl Into<Cow<'static, str>>, value: impl Into<Value>) {
        self.values.insert(name.into(), value.into());
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.values.get(name)
    }

    /// The numbers that `name` stands for, if this layer has any.
    pub(super) fn numbers(&self, name: &str) -> Option<Numbers<'_>> {
        let texture = |suffix| match self.get(name.strip_suffix(suffix)?)? {
            Value::Given(PropertyValue::Texture(texture, scale_offset)) => Some((texture.size(), *scale_offset)),
            Value::Drawn(texture) => Some((texture.size, PropertyValue::UNTILED)),
            _ => None,
        };
        match self.get(name) {
            Some(Value::Given(PropertyValue::Floats(floats))) => Some(Numbers::List(floats)),
            Some(Value::Given(value)) => Some(Numbers::Vector(vector(value))),
            Some(Value::OfTransform(compute)) => Some(Numbers::OfTransform(*compute)),
            Some(Value::Drawn(_)) => Some(Numbers::Vector(Vec4::ZERO)),
            None => (texture("_ST").map(|(_, scale_offset)| scale_offset))
                .or_else(|| texture("_TexelSize").map(|(size, _)| texel_size(size)))
                .or_else(|| self.rest.map(|value| value(name)))
                .map(Numbers::Vector),
        }
    }
}

/// A uniform's value, once its name has been looked up.
#[derive(Clone, Copy, Debug)]
pub(super) enum Numbers<'a> {
    /// Any but [`Source::Global`].
    OfMaterial(&'a Source),
    Vector(Vec4),
    List(&'a [f32]),
    OfTransform(fn(&Mat4, [Vec3; 2]) -> [f32; 16]),
}

/// A number or a vector as a shader sees it. Anything else is zero.
pub(super) fn vector(value: &PropertyValue) -> Vec4 {
    match *value {
        PropertyValue::Float(number) => Vec4::new(number, 0.0, 0.0, 0.0),
        // The nearest float, and what that lacks, which only a shader's `int` adds to it.
        PropertyValue::Integer(number) => Vec4::new(number as f32, (number - number as f32 as i32) as f32, 0.0, 0.0),
        PropertyValue::Vector(vector) => vector,
        _ => Vec4::ZERO,
    }
}

/// `NAME_TexelSize`.
pub(super) fn texel_size(size: [u32; 2]) -> Vec4 {
    let [width, height] = size.map(|side| side as f32);
    Vec4::new(1.0 / width, 1.0 / height, width, height)
}
