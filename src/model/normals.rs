//! Calculated normals. Vertices in one place are smoothed together, so that UV seams do not show.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::settings::Smoothing;

/// The most faces that one corner is compared with. Where more meet, as at the tip of a fine cone,
/// an even sample stands for them, so that time does not grow with the square of their number.
const MAX_NEIGHBOURS: usize = 256;

/// A normal for each vertex, smooth across every edge and weighted by area.
pub(super) fn at_vertices(positions: &[[f32; 3]], triangles: &[[u32; 3]]) -> Vec<[f32; 3]> {
    let places = places(positions);
    let mut sums = vec![Vec3::ZERO; places.len()];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|vertex| Vec3::from(positions[vertex as usize]));
        triangle.iter().for_each(|&vertex| sums[places[vertex as usize]] += (b - a).cross(c - a));
    }
    places.iter().map(|&place| sums[place].normalize_or(Vec3::Y).into()).collect()
}

/// A normal for each corner of each triangle, with hard edges where `smoothing` has them.
pub(super) fn at_corners(
    positions: &[[f32; 3]],
    triangles: &[[u32; 3]],
    groups: &[[u32; 3]],
    smoothing: Smoothing,
) -> Vec<[f32; 3]> {
    let places = places(positions);
    let groups = if smoothing.by_groups { groups.as_flattened() } else { &[] };
    let mut corners = Vec::with_capacity(triangles.len() * 3);
    for triangle in triangles {
        let points = triangle.map(|vertex| Vec3::from(positions[vertex as usize]));
        let cross = (points[1] - points[0]).cross(points[2] - points[0]);
        for n in 0..3 {
            let [along, across] = [1, 2].map(|step| (points[(n + step) % 3] - points[n]).normalize_or_zero());
            let area = if smoothing.weigh_area { cross.length() } else { 1.0 };
            let angle = if smoothing.weigh_angle { libm::acosf(along.dot(across).clamp(-1.0, 1.0)) } else { 1.0 };
            let (index, place) = (corners.len(), places[triangle[n] as usize]);
            let group = groups.get(index).copied();
            corners.push(Corner { place, group, index, face: cross.normalize_or_zero(), weight: area * angle });
        }
    }
    corners.sort_unstable_by_key(|corner| (corner.place, corner.group, corner.index));
    let mut normals = vec![[0.0; 3]; corners.len()];
    for fan in corners.chunk_by(|a, b| (a.place, a.group) == (b.place, b.group)) {
        let degrees = fan[0].group.map_or(smoothing.angle, |group| if group == 0 { 0.0 } else { 180.0 });
        // The slack keeps faces together that are at the very angle, or in one plane, in spite of rounding.
        let least_cosine = libm::cosf(degrees.to_radians()) - 1e-6;
        for corner in fan {
            let others = fan.iter().step_by(fan.len().div_ceil(MAX_NEIGHBOURS));
            let smooth = others.filter(|other| other.face.dot(corner.face) >= least_cosine);
            let sum: Vec3 = smooth.map(|other| other.face * other.weight).sum();
            normals[corner.index] = sum.normalize_or(corner.face.normalize_or(Vec3::Y)).into();
        }
    }
    normals
}

struct Corner {
    place: usize,
    group: Option<u32>,
    /// Among all the triangles' corners.
    index: usize,
    /// Its triangle's normal.
    face: Vec3,
    weight: f32,
}

/// For each vertex, the first that has its position.
fn places(positions: &[[f32; 3]]) -> Vec<usize> {
    let mut first_at = FxHashMap::with_capacity_and_hasher(positions.len(), Default::default());
    let place = |(vertex, position): (u32, &[f32; 3])| {
        *first_at.entry(position.map(|axis| (axis + 0.0).to_bits())).or_insert(vertex) as usize
    };
    (0..).zip(positions).map(place).collect()
}
