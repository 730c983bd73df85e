//! What the renderer hands back.

use image::{GrayImage, ImageBuffer, Luma, Rgba32FImage, RgbaImage};

/// A picture, top row first, with alpha as the target holds it.
#[derive(Clone, Debug, PartialEq)]
pub enum Pixels {
    /// From an `rgba8` target; sRGB in linear colour space.
    Rgba8(RgbaImage),
    /// From an `rgba16f` or `rgba32f` target, never encoded.
    Float(Rgba32FImage),
}

impl Default for Pixels {
    fn default() -> Self {
        Self::Rgba8(RgbaImage::default())
    }
}

impl Pixels {
    /// The width and height.
    pub fn size(&self) -> [u32; 2] {
        match self {
            Self::Rgba8(image) => image.dimensions().into(),
            Self::Float(image) => image.dimensions().into(),
        }
    }
}

/// Which buffers are read back beside the colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Readback {
    /// The depth buffer.
    pub depth: bool,
    /// The stencil buffer.
    pub stencil: bool,
}

impl Readback {
    /// Both.
    pub const ALL: Self = Self { depth: true, stencil: true };
}

/// A drawn frame. With four samples, depth and stencil are those of the first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Framebuffer {
    /// The resolved colour.
    pub color: Pixels,
    /// Reversed depth, if asked for: 1 at the near plane, and 0 at the far one or where nothing was written.
    pub depth: Option<ImageBuffer<Luma<f32>, Vec<f32>>>,
    /// Stencil values, if asked for.
    pub stencil: Option<GrayImage>,
}
