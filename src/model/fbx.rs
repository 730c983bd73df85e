//! FBX, through ufbx: in metres with Y up, and with a submesh for each material of a mesh.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, DVec3, DVec4, Quat, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::clip::{Channel, Curve, Interpolation};
use super::deform::{BlendShape, Influences, Offset, Skin};
use super::geometry::Geometry;
use super::{Builder, Clip, Model, Node, Part, Transform, mirror};
use crate::{Error, Result};

/// The most that ufbx may allocate, for its result and again for its work.
const MAX_BYTES: usize = 3 << 29;

fn allocator() -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: MAX_BYTES, ..Default::default() }
}

fn failed(error: ufbx::Error) -> Error {
    Error::new(match error.type_ {
        ufbx::ErrorType::TruncatedFile => "the file is cut short".to_owned(),
        ufbx::ErrorType::MemoryLimit => format!("an FBX model may take {} MiB in memory", MAX_BYTES >> 20),
        _ => format!("this is not a valid FBX file, or it is cut short ({})", error.description),
    })
}

pub(super) fn read(bytes: &[u8]) -> Result<Model> {
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        file_format: ufbx::FileFormat::Fbx,
        ignore_embedded: true,
        index_error_handling: ufbx::IndexErrorHandling::AbortLoading,
        generate_missing_normals: true,
        normalize_normals: true,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        // As Unity does, units go into the vertices, and a different up axis into the top nodes.
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options).map_err(failed)?;
    if !scene.nurbs_surfaces.is_empty() {
        return Err(Error::new("NURBS surfaces are not supported: export the model as polygons"));
    }
    let mut builder = Builder::new(scene.nodes.iter().map(|source| node(source)).collect())?;
    let mut meshes = BTreeMap::new();
    for node in scene.nodes.iter().filter(|node| node.visible) {
        let Some(mesh) = node.mesh.as_ref().filter(|mesh| mesh.num_triangles > 0) else { continue };
        if let std::collections::btree_map::Entry::Vacant(entry) = meshes.entry(mesh.element.typed_id) {
            entry.insert(part(mesh)?);
        }
        let name =
            |part: &ufbx::MeshPart| node.materials.get(part.index as usize).map_or("", |found| &found.element.name);
        let materials = submeshes(mesh).map(|part| builder.material(name(part))).collect();
        builder.model.parts.push(Part { node: index(node), materials, ..meshes[&mesh.element.typed_id].clone() });
    }
    builder.finish(scene.anim_stacks.iter().map(|stack| clip(&scene, stack)).collect::<Result<_>>()?)
}

fn index(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

fn vec3(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> Vec3 {
    DVec3::new(x, y, z).as_vec3()
}

fn rotation(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> Vec4 {
    mirror::rotation(DVec4::new(x, y, z, w).as_vec4())
}

fn matrix(m: ufbx::Matrix) -> Affine3A {
    let columns = [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23];
    mirror::matrix(Affine3A::from_cols_array(&columns.map(|value| value as f32)))
}

fn node(node: &ufbx::Node) -> Node {
    let local = node.local_transform;
    let rest = Transform {
        position: mirror::vector(vec3(local.translation)),
        rotation: Quat::from_vec4(rotation(local.rotation)),
        scale: vec3(local.scale),
    };
    Node { name: node.element.name.to_string(), parent: node.parent.as_deref().map(index), rest }
}

/// In the order of first use, as in Unity.
fn submeshes(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::MeshPart> {
    let parts = mesh.material_part_usage_order.iter().map(|&part| &mesh.material_parts[part as usize]);
    parts.filter(|part| part.num_triangles > 0)
}

fn channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    (&mesh.blend_deformers).into_iter().flat_map(|deformer| &deformer.channels)
}

/// A mesh with no node or materials yet.
fn part(mesh: &ufbx::Mesh) -> Result<Part> {
    if !mesh.cache_deformers.is_empty() {
        return Err(Error::new("geometry caches are not supported"));
    }
    let (geometry, points) = geometry(mesh);
    let shape = |channel: &ufbx::BlendChannel| {
        let frame = |key: &ufbx::BlendKeyframe| {
            let offset = |(vertex, &point): (usize, &usize)| {
                let index = ufbx::get_blend_shape_offset_index(&key.shape, point) as usize;
                let normal = key.shape.normal_offsets.get(index).copied().map_or(Vec3::ZERO, vec3);
                Offset::mirrored(vertex, vec3(ufbx::get_blend_shape_vertex_offset(&key.shape, point)), normal)
            };
            (key.target_weight as f32, points.iter().enumerate().filter_map(offset).collect())
        };
        BlendShape::new(channel.element.name.to_string(), channel.keyframes.iter().map(frame).collect())
    };
    Ok(Part {
        node: 0,
        mesh: Arc::new(geometry.mirrored().finish()?),
        materials: Vec::new(),
        skin: mesh.skin_deformers.first().map(|deformer| skin(deformer, &points)).transpose()?,
        shapes: channels(mesh).map(shape).collect(),
        weights: channels(mesh).map(|channel| channel.weight as f32).collect(),
    })
}

/// The geometry, and for each of its vertices the control point that deformers know it by.
fn geometry(mesh: &ufbx::Mesh) -> (Geometry, Vec<usize>) {
    let uv_sets = &mesh.uv_sets.as_ref()[..mesh.uv_sets.len().min(super::UV_SETS)];
    let mut geometry = Geometry { uv_sets: vec![Vec::new(); uv_sets.len()], ..Geometry::default() };
    let (mut points, mut known, mut corners, mut key) = (Vec::new(), FxHashMap::default(), Vec::new(), Vec::new());
    // FBX has values for each corner of each face. Corners that agree in all of them are one vertex.
    let mut vertex = |geometry: &mut Geometry, corner: usize| {
        let point = mesh.vertex_indices[corner];
        let normal = if mesh.vertex_normal.exists { vec3(mesh.vertex_normal[corner]).to_array() } else { [0.0; 3] };
        let color = mesh.vertex_color.exists.then(|| mesh.vertex_color[corner]);
        let color = color.map(|ufbx::Vec4 { x, y, z, w }| [x, y, z, w].map(|channel| channel as f32));
        let uvs = uv_sets.iter().map(|set| match set.vertex_uv.exists {
            true => [set.vertex_uv[corner].x as f32, set.vertex_uv[corner].y as f32],
            false => [0.0; 2],
        });
        key.clear();
        key.push(point);
        key.extend(
            normal.into_iter().chain(color.into_iter().flatten()).chain(uvs.clone().flatten()).map(f32::to_bits),
        );
        if let Some(&vertex) = known.get(&key) {
            return vertex;
        }
        geometry.positions.push(vec3(mesh.vertex_position[corner]).into());
        geometry.normals.push(normal);
        geometry.colors.extend(color);
        geometry.uv_sets.iter_mut().zip(uvs).for_each(|(set, uv)| set.push(uv));
        points.push(point as usize);
        *known.entry(key.clone()).or_insert(points.len() as u32 - 1)
    };
    for part in submeshes(mesh) {
        let start = geometry.triangles.len();
        for &face in &part.face_indices {
            corners.resize(mesh.max_face_triangles * 3, 0);
            let count = mesh.triangulate_face(&mut corners, mesh.faces[face as usize]);
            for triangle in &corners.as_chunks::<3>().0[..count as usize] {
                let triangle = triangle.map(|corner| vertex(&mut geometry, corner as usize));
                geometry.triangles.push(triangle);
            }
        }
        geometry.submeshes.push(start..geometry.triangles.len());
    }
    (geometry, points)
}

/// Skinning is linear whatever the file asks for, as in Unity.
fn skin(deformer: &ufbx::SkinDeformer, points: &[usize]) -> Result<Skin> {
    let bone =
        |cluster: &ufbx::SkinCluster| (cluster.bone_node.as_deref().map_or(0, index), matrix(cluster.geometry_to_bone));
    let mut weighted = Vec::new();
    let influences = points.iter().map(|&point| {
        weighted.clear();
        if let Some(vertex) = deformer.vertices.get(point) {
            let weights = deformer.weights.iter().skip(vertex.weight_begin as usize).take(vertex.num_weights as usize);
            weighted.extend(weights.map(|weight| (weight.cluster_index, weight.weight as f32)));
        }
        Influences::new(&mut weighted)
    });
    Skin::new((&deformer.clusters).into_iter().map(bone).collect(), influences.collect())
}

fn clip(scene: &ufbx::Scene, stack: &ufbx::AnimStack) -> Result<Clip> {
    let options = ufbx::BakeOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        trim_start_time: true,
        ..Default::default()
    };
    let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(failed)?;
    let mut curves = BTreeMap::new();
    let mut add = |node: usize, channel, keys: Vec<(f64, Vec4)>| {
        let (times, values) = keys.into_iter().map(|(time, value)| (time as f32, value)).unzip();
        let curve = Curve { times, values, interpolation: Interpolation::Linear };
        curves.extend((!curve.times.is_empty()).then_some(((node, channel), curve)));
    };
    let vectors = |keys: &[ufbx::BakedVec3], convert: fn(Vec3) -> Vec3| {
        keys.iter().map(|key| (key.time, convert(vec3(key.value)).extend(0.0))).collect()
    };
    for node in &baked.nodes {
        let index = node.typed_id as usize;
        add(index, Channel::Position, vectors(&node.translation_keys, mirror::vector));
        add(index, Channel::Rotation, node.rotation_keys.iter().map(|key| (key.time, rotation(key.value))).collect());
        add(index, Channel::Scale, vectors(&node.scale_keys, |scale| scale));
    }
    let properties: BTreeMap<_, _> =
        baked.elements.iter().map(|element| (element.element_id, &element.props)).collect();
    for node in &scene.nodes {
        for (shape, channel) in node.mesh.iter().flat_map(|mesh| channels(mesh)).enumerate() {
            let own = properties.get(&channel.element.element_id);
            if let Some(percent) = own.and_then(|own| own.iter().find(|property| property.name == "DeformPercent")) {
                add(index(node), Channel::Weight(shape), vectors(&percent.keys, |percent| percent / 100.0));
            }
        }
    }
    let duration = if baked.playback_duration > 0.0 { baked.playback_duration } else { baked.key_time_max };
    Ok(Clip { name: stack.element.name.to_string(), duration: duration as f32, curves })
}
