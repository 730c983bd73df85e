//! What the renderer hands back.

use image::{GrayImage, ImageBuffer, Luma, Rgba32FImage, RgbaImage};

use super::output::{Content, Output};
use crate::pipeline::{Encoding, RenderPass, Step};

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

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Rgba8(image) => image,
            Self::Float(image) => bytemuck::cast_slice_mut(image),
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

impl Framebuffer {
    /// Gives it the shape of a frame's picture, keeping the memory that already fits. Its contents are left to be
    /// overwritten.
    pub(super) fn prepare(&mut self, picture: &RenderPass, readback: Readback) {
        fn resized<P: image::Pixel>(
            old: Option<ImageBuffer<P, Vec<P::Subpixel>>>,
            [width, height]: [u32; 2],
        ) -> ImageBuffer<P, Vec<P::Subpixel>> {
            old.filter(|old| old.dimensions() == (width, height)).unwrap_or_else(|| ImageBuffer::new(width, height))
        }
        let size = picture.size;
        self.color = match (std::mem::take(&mut self.color), picture.encoding().is_some_and(Encoding::is_bytes)) {
            (Pixels::Rgba8(old), true) => Pixels::Rgba8(resized(Some(old), size)),
            (Pixels::Float(old), false) => Pixels::Float(resized(Some(old), size)),
            (_, true) => Pixels::Rgba8(resized(None, size)),
            (_, false) => Pixels::Float(resized(None, size)),
        };
        self.depth = readback.depth.then(|| resized(self.depth.take(), size));
        self.stencil = readback.stencil.then(|| resized(self.stencil.take(), size));
    }

    /// Those of its images that `step` fills. Their rows are listed so that they come out upright.
    pub(super) fn outputs<'a>(&'a mut self, step: &'a Step) -> impl Iterator<Item = Output<'a>> {
        let depth = self.depth.as_deref_mut().map(bytemuck::cast_slice_mut);
        let images = [
            (Content::Color, Some(self.color.bytes_mut()).filter(|_| step.is_picture)),
            (Content::Depth, depth.filter(|_| step.is_depth_readback)),
            (Content::Stencil, self.stencil.as_deref_mut().filter(|_| step.is_depth_readback)),
        ];
        images.into_iter().filter_map(|(content, bytes)| {
            let bytes = bytes?;
            let rows = bytes.chunks_mut(bytes.len() / step.pass.size[1] as usize);
            let rows = if step.pass.flipped { rows.rev().collect() } else { rows.collect() };
            Some(Output { content, rows, blank: &mut [] })
        })
    }
}
