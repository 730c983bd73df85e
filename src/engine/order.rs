//! The order in which a camera draws a frame's objects.

use glam::Vec3;
use rayon::prelude::*;

use super::camera::{Camera, Projection};
use super::frame::Frame;
use crate::pipeline::{CastShadows, DRAWS_A_THREAD, Draw, Queue};

/// One of the frame's draws. Each may have a material of its own, far off in memory. So what the engine's one
/// thread needs of that is fetched here, on many.
#[derive(Clone, Copy)]
pub(super) struct Listed<'a> {
    /// Its place in the frame.
    pub index: usize,
    pub draw: &'a Draw,
    /// See [`crate::pipeline::Shader::id`].
    pub shader: usize,
    pub disables_passes: bool,
}

/// What the camera sees, in the order of drawing: the opaque objects, and the transparent ones.
pub(super) fn sorted(frame: &Frame) -> [Vec<Listed<'_>>; 2] {
    let mut keyed: Vec<_> = (frame.draws.par_iter().with_min_len(DRAWS_A_THREAD).enumerate())
        .map(|(index, draw)| {
            let (shader, disables_passes) = (draw.material.shader().id(), !draw.material.disabled_passes.is_empty());
            let is_hidden = draw.cast_shadows == CastShadows::ShadowsOnly;
            let key = ((is_hidden, is_transparent(draw)), draw.sorting, draw.material.queue);
            (key, -sort_distance(&frame.camera, draw), Listed { index, draw, shader, disables_passes })
        })
        .collect();
    keyed.par_sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let [opaque, seen] =
        [false, true].map(|transparent| keyed.partition_point(|(key, ..)| key.0 <= (false, transparent)));
    [0..opaque, opaque..seen].map(|range| keyed[range].iter().map(|&(.., listed)| listed).collect())
}

pub(super) fn is_transparent(draw: &Draw) -> bool {
    draw.material.queue > Queue::GEOMETRY_LAST
}

fn sort_distance(camera: &Camera, draw: &Draw) -> f64 {
    if !is_transparent(draw) {
        return 0.0;
    }
    let [low, high] = draw.mesh.bounds();
    let centre = draw.transform.as_dmat4() * low.midpoint(high).extend(1.0).as_dvec4();
    let offset = centre.truncate() - camera.position.as_dvec3();
    let distance = match camera.projection {
        Projection::Perspective { .. } => offset.length_squared(),
        Projection::Orthographic { .. } => offset.dot((camera.rotation * Vec3::Z).as_dvec3()),
    };
    // The signs of NaN and zero must not decide the order.
    if distance.is_nan() { 0.0 } else { distance + 0.0 }
}
