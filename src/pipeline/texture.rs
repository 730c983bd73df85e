//! A texture and its sampler state, as one of a program's slots reads them.

use std::sync::Arc;

use super::ColorSpace;
use crate::Result;
use crate::ir::{Program, SamplerSource};
use crate::texture::{Packed, Sampler, Store, Texture};

/// A texture as one call reads it.
#[derive(Clone, Debug)]
pub(crate) struct BoundTexture {
    pub texture: Arc<Texture>,
    pub sampler: Sampler,
    /// Whether its colour is decoded from sRGB.
    pub srgb: bool,
    /// The channel that the program reads, if it reads just one.
    lone_channel: Option<u8>,
}

impl BoundTexture {
    /// Binds `texture` to a slot. `sampler_owner` gives the texture that the slot's sampler is named after, if it is.
    pub fn new(
        program: &Program,
        slot: usize,
        texture: Arc<Texture>,
        sampler_owner: impl FnOnce() -> Arc<Texture>,
        color_space: ColorSpace,
    ) -> Result<Self> {
        let sampler = match program.textures[slot].sampler {
            SamplerSource::Inline(sampler) => sampler,
            SamplerSource::Texture(_) => sampler_owner().settings().sampler,
        };
        let srgb = texture.is_srgb() && color_space == ColorSpace::Linear;
        Ok(Self { texture, sampler, srgb, lone_channel: program.lone_channels[slot] })
    }

    pub fn store(&self) -> &Store {
        self.texture.store(self.srgb, self.sampler.wrap)
    }

    pub fn packed(&self) -> &Arc<Packed> {
        self.texture.packed(self.srgb, self.sampler.wrap, self.lone_channel)
    }
}
