//! An attachment as it waits for the pass that continues from it.
//!
//! It stays in tiles, with every sample, so that it is saved and loaded by plain copies. A pass works on it in place,
//! and so pays only for the tiles that it draws in.

use super::layout::{Buffers, Plane, plane, plane_mut};
use crate::pipeline::Attachment;
use crate::simd::{LANES, Vector};

/// A tile's planes, word by word and then sample by sample. Those past the end are as they were cleared.
pub(super) type SavedTile = Vec<Plane>;

#[derive(Default)]
pub(super) struct Saved {
    /// The words that it was cleared to.
    pub clear: [u32; 4],
    /// Row by row.
    pub tiles: Vec<SavedTile>,
}

impl Saved {
    /// Clears it to these words, and keeps its memory.
    pub fn reset(&mut self, tiles: usize, clear: [u32; 4]) {
        self.clear = clear;
        self.tiles.resize_with(tiles, Vec::new);
        self.tiles.iter_mut().for_each(Vec::clear);
    }
}

/// The part of an attachment that a pass works on.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub buffers: Buffers,
    pub attachment: Attachment,
    /// How many of each sample's words. Stencil is left out of a pass that has no use for it.
    pub words: usize,
    pub clear: [u32; 4],
    /// Whether a later pass continues from it.
    pub is_continued: bool,
}

impl Part {
    /// Fills its `planes` in a tile.
    #[inline(always)]
    pub fn load(&self, saved: &SavedTile, planes: &mut [Vector]) {
        let samples = self.buffers.sample_count();
        for word in 0..self.words {
            for sample in 0..samples {
                let plane = plane_mut(planes, self.buffers.word(self.attachment, sample, word));
                match saved.get(word * samples + sample) {
                    Some(saved) => *plane = *saved,
                    None => plane.iter_mut().for_each(|vector| *vector = Vector([self.clear[word]; LANES])),
                }
            }
        }
    }

    pub fn save(&self, planes: &[Vector], saved: &mut SavedTile) {
        let samples = self.buffers.sample_count();
        saved.reserve_exact((self.words * samples).saturating_sub(saved.len()));
        for index in 0..self.words * samples {
            let plane = plane(planes, self.buffers.word(self.attachment, index % samples, index / samples));
            match saved.get_mut(index) {
                Some(saved) => *saved = *plane,
                None => saved.extend_from_slice(std::slice::from_ref(plane)),
            }
        }
    }
}
