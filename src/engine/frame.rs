//! A frame: the target, the camera, and the list of draws.

use std::collections::BTreeMap;

use glam::Vec3;

use super::camera::{Camera, euler};
use crate::limits::MAX_TRIANGLES;
use crate::pipeline::{Draw, PropertyValue, Rect, Target};
use crate::{Error, Result};

/// One directional light, and ambient light. Colours are as picked: linear colour space decodes them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// The direction in which the light travels.
    pub direction: Vec3,
    /// Its colour.
    pub color: Vec3,
    /// What the colour is multiplied by, before it is decoded.
    pub intensity: f32,
    /// The light that comes from everywhere.
    pub ambient: Vec3,
}

/// White, from where the light of a new Unity scene comes.
impl Default for Light {
    fn default() -> Self {
        let direction = euler(Vec3::new(50.0, -30.0, 0.0)) * Vec3::Z;
        Self { direction, color: Vec3::ONE, intensity: 1.0, ambient: Vec3::splat(0.2) }
    }
}

/// All that one picture depends on.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// The image that is drawn into.
    pub target: Target,
    /// The part of it that the camera's view fills; `None` for all.
    pub viewport: Option<Rect>,
    /// The camera.
    pub camera: Camera,
    /// `_Time.y`, in seconds.
    pub time: f32,
    /// The lighting, for shaders that read it.
    pub light: Light,
    /// Values for what a shader declares with no property, as from `Shader.SetGlobalFloat`. The rest is zero.
    pub globals: BTreeMap<String, PropertyValue>,
    /// Drawn by queue. Up to [`crate::Queue::GEOMETRY_LAST`] they keep this order; above, they go back to front.
    pub draws: Vec<Draw>,
}

impl Frame {
    /// The viewport, which is the whole image unless one is set.
    pub(crate) fn viewport_rect(&self) -> Rect {
        self.viewport.unwrap_or(Rect::whole(self.target.size))
    }

    /// Fails if the target, the viewport or the camera is unusable, or there are too many triangles.
    pub fn validate(&self) -> Result<()> {
        self.target.validate()?;
        let viewport = self.viewport_rect();
        if viewport.size.contains(&0) || viewport.intersect(Rect::whole(self.target.size)) != viewport {
            return Err(Error::new("the viewport must lie inside the image, and not be empty"));
        }
        let count = |draw: &Draw| draw.triangles().map_or(0, <[_]>::len);
        let triangles: usize = self.draws.iter().map(count).sum();
        if triangles > MAX_TRIANGLES {
            return Err(Error::new(format!("a frame may have {MAX_TRIANGLES} triangles, and this has {triangles}")));
        }
        self.camera.validate()
    }
}
