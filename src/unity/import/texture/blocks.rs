//! What block compression does to texels.
//!
//! BC1 to BC5 keep two endpoints for each 4x4 block, and put each texel on one of a few even steps between
//! them. Encoders differ in the endpoints that they choose, and one that chooses unlike Unity's is further
//! from Unity than no compression. These choices were fitted to textures that Unity imported. Nothing is
//! packed into bits, as only the decoded texels are wanted, and eight blocks go at once, one to a lane.

use std::array::from_fn;
use std::sync::LazyLock;

use wide::{f32x8, i32x8};

const LANES: usize = 8;
/// The highest code of red, green and blue in a BC1 endpoint.
const CODES: [f32; 3] = [31.0, 63.0, 31.0];

/// One channel of each block's texels, from 0 to 255.
type Plane = [f32x8; 16];
type Rgb = [f32x8; 3];

/// Encodes and decodes rows of `width` texels: the colour as in BC1 if `color`, and each of `lone_channels` as in BC4.
pub(super) fn compress(texels: &mut [[u8; 4]], width: usize, color: bool, lone_channels: &[usize]) {
    for strip in texels.chunks_mut(4 * width) {
        let height = strip.len() / width;
        for left in (0..width).step_by(4 * LANES) {
            let count = (width - left).min(4 * LANES);
            // A mip that is smaller than a block repeats to fill it.
            let mut rows = [[[0; 4]; 4 * LANES]; 4];
            for (y, row) in rows.iter_mut().enumerate() {
                let source = &strip[y % height * width + left..][..count];
                row.chunks_mut(count).for_each(|part| part.copy_from_slice(&source[..part.len()]));
            }
            compress_group(&mut rows, color, lone_channels);
            (0..height).for_each(|y| strip[y * width + left..][..count].copy_from_slice(&rows[y][..count]));
        }
    }
}

fn compress_group(rows: &mut [[[u8; 4]; 4 * LANES]; 4], color: bool, lone_channels: &[usize]) {
    let mut words: [i32x8; 16] = from_fn(|n| from_fn(|lane| i32::from_le_bytes(rows[n / 4][4 * lane + n % 4])).into());
    let read = |words: &[i32x8; 16], channel: usize| -> Plane {
        from_fn(|n| ((words[n] >> (8 * channel as i32)) & i32x8::splat(255)).round_float())
    };
    let write = |words: &mut [i32x8; 16], channel: usize, plane: &Plane| {
        for (word, value) in words.iter_mut().zip(plane) {
            let shift = 8 * channel as i32;
            *word = *word & i32x8::splat(!(255 << shift)) | (*value + 0.5).fast_trunc_int() << shift;
        }
    };
    if color {
        let mut planes = from_fn(|channel| read(&words, channel));
        bc1(&mut planes);
        (0..3).for_each(|channel| write(&mut words, channel, &planes[channel]));
    }
    for &channel in lone_channels {
        let plane = bc4(&read(&words, channel));
        write(&mut words, channel, &plane);
    }
    for (n, word) in words.iter().enumerate() {
        (0..LANES).for_each(|lane| rows[n / 4][4 * lane + n % 4] = word.as_array()[lane].to_le_bytes());
    }
}

/// Eight steps from the least value to the greatest.
fn bc4(plane: &Plane) -> Plane {
    let [least, most] = extent(plane);
    let (step, steps_a_unit) = ((most - least) / 7.0, 7.0 / (most - least).fast_max(f32x8::ONE));
    from_fn(|n| least + step * floor((plane[n] - least) * steps_a_unit + 0.5))
}

/// Four steps along a line: first the extent of the colours along their principal axis, and then the
/// least-squares fit to the steps that this gives.
fn bc1(planes: &mut [Plane; 3]) {
    let mean: Rgb = from_fn(|c| sum(|n| planes[c][n]) / 16.0);
    let centred: [Rgb; 16] = from_fn(|n| from_fn(|c| planes[c][n] - mean[c]));
    let axis = principal_axis(&centred);
    let [least, most] = extent(&from_fn(|n| dot(centred[n], axis)));
    let line = |direction: Rgb, ends: [f32x8; 2]| ends.map(|end| quantize(from_fn(|c| mean[c] + direction[c] * end)));
    let first = steps(planes, line(axis, [least, most]));

    let mean_step = sum(|n| first[n]) / 16.0;
    let variance = sum(|n| (first[n] - mean_step) * (first[n] - mean_step));
    let slope = from_fn(|c| sum(|n| first[n] * centred[n][c]) / variance.fast_max(f32x8::HALF));
    let mut ends = line(slope, [-mean_step, 3.0 - mean_step]);
    // With all its texels on one step, a block takes the endpoints that have its mean a third of the way along.
    let is_level = variance.simd_lt(f32x8::HALF);
    if is_level.any() {
        for (c, table) in [0, 1, 0].map(|table| &LEVEL_ENDS[table]).into_iter().enumerate() {
            let pairs = (mean[c] + 0.5).fast_trunc_int().to_array().map(|value| table[value as usize]);
            (0..2)
                .for_each(|end| ends[end][c] = is_level.select(f32x8::from(pairs.map(|pair| pair[end])), ends[end][c]));
        }
    }
    let steps = steps(planes, ends);
    for (c, plane) in planes.iter_mut().enumerate() {
        let step = (ends[1][c] - ends[0][c]) / 3.0;
        *plane = from_fn(|n| ends[0][c] + step * steps[n]);
    }
}

/// By four rounds of power iteration from grey. It has length 1, or 0 where the colours are all the same.
fn principal_axis(centred: &[Rgb; 16]) -> Rgb {
    let [rr, rg, rb, gg, gb, bb] =
        [(0, 0), (0, 1), (0, 2), (1, 1), (1, 2), (2, 2)].map(|(a, b)| sum(|n| centred[n][a] * centred[n][b]));
    // Colours that vary at right angles to grey would send it to nothing, so it leans a little.
    let mut axis = [1.0, 1.001, 0.997].map(f32x8::splat);
    for _ in 0..4 {
        axis = [dot([rr, rg, rb], axis), dot([rg, gg, gb], axis), dot([rb, gb, bb], axis)];
        let scale = 1.0 / dot(axis, axis).sqrt().fast_max(f32x8::splat(1e-12));
        axis = from_fn(|c| axis[c] * scale);
    }
    axis
}

/// The step, from 0 to 3, that is nearest to each texel.
fn steps(planes: &[Plane; 3], [from, to]: [Rgb; 2]) -> Plane {
    let along: Rgb = from_fn(|c| to[c] - from[c]);
    let scale = 3.0 / dot(along, along).fast_max(f32x8::ONE);
    let start = dot(from, along);
    from_fn(|n| floor(clamp((dot(from_fn(|c| planes[c][n]), along) - start) * scale + 0.5, 3.0)))
}

/// The nearest colour that an endpoint can have.
fn quantize(color: Rgb) -> Rgb {
    from_fn(|c| {
        // The margin keeps a whole number from falling to the one below by rounding.
        let code = floor(floor(clamp(color[c] + 1e-3, 255.0)) * (CODES[c] / 255.0) + 0.5);
        floor(code * widening(CODES[c]))
    })
}

/// A code is widened to 8 bits by repeating its bits, which is this factor, rounded down.
fn widening(highest_code: f32) -> f32 {
    let count = highest_code + 1.0;
    256.0 / count + 256.0 / (count * count)
}

/// For 5 and for 6 bits, and each 8-bit value: endpoints that have it a third of the way along. Close
/// ones are preferred, as GPUs may be 3% off between them (Direct3D 11.3, section 19.5.2).
static LEVEL_ENDS: LazyLock<[[[f32; 2]; 256]; 2]> = LazyLock::new(|| {
    [CODES[0], CODES[1]].map(|highest| {
        let ends: Vec<_> = (0..=highest as u32).map(|code| (code as f32 * widening(highest)) as u32).collect();
        from_fn(|value| {
            let near = |reach| ends.iter().copied().filter(move |end| end.abs_diff(value as u32) <= reach);
            let pairs = near(24).flat_map(|far| near(12).map(move |close| [close, far]));
            let error = |&[a, b]: &[u32; 2]| ((2 * a + b) / 3).abs_diff(value as u32) + a.abs_diff(b) * 3 / 100;
            pairs.min_by_key(error).unwrap_or_default().map(|end| end as f32)
        })
    })
});

#[inline(always)]
fn sum(term: impl Fn(usize) -> f32x8) -> f32x8 {
    (0..16).fold(f32x8::ZERO, |sum, n| sum + term(n))
}

#[inline(always)]
fn dot(a: Rgb, b: Rgb) -> f32x8 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn extent(plane: &Plane) -> [f32x8; 2] {
    plane.iter().fold([plane[0]; 2], |[least, most], &value| [least.fast_min(value), most.fast_max(value)])
}

#[inline(always)]
fn clamp(value: f32x8, most: f32) -> f32x8 {
    value.fast_max(f32x8::ZERO).fast_min(f32x8::splat(most))
}

/// Of a value that is not negative.
#[inline(always)]
fn floor(value: f32x8) -> f32x8 {
    value.fast_trunc_int().round_float()
}
