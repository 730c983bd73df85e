//! The work that a routine is given, and the memory that it works on.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::texture::Packed;

pub(crate) const LANES: usize = 16;
/// The most vectors in a batch. More spread the cost of starting a stage; fewer keep the values
/// that pass between stages in the first-level cache.
pub(crate) const BATCH: usize = 32;
/// The vectors in a plane: a tile's pixels, or a run of vertices.
pub(crate) const PLANE: usize = 256;
/// The vectors from one plane to the next. One spare keeps planes out of each other's cache sets.
pub(crate) const PLANE_STRIDE: usize = PLANE + 1;

/// A word for each lane, on a cache line of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Vector(pub [u32; LANES]);

/// How a vector's quads are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Packing {
    /// They are one vector of the planes, and share the first one's tag and record.
    Whole,
    /// Each is that quad of any vector of the planes, with its own tag and record.
    Quads,
}

/// What one vector works on, by quad.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Item {
    pub tags: [[u32; 4]; 4],
    /// In words.
    pub records: [u32; 4],
    /// In vectors, so below [`PLANE`].
    pub places: [u8; 4],
}

/// Up to [`BATCH`] vectors of work, as a queue for each of the four quads.
pub(crate) struct Batch {
    pub(super) items: [Item; BATCH],
    lens: [usize; 4],
}

impl Default for Batch {
    fn default() -> Self {
        Self { items: [Item::default(); BATCH], lens: [0; 4] }
    }
}

impl Batch {
    /// Appends to a quad's queue, which must have room, if `wanted`. There is no branch to mispredict.
    #[inline(always)]
    pub fn push(&mut self, quad: usize, wanted: bool, tag: [u32; 4], record: u32, place: u8) {
        let item = &mut self.items[self.lens[quad] % BATCH];
        (item.tags[quad], item.records[quad], item.places[quad]) = (tag, record, place);
        self.lens[quad] += usize::from(wanted);
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        const { assert!(BATCH.is_power_of_two()) };
        (self.lens[0] | self.lens[1] | self.lens[2] | self.lens[3]) >= BATCH
    }

    pub fn is_empty(&self) -> bool {
        self.lens == [0; 4]
    }

    /// Empties the queues, and gives the items that they held. Short queues are padded with a zero tag.
    pub(super) fn take(&mut self, packing: Packing) -> &[Item] {
        let lens = std::mem::take(&mut self.lens);
        let len = lens.into_iter().fold(0, usize::max).min(BATCH);
        for quad in (0..4).filter(|_| packing == Packing::Quads) {
            for item in self.items[..len].iter_mut().skip(lens[quad]) {
                (item.tags[quad], item.records[quad], item.places[quad]) = Default::default();
            }
        }
        &self.items[..len]
    }
}

/// What a routine reads.
#[derive(Clone, Copy)]
pub(crate) struct Bindings<'a> {
    /// As left by [`super::Routine::extend_uniforms`].
    pub uniforms: &'a [u32],
    pub records: &'a [u32],
    pub textures: &'a [Arc<Packed>],
}
