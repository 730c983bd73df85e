//! What is visible in a picture, however the shader hides things.

use glam::Vec4;
use rayon::prelude::*;

use super::stage::{FULL, Noise, Stage};
use crate::{Frame, Pixels, Renderer, Result};

/// Differences of this many 8-bit levels may be rounding.
pub(super) const SLACK: u8 = 2;
/// By how many levels a pixel must change for an eye to catch it.
pub(super) const NOTICEABLE: u8 = 8;
/// How many equal intervals the main film has, and how many those have that only add to it.
pub(super) const FINE: u32 = 200;
pub(super) const COARSE: u32 = 50;

/// A pixel over a black and over a white background.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pixel {
    /// Red, green, blue and 0 over black, then over white, in one word so that it compares at once.
    colors: u64,
    /// How much the surface changes the backgrounds: 0 for not at all, 255 for wholly. That is its
    /// alpha if it is blended, its brightness if it is added, and its darkness if it multiplies.
    pub presence: u8,
}

impl Pixel {
    fn new(over_black: [u8; 4], over_white: [u8; 4]) -> Self {
        let change = |n: usize| over_black[n].saturating_add(!over_white[n]);
        let word = |color| u64::from(u32::from_le_bytes(color) & 0xff_ffff);
        Self { colors: word(over_black) | word(over_white) << 32, presence: change(0).max(change(1)).max(change(2)) }
    }

    /// Red, green and blue at 0 over black, and at 4 over white.
    pub fn channels(self) -> [u8; 8] {
        self.colors.to_le_bytes()
    }

    pub fn is_gone(self) -> bool {
        self.presence <= 1
    }

    /// Visible by more than rounding could make of a pixel that is gone.
    pub fn is_plain_to_see(self) -> bool {
        self.presence > 1 + 2 * SLACK
    }

    /// The largest difference of a channel.
    pub fn distance(self, other: Self) -> u8 {
        if self.colors == other.colors {
            return 0;
        }
        let (ours, theirs) = (self.channels(), other.channels());
        let change = |n: usize| ours[n].abs_diff(theirs[n]);
        change(0).max(change(1)).max(change(2)).max(change(4)).max(change(5)).max(change(6))
    }
}

/// A picture's pixels.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Look(pub Vec<Pixel>);

impl Look {
    pub fn of(stage: &Stage, control: f32, noise: Noise, side: u32) -> Result<Self> {
        Self::of_frame(stage.renderer, stage.frame(control, noise, side)?)
    }

    /// `frame` must have an 8-bit target.
    pub fn of_frame(renderer: &Renderer, mut frame: Frame) -> Result<Self> {
        let mut over = |background| {
            frame.target.background = background;
            renderer.render(&frame).map(|pixels| match pixels {
                Pixels::Rgba8(image) => image,
                floats => floats.to_display(frame.target.color_space),
            })
        };
        let (black, white) = (over(Vec4::W)?, over(Vec4::ONE)?);
        Ok(Self(
            black
                .as_chunks()
                .0
                .iter()
                .zip(white.as_chunks().0)
                .map(|(&black, &white)| Pixel::new(black, white))
                .collect(),
        ))
    }

    /// How many pixels are not gone.
    pub fn visible(&self) -> usize {
        self.0.iter().filter(|pixel| !pixel.is_gone()).count()
    }

    /// How many pixels differ noticeably from those of `other`.
    pub fn changed(&self, other: &Self) -> usize {
        self.beside(other).filter(|&(ours, theirs)| ours.distance(theirs) > NOTICEABLE).count()
    }

    /// The pixels of two looks, side by side.
    pub fn beside<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (Pixel, Pixel)> {
        self.0.iter().copied().zip(other.0.iter().copied())
    }
}

/// Looks along a sweep, from whole to gone.
pub(super) struct Film {
    pub noise: Noise,
    pub controls: Vec<f32>,
    pub looks: Vec<Look>,
    /// For each pixel, whether any look shows it plainly.
    pub seen: Vec<bool>,
}

impl Film {
    pub fn new(stage: &Stage, controls: Vec<f32>, noise: Noise, side: u32) -> Result<Self> {
        let looks: Vec<_> =
            controls.par_iter().map(|&control| Look::of(stage, control, noise, side)).collect::<Result<_>>()?;
        let mut seen = vec![false; (side * side) as usize];
        for look in &looks {
            seen.iter_mut().zip(&look.0).for_each(|(seen, pixel)| *seen |= pixel.is_plain_to_see());
        }
        Ok(Self { noise, controls, looks, seen })
    }

    /// The whole sweep with the ramp.
    pub fn of_ramp(stage: &Stage, intervals: u32, steps: &[[f32; 2]]) -> Result<Self> {
        Self::new(stage, controls(stage, intervals, steps), Noise::Ramp, FULL)
    }

    pub fn first(&self) -> &Look {
        &self.looks[0]
    }

    /// `pixels` as a share of those that the surface covers.
    pub fn share(&self, pixels: usize) -> f64 {
        pixels as f64 / self.seen.iter().filter(|&&seen| seen).count().max(1) as f64
    }
}

/// An even grid with both sides of each step added, from whole to gone.
pub(super) fn controls(stage: &Stage, intervals: u32, steps: &[[f32; 2]]) -> Vec<f32> {
    let sweep = stage.sweep();
    let mut controls = [&sweep.grid(intervals), steps.as_flattened()].concat();
    sweep.sort(&mut controls);
    controls
}

/// A share as a percentage, with two significant digits or more.
pub(super) fn percent(share: f64) -> String {
    format!("{:.*}%", if share < 0.01 { 2 } else { usize::from(share < 0.1) }, share.min(1.0) * 100.0)
}
