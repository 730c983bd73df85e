//! Level of detail, addressing and filtering, as Direct3D 11 has them (functional spec, 7.18).

use super::packed::{Cell, Channel, Codes};
use super::{Filter, Layout, Packed, Sampler, Wrap};
use crate::math::{Domain, Float, Int, Scalar, WHOLE, polynomial};

/// Where the sampler's words come from.
pub(crate) trait Memory<D> {
    /// Four words of the packed texture, from the start of a cell on.
    fn fetch(&self, cell: Int<D>) -> [Int<D>; 4];

    /// The entry that the low four bits of `index` pick.
    fn look_up(&self, table: [u32; 16], index: Int<D>) -> Int<D>;
}

impl Memory<Scalar> for Packed {
    fn fetch(&self, cell: Int<Scalar>) -> [Int<Scalar>; 4] {
        Packed::fetch(self, cell.get() as u32).map(|word| Int(Scalar(word)))
    }

    fn look_up(&self, table: [u32; 16], index: Int<Scalar>) -> Int<Scalar> {
        Int(Scalar(table[index.get() as usize % 16]))
    }
}

/// Applies a measure to the change of (u, v) for a step in x, and to that for a step in y, in either order.
pub(crate) type Steps<'a, D> = &'a dyn Fn(&dyn Fn([Float<D>; 2]) -> Float<D>) -> [Float<D>; 2];

/// How much of a texture a pixel covers.
#[derive(Clone, Copy)]
pub(crate) enum Footprint<'a, D> {
    /// The steps, and a bias in levels.
    Gradient(Steps<'a, D>, Option<Float<D>>),
    /// A level of detail.
    Level(Float<D>),
}

/// Texel coordinates have 8 fraction bits, the least that Direct3D allows and what GPUs have.
const SUBTEXELS: i32 = 256;
/// What the four weights of a read of codes sum to. It fits a signed 16-bit number, and with the
/// factor 3, multiplying by the reciprocal gives each constant texture exactly its `code / 255`.
const WEIGHT_SUM: i32 = 3 << 13;

/// The RGBA value at `uv`. Any coordinate, NaN included, reads inside the texture.
pub(crate) fn sample<D: Domain>(
    memory: &impl Memory<D>,
    layout: Layout,
    sampler: Sampler,
    uv: [Float<D>; 2],
    footprint: Footprint<D>,
) -> [Float<D>; 4] {
    let uv = [0, 1].map(|axis| wrap(uv[axis], sampler.wrap[axis]));
    let read = |level, further| read_level(memory, layout, sampler.filter, uv, level, further);
    let last = layout.levels as i32 - 1;
    let lod = || {
        let lod = match footprint {
            Footprint::Level(lod) => lod,
            Footprint::Gradient(steps, bias) => {
                let lod = rough_log2_of_root(longest_squared(steps, layout, 0.0));
                bias.map_or(lod, |bias| lod + bias)
            }
        };
        lod.greater(0.0).lesser(last as f32)
    };
    let sums = match (sampler.filter, footprint) {
        _ if last == 0 => read(0.into(), 0),
        (Filter::Trilinear, _) => {
            // With 8 fraction bits, as on a GPU, a texture shown at its own size takes nothing from the next mip.
            let fixed = lod().mul_add(SUBTEXELS as f32, WHOLE).bits();
            let fraction = (fixed & (SUBTEXELS - 1)).to_float() * (1.0 / SUBTEXELS as f32);
            let [near, far] = [0, 1].map(|further| read(fixed >> 8, further));
            std::array::from_fn(|channel| near[channel].lerp(far[channel], fraction))
        }
        (_, Footprint::Gradient(steps, None)) => {
            // floor(log2(length) + 0.5) is in the exponent of the squared length.
            let exponent = longest_squared(steps, layout, 1.0).bits() - 0.5f32.to_bits() as i32;
            read((exponent >> 24).min(last), 0)
        }
        _ => read((lod() + 0.5).floor().round_to_int(), 0),
    };
    layout.channels.map(|channel| match (channel, layout.cell.codes()) {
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

/// The squared length, in texels, of the longer of the two steps; about `least` if that is more. NaN is short.
fn longest_squared<D: Domain>(steps: Steps<D>, layout: Layout, least: f32) -> Float<D> {
    let [width, height] = layout.size.map(|side| side as f32);
    let [x, y] = steps(&|[du, dv]| {
        du.mul_add(du, (dv * (height / width)) * (dv * (height / width))).greater(least / (width * width))
    });
    x.bits().max(y.bits()).asfloat() * (width * width)
}

/// Good to 1e-4, where a GPU keeps 8 fraction bits; exact at powers of two.
fn rough_log2_of_root<D: Domain>(x: Float<D>) -> Float<D> {
    // log2(1 + m) / m on 0..1.
    const FIT: [f32; 4] = [1.4390355, -0.68005455, 0.3257714, -0.084855236];
    // Scaled for m in units of the mantissa's last bit.
    let fit: [f32; 4] = std::array::from_fn(|power| (0..=power).fold(FIT[power] / 2.0, |term, _| term / WHOLE));
    let m = (x.bits() & 0x7f_ffff).to_float();
    polynomial(m, &fit).mul_add(m, (x.bits() >> 23).to_float().mul_add(0.5, -63.5))
}

/// The coordinate in 0..=1 that shows the same place.
fn wrap<D: Domain>(t: Float<D>, mode: Wrap) -> Float<D> {
    match mode {
        Wrap::Repeat => (t - t.floor()).greater(0.0),
        Wrap::Clamp => t.saturate(),
        Wrap::Mirror => (t - (t * 0.5).round() * 2.0).abs().greater(0.0),
        Wrap::MirrorOnce => t.abs().saturate(),
    }
}

/// Filters the level that is `further` after `level`, or the last. Codes are left as sums of weights times codes.
fn read_level<D: Domain>(
    memory: &impl Memory<D>,
    layout: Layout,
    filter: Filter,
    uv: [Float<D>; 2],
    level: Int<D>,
    further: u32,
) -> [Float<D>; 4] {
    let of_level = |entry: &dyn Fn(u32) -> u32| match layout.levels {
        1 => Int::from(entry(0) as i32),
        levels => memory.look_up(std::array::from_fn(|level| entry((level as u32 + further).min(levels - 1))), level),
    };
    // The low 23 bits count subtexels from the centre of the first cell, which is the border.
    let [x, y] = [0, 1].map(|axis| {
        let side = of_level(&|level| ((layout.level_size(level)[axis] * SUBTEXELS as u32) as f32).to_bits()).asfloat();
        match filter {
            Filter::Point => (uv[axis] * side).floor().lesser(side - 1.0) + (WHOLE + SUBTEXELS as f32),
            _ => uv[axis].mul_add(side, WHOLE + (SUBTEXELS / 2) as f32),
        }
        .bits()
    });
    let pitch = of_level(&|level| layout.level_size(level)[0] + 2);
    let start = of_level(&|level| layout.level_start(level).wrapping_sub(WHOLE.to_bits() >> 8));
    // The row and the pitch are below 2^15, and this is the cheaper multiplication.
    let cell = (y >> 8).dot16(pitch) + (start + (x >> 8));
    let fractions = (filter != Filter::Point).then(|| [x, y].map(|position| position & (SUBTEXELS - 1)));

    // For each channel, the left and the right column, each as a pair of the lower and the upper texel.
    let columns: [[Int<D>; 2]; 4] = match layout.cell {
        Cell::Floats => return filter_floats(memory, cell, pitch, fractions),
        Cell::OneChannel(..) => {
            let [left, right, ..] = memory.fetch(cell);
            [[left, right]; 4]
        }
        Cell::FourBytes => {
            let words = memory.fetch(cell);
            let pair = |n: usize, column: usize| words[2 * column + n / 2].unsigned_shr(n as i32 % 2 * 8) & 0x00ff_00ff;
            std::array::from_fn(|n| [pair(n, 0), pair(n, 1)])
        }
        Cell::FourCodes => {
            let lower = memory.fetch(cell);
            let upper = if fractions.is_some() { memory.fetch(cell + pitch) } else { lower };
            let pair = |n: usize, column: usize| match (lower[2 * column + n / 2], upper[2 * column + n / 2]) {
                (lower, upper) if n.is_multiple_of(2) => (lower & 0xffff) | (upper << 16),
                (lower, upper) => lower.unsigned_shr(16) | (upper & !0xffff),
            };
            std::array::from_fn(|n| [pair(n, 0), pair(n, 1)])
        }
    };
    // The weights, paired likewise. No half goes negative or overflows, so both are worked on at once.
    let [across, up] = fractions.unwrap_or([0.into(); 2]);
    let rows = up * (WEIGHT_SUM / SUBTEXELS * 0xffff) + WEIGHT_SUM;
    let of_right = rows.mul_high16((across << 8) | (across << 24));
    let bias = if layout.cell.codes() == Some(Codes::Fine) { WEIGHT_SUM << 15 } else { 0 };
    columns.map(|[left, right]| (left.dot16(rows - of_right) + (right.dot16(of_right) + bias)).to_float())
}

fn filter_floats<D: Domain>(
    memory: &impl Memory<D>,
    cell: Int<D>,
    pitch: Int<D>,
    fractions: Option<[Int<D>; 2]>,
) -> [Float<D>; 4] {
    let texel = |cell: Int<D>| memory.fetch(cell).map(Int::asfloat);
    let Some(fractions) = fractions else { return texel(cell) };
    let [across, up] = fractions.map(|fraction| fraction.to_float() * (1.0 / SUBTEXELS as f32));
    let mix = |a: [Float<D>; 4], b: [Float<D>; 4], t| std::array::from_fn(|channel| a[channel].lerp(b[channel], t));
    let row = |cell| mix(texel(cell), texel(cell + 1), across);
    mix(row(cell), row(cell + pitch), up)
}
