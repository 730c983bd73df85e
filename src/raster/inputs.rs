//! The inputs that mean the same to both rasterizers: derivatives and texture reads.

use crate::ir::{Axis, Lod};
use crate::math::{Domain, Float};
use crate::texture::{Footprint, Layout, Memory, Sampler, Steps, sample};

/// For each lane of a quad (0 1 above 2 3), the lanes whose difference is its derivative.
pub(super) fn derivative_lanes(axis: Axis, fine: bool) -> [[u8; 4]; 2] {
    match (axis, fine) {
        (Axis::X, false) => [[1; 4], [0; 4]],
        (Axis::Y, false) => [[2; 4], [0; 4]],
        (Axis::X, true) => [[1, 1, 3, 3], [0, 0, 2, 2]],
        (Axis::Y, true) => [[2, 3, 2, 3], [0, 1, 0, 1]],
    }
}

/// Reads a texture. `arg` gives the read's arguments, and `implicit` measures the quad's steps in the first two.
pub(super) fn read_texture<D: Domain>(
    memory: &impl Memory<D>,
    (layout, sampler): (Layout, Sampler),
    lod: Lod,
    arg: impl Fn(usize) -> Float<D>,
    implicit: Steps<D>,
) -> [D; 4] {
    let explicit: Steps<D> = &|measure| [2, 4].map(|first| measure([arg(first), arg(first + 1)]));
    let footprint = match lod {
        Lod::Implicit => Footprint::Gradient(implicit, None),
        Lod::Bias => Footprint::Gradient(implicit, Some(arg(2))),
        Lod::Level => Footprint::Level(arg(2)),
        Lod::Gradient => Footprint::Gradient(explicit, None),
    };
    sample(memory, layout, sampler, [arg(0), arg(1)], footprint).map(|channel| channel.0)
}
