//! Cuts a model's polygons into triangles.

use glam::{DVec2, DVec3, Vec3};

/// The most corners of one polygon. Cutting a concave one takes time with the square of them.
pub(super) const MAX_CORNERS: usize = 4096;

/// Adds triangles that cover the polygon and keep its winding. A convex one becomes a fan from its first corner.
pub(super) fn triangulate(corners: &[u32], position: impl Fn(u32) -> [f32; 3], triangles: &mut Vec<[u32; 3]>) {
    if let &[a, b, c] = corners {
        return triangles.push([a, b, c]);
    }
    let point = |corner: u32| Vec3::from(position(corner)).as_dvec3();
    let origin = point(corners[0]);
    let normal: DVec3 = corners.windows(2).map(|pair| (point(pair[0]) - origin).cross(point(pair[1]) - origin)).sum();
    let (across, up) = normal.normalize_or(DVec3::Z).any_orthonormal_pair();
    let flat = |&corner: &u32| (corner, DVec2::new(point(corner).dot(across), point(corner).dot(up)));
    let mut ring: Vec<_> = corners.iter().map(flat).collect();

    let turn = |a: DVec2, b: DVec2, c: DVec2| (b - a).perp_dot(c - a);
    let around = |ring: &[(u32, DVec2)], n: usize| [n + ring.len() - 1, n, n + 1].map(|n| ring[n % ring.len()]);
    // Only a corner that turns inward can lie in a would-be ear.
    let inward: Vec<DVec2> = (0..ring.len())
        .map(|n| around(&ring, n).map(|(_, point)| point))
        .filter_map(|[a, b, c]| (turn(a, b, c) < 0.0).then_some(b))
        .collect();
    let (mut at, mut misses) = (1, 0);
    while ring.len() > 2 {
        let [(first, a), (second, b), (third, c)] = around(&ring, at);
        let inside = |&p: &DVec2| {
            ![a, b, c].contains(&p) && turn(a, b, p) >= 0.0 && turn(b, c, p) >= 0.0 && turn(c, a, p) >= 0.0
        };
        // A polygon that crosses itself may have no ear; what is left of it becomes a fan.
        if misses > ring.len() || (turn(a, b, c) >= 0.0 && !inward.iter().any(inside)) {
            triangles.push([first, second, third]);
            ring.remove(at);
            // Only its neighbours can have become ears.
            at += if inward.is_empty() { 0 } else { ring.len() - 1 };
            misses = if misses > ring.len() + 1 { misses } else { 0 };
        } else {
            (at, misses) = (at + 1, misses + 1);
        }
        at %= ring.len();
    }
}
