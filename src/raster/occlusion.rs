//! A coarse depth test, which drops the hidden stamps of a large triangle before they are queued.
//!
//! The routine's own early test costs a tag, a queue entry and a depth for each pixel. This one compares a
//! stamp's stored depths with one bound on the triangle. It keeps no pyramid, which would have to be updated
//! after every batch and would cost most where nothing is hidden. Instead it tries one stamp of a band, and
//! looks at the others only if that one is hidden. Depths that are still queued can only come nearer.

use super::layout::STAMPS;
use super::record::{self, Header};
use super::triangle::offset_from;
use super::unrolled::unrolled;
use crate::bits::Bits;
use crate::simd::{Isa, Vector};

/// How many rows of stamps a set of [`Bits`] holds.
pub(super) const BAND: usize = u64::BITS as usize / STAMPS;

/// Bounds on the depths of some fragments, as bits: depths are never negative, so those are in the same order.
/// Nearer is greater.
#[derive(Clone, Copy)]
pub(super) struct Depths {
    pub farthest: i32,
    pub nearest: i32,
}

impl Depths {
    /// Those of the triangle with this `record`, in a box of this `size` from the pixel `origin`.
    #[inline(always)]
    pub fn of(record: &[u32], origin: [i32; 2], size: [usize; 2]) -> Self {
        let Header { positions, pixels } = Header::read(record);
        let first = unrolled!([0, 1], |axis| i32::from(pixels[0][axis]).max(origin[axis]));
        let last = unrolled!([0, 1], |axis| i32::from(pixels[1][axis]).min(origin[axis] + size[axis] as i32 - 1));
        let [start, dx, dy] = unrolled!([0, 1, 2], |n| f32::from_bits(record[record::PLANES.depth[n]]));
        let [[left, top], [right, bottom]] = unrolled!([first, last], |pixel| offset_from(positions[0], pixel));
        let centre = start + dx * ((left + right) / 2.0) + dy * ((top + bottom) / 2.0);
        let [dx, dy] = [dx.abs(), dy.abs()];
        // The margin is several times what rounding can change, here and in the routine.
        let terms = start.abs() + dx * (left.abs() + right.abs()) + dy * (top.abs() + bottom.abs());
        let margin = 16.0 * f32::EPSILON * terms + f32::MIN_POSITIVE;
        let reach = (dx * (right - left) + dy * (bottom - top)) / 2.0 + margin;
        // A plane that is not finite gives NaN or infinity, and so the whole range.
        let bounds = [(centre - reach).max(0.0), (centre + reach).min(1.0)];
        let [farthest, nearest] =
            unrolled!([0, 1], |end| (bounds[end].to_bits() as i32).clamp(0, 1f32.to_bits() as i32));
        Self { farthest, nearest }
    }
}

/// Those of a band's `stamps` in which all `stored` depths are nearer than a triangle's `nearest`.
#[inline(always)]
pub(super) fn hidden<I: Isa>(isa: I, nearest: i32, stored: &[Vector], stamps: u64) -> u64 {
    let bound = isa.splat(!nearest);
    if stamps == 0 || !is_behind(isa, bound, stored[stamps.trailing_zeros() as usize]) {
        return 0;
    }
    let mut hidden = 0;
    for stamp in Bits(stamps) {
        hidden |= u64::from(is_behind(isa, bound, stored[stamp])) << stamp;
    }
    hidden
}

/// Whether the depth whose bits are the complement of `bound` is less than all of `depths`.
#[inline(always)]
fn is_behind<I: Isa>(isa: I, bound: I::Ints, depths: Vector) -> bool {
    isa.sign_bits(isa.ints(bytemuck::cast(depths)) + bound) == 0
}
