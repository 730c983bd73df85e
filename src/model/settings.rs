//! The choices of Unity's model importer.

use std::ops::Range;

/// How a file becomes a model. The default is for a file with no `.meta` file, and takes it as it is.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "fbx"), expect(dead_code))]
pub(crate) struct ModelSettings {
    pub scale: f32,
    /// Whether the file's unit is converted to metres, and not taken for one.
    pub convert_units: bool,
    /// Whether the file's axes are converted in the vertices, and not by turning the top nodes.
    pub bake_axes: bool,
    /// Whether hidden nodes are left out.
    pub visibility: bool,
    pub blend_shapes: bool,
    /// Whether the first two UV sets change places.
    pub swap_uvs: bool,
    pub normals: Normals,
    /// How normals are calculated. `None` smooths across every edge.
    pub smoothing: Option<Smoothing>,
    pub tangents: Tangents,
    /// Whether a skinned mesh's object space is its root bone's, and not the model's.
    pub root_bones: bool,
    pub clips: Vec<ClipRange>,
    /// Whether an OBJ file has a mesh for each group and its `.mtl` file is read, as for a prefab.
    pub obj_groups: bool,
}

impl Default for ModelSettings {
    fn default() -> Self {
        Self {
            scale: 1.0,
            convert_units: true,
            bake_axes: false,
            visibility: true,
            blend_shapes: true,
            swap_uvs: false,
            normals: Normals::Import,
            smoothing: None,
            tangents: Tangents::Average,
            root_bones: false,
            clips: Vec::new(),
            obj_groups: false,
        }
    }
}

/// Where normals come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Normals {
    /// The file's. Those that it lacks are calculated.
    Import,
    Calculate,
    None,
}

/// Which faces share a calculated normal, and how much each counts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Smoothing {
    /// Whether the file's smoothing groups decide, where it has them.
    pub by_groups: bool,
    /// Otherwise, the most degrees between two faces that are smoothed together.
    pub angle: f32,
    pub weigh_area: bool,
    pub weigh_angle: bool,
}

/// Where tangents come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tangents {
    /// The file's. Those that it lacks are MikkTSpace's.
    Import,
    /// The mean of the triangles at each vertex, which Unity calls legacy. A glTF file's own are kept.
    Average,
    MikkTSpace,
    None,
}

/// A clip that is cut from one of the file's takes.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "fbx"), expect(dead_code))]
pub(crate) struct ClipRange {
    pub name: String,
    pub take: String,
    pub frames: Range<f32>,
}
