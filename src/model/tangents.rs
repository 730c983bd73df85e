//! Calculated tangents. They point along u, and `cross(normal, tangent) * w` along v.

use bevy_mikktspace::{Geometry, Ops, TangentSpace};
use glam::{Vec2, Vec3};

/// What tangents are made from. `uvs` is empty if the mesh has none.
#[derive(Clone, Copy)]
pub(super) struct Surface<'a> {
    pub positions: &'a [[f32; 3]],
    pub normals: &'a [[f32; 3]],
    pub uvs: &'a [[f32; 2]],
    pub triangles: &'a [[u32; 3]],
}

impl Surface<'_> {
    /// A tangent for each vertex: the mean of its triangles'.
    pub fn at_vertices(self) -> Vec<[f32; 4]> {
        let mut sums = vec![[Vec3::ZERO; 2]; self.positions.len()];
        for triangle in if self.uvs.is_empty() { &[] } else { self.triangles } {
            let [a, b, c] = triangle.map(|vertex| Vec3::from(self.positions[vertex as usize]));
            let (first, second) = (b - a, c - a);
            let [a, b, c] = triangle.map(|vertex| Vec2::from(self.uvs[vertex as usize]));
            let (s, t) = (b - a, c - a);
            let sign = s.perp_dot(t).signum();
            let (u, v) = ((first * t.y - second * s.y) * sign, (second * s.x - first * t.x) * sign);
            for &vertex in triangle {
                let sum = &mut sums[vertex as usize];
                *sum = [sum[0] + u, sum[1] + v];
            }
        }
        let tangent = |(&normal, [u, v]): (&[f32; 3], [Vec3; 2])| {
            let normal = Vec3::from(normal).normalize_or(Vec3::Y);
            let along = (u - normal * normal.dot(u)).try_normalize();
            let along = along.unwrap_or_else(|| normal.any_orthogonal_vector().normalize());
            along.extend(if normal.cross(along).dot(v) > 0.0 { 1.0 } else { -1.0 }).into()
        };
        self.normals.iter().zip(sums).map(tangent).collect()
    }

    /// MikkTSpace's tangent for each corner of each triangle: the one that normal maps are baked for.
    pub fn at_corners(self) -> Vec<[f32; 4]> {
        let unset = TangentSpace::default().tangent_encoded();
        let mut mikk = Mikk { surface: self, tangents: vec![unset; self.triangles.len() * 3] };
        // The error type has no cases.
        _ = bevy_mikktspace::generate_tangents(&mut mikk);
        mikk.tangents
    }
}

struct Mikk<'a> {
    surface: Surface<'a>,
    tangents: Vec<[f32; 4]>,
}

impl Mikk<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.surface.triangles[face][corner] as usize
    }
}

/// The same results on every system.
struct Libm;

impl Ops for Libm {
    fn sqrt(x: f32) -> f32 {
        x.sqrt()
    }

    fn acos(x: f32) -> f32 {
        libm::acosf(x)
    }
}

impl Geometry<Libm> for Mikk<'_> {
    fn num_faces(&self) -> usize {
        self.surface.triangles.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.surface.positions[self.vertex(face, corner)]
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        Vec3::from(self.surface.normals[self.vertex(face, corner)]).normalize_or(Vec3::Y).into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.surface.uvs[self.vertex(face, corner)]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        self.tangents[face * 3 + corner] = space.unwrap_or_default().tangent_encoded();
    }
}
