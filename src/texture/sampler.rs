//! Level of detail, addressing and filtering, as Direct3D 11 has them (functional spec, 7.18).

use super::packed::{Cell, Channel};
use super::{Filter, Layout, Packed, Sampler, Wrap};
use crate::math::{Domain, Float, Int, Scalar, polynomial};

/// Where the sampler's words come from.
pub(crate) trait Memory<D> {
    /// Four words of the packed texture, from the start of a cell on.
    fn fetch(&self, cell: Int<D>) -> [Int<D>; 4];

    /// `table[index]`, for an index in 0..16.
    fn look_up(&self, table: [u32; 16], index: Int<D>) -> Int<D>;
}

impl Memory<Scalar> for Packed {
    fn fetch(&self, cell: Int<Scalar>) -> [Int<Scalar>; 4] {
        Packed::fetch(self, cell.get() as u32).map(|word| Int(Scalar(word)))
    }

    fn look_up(&self, table: [u32; 16], index: Int<Scalar>) -> Int<Scalar> {
        Int(Scalar(table[index.get() as usize]))
    }
}

/// Applies a measure to the change of (u, v) for a step in x, and to that for a step in y.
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
/// What the four weights of an 8-bit read sum to. It fits a signed 16-bit number, and with the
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
    let read = |level| read_level(memory, layout, sampler.filter, uv, level);
    let last = layout.levels as i32 - 1;
    if last == 0 {
        return read(0.into());
    }
    let lod = match footprint {
        Footprint::Level(lod) => lod,
        Footprint::Gradient(steps, None) if sampler.filter != Filter::Trilinear => {
            // floor(log2(length) + 0.5) is in the exponent of the squared length.
            let exponent = longest_squared(steps, layout).greater(1.0).bits() - 0.5f32.to_bits() as i32;
            return read((exponent >> 24).min(last));
        }
        Footprint::Gradient(steps, bias) => {
            let lod = rough_log2(longest_squared(steps, layout).greater(0.0)) * 0.5;
            bias.map_or(lod, |bias| lod + bias)
        }
    };
    let lod = lod.greater(0.0).lesser(last as f32);
    if sampler.filter != Filter::Trilinear {
        return read((lod + 0.5).floor().round_to_int());
    }
    // With 8 fraction bits, as on a GPU, a texture shown at its own size takes nothing from the next mip.
    let fixed = (lod * SUBTEXELS as f32).round_to_int();
    let (level, fraction) = (fixed >> 8, (fixed & (SUBTEXELS - 1)).to_float() * (1.0 / SUBTEXELS as f32));
    let (near, far) = (read(level), read((level + 1).min(last)));
    std::array::from_fn(|channel| match layout.channels[channel] {
        Channel::Constant(_) => near[channel],
        Channel::Stored(_) => near[channel].lerp(far[channel], fraction),
    })
}

/// The squared length, in texels, of the longer of the two steps.
fn longest_squared<D: Domain>(steps: Steps<D>, layout: Layout) -> Float<D> {
    let [width, height] = layout.size.map(|side| side as f32);
    let [x, y] = steps(&|[du, dv]| du * du + (dv * (height / width)) * (dv * (height / width)));
    x.greater(y) * (width * width)
}

/// Good to 1e-4, where a GPU keeps 8 fraction bits; exact at powers of two.
fn rough_log2<D: Domain>(x: Float<D>) -> Float<D> {
    // log2(1 + m) / m on 0..1.
    const FIT: [f32; 4] = [1.4390355, -0.68005455, 0.3257714, -0.084855236];
    let m = ((x.bits() & 0x7f_ffff) | 1f32.to_bits() as i32).asfloat() - 1.0;
    polynomial(m, &FIT) * m + ((x.bits() >> 23) - 127).to_float()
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

fn read_level<D: Domain>(
    memory: &impl Memory<D>,
    layout: Layout,
    filter: Filter,
    uv: [Float<D>; 2],
    level: Int<D>,
) -> [Float<D>; 4] {
    let of_level = |entry: &dyn Fn(u32) -> u32| match layout.levels {
        1 => Int::from(entry(0) as i32),
        levels => memory.look_up(std::array::from_fn(|level| entry((level as u32).min(levels - 1))), level),
    };
    // In subtexels from the centre of the first cell, which is the border.
    let [x, y] = [0, 1].map(|axis| {
        let side = of_level(&|level| ((layout.level_size(level)[axis] * SUBTEXELS as u32) as f32).to_bits()).asfloat();
        match filter {
            Filter::Point => (uv[axis] * side).floor().lesser(side - 1.0).round_to_int() + SUBTEXELS,
            _ => (uv[axis] * side).round_to_int() + SUBTEXELS / 2,
        }
    });
    let pitch = of_level(&|level| layout.level_size(level)[0] + 2);
    // Both factors are below 2^15, and this is the cheaper multiplication.
    let cell = (y >> 8).dot16(pitch) + (of_level(&|level| layout.level_start(level)) + (x >> 8));
    let fractions = (filter != Filter::Point).then(|| [x, y].map(|position| position & (SUBTEXELS - 1)));
    if layout.cell != Cell::Floats {
        return filter_bytes(layout, memory.fetch(cell), fractions.unwrap_or([0.into(); 2]));
    }
    let texel = |cell: Int<D>| memory.fetch(cell).map(Int::asfloat);
    let Some(fractions) = fractions else { return texel(cell) };
    let [across, up] = fractions.map(|fraction| fraction.to_float() * (1.0 / SUBTEXELS as f32));
    let mix = |a: [Float<D>; 4], b: [Float<D>; 4], t| std::array::from_fn(|channel| a[channel].lerp(b[channel], t));
    let row = |cell| mix(texel(cell), texel(cell + 1), across);
    mix(row(cell), row(cell + pitch), up)
}

/// Blends two 8-bit cells in integers, two texels to a multiplication.
fn filter_bytes<D: Domain>(layout: Layout, words: [Int<D>; 4], [across, up]: [Int<D>; 2]) -> [Float<D>; 4] {
    let [right, top] = [across, up].map(|fraction| fraction.dot16(WEIGHT_SUM / SUBTEXELS));
    let top_right = right.dot16(up) >> 8;
    // The weights of two columns or of two rows, each as a pair, given the share of the second of
    // them and that of each one's second texel. No half goes negative, so both are subtracted at once.
    let weights = |second: Int<D>, along: Int<D>| {
        let far = (second - top_right) | (top_right << 16);
        [((WEIGHT_SUM - along) | (along << 16)) - far, far]
    };
    let pair = |word: Int<D>, odd: u8| word.unsigned_shr(8 * i32::from(odd)) & 0x00ff_00ff;
    layout.channels.map(|channel| {
        let (texels, weights) = match (channel, layout.cell) {
            (Channel::Constant(code), _) => return (f32::from(code) / 255.0).into(),
            (_, Cell::OneByte(_)) => ([0, 1].map(|row| pair(words[0], row)), weights(top, right)),
            (Channel::Stored(n), _) => {
                ([0, 2].map(|column| pair(words[column + usize::from(n / 2)], n % 2)), weights(right, top))
            }
        };
        (texels[0].dot16(weights[0]) + texels[1].dot16(weights[1])).to_float() * (1.0 / (255 * WEIGHT_SUM) as f32)
    })
}
