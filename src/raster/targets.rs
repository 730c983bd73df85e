//! A pass's result on its way to becoming a texture. Tiles are copied straight into the layout that the sampler reads.

use std::sync::Arc;

use super::output::Output;
use crate::Result;
use crate::pipeline::{Attachment, Encoding, PassTexture, RenderPass};
use crate::texture::{RenderTexture, TexelFormat, Texture};

/// What the memory of a texture depends on.
pub(super) type Shape = ([u32; 2], TexelFormat);

pub(super) fn shape(pass: &RenderPass, attachment: Attachment) -> Shape {
    let format = match (attachment, pass.encoding()) {
        (Attachment::Color, Some(encoding)) if encoding.is_bytes() => TexelFormat::Rgba8,
        (Attachment::Color, _) => TexelFormat::Rgba32f,
        (Attachment::Depth, _) => TexelFormat::R32f,
    };
    (pass.size, format)
}

pub(super) struct TextureTarget<'a> {
    id: PassTexture,
    pass: &'a RenderPass<'a>,
    texture: RenderTexture,
}

impl<'a> TextureTarget<'a> {
    /// `memory` may be empty, or be left from an earlier texture.
    pub fn new(id: PassTexture, pass: &'a RenderPass, memory: Vec<u8>) -> Result<Self> {
        let (size, format) = shape(pass, id.attachment);
        Ok(Self { id, pass, texture: RenderTexture::new(size, id.dimension, format, memory)? })
    }

    pub fn output(&mut self) -> Output<'_> {
        Output { content: self.id.attachment.into(), rows: self.texture.rows_mut().collect() }
    }

    pub fn finish(self) -> (PassTexture, Arc<Texture>) {
        let srgb = self.id.attachment == Attachment::Color && self.pass.encoding() == Some(Encoding::Srgb8);
        (self.id, self.texture.finish(self.id.sampler, srgb).into())
    }
}
