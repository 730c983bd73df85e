//! The order in which a camera draws a frame's objects.

use glam::Vec3;
use rayon::prelude::*;

use super::camera::{Camera, Projection};
use super::frame::Frame;
use crate::pipeline::{CastShadows, DRAWS_A_THREAD, Draw, Queue};

/// One of the frame's draws, with its index there.
pub(super) type Listed<'a> = (usize, &'a Draw);

/// What the camera sees, in the order of drawing: the opaque objects, and the transparent ones.
pub(super) fn sorted(frame: &Frame) -> [Vec<Listed<'_>>; 2] {
    let key = |draw: &Draw| (is_transparent(draw), draw.sorting, draw.material.queue);
    let mut keys: Vec<_> = (frame.draws.par_iter().with_min_len(DRAWS_A_THREAD).enumerate())
        .filter(|(_, draw)| draw.cast_shadows != CastShadows::ShadowsOnly)
        .map(|(index, draw)| (key(draw), -sort_distance(&frame.camera, draw), index))
        .collect();
    keys.par_sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let (opaque, transparent) = keys.split_at(keys.partition_point(|((transparent, ..), ..)| !transparent));
    [opaque, transparent].map(|keys| keys.iter().map(|&(.., index)| (index, &frame.draws[index])).collect())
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
