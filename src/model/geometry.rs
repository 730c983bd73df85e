//! A mesh in the making, and the normals and tangents that Unity's importer adds to it.

use std::ops::Range;

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use crate::{Attribute, Error, Mesh, Result};

/// Vertices and triangles in Unity's space. A stream is empty, or has a value for each position.
#[derive(Default)]
pub(super) struct Geometry {
    pub positions: Vec<[f32; 3]>,
    /// Those that are zero are calculated.
    pub normals: Vec<[f32; 3]>,
    /// Those that are zero are calculated.
    pub tangents: Vec<[f32; 4]>,
    pub colors: Vec<[f32; 4]>,
    pub uv_sets: Vec<Vec<[f32; 2]>>,
    pub triangles: Vec<[u32; 3]>,
    /// Empty for one submesh of all the triangles.
    pub submeshes: Vec<Range<usize>>,
}

impl Geometry {
    /// From a right-handed space with anticlockwise fronts, as model files have it.
    pub fn mirrored(mut self) -> Self {
        self.positions.iter_mut().chain(&mut self.normals).for_each(|[x, ..]| *x = -*x);
        self.tangents.iter_mut().for_each(|[x, _, _, w]| (*x, *w) = (-*x, -*w));
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        self
    }

    pub fn finish(mut self) -> Result<Mesh> {
        let count = self.positions.len();
        if let Some(index) = self.triangles.as_flattened().iter().find(|&&index| index as usize >= count) {
            return Err(Error::new(format!("vertex index {index} is out of range: the mesh has {count} vertices")));
        }
        self.fill_normals();
        self.fill_tangents();
        let mut mesh = Mesh::new(&self.positions, self.triangles)?
            .with(Attribute::Normal, &self.normals)?
            .with(Attribute::Tangent, &self.tangents)?;
        if !self.colors.is_empty() {
            mesh = mesh.with(Attribute::Color, &self.colors)?;
        }
        for (set, uvs) in (0..).zip(&self.uv_sets) {
            mesh = mesh.with(Attribute::TexCoord(set), uvs)?;
        }
        if self.submeshes.is_empty() { Ok(mesh) } else { mesh.with_submeshes(self.submeshes) }
    }

    fn edges(&self, triangle: [u32; 3]) -> [Vec3; 2] {
        let [a, b, c] = triangle.map(|vertex| Vec3::from(self.positions[vertex as usize]));
        [b - a, c - a]
    }

    /// Smooth normals, weighted by area and shared by vertices in one place, so that UV seams do not show.
    fn fill_normals(&mut self) {
        self.normals.resize(self.positions.len(), [0.0; 3]);
        if !self.normals.contains(&[0.0; 3]) {
            return;
        }
        let mut first_at = FxHashMap::with_capacity_and_hasher(self.positions.len(), Default::default());
        let place = |(vertex, position): (u32, &[f32; 3])| {
            *first_at.entry(position.map(|axis| (axis + 0.0).to_bits())).or_insert(vertex) as usize
        };
        let places: Vec<usize> = (0..).zip(&self.positions).map(place).collect();
        let mut sums = vec![Vec3::ZERO; places.len()];
        for &triangle in &self.triangles {
            let [along, across] = self.edges(triangle);
            triangle.iter().for_each(|&vertex| sums[places[vertex as usize]] += along.cross(across));
        }
        for (normal, place) in self.normals.iter_mut().zip(places).filter(|(normal, _)| **normal == [0.0; 3]) {
            *normal = sums[place].normalize_or(Vec3::Y).into();
        }
    }

    /// Tangents point along u, and `cross(normal, tangent) * w` along v.
    fn fill_tangents(&mut self) {
        self.tangents.resize(self.positions.len(), [0.0; 4]);
        if !self.tangents.contains(&[0.0; 4]) {
            return;
        }
        let mut sums = vec![[Vec3::ZERO; 2]; self.positions.len()];
        if let Some(uvs) = self.uv_sets.first() {
            for &triangle in &self.triangles {
                let [first, second] = self.edges(triangle);
                let [a, b, c] = triangle.map(|vertex| Vec2::from(uvs[vertex as usize]));
                let (s, t) = (b - a, c - a);
                let sign = s.perp_dot(t).signum();
                let (u, v) = ((first * t.y - second * s.y) * sign, (second * s.x - first * t.x) * sign);
                for vertex in triangle {
                    let sum = &mut sums[vertex as usize];
                    *sum = [sum[0] + u, sum[1] + v];
                }
            }
        }
        for ((tangent, &normal), [u, v]) in self.tangents.iter_mut().zip(&self.normals).zip(sums) {
            if *tangent == [0.0; 4] {
                let normal = Vec3::from(normal).normalize_or(Vec3::Y);
                let along = (u - normal * normal.dot(u)).try_normalize();
                let along = along.unwrap_or_else(|| normal.any_orthogonal_vector().normalize());
                *tangent = along.extend(if normal.cross(along).dot(v) > 0.0 { 1.0 } else { -1.0 }).into();
            }
        }
    }
}
