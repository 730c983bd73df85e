//! One level of a mip chain, and the box filter that makes the next.

use std::sync::LazyLock;

use arrayvec::ArrayVec;
use image::DynamicImage;

use crate::math::color::{linear_to_srgb, srgb_to_linear};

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

/// The linear light of each 8-bit sRGB code.
static LIGHT: LazyLock<[f64; 256]> = LazyLock::new(|| std::array::from_fn(|code| srgb_to_linear(code as f64 / 255.0)));
/// The linear light at which each 8-bit sRGB code gives way to the next.
static BOUNDS: LazyLock<[f64; 255]> =
    LazyLock::new(|| std::array::from_fn(|code| srgb_to_linear((code as f64 + 0.5 - TIE) / 255.0)));
/// In codes: makes an exact half round up in spite of rounding in the average.
const TIE: f64 = 1e-6;

impl Level {
    pub(super) fn new(mut image: DynamicImage) -> Self {
        let size = [image.width(), image.height()];
        image.apply_orientation(image::metadata::Orientation::FlipVertical);
        let texels = match image.color().bytes_per_pixel() / image.color().channel_count() {
            1 => Texels::Unorm8(image.into_rgba8().as_chunks().0.to_vec()),
            2 => Texels::Unorm16(image.into_rgba16().as_chunks().0.to_vec()),
            _ => Texels::Float(image.into_rgba32f().as_chunks().0.to_vec()),
        };
        Self { size, texels }
    }

    /// The texel as a shader sees it, counting rows from the bottom.
    #[inline]
    pub fn texel(&self, x: u32, y: u32, srgb: bool) -> [f32; 4] {
        self.light(x, y, srgb).map(|channel| channel as f32)
    }

    #[inline]
    fn light(&self, x: u32, y: u32, srgb: bool) -> [f64; 4] {
        let index = y as usize * self.size[0] as usize + x as usize;
        std::array::from_fn(|channel| match (&self.texels, srgb && channel < 3) {
            (Texels::Unorm8(texels), false) => f64::from(texels[index][channel]) / 255.0,
            (Texels::Unorm8(texels), true) => LIGHT[usize::from(texels[index][channel])],
            (Texels::Unorm16(texels), false) => f64::from(texels[index][channel]) / 65535.0,
            (Texels::Unorm16(texels), true) => srgb_to_linear(f64::from(texels[index][channel]) / 65535.0),
            (Texels::Float(texels), _) => f64::from(texels[index][channel]),
        })
    }

    /// The next mip: each texel is the average of the area that it covers, rounded half up.
    pub(super) fn halve(&self, srgb: bool) -> Self {
        let size = self.size.map(|side| (side / 2).max(1));
        let code = |light: f64, channel: usize, max: f64| {
            (if srgb && channel < 3 { linear_to_srgb(light) } else { light }) * max + 0.5 + TIE
        };
        let texels = match &self.texels {
            // The common case needs no floats, and is ten times faster without them.
            Texels::Unorm8(texels) if !srgb && self.size == size.map(|side| side * 2) => {
                Texels::Unorm8(halve_bytes(texels, self.size[0] as usize))
            }
            Texels::Unorm8(_) => {
                Texels::Unorm8(self.averages(size, srgb, |light, channel| match srgb && channel < 3 {
                    true => BOUNDS.partition_point(|&bound| bound <= light) as u8,
                    false => code(light, channel, 255.0) as u8,
                }))
            }
            Texels::Unorm16(_) => {
                Texels::Unorm16(self.averages(size, srgb, |light, channel| code(light, channel, 65535.0) as u16))
            }
            Texels::Float(_) => Texels::Float(self.averages(size, srgb, |light, _| light as f32)),
        };
        Self { size, texels }
    }

    fn averages<T>(&self, size: [u32; 2], srgb: bool, store: impl Fn(f64, usize) -> T) -> Vec<[T; 4]> {
        let [columns, rows] =
            [0, 1].map(|axis| (0..size[axis]).map(|n| covered(n, size[axis], self.size[axis])).collect::<Vec<_>>());
        let area = f64::from(self.size[0]) * f64::from(self.size[1]);
        let average = |row: &Covered, column: &Covered| {
            let mut sum = [0.0; 4];
            for &(y, height) in row {
                for &(x, width) in column {
                    let light = self.light(x, y, srgb);
                    sum = std::array::from_fn(|channel| sum[channel] + light[channel] * (width * height));
                }
            }
            std::array::from_fn(|channel| store(sum[channel] / area, channel))
        };
        rows.iter()
            .flat_map(|row| columns.iter().map(move |column| (row, column)))
            .map(|(row, column)| average(row, column))
            .collect()
    }
}

type Covered = ArrayVec<(u32, f64), 3>;

/// The texels of a side of `large` that texel `n` of `small` covers, with weights that sum to `large`.
fn covered(n: u32, small: u32, large: u32) -> Covered {
    let (from, to) = (n * large, (n + 1) * large);
    (from / small..to.div_ceil(small))
        .map(|texel| (texel, f64::from(to.min((texel + 1) * small) - from.max(texel * small))))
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
