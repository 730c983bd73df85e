//! How a set-up triangle is stored, between the geometry stage and the tiles.
//!
//! | Words | Hold |
//! |---|---|
//! | 0 to 5 | x and y of each vertex, in subpixels. The first vertex is the anchor |
//! | 6, 7 | The first and the last pixel that it may cover, 16 bits an axis; and the bit of a back face |
//! | 8 to 10 | Depth: its value at the anchor, and its slopes in x and y |
//! | 11 to 13 | 1/w, likewise |
//! | From 14 | Each varying, likewise |

use bytemuck::{Pod, Zeroable};

use super::triangle::{Planes, Triangle};
use crate::math::{Bool, Domain, Float, Int};

/// What the tile's own code reads. The words that fragment routines read follow it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Header {
    /// As in [`super::triangle::Triangle`].
    pub positions: [[i32; 2]; 3],
    /// The first and the last pixel that it may cover.
    pub pixels: [[u16; 2]; 2],
}

pub(super) const HEADER: usize = size_of::<Header>() / 4;

/// The word that holds each coefficient.
pub(super) const PLANES: Planes<usize> =
    Planes { depth: [HEADER, HEADER + 1, HEADER + 2], inverse_w: [HEADER + 3, HEADER + 4, HEADER + 5] };
/// The words of the anchor's position.
pub(super) const ANCHOR: [usize; 2] = [0, 1];
/// A word, and the bit of it that marks a back face. No pixel's coordinate has that bit.
pub(super) const BACK_FACE: (usize, u16) = (6, 1 << 15);

/// The first of a varying's three words.
pub(super) const fn varying(index: usize) -> usize {
    HEADER + 6 + 3 * index
}

/// The words from one record to the next. Records start on multiples of four, which are loaded together.
pub(super) const fn stride(varyings: usize) -> usize {
    varying(varyings).next_multiple_of(4)
}

/// The words of a record. `pixels` are those of its [`Header`].
pub(super) fn words<D: Domain>(
    triangle: &Triangle<D>,
    pixels: [[Int<D>; 2]; 2],
    is_back: Bool<D>,
    varyings: impl Iterator<Item = [Float<D>; 3]>,
) -> impl Iterator<Item = D> {
    let [first, last] = pixels.map(|[x, y]| x | (y << 16));
    let first = is_back.select(first | BACK_FACE.1 as i32, first);
    let header = triangle.positions.into_iter().flatten().chain([first, last]).map(|word| word.0);
    let planes = [triangle.planes.depth, triangle.planes.inverse_w].into_iter().chain(varyings);
    header.chain(planes.flatten().map(|word| word.0))
}

#[inline(always)]
pub(super) fn is_back(record: &[u32]) -> bool {
    record[BACK_FACE.0] & u32::from(BACK_FACE.1) != 0
}

impl Header {
    #[inline(always)]
    pub fn read(record: &[u32]) -> Self {
        let mut header: Self = *bytemuck::from_bytes(bytemuck::cast_slice(&record[..HEADER]));
        header.pixels[0][0] &= !BACK_FACE.1;
        header
    }
}

/// Records end to end. Memory that was used before is not cleared again.
#[derive(Default)]
pub(super) struct Records {
    words: Vec<u32>,
    len: usize,
}

impl Records {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn words(&self) -> &[u32] {
        &self.words[..self.len]
    }

    /// Where a new record starts, and its words. The next is a [`stride`] further.
    #[inline(always)]
    pub fn append(&mut self, len: usize) -> (u32, &mut [u32]) {
        let start = self.len;
        self.len += len.next_multiple_of(4);
        if self.words.len() < self.len {
            // A `Vec` would double, and a pass at its limit then ask for twice the memory that the limit states.
            if self.words.capacity() < self.len.next_multiple_of(1024) {
                self.words.reserve_exact((self.len / 4 + len).next_multiple_of(1024));
            }
            self.words.resize(self.len.next_multiple_of(1024), 0);
        }
        // A large frame's records are not in cache.
        [256, 272].iter().for_each(|ahead| crate::simd::prefetch(self.words.as_ptr().wrapping_add(start + ahead)));
        (start as u32, &mut self.words[start..start + len])
    }
}
