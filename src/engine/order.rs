//! The order in which a camera draws a frame's objects.

use glam::Vec3;
use rayon::prelude::*;

use super::camera::{Camera, Projection};
use super::frame::Frame;
use crate::pipeline::{DRAWS_A_THREAD, Draw, Queue};

/// The indices of the frame's draws: by queue, and back to front in the transparent ones.
pub(super) fn sorted(frame: &Frame) -> impl IndexedParallelIterator<Item = usize> + use<> {
    let mut keys: Vec<_> = (frame.draws.par_iter().with_min_len(DRAWS_A_THREAD).enumerate())
        .map(|(index, draw)| (draw.material.queue, -sort_distance(&frame.camera, draw), index))
        .collect();
    keys.par_sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    keys.into_par_iter().with_min_len(DRAWS_A_THREAD).map(|(.., index)| index)
}

fn sort_distance(camera: &Camera, draw: &Draw) -> f64 {
    if draw.material.queue <= Queue::GEOMETRY_LAST {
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
