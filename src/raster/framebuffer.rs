//! What the renderer hands back.

use image::{GrayImage, ImageBuffer, Luma, Rgba32FImage, RgbaImage};

use crate::pipeline::Encoding;

/// A picture, top row first, with alpha as the target holds it.
#[derive(Clone, Debug, PartialEq)]
pub enum Pixels {
    /// From an `rgba8` target; sRGB in linear colour space.
    Rgba8(RgbaImage),
    /// From a float target, never encoded.
    Float(Rgba32FImage),
}

impl Default for Pixels {
    fn default() -> Self {
        Self::Rgba8(RgbaImage::default())
    }
}

impl From<Pixels> for image::DynamicImage {
    fn from(pixels: Pixels) -> Self {
        match pixels {
            Pixels::Rgba8(image) => image.into(),
            Pixels::Float(image) => image.into(),
        }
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

/// A framebuffer's memory, row after row. A buffer that is not read back is empty.
pub(super) struct Rows<'a> {
    /// Each pixel's stored words.
    pub color: &'a mut [u8],
    pub depth: &'a mut [f32],
    pub stencil: &'a mut [u8],
}

impl Framebuffer {
    /// Gives it this shape, keeping the memory that already fits. Its contents are left to be overwritten.
    pub(super) fn prepare(&mut self, size: [u32; 2], encoding: Encoding, readback: Readback) -> Rows<'_> {
        fn resized<P: image::Pixel>(
            old: Option<ImageBuffer<P, Vec<P::Subpixel>>>,
            [width, height]: [u32; 2],
        ) -> ImageBuffer<P, Vec<P::Subpixel>> {
            old.filter(|old| old.dimensions() == (width, height)).unwrap_or_else(|| ImageBuffer::new(width, height))
        }
        self.color = match (std::mem::take(&mut self.color), encoding.is_bytes()) {
            (Pixels::Rgba8(old), true) => Pixels::Rgba8(resized(Some(old), size)),
            (Pixels::Float(old), false) => Pixels::Float(resized(Some(old), size)),
            (_, true) => Pixels::Rgba8(resized(None, size)),
            (_, false) => Pixels::Float(resized(None, size)),
        };
        self.depth = readback.depth.then(|| resized(self.depth.take(), size));
        self.stencil = readback.stencil.then(|| resized(self.stencil.take(), size));
        Rows {
            color: match &mut self.color {
                Pixels::Rgba8(image) => image,
                Pixels::Float(image) => bytemuck::cast_slice_mut(image),
            },
            depth: self.depth.as_deref_mut().unwrap_or_default(),
            stencil: self.stencil.as_deref_mut().unwrap_or_default(),
        }
    }
}
