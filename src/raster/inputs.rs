//! The inputs that mean the same to both rasterizers: derivatives and texture footprints.

use crate::ir::{Axis, Lod};
use crate::math::{Domain, Float};
use crate::texture::Footprint;

/// For each lane of a quad (0 1 above 2 3), the lanes whose difference is its derivative.
pub(super) fn derivative_lanes(axis: Axis, fine: bool) -> [[u8; 4]; 2] {
    match (axis, fine) {
        (Axis::X, false) => [[1; 4], [0; 4]],
        (Axis::Y, false) => [[2; 4], [0; 4]],
        (Axis::X, true) => [[1, 1, 3, 3], [0, 0, 2, 2]],
        (Axis::Y, true) => [[2, 3, 2, 3], [0, 1, 0, 1]],
    }
}

/// The footprint of a texture read. `arg` gives its arguments, and `derivative` their coarse derivatives.
pub(super) fn footprint<D: Domain>(
    lod: Lod,
    arg: impl Fn(usize) -> Float<D>,
    derivative: impl Fn(usize, Axis) -> Float<D>,
) -> Footprint<D> {
    let implicit = || [Axis::X, Axis::Y].map(|axis| [derivative(0, axis), derivative(1, axis)]);
    match lod {
        Lod::Implicit => Footprint::Gradient(implicit(), None),
        Lod::Bias => Footprint::Gradient(implicit(), Some(arg(2))),
        Lod::Level => Footprint::Level(arg(2)),
        Lod::Gradient => Footprint::Gradient([[arg(2), arg(3)], [arg(4), arg(5)]], None),
    }
}
