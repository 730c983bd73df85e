//! Loads the four texels around a point, in any kind of cell, and weighs them.

use super::layout::{Cell, Channel, Codes, Layout, Packed, TexelFormat};
use super::srgb;
use crate::math::{Domain, Float, Int, Scalar};

/// What the sampler needs beyond arithmetic.
pub(crate) trait Memory<D: Domain> {
    /// Four words of the packed texture, from the start of a cell on.
    fn fetch(&self, cell: Int<D>) -> [Int<D>; 4];

    /// The entry that the low four bits of `index` pick.
    fn look_up(&self, table: [u32; 16], index: Int<D>) -> Int<D>;

    /// The sum of `term` at 0, 1, 2 and so on below `count`, which is from 1 to 16.
    fn sum(&self, count: Float<D>, term: &dyn Fn(Float<D>) -> [Float<D>; 4]) -> [Float<D>; 4];
}

impl Memory<Scalar> for Packed {
    fn fetch(&self, cell: Int<Scalar>) -> [Int<Scalar>; 4] {
        Packed::fetch(self, cell.get() as u32).map(|word| Int(Scalar(word)))
    }

    fn look_up(&self, table: [u32; 16], index: Int<Scalar>) -> Int<Scalar> {
        Int(Scalar(table[index.get() as usize % 16]))
    }

    fn sum(&self, count: Float<Scalar>, term: &dyn Fn(Float<Scalar>) -> [Float<Scalar>; 4]) -> [Float<Scalar>; 4] {
        let terms = (0..count.get() as u8).map(|n| term(f32::from(n).into()));
        terms.fold([0.0.into(); 4], |sum, term| std::array::from_fn(|channel| sum[channel] + term[channel]))
    }
}

/// Texel coordinates have 8 fraction bits, the least that Direct3D allows and what GPUs have.
pub(super) const SUBTEXELS: i32 = 256;
/// What the four weights of a read of codes sum to. It fits a signed 16-bit number, and with the
/// factor 3, multiplying by the reciprocal gives each constant texture exactly its `code / 255`.
const WEIGHT_SUM: i32 = 3 << 13;
/// Makes both halves of a word [`Codes::Fine`].
const SIGNS: i32 = 0x8000_8000_u32 as i32;

/// Two by two texels of one layer.
pub(super) struct Block<'a, D, M> {
    pub memory: &'a M,
    pub layout: Layout,
    /// The lower left one.
    pub cell: Int<D>,
    pub pitch: Int<D>,
    /// How far the point is toward the right and the upper ones, in subtexels. Without it, only the lower left one counts.
    pub fractions: Option<[Int<D>; 2]>,
}

impl<D: Domain, M: Memory<D>> Block<'_, D, M> {
    /// The filtered channels. They mix linearly, and [`values`] gives what they stand for.
    pub fn sums(&self) -> [Float<D>; 4] {
        if self.layout.codes.is_none() {
            let texels = self.floats();
            return std::array::from_fn(|channel| self.mix(texels.map(|row| row.map(|texel| texel[channel]))));
        }
        // The weights are paired as the codes are. No half goes negative or overflows, so both are worked on at once.
        let [across, up] = self.fractions.unwrap_or([0.into(); 2]);
        let rows = up * (WEIGHT_SUM / SUBTEXELS * 0xffff) + WEIGHT_SUM;
        let of_right = rows.mul_high16((across << 8) | (across << 24));
        let bias = self.bias();
        self.columns().map(|[left, right]| (left.dot16(rows - of_right) + (right.dot16(of_right) + bias)).to_float())
    }

    /// One channel of each texel, by row and then by column.
    pub fn texels(&self, channel: u8) -> [[Float<D>; 2]; 2] {
        let sums = match self.layout.codes {
            None => self.floats(),
            Some(_) => {
                let (columns, bias) = (self.columns(), self.bias());
                [WEIGHT_SUM, WEIGHT_SUM << 16]
                    .map(|row| [0, 1].map(|column| columns.map(|pairs| (pairs[column].dot16(row) + bias).to_float())))
            }
        };
        sums.map(|row| row.map(|texel| values(self.layout, texel)[usize::from(channel)]))
    }

    /// Filters a float for each texel.
    pub fn mix(&self, rows: [[Float<D>; 2]; 2]) -> Float<D> {
        let Some(fractions) = self.fractions else { return rows[0][0] };
        let [across, up] = fractions.map(|fraction| fraction.to_float() * (1.0 / SUBTEXELS as f32));
        let [lower, upper] = rows.map(|[left, right]| left.lerp(right, across));
        lower.lerp(upper, up)
    }

    /// What makes a weighted sum of signed codes that of unsigned ones.
    fn bias(&self) -> i32 {
        if self.layout.codes == Some(Codes::Fine) { WEIGHT_SUM << 15 } else { 0 }
    }

    /// The words from the lower and from the upper texel of a column on.
    fn rows(&self, column: i32) -> [[Int<D>; 4]; 2] {
        let lower = self.memory.fetch(self.cell + column);
        [lower, if self.fractions.is_some() { self.memory.fetch(self.cell + self.pitch + column) } else { lower }]
    }

    /// The channels of each texel, by row and then by column.
    fn floats(&self) -> [[[Float<D>; 4]; 2]; 2] {
        let left = self.rows(0).map(|words| words.map(Int::asfloat));
        if self.layout.cell == Cell::Stored(TexelFormat::R32f) {
            return left.map(|[left, right, ..]| [[left; 4], [right; 4]]);
        }
        let right = if self.fractions.is_some() { self.rows(1).map(|words| words.map(Int::asfloat)) } else { left };
        [0, 1].map(|row| [left[row], right[row]])
    }

    /// For each channel, the left and the right column, each as a pair of the lower and the upper texel's codes.
    fn columns(&self) -> [[Int<D>; 2]; 4] {
        let by_channel = |pair: &dyn Fn(usize, usize) -> Int<D>| std::array::from_fn(|n| [pair(n, 0), pair(n, 1)]);
        let halves = |lower: Int<D>, upper: Int<D>, half: usize| match half {
            0 => (lower & 0xffff) | (upper << 16),
            _ => lower.unsigned_shr(16) | (upper & !0xffff),
        };
        let bytes = |word: Int<D>, n: usize| word.unsigned_shr(n as i32 % 2 * 8) & 0x00ff_00ff;
        match self.layout.cell {
            Cell::OneChannel(_) => {
                let [left, right, ..] = self.memory.fetch(self.cell);
                [[left, right]; 4]
            }
            Cell::FourBytes => {
                let words = self.memory.fetch(self.cell);
                by_channel(&|n, column| bytes(words[2 * column + n / 2], n))
            }
            Cell::Stored(TexelFormat::Rgba8) => {
                let [lower, upper] = self.rows(0);
                let pair = |n: usize, column: usize| bytes(halves(lower[column], upper[column], n / 2), n);
                let light = |word: Int<D>, n: usize| {
                    let code = word.unsigned_shr(8 * n as i32) & 255;
                    srgb::decode(code, |table, index| self.memory.look_up(table, index))
                };
                by_channel(&|n, column| match self.layout.codes {
                    Some(Codes::Fine) if n < 3 => (light(lower[column], n) | (light(upper[column], n) << 16)) ^ SIGNS,
                    Some(Codes::Fine) => (pair(n, column) * 257) ^ SIGNS,
                    _ => pair(n, column),
                })
            }
            cell => {
                let ([lower, upper], signs) = (self.rows(0), if cell == Cell::FourCodes { 0 } else { SIGNS });
                by_channel(&|n, column| halves(lower[2 * column + n / 2], upper[2 * column + n / 2], n % 2) ^ signs)
            }
        }
    }
}

/// The red, green, blue and alpha that [`Block::sums`] stand for.
pub(super) fn values<D: Domain>(layout: Layout, sums: [Float<D>; 4]) -> [Float<D>; 4] {
    layout.channels.map(|channel| match (channel, layout.codes) {
        (Channel::Constant(bits), _) => f32::from_bits(bits).into(),
        (Channel::Stored(n), None) => sums[usize::from(n)],
        (Channel::Stored(n), Some(Codes::Bytes)) => sums[usize::from(n)] * (1.0 / (255 * WEIGHT_SUM) as f32),
        (Channel::Stored(n), Some(Codes::Fine)) => {
            // With the reciprocal in two parts, a constant texture reads as exactly its `code / 65535`.
            const RECIPROCAL: f64 = 1.0 / (65535 * WEIGHT_SUM) as f64;
            let (sum, high) = (sums[usize::from(n)], RECIPROCAL as f32);
            sum.mul_add(high, sum * (RECIPROCAL - f64::from(high)) as f32)
        }
    })
}
