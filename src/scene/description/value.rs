//! Values for properties and globals, before a shader has given them a type.

use std::sync::Arc;

use arrayvec::ArrayVec;

use crate::origin::{Located, Origin};
use crate::scene::track::Track;

/// A value as it was written.
#[derive(Clone, Debug)]
pub enum Literal {
    /// A toggle's `true` is 1, and its `false` 0.
    Number(f32),
    /// A vector or a colour.
    Numbers(ArrayVec<f32, 4>),
    /// A matrix or an array, with four floats to a row or an element.
    Rows(Arc<[f32]>),
    /// A texture's name, or an image's path.
    Name(String),
}

/// As a scene file has it.
impl std::fmt::Display for Literal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let list = |numbers: &[f32]| numbers.iter().map(f32::to_string).collect::<Vec<_>>().join(", ");
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Numbers(numbers) => write!(f, "[{}]", list(numbers)),
            Self::Rows(numbers) => write!(f, "[{}]", list(numbers)),
            Self::Name(name) => write!(f, "{name:?}"),
        }
    }
}

/// `NAME = VALUE`, for a property or a global.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub name: Located<String>,
    pub value: Track<Located<Literal>>,
    /// That of the whole value.
    pub origin: Origin,
    /// Whether a shader may lack the property, as with what Unity's renderers set.
    pub is_optional: bool,
}

impl Assignment {
    /// One that was written nowhere.
    pub fn new(name: &str, value: Literal) -> Self {
        Self {
            name: name.to_owned().into(),
            value: Track::Constant(value.into()),
            origin: Origin::default(),
            is_optional: false,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }
}

/// A value from outside a material: for the one that it names, or else for all that have the property.
#[derive(Clone, Debug)]
pub struct Override {
    pub material: Option<String>,
    pub assignment: Assignment,
}
