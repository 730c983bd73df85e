//! A mip chain laid out so that filtering needs few loads and no wrapping of texel indices.
//!
//! Fetching is most of a sampler's cost. Each level has a border of one texel that holds what the
//! wrap mode would find there, and an 8-bit cell holds a texel together with the one above it. So
//! one load brings all four texels of a bilinear read.

use std::sync::Arc;

use glam::DVec4;

use super::{Level, Texels};

/// What a cell holds. A prime marks the texel above.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cell {
    /// The bytes c c' of this channel, where no other is read, or no other varies.
    OneByte(u8),
    /// The bytes r g r' g' b a b' a'.
    FourBytes,
    /// One texel as four floats, already in linear light.
    Floats,
}

impl Cell {
    pub fn bytes(self) -> usize {
        match self {
            Self::OneByte(_) => 2,
            Self::FourBytes => 8,
            Self::Floats => 16,
        }
    }
}

/// Where a channel of an 8-bit texture comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Channel {
    /// It is this everywhere.
    Constant(u8),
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
        let (cell, channels) = match &levels[0].texels {
            Texels::Unorm8(texels) if !srgb || lone_channel == Some(3) => survey(texels, lone_channel),
            _ => (Cell::Floats, [0, 1, 2, 3].map(Channel::Stored)),
        };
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

/// The smallest cell for these texels. Averaging keeps channels constant and equal, so it suits their mips too.
fn survey(texels: &[[u8; 4]], lone_channel: Option<u8>) -> (Cell, [Channel; 4]) {
    if let Some(channel) = lone_channel.filter(|_| texels.len() > 1) {
        return (Cell::OneByte(channel), [Channel::Stored(channel); 4]);
    }
    let first = u32::from_le_bytes(texels[0]);
    // The bits in which a channel ever differs from its first value, and from the channels 1 to 3 before it.
    let differences = texels.iter().map(|&texel| u32::from_le_bytes(texel)).fold([0; 4], |[a, b, c, d], texel| {
        [a | (texel ^ first), b | (texel ^ texel << 8), c | (texel ^ texel << 16), d | (texel ^ texel << 24)]
    });
    let same = |channel: u8, distance: u8| differences[usize::from(distance)].to_le_bytes()[usize::from(channel)] == 0;
    let channels = [0, 1, 2, 3].map(|channel| match same(channel, 0) {
        true => Channel::Constant(texels[0][usize::from(channel)]),
        false => Channel::Stored((0..channel).find(|earlier| same(channel, channel - earlier)).unwrap_or(channel)),
    });
    let mut varying = (0..4).filter(|&channel| channels[usize::from(channel)] == Channel::Stored(channel));
    let first_varying = varying.next().unwrap_or(0);
    (if varying.next().is_none() { Cell::OneByte(first_varying) } else { Cell::FourBytes }, channels)
}

/// Fills the cells inside the border from a row of texels and the row above it.
fn fill_row(cells: &mut [u8], cell: Cell, level: &Level, rows: [u32; 2], srgb: bool) {
    let width = level.size[0] as usize;
    let (Texels::Unorm8(texels), Cell::OneByte(_) | Cell::FourBytes) = (&level.texels, cell) else {
        let mut cells = cells.as_chunks_mut::<16>().0.iter_mut();
        let store = |light: [f64; 4]| {
            cells.next().into_iter().for_each(|cell| *cell = bytemuck::cast(DVec4::from(light).as_vec4().to_array()))
        };
        return level.decode(rows[0], 0..level.size[0], srgb, store);
    };
    let [lower, upper] =
        rows.map(|y| texels[y as usize * width..][..width].iter().map(|&texel| u32::from_le_bytes(texel)));
    if let Cell::OneByte(channel) = cell {
        for (cell, (lower, upper)) in cells.as_chunks_mut::<2>().0.iter_mut().zip(lower.zip(upper)) {
            *cell = (((lower >> (8 * channel)) & 255 | (upper >> (8 * channel)) << 8) as u16).to_le_bytes();
        }
    } else {
        for (cell, (lower, upper)) in cells.as_chunks_mut::<8>().0.iter_mut().zip(lower.zip(upper)) {
            *cell = bytemuck::cast([lower & 0xffff | upper << 16, lower >> 16 | upper & 0xffff_0000]);
        }
    }
}
