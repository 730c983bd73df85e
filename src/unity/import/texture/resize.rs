//! The size that Unity gives a texture, and resampling to it.

use std::collections::VecDeque;

use wide::f32x4;

use super::texels;
use crate::texture::Level;

/// Unity's `TextureImporterNPOTScale`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum PowerOfTwo {
    None,
    Nearest,
    Larger,
    Smaller,
}

impl PowerOfTwo {
    pub fn round(self, side: u32) -> u32 {
        let (smaller, larger) = (1 << side.ilog2(), side.next_power_of_two());
        match self {
            Self::None => side,
            Self::Nearest if side - smaller < larger - side => smaller,
            Self::Nearest | Self::Larger => larger,
            Self::Smaller => smaller,
        }
    }
}

/// Unity's `TextureResizeAlgorithm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kernel {
    Mitchell,
    Bilinear,
}

impl Kernel {
    /// Resamples across, and then up. Only the rows under the filter are held as floats.
    pub fn resize(self, level: Level, size: [u32; 2]) -> Level {
        if size == level.size {
            return level;
        }
        let [columns, rows] = [0, 1].map(|axis| self.taps(level.size[axis], size[axis]));
        let resampled_row = |y: usize| -> Vec<f32x4> {
            let row = texels::row(&level, y as u32);
            let blend = |(first, weights): &(usize, Vec<f32>)| {
                row[*first..].iter().zip(weights).fold(f32x4::ZERO, |sum, (&texel, &weight)| sum + texel * weight)
            };
            columns.iter().map(blend).collect()
        };
        let (mut window, mut lowest) = (VecDeque::new(), 0);
        texels::from_rows(&level.texels, size, |y| {
            let (first, weights) = &rows[y as usize];
            window.drain(..(first - lowest).min(window.len()));
            lowest = *first;
            window.extend((first + window.len()..first + weights.len()).map(resampled_row));
            let mut sums = vec![f32x4::ZERO; size[0] as usize];
            for (row, &weight) in window.iter().zip(weights) {
                sums.iter_mut().zip(row).for_each(|(sum, &texel)| *sum += texel * weight);
            }
            sums
        })
    }

    fn weight(self, distance: f64) -> f64 {
        match (self, distance.abs()) {
            // Mitchell and Netravali's cubic with B = C = 1/3.
            (Self::Mitchell, x @ ..1.0) => (21.0 * x - 36.0) * x * x + 16.0,
            (Self::Mitchell, x @ ..2.0) => ((36.0 - 7.0 * x) * x - 60.0) * x + 32.0,
            (Self::Bilinear, x @ ..1.0) => 1.0 - x,
            _ => 0.0,
        }
    }

    /// For each of `to` texels along a side of `from`: the first texel that it blends, and the weights from there.
    fn taps(self, from: u32, to: u32) -> Vec<(usize, Vec<f32>)> {
        let step = f64::from(from) / f64::from(to);
        // Mitchell's filter widens to cover what it shrinks. Unity's bilinear one reads two texels, and so aliases.
        let spread = if self == Self::Mitchell { step.max(1.0) } else { 1.0 };
        let taps = |texel: u32| {
            if from == to {
                return (texel as usize, vec![1.0]);
            }
            let centre = (f64::from(texel) + 0.5) * step - 0.5;
            let (first, last) = ((centre - 2.0 * spread).ceil() as u32, ((centre + 2.0 * spread) as u32).min(from - 1));
            let weights: Vec<_> = (first..=last).map(|tap| self.weight((f64::from(tap) - centre) / spread)).collect();
            let sum: f64 = weights.iter().sum();
            (first as usize, weights.iter().map(|weight| (weight / sum) as f32).collect())
        };
        (0..to).map(taps).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Sizing {
    pub rounding: PowerOfTwo,
    /// The longest side.
    pub longest: u32,
    pub kernel: Kernel,
}

impl Sizing {
    /// Keeps every size.
    pub const NONE: Self = Self { rounding: PowerOfTwo::None, longest: u32::MAX, kernel: Kernel::Mitchell };

    /// Each side is rounded, and then both shrink in proportion until the longer fits.
    pub fn size(self, size: [u32; 2]) -> [u32; 2] {
        let size = size.map(|side| self.rounding.round(side));
        let longer = size[0].max(size[1]);
        size.map(|side| ((side * self.longest.min(longer) + longer / 2) / longer).max(1))
    }
}
