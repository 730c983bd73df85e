//! How a set-up triangle is stored, between the geometry stage and the tiles.

use bytemuck::{Pod, Zeroable};

use super::triangle::Planes;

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

/// The word that holds each coefficient. Those used together share a group of four.
pub(super) const PLANES: Planes<usize> = Planes {
    depth: [HEADER, HEADER + 1, HEADER + 2],
    inverse_w: [HEADER + 4, HEADER + 5, HEADER + 6],
    weights: [[HEADER + 7, HEADER + 8], [HEADER + 9, HEADER + 10]],
};
/// The word that holds the [`crate::Face`].
pub(super) const FACE: usize = HEADER + 3;
/// The words of the anchor's position.
pub(super) const ANCHOR: [usize; 2] = [0, 1];

/// The first of a varying's three words.
pub(super) const fn varying(index: usize) -> usize {
    HEADER + 11 + 3 * index
}

/// The words in a record with this many varyings.
pub(super) const fn words(varyings: usize) -> usize {
    varying(varyings).next_multiple_of(4)
}

impl Header {
    #[inline(always)]
    pub fn read(record: &[u32]) -> Self {
        *bytemuck::from_bytes(bytemuck::cast_slice(&record[..HEADER]))
    }

    #[inline(always)]
    pub fn write(self, record: &mut [u32]) {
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
