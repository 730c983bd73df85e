//! A mip chain laid out so that filtering needs few loads and no wrapping of texel indices.
//!
//! Fetching is most of a sampler's cost. Each level has a border of one texel that holds what the
//! wrap mode would find there, and an 8-bit cell holds a texel together with the one above it. So
//! one 16-byte load brings all four texels of a bilinear read.

use std::sync::Arc;

use super::{Level, Texels};

/// All that the sampler's arithmetic depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Layout {
    pub size: [u32; 2],
    pub levels: u32,
    /// If so, a cell is the bytes r g r' g' b a b' a', the primes being the texel above.
    /// If not, it is one texel as four floats, already in linear light.
    pub bytes: bool,
}

impl Layout {
    /// The unit of [`super::Memory::fetch`]'s index, in 32-bit words.
    pub const UNIT: usize = 2;

    pub fn level_size(self, level: u32) -> [u32; 2] {
        self.size.map(|side| (side >> level).max(1))
    }

    /// How many cells precede `level`.
    pub fn level_start(self, level: u32) -> u32 {
        (0..level).map(|above| self.level_size(above).map(|side| side + 2).iter().product::<u32>()).sum()
    }

    /// How many units all levels take.
    pub fn units(self) -> u32 {
        self.level_start(self.levels) * if self.bytes { 1 } else { 2 }
    }
}

#[derive(Debug)]
pub(crate) struct Packed {
    pub layout: Layout,
    pub words: Vec<u32>,
}

impl Packed {
    pub(super) fn new(levels: &[Arc<Level>], srgb: bool, repeats: [bool; 2]) -> Self {
        let bytes = !srgb && matches!(levels[0].texels, Texels::Unorm8(_));
        let layout = Layout { size: levels[0].size, levels: levels.len() as u32, bytes };
        let mut words = Vec::with_capacity(layout.units() as usize * Layout::UNIT);
        for level in levels {
            let [width, height] = level.size;
            // The texel that cell `n` of a row or column holds.
            let source = |n: u32, axis: usize| match (level.size[axis], repeats[axis]) {
                (side, true) => (n + side - 1) % side,
                (side, false) => n.clamp(1, side) - 1,
            };
            let (left, right) = (source(0, 0), source(width + 1, 0));
            for row in 0..height + 2 {
                match &level.texels {
                    Texels::Unorm8(texels) if bytes => {
                        let [lower, upper] =
                            [row, row + 1].map(|row| &texels[(source(row, 1) * width) as usize..][..width as usize]);
                        words.extend(pair(lower[left as usize], upper[left as usize]));
                        words.extend(lower.iter().zip(upper).flat_map(|(&lower, &upper)| pair(lower, upper)));
                        words.extend(pair(lower[right as usize], upper[right as usize]));
                    }
                    _ => {
                        let columns = [left].into_iter().chain(0..width).chain([right]);
                        let y = source(row, 1);
                        words.extend(columns.flat_map(|x| level.texel(x, y, srgb).map(f32::to_bits)));
                    }
                }
            }
        }
        Self { layout, words }
    }
}

fn pair(lower: [u8; 4], upper: [u8; 4]) -> [u32; 2] {
    let (lower, upper) = (u32::from_le_bytes(lower), u32::from_le_bytes(upper));
    [lower & 0xffff | upper << 16, lower >> 16 | upper & 0xffff_0000]
}
