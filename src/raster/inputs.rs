//! The inputs that mean the same to both rasterizers: derivatives and texture reads.

use crate::ir::{Axis, Lod};
use crate::math::{Domain, Float};
use crate::texture::{self, Layout, Memory, Read, Sampler, Steps, sample};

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
    implicit: PlaneSteps<D>,
) -> [D; 4] {
    let read = Read::plain(match lod {
        Lod::Implicit => texture::Lod::Implicit,
        Lod::Bias => texture::Lod::Bias,
        Lod::Level => texture::Lod::Level,
        Lod::Gradient => texture::Lod::Gradient,
    });
    let args: Vec<_> = (0..read.arguments()).map(arg).collect();
    let steps: Steps<D> = &|measure| implicit(&|[du, dv]| measure([du, dv, 0.0.into()]));
    sample(memory, (layout, sampler.into()), read, &args, steps).map(|channel| channel.0)
}

type PlaneSteps<'a, D> = &'a dyn Fn(&dyn Fn([Float<D>; 2]) -> Float<D>) -> [Float<D>; 2];
