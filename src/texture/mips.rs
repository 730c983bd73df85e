//! One image of a mip chain, and the box filter that makes the next.

use std::ops::Range;
use std::sync::LazyLock;

use arrayvec::ArrayVec;
use bytemuck::{Pod, pod_read_unaligned};
use glam::DVec4;
use image::DynamicImage;
use image::buffer::ConvertBuffer;

use super::layout::TexelFormat;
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

/// An image that lies in a [`Level`] or in a texture's store.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub size: [u32; 2],
    pub format: TexelFormat,
    /// The bytes from one row to the next.
    pub pitch: usize,
    /// From the first texel of the bottom row on.
    pub bytes: &'a [u8],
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
    pub fn new(mut image: DynamicImage) -> Self {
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

    pub fn view(&self) -> View<'_> {
        let (format, bytes) = match &self.texels {
            Texels::Unorm8(texels) => (TexelFormat::Rgba8, texels.as_flattened()),
            Texels::Unorm16(texels) => (TexelFormat::Rgba16, bytemuck::cast_slice(texels)),
            Texels::Float(texels) => (TexelFormat::Rgba32f, bytemuck::cast_slice(texels)),
        };
        View { size: self.size, format, pitch: self.size[0] as usize * format.bytes(), bytes }
    }

    /// The same texels in `format`, which is no narrower than their own.
    pub(super) fn widened(self, format: TexelFormat) -> Self {
        let texels = match (self.texels, format) {
            (Texels::Unorm8(texels), TexelFormat::Rgba16) => {
                Texels::Unorm16(texels.iter().map(|texel| texel.map(|code| u16::from(code) * 257)).collect())
            }
            (Texels::Unorm8(texels), TexelFormat::Rgba32f) => {
                Texels::Float(texels.iter().map(|texel| texel.map(|code| f32::from(code) / 255.0)).collect())
            }
            (Texels::Unorm16(texels), TexelFormat::Rgba32f) => {
                Texels::Float(texels.iter().map(|texel| texel.map(|code| f32::from(code) / 65535.0)).collect())
            }
            (texels, _) => texels,
        };
        Self { texels, ..self }
    }

    /// The next mip. With `srgb` it is averaged in linear light.
    pub fn halve(&self, srgb: bool) -> Self {
        average(&[(self.view(), 1.0)], srgb)
    }
}

impl<'a> View<'a> {
    /// The bytes of a row, counting from the bottom.
    #[inline(always)]
    pub fn row(&self, y: u32) -> &'a [u8] {
        &self.bytes[y as usize * self.pitch..][..self.size[0] as usize * self.format.bytes()]
    }

    /// The texel as a shader sees it.
    #[inline]
    pub fn texel(&self, x: u32, y: u32, srgb: bool) -> [f32; 4] {
        let mut texel = [0.0; 4];
        self.decode(y, x..x + 1, srgb, |light| texel = light.map(|channel| channel as f32));
        texel
    }

    /// Shows `take` some of a row's texels as a shader sees them, but more precisely.
    #[inline(always)]
    fn decode(&self, y: u32, columns: Range<u32>, srgb: bool, mut take: impl FnMut([f64; 4])) {
        fn each<T: Pod>(row: &[u8], columns: Range<u32>) -> impl Iterator<Item = T> {
            let [start, end] = [columns.start, columns.end].map(|x| x as usize * size_of::<T>());
            row[start..end].chunks_exact(size_of::<T>()).map(pod_read_unaligned)
        }
        let row = self.row(y);
        match self.format {
            TexelFormat::Rgba8 => {
                let [plain, color] = [&LIGHT[0], &LIGHT[usize::from(srgb)]];
                for [r, g, b, a] in each::<[u8; 4]>(row, columns) {
                    take([color[usize::from(r)], color[usize::from(g)], color[usize::from(b)], plain[usize::from(a)]]);
                }
            }
            TexelFormat::Rgba16 => each(row, columns).for_each(|texel: [u16; 4]| {
                let [r, g, b, a] = texel.map(|code| f64::from(code) / 65535.0);
                take(if srgb { [srgb_to_linear(r), srgb_to_linear(g), srgb_to_linear(b), a] } else { [r, g, b, a] });
            }),
            TexelFormat::Rgba32f => each(row, columns).for_each(|texel: [f32; 4]| take(texel.map(f64::from))),
            TexelFormat::R32f => each(row, columns).for_each(|depth: f32| take([depth.into(), 0.0, 0.0, 1.0])),
        }
    }
}

/// The mip below `images`, which are of one size and format and have weights that sum to 1. Each
/// texel is the average of the area that it covers, rounded half up.
pub(super) fn average(images: &[(View, f64)], srgb: bool) -> Level {
    let first = images[0].0;
    let size = first.size.map(|side| (side / 2).max(1));
    let round = |fraction: f64, max: f64| fraction * max + 0.5 + TIE;
    let texels = match first.format {
        // The common case needs no floats, and is several times faster without them.
        TexelFormat::Rgba8 if !srgb && images.len() == 1 && first.size == size.map(|side| side * 2) => {
            Texels::Unorm8(halve_bytes(first))
        }
        TexelFormat::Rgba8 if srgb => {
            let codes = &*CODES;
            Texels::Unorm8(averages(images, size, srgb, |[r, g, b, a]| {
                [codes.of(r), codes.of(g), codes.of(b), round(a, 255.0) as u8]
            }))
        }
        TexelFormat::Rgba8 => {
            Texels::Unorm8(averages(images, size, srgb, |light| light.map(|channel| round(channel, 255.0) as u8)))
        }
        TexelFormat::Rgba16 => Texels::Unorm16(averages(images, size, srgb, |light @ [r, g, b, a]| {
            if srgb { [linear_to_srgb(r), linear_to_srgb(g), linear_to_srgb(b), a] } else { light }
                .map(|channel| round(channel, 65535.0) as u16)
        })),
        TexelFormat::Rgba32f | TexelFormat::R32f => {
            Texels::Float(averages(images, size, srgb, |light| light.map(|channel| channel as f32)))
        }
    };
    Level { size, texels }
}

fn averages<T>(images: &[(View, f64)], size: [u32; 2], srgb: bool, store: impl Fn([f64; 4]) -> T) -> Vec<T> {
    let [width, height] = images[0].0.size;
    let columns: Vec<_> = (0..size[0]).map(|x| covered(x, size[0], width)).collect();
    let mut averages = Vec::with_capacity(size[0] as usize * size[1] as usize);
    let mut sums = vec![DVec4::ZERO; width as usize];
    for y in 0..size[1] {
        sums.fill(DVec4::ZERO);
        for (image, share) in images {
            for (row, weight) in covered(y, size[1], height) {
                let (mut sums, weight) = (sums.iter_mut(), weight * share);
                image.decode(row, 0..width, srgb, |light| {
                    sums.next().into_iter().for_each(|sum| *sum += DVec4::from(light) * weight)
                });
            }
        }
        let average =
            |column: &Covered| column.iter().fold(DVec4::ZERO, |sum, &(x, weight)| sum + sums[x as usize] * weight);
        averages.extend(columns.iter().map(|column| store(average(column).into())));
    }
    averages
}

/// Groups channels in fours, in place where the allocation allows.
fn texels<T: Pod>(channels: Vec<T>) -> Vec<[T; 4]> {
    bytemuck::try_cast_vec(channels).unwrap_or_else(|(_, channels)| channels.as_chunks().0.to_vec())
}

type Covered = ArrayVec<(u32, f64), 3>;

/// The texels of a side of `large` that texel `n` of `small` covers, with weights that sum to 1.
pub(super) fn covered(n: u32, small: u32, large: u32) -> Covered {
    let (from, to) = (n * large, (n + 1) * large);
    (from / small..to.div_ceil(small))
        .map(|texel| (texel, f64::from(to.min((texel + 1) * small) - from.max(texel * small)) / f64::from(large)))
        .collect()
}

fn halve_bytes(image: View) -> Vec<[u8; 4]> {
    let mut halved = Vec::with_capacity(image.size[0] as usize * image.size[1] as usize / 4);
    for y in (0..image.size[1]).step_by(2) {
        let [lower, upper] = [y, y + 1].map(|y| image.row(y).as_chunks::<4>().0.as_chunks::<2>().0);
        halved.extend(lower.iter().zip(upper).map(|([a, b], [c, d])| {
            std::array::from_fn(|n| (([a, b, c, d].iter().map(|texel| u16::from(texel[n])).sum::<u16>() + 2) / 4) as u8)
        }));
    }
    halved
}
