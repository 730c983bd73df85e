//! A mip chain laid out so that filtering needs few loads and no wrapping of texel indices.
//!
//! Fetching is most of a sampler's cost. Each level has a border of one texel that holds what the
//! wrap mode would find there, and a small cell holds a texel together with the one above it. So
//! one load brings all four texels of a bilinear read.

use std::sync::{Arc, LazyLock};

use super::{Level, Texels};
use crate::math::color::srgb_to_linear;

/// What a cell holds. A prime marks the texel above.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cell {
    /// The 16-bit codes c c' of this channel, where no other is read, or no other varies.
    OneChannel(u8, Codes),
    /// The bytes r g r' g' b a b' a'.
    FourBytes,
    /// One texel as four [`Codes::Fine`].
    FourCodes,
    /// One texel as four floats.
    Floats,
}

/// What the numbers in a cell stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Codes {
    /// 255ths.
    Bytes,
    /// 65535ths, less 32768 to make them signed: for 16-bit texels, and for sRGB decoded to linear
    /// light, whose darkest step is 20 of them.
    Fine,
}

impl Cell {
    pub fn bytes(self) -> usize {
        match self {
            Self::OneChannel(..) => 4,
            Self::FourBytes | Self::FourCodes => 8,
            Self::Floats => 16,
        }
    }

    /// `None` for floats.
    pub fn codes(self) -> Option<Codes> {
        match self {
            Self::OneChannel(_, codes) => Some(codes),
            Self::FourBytes => Some(Codes::Bytes),
            Self::FourCodes => Some(Codes::Fine),
            Self::Floats => None,
        }
    }
}

/// Where a channel comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Channel {
    /// It is the float with these bits everywhere.
    Constant(u32),
    /// It equals this channel: itself, or an earlier one.
    Stored(u8),
}

/// All that the sampler's arithmetic depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Layout {
    pub size: [u32; 2],
    pub levels: u32,
    pub cell: Cell,
    pub channels: [Channel; 4],
}

impl Layout {
    pub fn level_size(self, level: u32) -> [u32; 2] {
        self.size.map(|side| (side >> level).max(1))
    }

    /// How many cells precede `level`.
    pub fn level_start(self, level: u32) -> u32 {
        (0..level).map(|above| self.level_size(above).map(|side| side + 2).iter().product::<u32>()).sum()
    }

    /// How many cells all levels take.
    pub fn cells(self) -> u32 {
        self.level_start(self.levels)
    }
}

/// How many bytes are loaded at once.
pub(crate) const FETCH: usize = 16;

#[derive(Debug)]
pub(crate) struct Packed {
    pub layout: Layout,
    /// The cells, then padding so that a whole [`FETCH`] can start at the last.
    pub bytes: Vec<u8>,
}

impl Packed {
    pub(super) fn new(levels: &[Arc<Level>], srgb: bool, repeats: [bool; 2], lone_channel: Option<u8>) -> Self {
        let (cell, channels) = survey(&levels[0], srgb, lone_channel);
        let layout = Layout { size: levels[0].size, levels: levels.len() as u32, cell, channels };
        let mut bytes = vec![0; layout.cells() as usize * cell.bytes() + FETCH];
        for (index, level) in (0..).zip(levels) {
            let [width, height] = level.size;
            // The texel that cell `n` of a row or column holds.
            let source = |n: u32, axis: usize| match (level.size[axis], repeats[axis]) {
                (side, true) => (n + side - 1) % side,
                (side, false) => n.clamp(1, side) - 1,
            };
            let rows = bytes[layout.level_start(index) as usize * cell.bytes()..]
                .chunks_exact_mut((width as usize + 2) * cell.bytes());
            for (y, row) in (0..height + 2).zip(rows) {
                fill_row(
                    &mut row[cell.bytes()..][..width as usize * cell.bytes()],
                    cell,
                    level,
                    [y, y + 1].map(|y| source(y, 1)),
                    srgb,
                );
                for border in [0, width + 1] {
                    let from = (source(border, 0) as usize + 1) * cell.bytes();
                    row.copy_within(from..from + cell.bytes(), border as usize * cell.bytes());
                }
            }
        }
        Self { layout, bytes }
    }

    /// The words from the start of a cell on.
    #[inline(always)]
    pub fn fetch(&self, cell: u32) -> [u32; 4] {
        bytemuck::pod_read_unaligned(&self.bytes[cell as usize * self.layout.cell.bytes()..][..FETCH])
    }
}

/// The smallest cell for a level's texels. Averaging keeps channels constant and equal, so it suits its mips too.
fn survey(top: &Level, srgb: bool, lone_channel: Option<u8>) -> (Cell, [Channel; 4]) {
    let (same, is_deep) = match &top.texels {
        Texels::Unorm8(texels) => (sameness(texels), false),
        Texels::Unorm16(texels) => (sameness(texels), true),
        Texels::Float(_) => return (Cell::Floats, [0, 1, 2, 3].map(Channel::Stored)),
    };
    let is_decoded = |channel: u8| srgb && channel < 3;
    let source = |channel: u8| {
        let same = |distance: u8| same[usize::from(distance)][usize::from(channel)];
        let is_equal = |&earlier: &u8| same(channel - earlier) && is_decoded(earlier) == is_decoded(channel);
        match same(0) {
            true => Channel::Constant(top.texel(0, 0, srgb)[usize::from(channel)].to_bits()),
            false => Channel::Stored((0..channel).find(is_equal).unwrap_or(channel)),
        }
    };
    let channels = [0, 1, 2, 3].map(|channel| source(lone_channel.unwrap_or(channel)));
    let varying: Vec<u8> = (0..4).filter(|&channel| channels.contains(&Channel::Stored(channel))).collect();
    let codes = if is_deep || varying.iter().copied().any(is_decoded) { Codes::Fine } else { Codes::Bytes };
    let cell = match (&varying[..], codes) {
        ([] | [_], _) => Cell::OneChannel(varying.first().copied().unwrap_or(0), codes),
        (_, Codes::Bytes) => Cell::FourBytes,
        (_, Codes::Fine) => Cell::FourCodes,
    };
    (cell, channels)
}

/// For each channel, whether it always equals its first value, then whether it always equals the
/// channels 1 to 3 before it.
fn sameness<T: Copy + Into<u64>>(texels: &[[T; 4]]) -> [[bool; 4]; 4] {
    let width = 8 * size_of::<T>();
    let word = |texel: &[T; 4]| (0..4).fold(0, |word, n| word | texel[n].into() << (n * width));
    let first = word(&texels[0]);
    let differences = texels.iter().map(word).fold([0; 4], |[a, b, c, d], texel| {
        let shifted = |distance: usize| texel ^ texel << (distance * width);
        [a | (texel ^ first), b | shifted(1), c | shifted(2), d | shifted(3)]
    });
    differences.map(|bits| std::array::from_fn(|channel| (bits >> (channel * width)) & ((1 << width) - 1) == 0))
}

/// The [`Codes::Fine`] of each sRGB code from 0 to `most`, in linear light.
fn decoded(most: u16) -> Vec<u16> {
    let light = |code| srgb_to_linear(f64::from(code) / f64::from(most));
    (0..=most).map(|code| (light(code) * 65535.0 + 0.5) as u16 ^ 0x8000).collect()
}

static DECODED_8: LazyLock<Vec<u16>> = LazyLock::new(|| decoded(255));
static DECODED_16: LazyLock<Vec<u16>> = LazyLock::new(|| decoded(65535));

/// Fills the cells inside the border from a row of texels and the row above it.
fn fill_row(cells: &mut [u8], cell: Cell, level: &Level, rows: [u32; 2], srgb: bool) {
    /// Stores `make` of each texel and the one above it.
    fn fill<T: Copy, C: bytemuck::Pod>(cells: &mut [u8], texels: &[T], rows: [u32; 2], make: impl Fn(T, T) -> C) {
        let (width, cells) = (cells.len() / size_of::<C>(), cells.chunks_exact_mut(size_of::<C>()));
        let [lower, upper] = rows.map(|y| &texels[y as usize * width..][..width]);
        for (cell, (&lower, &upper)) in cells.zip(lower.iter().zip(upper)) {
            cell.copy_from_slice(bytemuck::bytes_of(&make(lower, upper)));
        }
    }
    /// The same for fine codes. `light` decodes a channel, and `scale` widens one that is not decoded.
    fn fill_fine<T: Copy + Into<u16>>(
        cells: &mut [u8],
        cell: Cell,
        texels: &[[T; 4]],
        rows: [u32; 2],
        light: Option<&[u16]>,
        scale: u16,
    ) {
        let code = |texel: [T; 4], channel: u8| match (texel[usize::from(channel) % 4].into(), light) {
            (code, Some(light)) if channel < 3 => light[usize::from(code)],
            (code, _) => (code * scale) ^ 0x8000,
        };
        match cell {
            Cell::OneChannel(n, _) => fill(cells, texels, rows, |lower, upper| [code(lower, n), code(upper, n)]),
            _ => fill(cells, texels, rows, |texel, _| [code(texel, 0), code(texel, 1), code(texel, 2), code(texel, 3)]),
        }
    }
    match (&level.texels, cell) {
        (Texels::Unorm8(texels), Cell::OneChannel(channel, Codes::Bytes)) => {
            let byte = |texel| (u32::from_le_bytes(texel) >> (8 * channel)) & 255;
            fill(cells, texels, rows, |lower, upper| byte(lower) | byte(upper) << 16);
        }
        (Texels::Unorm8(texels), Cell::FourBytes) => fill(cells, texels, rows, |lower, upper| {
            let [lower, upper] = [u32::from_le_bytes(lower), u32::from_le_bytes(upper)];
            [lower & 0xffff | upper << 16, lower >> 16 | upper & 0xffff_0000]
        }),
        (Texels::Unorm8(texels), _) => fill_fine(cells, cell, texels, rows, srgb.then(|| &DECODED_8[..]), 257),
        (Texels::Unorm16(texels), _) => fill_fine(cells, cell, texels, rows, srgb.then(|| &DECODED_16[..]), 1),
        (Texels::Float(texels), _) => fill(cells, texels, rows, |texel, _| texel),
    }
}
