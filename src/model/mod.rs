//! Meshes and models: Unity's primitives, and OBJ, glTF and FBX files as Unity imports them.

mod geometry;
mod obj;
mod polygon;
mod primitive;

use std::path::Path;
use std::sync::Arc;

pub use primitive::Primitive;

use crate::{Error, Mesh, Result, file};

/// The meshes of a file.
#[derive(Debug)]
pub struct Model {
    pub(crate) mesh: Arc<Mesh>,
}

impl Model {
    /// Reads an `.obj` file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if !file::has_extension(path, "obj") {
            return Err(Error::in_file(path, "a model's name must end in .obj"));
        }
        obj::open(path).map(|(mesh, _)| Self { mesh: Arc::new(mesh) })
    }
}

impl From<Primitive> for Model {
    fn from(primitive: Primitive) -> Self {
        Self { mesh: primitive.mesh() }
    }
}
