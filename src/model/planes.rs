//! Fills a mesh's streams on all threads, in the layout that the mesh keeps.

use glam::Vec3;
use rayon::prelude::*;

/// Vertices to a task: a multiple of 4, so that a particle's corners stay together.
const CHUNK: usize = 4096;

/// Makes `count` lists with a value for each vertex, of which the first three are the position, and
/// their bounds. `fill` gets the index of a first vertex, and a piece of each list from there on.
pub(crate) fn fill(
    count: usize,
    vertices: usize,
    fill: impl Fn(usize, &mut [&mut [f32]]) + Sync,
) -> (Vec<Vec<f32>>, [Vec3; 2]) {
    let mut planes: Vec<_> = (0..count).map(|_| vec![0.0; vertices]).collect();
    let mut chunks: Vec<_> = planes.iter_mut().map(|plane| plane.chunks_mut(CHUNK)).collect();
    let tasks: Vec<Vec<_>> = std::iter::from_fn(|| chunks.iter_mut().map(Iterator::next).collect()).collect();
    let boxes = tasks.into_par_iter().enumerate().map(|(task, mut pieces)| {
        fill(task * CHUNK, &mut pieces);
        let [x, y, z] = [0, 1, 2].map(|axis| extent(pieces[axis]));
        [0, 1].map(|end| Vec3::new(x[end], y[end], z[end]))
    });
    let bounds = boxes.reduce_with(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
    (planes, bounds)
}

/// The least and the greatest value that is not NaN.
fn extent(values: &[f32]) -> [f32; 2] {
    // Eight at a time, and with bare comparisons, so that the loop is vectorised.
    let (mut least, mut most) = ([f32::INFINITY; 8], [f32::NEG_INFINITY; 8]);
    let (groups, rest) = values.as_chunks::<8>();
    for group in groups {
        for lane in 0..8 {
            least[lane] = if group[lane] < least[lane] { group[lane] } else { least[lane] };
            most[lane] = if group[lane] > most[lane] { group[lane] } else { most[lane] };
        }
    }
    let fold = |lanes: [f32; 8], pick: fn(f32, f32) -> f32| lanes.iter().chain(rest).copied().fold(lanes[0], pick);
    [fold(least, f32::min), fold(most, f32::max)]
}
