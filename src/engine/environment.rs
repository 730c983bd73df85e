//! What surrounds the objects: the sky, ambient light, reflections and fog. It is the Environment
//! tab of Unity's Lighting window.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use crate::pipeline::Material;
use crate::texture::Texture;

/// What surrounds the objects. By default there is only flat ambient light.
#[derive(Clone, Debug)]
pub struct Environment {
    /// The skybox material, which ambient light and reflections may come from.
    pub sky: Option<Arc<Material>>,
    /// What the camera sees behind the objects.
    pub backdrop: Backdrop,
    /// The light that comes from everywhere.
    pub ambient: Ambient,
    /// What smooth surfaces reflect.
    pub reflection: Reflection,
    /// What the reflection is multiplied by.
    pub reflection_intensity: f32,
    /// Fog, for the shaders that have it.
    pub fog: Option<Fog>,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            sky: None,
            backdrop: Backdrop::Sky,
            ambient: Ambient::Flat,
            reflection: Reflection::Sky,
            reflection_intensity: 1.0,
            fog: None,
        }
    }
}

/// What the camera sees behind the objects.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Backdrop {
    /// The sky if there is one, and otherwise the target's background.
    #[default]
    Sky,
    /// The target's background.
    Color,
    /// A skybox material of the camera's own, which lights nothing.
    Material(Arc<Material>),
}

/// The light that comes from everywhere. Colours are as picked.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Ambient {
    /// The main light's [`super::Light::ambient`].
    #[default]
    Flat,
    /// One colour from above, one from the sides and one from below.
    Gradient {
        /// From above.
        sky: Vec3,
        /// From the sides.
        equator: Vec3,
        /// From below.
        ground: Vec3,
    },
    /// Baked from the sky. With no sky it is flat.
    Sky {
        /// What it is multiplied by.
        intensity: f32,
    },
    /// The nine coefficients of Unity's `SphericalHarmonicsL2`, in linear light.
    Harmonics([Vec3; 9]),
}

/// What smooth surfaces reflect.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Reflection {
    /// The sky. With no sky it is black.
    #[default]
    Sky,
    /// Black.
    None,
    /// A cube map, which is blurred for rough surfaces as the sky is.
    Cube(Arc<Texture>),
}

/// Fog.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// Its colour, as picked.
    pub color: Vec4,
    /// How it thickens with distance.
    pub mode: FogMode,
}

/// How fog thickens with distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FogMode {
    /// Evenly, between two distances.
    Linear {
        /// Where it starts.
        start: f32,
        /// Where it hides all.
        end: f32,
    },
    /// What is left is `exp(-density * distance)`.
    Exponential {
        /// The density.
        density: f32,
    },
    /// What is left is `exp(-(density * distance)²)`.
    ExponentialSquared {
        /// The density.
        density: f32,
    },
}
