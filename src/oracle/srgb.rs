//! The sRGB curve on ranges of colours. Alpha is never converted.

use std::sync::LazyLock;

use wide::f32x4;

use super::color::{Color, rgb};
use crate::math::color::{encode_srgb, srgb_to_linear};
use crate::math::{Float, Scalar};

/// The linear light of each 8-bit code.
pub(super) static LIGHT: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|code| srgb_to_linear(code as f64 / 255.0) as f32));

/// `light`, widened by what an error of so many `codes` on the sRGB side comes to.
#[inline(always)]
pub(super) fn widened(light: Color, codes: f32) -> Color {
    // The curve's slope is at most 2.28 √light, and 1 / 12.92 in its straight part. That bound is
    // concave, so it also holds for a mix of texels.
    let slope = (light.hi.sqrt() * 2.28).fast_max(f32x4::splat(1.0 / 12.92));
    light.widened((slope * (codes / 255.0)) & rgb()).saturate()
}

/// Light in 0..=1, encoded.
#[inline(always)]
pub(super) fn encode(light: f32x4) -> f32x4 {
    rgb().select(light.to_array().map(|channel| encode_srgb(Float::<Scalar>::from(channel)).get()).into(), light)
}
