//! What a derivative is, to both rasterizers.

use crate::ir::Axis;

/// For each lane of a quad (0 1 above 2 3), the lanes whose difference is its derivative.
pub(super) fn derivative_lanes(axis: Axis, fine: bool) -> [[u8; 4]; 2] {
    match (axis, fine) {
        (Axis::X, false) => [[1; 4], [0; 4]],
        (Axis::Y, false) => [[2; 4], [0; 4]],
        (Axis::X, true) => [[1, 1, 3, 3], [0, 0, 2, 2]],
        (Axis::Y, true) => [[2, 3, 2, 3], [0, 1, 0, 1]],
    }
}
