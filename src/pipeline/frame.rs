//! A frame: the target, the camera, and the list of draws.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Mat4, Vec3, Vec4};

use super::{Camera, Material, Mesh, PropertyValue};
use crate::limits::{MAX_TRIANGLES, check_size};
use crate::math::color::srgb_to_linear;
use crate::{Error, Result};

/// Unity's project setting of that name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ColorSpace {
    /// Nothing is converted.
    #[default]
    Gamma,
    /// Colours and sRGB textures are decoded, light is blended, and 8-bit targets hold sRGB.
    Linear,
}

impl ColorSpace {
    /// What a shader sees of an sRGB colour. Alpha is never converted.
    pub(crate) fn decode(self, color: Vec4) -> Vec4 {
        match self {
            Self::Gamma => color,
            Self::Linear => color.truncate().map(|channel| srgb_to_linear(channel.into()) as f32).extend(color.w),
        }
    }
}

/// Which of Unity's render pipelines draws. It decides the SubShader, the passes and the lighting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RenderPipeline {
    /// The built-in pipeline's forward path.
    BuiltIn,
    /// The Universal Render Pipeline.
    Urp,
}

/// How a target stores a colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Format {
    /// A byte a channel, for 0..=1.
    #[default]
    Rgba8,
    /// 16-bit floats.
    Rgba16f,
    /// 32-bit floats.
    Rgba32f,
}

/// How many samples of coverage, depth and colour a pixel has. It is shaded once either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Samples {
    /// One, at the centre.
    #[default]
    One,
    /// Four, in the standard pattern.
    Four,
}

impl Samples {
    /// Each sample's offset from the pixel's centre, in 1/256 pixel with y down (Direct3D 11, 19.2.4).
    pub(crate) fn offsets(self) -> &'static [[i32; 2]] {
        match self {
            Self::One => &[[0, 0]],
            Self::Four => &[[-32, -96], [96, -32], [-96, 32], [32, 96]],
        }
    }
}

/// The image that is drawn into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    /// The width and height in pixels.
    pub size: [u32; 2],
    /// The colour that it is cleared to, as picked: linear colour space decodes it.
    pub background: Vec4,
    /// Gamma or linear.
    pub color_space: ColorSpace,
    /// How colours are stored.
    pub format: Format,
    /// One sample or four.
    pub samples: Samples,
}

impl Default for Target {
    fn default() -> Self {
        Self {
            size: [512, 512],
            background: Vec4::W,
            color_space: ColorSpace::Gamma,
            format: Format::Rgba8,
            samples: Samples::One,
        }
    }
}

impl Target {
    /// Fails if it is empty, or past [`crate::MAX_IMAGE_SIZE`] or [`crate::MAX_PIXELS`].
    pub fn validate(&self) -> Result<()> {
        check_size("an image", self.size)
    }
}

/// A rectangle of pixels, counted from the image's top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The first column and row.
    pub origin: [u32; 2],
    /// The width and height.
    pub size: [u32; 2],
}

impl Rect {
    /// One past the last column and row.
    pub(crate) fn end(self) -> [u32; 2] {
        [0, 1].map(|axis| self.origin[axis].saturating_add(self.size[axis]))
    }

    pub(crate) fn intersect(self, other: Self) -> Self {
        let origin = [0, 1].map(|axis| self.origin[axis].max(other.origin[axis]));
        Self { origin, size: [0, 1].map(|axis| self.end()[axis].min(other.end()[axis]).saturating_sub(origin[axis])) }
    }
}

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
        let direction = super::euler(Vec3::new(50.0, -30.0, 0.0)) * Vec3::Z;
        Self { direction, color: Vec3::ONE, intensity: 1.0, ambient: Vec3::splat(0.2) }
    }
}

/// A submesh, drawn with every pass of a material.
#[derive(Clone, Debug)]
pub struct Draw {
    /// The mesh.
    pub mesh: Arc<Mesh>,
    /// Which of its submeshes is drawn; `None` for all its triangles.
    pub submesh: Option<usize>,
    /// The material.
    pub material: Arc<Material>,
    /// From the mesh's space to the world.
    pub transform: Mat4,
    /// The only pixels that it may change.
    pub scissor: Option<Rect>,
    /// What reports call it.
    pub name: Option<Arc<str>>,
}

impl Draw {
    /// All of `mesh`, placed by `transform`.
    pub fn new(mesh: impl Into<Arc<Mesh>>, material: impl Into<Arc<Material>>, transform: Mat4) -> Self {
        Self { mesh: mesh.into(), submesh: None, material: material.into(), transform, scissor: None, name: None }
    }

    /// The triangles of its submesh.
    pub(crate) fn triangles(&self) -> Result<&[[u32; 3]]> {
        let (triangles, submeshes) = (self.mesh.triangles(), self.mesh.submeshes());
        let Some(index) = self.submesh else { return Ok(triangles) };
        let missing = || Error::new(format!("submesh {index} is out of range: the mesh has {}", submeshes.len()));
        Ok(&triangles[submeshes.get(index).ok_or_else(missing)?.clone()])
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
    /// Drawn by queue. Up to [`super::Queue::GEOMETRY_LAST`] they keep this order; above, they go back to front.
    pub draws: Vec<Draw>,
}

impl Frame {
    /// The viewport, which is the whole image unless one is set.
    pub(crate) fn viewport_rect(&self) -> Rect {
        self.viewport.unwrap_or(Rect { origin: [0, 0], size: self.target.size })
    }

    /// Fails if the target, the viewport or the camera is unusable, or there are too many triangles.
    pub fn validate(&self) -> Result<()> {
        self.target.validate()?;
        let viewport = self.viewport_rect();
        if viewport.size.contains(&0) || viewport.intersect(Rect { origin: [0, 0], size: self.target.size }) != viewport
        {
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
