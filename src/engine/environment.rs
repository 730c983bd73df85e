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
    /// What objects in certain places reflect instead.
    pub probes: Vec<ReflectionProbe>,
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
            probes: Vec::new(),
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

/// What the objects in a box reflect.
#[derive(Clone, Debug)]
pub struct ReflectionProbe {
    /// The point that its cube map is seen from.
    pub position: Vec3,
    /// The box's least and greatest corners, in the world.
    pub bounds: [Vec3; 2],
    /// Where boxes overlap, the greater wins.
    pub importance: i32,
    /// What the reflection is multiplied by.
    pub intensity: f32,
    /// Whether what it shows is taken to lie on the box, and not infinitely far away.
    pub box_projection: bool,
    /// Where its cube map comes from.
    pub source: ProbeSource,
}

/// A new probe's, at the origin.
impl Default for ReflectionProbe {
    fn default() -> Self {
        let source = ProbeSource::Scene {
            resolution: 128,
            near: 0.3,
            far: 1000.0,
            culling_mask: u32::MAX,
            backdrop: Backdrop::Sky,
            background: Vec4::W,
        };
        let bounds = [Vec3::splat(-5.0), Vec3::splat(5.0)];
        Self { position: Vec3::ZERO, bounds, importance: 1, intensity: 1.0, box_projection: false, source }
    }
}

/// Where a probe's cube map comes from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ProbeSource {
    /// A texture.
    Cube(Arc<Texture>),
    /// Six pictures of the frame itself.
    Scene {
        /// The side of each.
        resolution: u32,
        /// The distance to the near clipping plane.
        near: f32,
        /// The distance to the far clipping plane.
        far: f32,
        /// A bit for each [`crate::Draw::layer`] that it sees.
        culling_mask: u32,
        /// What it sees behind the objects.
        backdrop: Backdrop,
        /// The colour that each is cleared to.
        background: Vec4,
    },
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
