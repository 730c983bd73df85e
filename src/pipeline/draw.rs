//! A mesh with a material, placed in the world.

use std::sync::Arc;

use glam::{Mat3, Mat4};

use super::{Material, Mesh, Rect};
use crate::{Error, Result};

/// A submesh, drawn with every pass of a material.
#[derive(Clone, Debug)]
pub struct Draw {
    /// The mesh.
    pub mesh: Arc<Mesh>,
    /// Which of its submeshes is drawn; `None` for all its triangles.
    pub submesh: Option<usize>,
    /// The material.
    pub material: Arc<Material>,
    /// From the mesh's space to the world.
    pub transform: Mat4,
    /// The only pixels that it may change.
    pub scissor: Option<Rect>,
    /// What reports call it.
    pub name: Option<Arc<str>>,
}

impl Draw {
    /// All of `mesh`, placed by `transform`.
    pub fn new(mesh: impl Into<Arc<Mesh>>, material: impl Into<Arc<Material>>, transform: Mat4) -> Self {
        Self { mesh: mesh.into(), submesh: None, material: material.into(), transform, scissor: None, name: None }
    }

    /// The triangles of its submesh.
    pub(crate) fn triangles(&self) -> Result<&[[u32; 3]]> {
        let (triangles, submeshes) = (self.mesh.triangles(), self.mesh.submeshes());
        let Some(index) = self.submesh else { return Ok(triangles) };
        let missing = || Error::new(format!("submesh {index} is out of range: the mesh has {}", submeshes.len()));
        Ok(&triangles[submeshes.get(index).ok_or_else(missing)?.clone()])
    }
}

/// Whether a transform mirrors, so that front faces run anticlockwise.
pub(crate) fn mirrors(transform: &Mat4) -> bool {
    Mat3::from_mat4(*transform).as_dmat3().determinant() < 0.0
}
