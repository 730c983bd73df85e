//! Meshes and models: Unity's primitives, and OBJ, glTF and FBX files as Unity imports them.

mod clip;
mod deform;
#[cfg(feature = "fbx")]
mod fbx;
mod geometry;
mod gltf;
mod normals;
mod obj;
pub(crate) mod planes;
mod polygon;
mod primitive;
pub(crate) mod settings;
mod single;
mod space;
mod surface;
mod tangents;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

pub(crate) use clip::Clip;
pub(crate) use deform::Directions;
use deform::{BlendShape, Skin};
pub use primitive::Primitive;
use settings::ModelSettings;
pub(crate) use surface::Surface;

use crate::limits::MAX_ASSET_BYTES;
use crate::{Error, Mesh, Result, file};

/// The longest chain of parents, in a model or in a scene.
pub(crate) const MAX_DEPTH: usize = 1024;
/// The most UV sets that are imported, as in Unity.
const UV_SETS: usize = 8;

/// What a model file holds: a tree of nodes, the meshes on them, and clips that move them.
///
/// ```no_run
/// let model = ablate::model::Model::open("knight.glb")?;
/// for (mesh, transform) in model.meshes() {
///     println!("{} triangles at {}", mesh.triangles().len(), transform.w_axis);
/// }
/// # Ok::<(), ablate::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Model {
    /// The file that it was read from, if any.
    pub(crate) path: Option<PathBuf>,
    pub(crate) nodes: Vec<Node>,
    /// The nodes' indices, each after its parent's.
    order: Vec<usize>,
    pub(crate) parts: Vec<Part>,
    /// The names of the materials that submeshes ask for, in the order of first use.
    pub(crate) materials: Vec<String>,
    /// What an FBX or OBJ file says of them, by name.
    pub(crate) surfaces: BTreeMap<String, Surface>,
    pub(crate) clips: Vec<Clip>,
    /// The one of `clips` that the file stands for when another model plays it.
    pub(crate) main_clip: Option<usize>,
}

/// A bone, or anything else with a place in the tree.
#[derive(Debug, Default)]
pub(crate) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Transform,
}

/// A place in a parent's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Transform {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }
}

impl Transform {
    pub fn matrix(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }
}

/// A mesh on a node.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub node: usize,
    pub mesh: Arc<Mesh>,
    /// For each submesh, an index into the model's `materials`.
    pub materials: Vec<usize>,
    skin: Option<Skin>,
    pub shapes: Arc<[BlendShape]>,
    /// For each of `shapes`, at rest.
    pub weights: Vec<f32>,
}

impl Model {
    /// Reads an `.obj`, `.gltf`, `.glb` or `.fbx` file, mirrored in X as Unity imports it.
    /// [`Assets::model`](crate::scene::Assets::model) also applies the settings in its `.meta` file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let model = Self::read(path.as_ref(), &ModelSettings::default())?;
        model.require_faces(path.as_ref()).map(|()| model)
    }

    /// Fails unless this model, which was read from `path`, has something to draw.
    pub(crate) fn require_faces(&self, path: &Path) -> Result<()> {
        match (self.parts.iter().any(|part| !part.mesh.triangles().is_empty()), self.main_clip) {
            (true, _) => Ok(()),
            (false, None) => Err(Error::in_file(path, "the model has no faces")),
            (false, Some(_)) => Err(Error::in_file(path, "the model has no faces, only animation")
                .help("name the model that it moves as the `mesh`, and this file as its `clip`")),
        }
    }

    /// Reads a file, which may hold only animation. Unity has no glTF importer, so `settings` do not act on those.
    pub(crate) fn read(path: &Path, settings: &ModelSettings) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let bytes = || file::read(path, "a model file", MAX_ASSET_BYTES);
        let model = match extension.as_str() {
            "obj" => Ok(obj::open(path, settings)?),
            "gltf" | "glb" => gltf::read(&bytes()?, path.parent().unwrap_or(Path::new(""))),
            #[cfg(feature = "fbx")]
            "fbx" => fbx::read(&bytes()?, settings),
            #[cfg(not(feature = "fbx"))]
            "fbx" => Err(Error::new("this build has no FBX support: it lacks the feature `fbx`")),
            _ => Err(Error::new("a model's name must end in .obj, .gltf, .glb or .fbx")),
        };
        let model = model.map_err(|error| Error::in_file(path, error.message()))?;
        Ok(Self { path: Some(path.to_owned()), ..model })
    }

    /// `materials` names each submesh.
    fn of_mesh(mesh: Arc<Mesh>, materials: Vec<String>) -> Self {
        let slots = (0..materials.len()).collect();
        let part = Part { node: 0, mesh, materials: slots, skin: None, shapes: Arc::new([]), weights: Vec::new() };
        Self { nodes: vec![Node::default()], order: vec![0], parts: vec![part], materials, ..Self::default() }
    }

    /// Each mesh in the model's rest pose, with the transform that places it.
    pub fn meshes(&self) -> Vec<(Arc<Mesh>, glam::Mat4)> {
        self.meshes_at(&self.places(|node| self.nodes[node].rest))
    }

    /// The same with its nodes at `places`.
    pub(crate) fn meshes_at(&self, places: &[Affine3A]) -> Vec<(Arc<Mesh>, glam::Mat4)> {
        let posed = |part: &Part| part.posed(places, &part.weights, Directions::ALL);
        self.parts.iter().map(posed).map(|(mesh, place)| (mesh, place.into())).collect()
    }

    /// From each node's space to the model's, in the pose that `local` gives.
    pub(crate) fn places(&self, local: impl Fn(usize) -> Transform) -> Vec<Affine3A> {
        let mut places = vec![Affine3A::IDENTITY; self.nodes.len()];
        for &node in &self.order {
            let local = local(node).matrix();
            places[node] = self.nodes[node].parent.map_or(local, |parent| places[parent] * local);
        }
        places
    }

    /// About how much memory it takes.
    pub(crate) fn bytes(&self) -> usize {
        let meshes = self.parts.iter().map(|part| part.mesh.vertex_count() * 72 + part.mesh.triangles().len() * 12);
        meshes.chain(self.clips.iter().map(Clip::bytes)).sum()
    }
}

/// A model that a file's reader is filling.
struct Builder {
    model: Model,
    material_indices: BTreeMap<String, usize>,
}

impl Builder {
    fn new(nodes: Vec<Node>) -> Result<Self> {
        let order = parents_first(nodes.len(), |node| nodes[node].parent);
        let order = order.map_err(|fault| fault.error(&nodes[fault.member()].name))?;
        Ok(Self { model: Model { nodes, order, ..Model::default() }, material_indices: BTreeMap::new() })
    }

    /// The index of the material with this name.
    fn material(&mut self, name: &str) -> usize {
        *self.material_indices.entry(name.to_owned()).or_insert_with(|| {
            self.model.materials.push(name.to_owned());
            self.model.materials.len() - 1
        })
    }

    fn finish(self, clips: Vec<Clip>) -> Model {
        // Exporters often leave an empty take in front.
        let main_clip = clips.iter().position(|clip| !clip.curves.is_empty());
        Model { clips, main_clip, ..self.model }
    }
}

impl From<Primitive> for Model {
    fn from(primitive: Primitive) -> Self {
        Self::of_mesh(primitive.mesh(), vec![String::new()])
    }
}

/// The indices of a forest's members, each after its parent; or a member that is in a cycle, or
/// more than [`MAX_DEPTH`] deep.
pub(crate) fn parents_first(
    count: usize,
    parent: impl Fn(usize) -> Option<usize>,
) -> Result<Vec<usize>, HierarchyError> {
    let mut depths: Vec<Option<usize>> = vec![None; count];
    let (mut order, mut chain) = (Vec::with_capacity(count), Vec::new());
    for start in 0..count {
        let mut above = Some(start);
        while let Some(member) = above.filter(|&member| depths[member].is_none()) {
            if chain.len() == count {
                return Err(HierarchyError::Cycle(member));
            }
            chain.push(member);
            above = parent(member);
        }
        let base = above.and_then(|member| depths[member]).unwrap_or(0);
        for (depth, member) in (base + 1..).zip(chain.drain(..).rev()) {
            if depth > MAX_DEPTH {
                return Err(HierarchyError::TooDeep(member));
            }
            depths[member] = Some(depth);
            order.push(member);
        }
    }
    Ok(order)
}

/// What is wrong with a member's parents.
#[derive(Clone, Copy)]
pub(crate) enum HierarchyError {
    Cycle(usize),
    TooDeep(usize),
}

impl HierarchyError {
    pub fn member(self) -> usize {
        let (Self::Cycle(member) | Self::TooDeep(member)) = self;
        member
    }

    pub fn error(self, name: &str) -> Error {
        Error::new(match self {
            Self::Cycle(_) => format!("`{name}` is its own ancestor: the parents form a cycle"),
            Self::TooDeep(_) => format!("`{name}` has too many ancestors: parents may nest {MAX_DEPTH} deep"),
        })
    }
}
