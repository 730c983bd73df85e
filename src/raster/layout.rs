//! How a tile's pixels lie in memory.
//!
//! A tile is a set of planes, each with one word for every pixel. A plane is 16x16 stamps, row by row. A stamp is one
//! vector: 2x2 quads of 2x2 pixels, with these lanes.
//!
//! ```text
//!  0  1  4  5
//!  2  3  6  7
//!  8  9 12 13
//! 10 11 14 15
//! ```

use crate::pipeline::{Attachment, Encoding, RenderPass, Samples};
use crate::simd::{PLANE, PLANE_STRIDE, Vector};

/// The side of a tile, in pixels. Its colour and depth take 32 KiB.
pub(super) const TILE: usize = 64;
/// The side of a stamp, in pixels.
pub(super) const STAMP: usize = 4;
/// The side of a tile, in stamps.
pub(super) const STAMPS: usize = TILE / STAMP;
const _: () = assert!(STAMPS * STAMPS == PLANE);

pub(super) type Plane = [Vector; PLANE];

/// How many columns and rows of tiles an image has.
pub(super) fn tiles(size: [u32; 2]) -> [usize; 2] {
    size.map(|side| (side as usize).div_ceil(TILE))
}

/// One of a tile's `planes`.
#[inline(always)]
pub(super) fn plane(planes: &[Vector], index: usize) -> &Plane {
    &planes[index * PLANE_STRIDE..].as_chunks().0[0]
}

#[inline(always)]
pub(super) fn plane_mut(planes: &mut [Vector], index: usize) -> &mut Plane {
    &mut planes[index * PLANE_STRIDE..].as_chunks_mut().0[0]
}

/// A lane's column and row in its stamp.
pub(super) const fn lane_position(lane: usize) -> [usize; 2] {
    [(lane & 1) | (lane >> 1 & 2), (lane >> 1 & 1) | (lane >> 2 & 2)]
}

/// The words of the `x`th four pixels of a row of a plane.
#[inline(always)]
pub(super) fn four_words(plane: &Plane, x: usize, y: usize) -> [u32; 4] {
    // A row of a stamp is two pairs of lanes, one from each of two quads.
    let pairs: &[u64; 8] = bytemuck::cast_ref(&plane[y % TILE / STAMP * STAMPS + x % STAMPS]);
    let first = (y & 1) | (y & 2) << 1;
    bytemuck::cast([pairs[first], pairs[first + 2]])
}

/// What a tile holds. Each sample has planes of its own: depth, stencil, then the words of its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Buffers {
    /// `None` if there is no colour.
    pub encoding: Option<Encoding>,
    pub samples: Samples,
}

impl Buffers {
    pub fn of(pass: &RenderPass) -> Self {
        Self { encoding: pass.encoding(), samples: pass.samples }
    }

    pub fn sample_count(self) -> usize {
        self.samples.offsets().len()
    }

    pub fn color_words(self) -> usize {
        self.encoding.map_or(0, Encoding::words)
    }

    pub fn depth(self, sample: usize) -> usize {
        sample * (2 + self.color_words())
    }

    pub fn stencil(self, sample: usize) -> usize {
        self.depth(sample) + 1
    }

    pub fn color(self, sample: usize, word: usize) -> usize {
        self.depth(sample) + 2 + word
    }

    /// After the samples' planes: the record that drew each pixel, while a mesh is drawn out of order.
    pub fn drawn_by(self) -> usize {
        self.depth(self.sample_count())
    }

    pub fn planes(self) -> usize {
        self.drawn_by() + 1
    }

    /// The plane of one `word` of an attachment. Depth is word 0 of its attachment, and stencil is word 1.
    pub fn word(self, attachment: Attachment, sample: usize, word: usize) -> usize {
        match attachment {
            Attachment::Color => self.color(sample, word),
            Attachment::Depth => self.depth(sample) + word,
        }
    }
}
