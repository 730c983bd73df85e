//! One level of a mip chain, and the box filter that makes the next.

use std::ops::Range;
use std::sync::LazyLock;

use arrayvec::ArrayVec;
use glam::DVec4;
use image::DynamicImage;
use image::buffer::ConvertBuffer;

use crate::math::color::{linear_to_srgb, srgb_to_linear};

/// How an image holds a channel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    Eight,
    Sixteen,
    Float,
}

impl Depth {
    pub fn of(image: &DynamicImage) -> Self {
        match image.color().bytes_per_pixel() / image.color().channel_count() {
            1 => Self::Eight,
            2 => Self::Sixteen,
            _ => Self::Float,
        }
    }
}

/// RGBA texels, bottom row first.
#[derive(Debug)]
pub(crate) enum Texels {
    Unorm8(Vec<[u8; 4]>),
    Unorm16(Vec<[u16; 4]>),
    Float(Vec<[f32; 4]>),
}

#[derive(Debug)]
pub(crate) struct Level {
    pub size: [u32; 2],
    pub texels: Texels,
}

/// What each 8-bit code stands for: plainly, and in sRGB.
static LIGHT: LazyLock<[[f64; 256]; 2]> = LazyLock::new(|| {
    [|fraction| fraction, srgb_to_linear].map(|curve| std::array::from_fn(|code| curve(code as f64 / 255.0)))
});
static CODES: LazyLock<SrgbCodes> = LazyLock::new(SrgbCodes::new);
/// In codes: makes an exact half round up in spite of rounding in the average.
const TIE: f64 = 1e-6;

/// Finds the nearest 8-bit sRGB code with no powers.
struct SrgbCodes {
    /// The linear light at which each code gives way to the next.
    bounds: [f64; 256],
    /// The code at each step of light. Steps are finer than codes, so each holds at most one bound.
    steps: [u8; 4097],
}

impl SrgbCodes {
    fn new() -> Self {
        let bounds = std::array::from_fn(|code| srgb_to_linear((code as f64 + 0.5 - TIE) / 255.0));
        Self {
            bounds,
            steps: std::array::from_fn(|step| bounds.partition_point(|&bound| bound <= step as f64 / 4096.0) as u8),
        }
    }

    /// `light` is in 0..=1.
    #[inline(always)]
    fn of(&self, light: f64) -> u8 {
        let code = self.steps[((light * 4096.0) as i32 as usize).min(4096)];
        code + u8::from(light >= self.bounds[usize::from(code)])
    }
}

impl Level {
    pub(super) fn new(mut image: DynamicImage) -> Self {
        let size = [image.width(), image.height()];
        image.apply_orientation(image::metadata::Orientation::FlipVertical);
        // `into_rgba8` and its like take grey through floats, which is several times slower.
        let image = match image {
            DynamicImage::ImageLuma8(grey) => DynamicImage::ImageRgba8(grey.convert()),
            DynamicImage::ImageLumaA8(grey) => DynamicImage::ImageRgba8(grey.convert()),
            DynamicImage::ImageLuma16(grey) => DynamicImage::ImageRgba16(grey.convert()),
            DynamicImage::ImageLumaA16(grey) => DynamicImage::ImageRgba16(grey.convert()),
            color => color,
        };
        let texels = match Depth::of(&image) {
            Depth::Eight => Texels::Unorm8(texels(image.into_rgba8().into_raw())),
            Depth::Sixteen => match image.into_rgba16() {
                // An 8-bit image that was saved with 16 bits gives the same picture as before.
                deep if deep.iter().all(|code| code % 257 == 0) => {
                    Texels::Unorm8(texels(deep.iter().map(|&code| code as u8).collect()))
                }
                deep => Texels::Unorm16(texels(deep.into_raw())),
            },
            Depth::Float => Texels::Float(texels(image.into_rgba32f().into_raw())),
        };
        Self { size, texels }
    }

    /// The texel as a shader sees it, counting rows from the bottom.
    #[inline]
    pub fn texel(&self, x: u32, y: u32, srgb: bool) -> [f32; 4] {
        let mut texel = [0.0; 4];
        self.decode(y, x..x + 1, srgb, |light| texel = light.map(|channel| channel as f32));
        texel
    }

    /// Shows `take` some of a row's texels as a shader sees them, but more precisely.
    #[inline(always)]
    pub(super) fn decode(&self, y: u32, columns: Range<u32>, srgb: bool, mut take: impl FnMut([f64; 4])) {
        let start = y as usize * self.size[0] as usize;
        let range = start + columns.start as usize..start + columns.end as usize;
        match &self.texels {
            Texels::Unorm8(texels) => {
                let [plain, color] = [&LIGHT[0], &LIGHT[usize::from(srgb)]];
                for &[r, g, b, a] in &texels[range] {
                    take([color[usize::from(r)], color[usize::from(g)], color[usize::from(b)], plain[usize::from(a)]]);
                }
            }
            Texels::Unorm16(texels) => texels[range].iter().for_each(|texel| {
                let [r, g, b, a] = texel.map(|code| f64::from(code) / 65535.0);
                take(if srgb { [srgb_to_linear(r), srgb_to_linear(g), srgb_to_linear(b), a] } else { [r, g, b, a] });
            }),
            Texels::Float(texels) => texels[range].iter().for_each(|texel| take(texel.map(f64::from))),
        }
    }

    /// The next mip: each texel is the average of the area that it covers, rounded half up.
    pub(super) fn halve(&self, srgb: bool) -> Self {
        let size = self.size.map(|side| (side / 2).max(1));
        let round = |fraction: f64, max: f64| fraction * max + 0.5 + TIE;
        let texels = match &self.texels {
            // The common case needs no floats, and is several times faster without them.
            Texels::Unorm8(texels) if !srgb && self.size == size.map(|side| side * 2) => {
                Texels::Unorm8(halve_bytes(texels, self.size[0] as usize))
            }
            Texels::Unorm8(_) if srgb => {
                let codes = &*CODES;
                Texels::Unorm8(self.averages(size, srgb, |[r, g, b, a]| {
                    [codes.of(r), codes.of(g), codes.of(b), round(a, 255.0) as u8]
                }))
            }
            Texels::Unorm8(_) => {
                Texels::Unorm8(self.averages(size, srgb, |light| light.map(|channel| round(channel, 255.0) as u8)))
            }
            Texels::Unorm16(_) => Texels::Unorm16(self.averages(size, srgb, |light @ [r, g, b, a]| {
                if srgb { [linear_to_srgb(r), linear_to_srgb(g), linear_to_srgb(b), a] } else { light }
                    .map(|channel| round(channel, 65535.0) as u16)
            })),
            Texels::Float(_) => Texels::Float(self.averages(size, srgb, |light| light.map(|channel| channel as f32))),
        };
        Self { size, texels }
    }

    fn averages<T>(&self, size: [u32; 2], srgb: bool, store: impl Fn([f64; 4]) -> T) -> Vec<T> {
        let columns: Vec<_> = (0..size[0]).map(|x| covered(x, size[0], self.size[0])).collect();
        let mut averages = Vec::with_capacity(size[0] as usize * size[1] as usize);
        let mut sums = vec![DVec4::ZERO; self.size[0] as usize];
        for y in 0..size[1] {
            sums.fill(DVec4::ZERO);
            for (row, weight) in covered(y, size[1], self.size[1]) {
                let mut sums = sums.iter_mut();
                self.decode(row, 0..self.size[0], srgb, |light| {
                    sums.next().into_iter().for_each(|sum| *sum += DVec4::from(light) * weight)
                });
            }
            let average =
                |column: &Covered| column.iter().fold(DVec4::ZERO, |sum, &(x, weight)| sum + sums[x as usize] * weight);
            averages.extend(columns.iter().map(|column| store(average(column).into())));
        }
        averages
    }
}

/// Groups channels in fours, in place where the allocation allows.
fn texels<T: bytemuck::Pod>(channels: Vec<T>) -> Vec<[T; 4]> {
    bytemuck::try_cast_vec(channels).unwrap_or_else(|(_, channels)| channels.as_chunks().0.to_vec())
}

type Covered = ArrayVec<(u32, f64), 3>;

/// The texels of a side of `large` that texel `n` of `small` covers, with weights that sum to 1.
fn covered(n: u32, small: u32, large: u32) -> Covered {
    let (from, to) = (n * large, (n + 1) * large);
    (from / small..to.div_ceil(small))
        .map(|texel| (texel, f64::from(to.min((texel + 1) * small) - from.max(texel * small)) / f64::from(large)))
        .collect()
}

fn halve_bytes(texels: &[[u8; 4]], width: usize) -> Vec<[u8; 4]> {
    let mut halved = Vec::with_capacity(texels.len() / 4);
    for rows in texels.chunks_exact(2 * width) {
        let [lower, upper] = [&rows[..width], &rows[width..]].map(|row| row.as_chunks::<2>().0);
        halved.extend(lower.iter().zip(upper).map(|([a, b], [c, d])| {
            std::array::from_fn(|n| (([a, b, c, d].iter().map(|texel| u16::from(texel[n])).sum::<u16>() + 2) / 4) as u8)
        }));
    }
    halved
}
