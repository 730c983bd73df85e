//! How a set-up triangle is stored, between the geometry stage and the tiles.

use bytemuck::{Pod, Zeroable};

use super::triangle::Planes;
use crate::Face;

/// What the tile's own code reads. The words that fragment routines read follow it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Header {
    /// As in [`super::triangle::Triangle`].
    pub positions: [[i32; 2]; 3],
    /// The first and the last pixel that it may cover.
    pub pixels: [[u16; 2]; 2],
}

const HEADER: usize = size_of::<Header>() / 4;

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

/// The words in a record with this many varyings.
pub(super) const fn words(varyings: usize) -> usize {
    varying(varyings).next_multiple_of(4)
}

impl Header {
    #[inline(always)]
    pub fn read(record: &[u32]) -> Self {
        let mut header: Self = *bytemuck::from_bytes(bytemuck::cast_slice(&record[..HEADER]));
        header.pixels[0][0] &= !BACK_FACE.1;
        header
    }

    #[inline(always)]
    pub fn write(mut self, face: Face, record: &mut [u32]) {
        self.pixels[0][0] |= if face == Face::Back { BACK_FACE.1 } else { 0 };
        record[..HEADER].copy_from_slice(bytemuck::cast_slice(&[self]));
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

    /// Where a new record starts, and its words.
    #[inline(always)]
    pub fn append(&mut self, len: usize) -> (u32, &mut [u32]) {
        let start = self.len;
        self.len += len;
        if self.words.len() < self.len {
            self.words.resize(self.len.next_multiple_of(1024), 0);
        }
        (start as u32, &mut self.words[start..self.len])
    }
}
