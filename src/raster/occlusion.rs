//! A coarse depth test, which drops the hidden stamps of a large triangle before they are queued.
//!
//! The routine's own early test costs a tag, a queue entry and a depth for each pixel. This one compares a
//! stamp's stored depths with one bound on the triangle. It keeps no pyramid, which would have to be updated
//! after every batch and would cost most where nothing is hidden. Instead it tries one stamp of a band, and
//! looks at the others only if that one is hidden. Depths that are still queued can only come nearer.

use super::layout::{STAMP, STAMPS, TILE};
use super::record;
use crate::bits::Bits;
use crate::math::{Float, Scalar};
use crate::simd::{Isa, Vector};

/// How many rows of stamps a set of [`Bits`] holds.
pub(super) const BAND: usize = u64::BITS as usize / STAMPS;

/// Those of `stamps`, in the band that starts at `row`, that are wholly behind the tile's `depths`. `offset` is
/// that of the tile's first pixel from the anchor of the triangle with this `record`.
#[inline(always)]
pub(super) fn hidden<I: Isa>(
    isa: I,
    depths: &[Vector],
    record: &[u32],
    offset: [f32; 2],
    row: usize,
    stamps: u64,
) -> u64 {
    let planes = record::PLANES.map(|word| Float(Scalar(record[word])));
    let [start, dx, dy] = planes.depth.map(Float::get);
    // Rounding keeps order, so a plane is nearest at a corner. Nearer is greater.
    let x = if dx > 0.0 { TILE - 1 } else { 0 };
    let y = row * STAMP + if dy > 0.0 { BAND * STAMP - 1 } else { 0 };
    let nearest = planes.depth([offset[0] + x as f32, offset[1] + y as f32].map(Float::from), [0, 0]);
    // Depths are never negative, so their bits are in the same order as they are.
    let bound = isa.splat(!nearest.bits().get());
    let depths = &depths[row * STAMPS..];
    if !((start + dx + dy).is_finite()
        && stamps != 0
        && is_behind(isa, bound, depths[stamps.trailing_zeros() as usize]))
    {
        return 0;
    }
    let mut hidden = 0;
    for stamp in Bits(stamps) {
        hidden |= u64::from(is_behind(isa, bound, depths[stamp])) << stamp;
    }
    hidden
}

/// Whether the depth whose bits are the complement of `bound` is less than all of `depths`.
#[inline(always)]
fn is_behind<I: Isa>(isa: I, bound: I::Ints, depths: Vector) -> bool {
    isa.sign_bits(isa.ints(bytemuck::cast(depths)) + bound) == 0
}
