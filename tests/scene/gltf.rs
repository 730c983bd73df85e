//! glTF: nodes, skins, clips and morph targets, against poses worked out by hand.

use std::f32::consts::FRAC_1_SQRT_2 as ROOT;

use ablate::model::Model;
use base64::Engine;
use serde_json::{Value, json};

use crate::*;

/// A triangle on the X axis, whose corners follow the root, the elbow at x = 1, and both by half.
/// The clip `Bend` turns the elbow a quarter about Z in 2 seconds, and raises the morph target `Swell`.
pub fn arm() -> (Value, Vec<u8>) {
    let identity = |x: f32| [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., x, 0., 0., 1.];
    let lists: [(&str, &[f32]); 10] = [
        ("VEC3", &[0., 0., 0., 2., 0., 0., 1., 1., 0.]),
        ("VEC2", &[0., 0., 1., 0., 0.5, 0.25]),
        ("VEC4", &[0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0.]),
        ("VEC4", &[1., 0., 0., 0., 1., 0., 0., 0., 2., 2., 0., 0.]),
        ("MAT4", &[identity(0.), identity(-1.)].concat()),
        ("SCALAR", &[0., 2.]),
        ("VEC4", &[0., 0., 0., 1., 0., 0., ROOT, ROOT]),
        ("VEC3", &[1., 0., 4., 0., 0., 0., 0., 0., 0.]),
        ("SCALAR", &[0., 1.]),
        // For a cubic spline: the slope before, the value and the slope after, at each of two keys.
        ("VEC3", &[0., 0., 0., 0., 0., 0., 0., 4., 0., 0., 0., 0., 8., 0., 0., 0., 0., 0.]),
    ];
    let (mut bytes, mut accessors) = (Vec::new(), Vec::new());
    for (kind, floats) in lists {
        let width = ["", "SCALAR", "VEC2", "VEC3", "VEC4"].iter().position(|known| *known == kind).unwrap_or(16);
        let count = floats.len() / width;
        accessors.push(
            json!({ "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "type": kind, "count": count }),
        );
        bytes.extend(floats.iter().flat_map(|float| float.to_le_bytes()));
    }
    let clip = |name, node, path, output, interpolation| {
        json!({
            "name": name,
            "samplers": [{ "input": 5, "output": output, "interpolation": interpolation }],
            "channels": [{ "sampler": 0, "target": { "node": node, "path": path } }],
        })
    };
    let document = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [2, 1] }],
        "nodes": [
            { "name": "Elbow", "translation": [1, 0, 0] },
            { "name": "Root", "children": [0] },
            { "mesh": 0, "skin": 0, "translation": [0, 50, 0] },
        ],
        "meshes": [{
            "primitives": [{
                "attributes": { "POSITION": 0, "TEXCOORD_0": 1, "JOINTS_0": 2, "WEIGHTS_0": 3 },
                "targets": [{ "POSITION": 7 }],
            }],
            "extras": { "targetNames": ["Swell"] },
        }],
        "skins": [{ "joints": [1, 0], "inverseBindMatrices": 4 }],
        "animations": [
            clip("Bend", 0, "rotation", 6, "LINEAR"),
            clip("Snap", 0, "rotation", 6, "STEP"),
            clip("Swell", 2, "weights", 8, "LINEAR"),
            clip("Swoop", 1, "translation", 9, "CUBICSPLINE"),
        ],
        "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "byteLength": bytes.len() }],
    });
    (document, bytes)
}

pub fn glb(document: &Value, binary: &[u8]) -> Vec<u8> {
    let chunk = |kind: &[u8], bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), kind, bytes].concat();
    let body = [chunk(b"JSON", document.to_string().as_bytes()), chunk(b"BIN\0", binary)].concat();
    [&b"glTF\x02\0\0\0"[..], &(body.len() as u32 + 12).to_le_bytes(), &body].concat()
}

fn staged(change: impl Fn(&mut Value), object: &str, time: f32) -> Result<Frame> {
    let (folder, (mut document, binary)) = (Folder::new(), arm());
    change(&mut document);
    folder.write("arm.glb", glb(&document, &binary));
    folder
        .load(&format!("[materials.m]\nshader = 'dissolve'\n[[objects]]\nmesh = 'arm.glb'\nmaterial = 'm'\n{object}"))?
        .frame(time)
}

#[track_caller]
fn assert_pose(object: &str, time: f32, expected: [[f32; 3]; 3]) {
    let frame = staged(|_| {}, object, time).unwrap();
    points(&frame.draws[0]).into_iter().zip(expected).for_each(|(found, expected)| assert_near(found, expected));
}

const STRAIGHT: [[f32; 3]; 3] = [[0., 0., 0.], [-2., 0., 0.], [-1., 1., 0.]];
const HALF_BENT: [[f32; 3]; 3] = [[0., 0., 0.], [-1. - ROOT, ROOT, 0.], [ROOT / 2. - 1., 0.5 + ROOT / 2., 0.]];
const BENT: [[f32; 3]; 3] = [[0., 0., 0.], [-1., 1., 0.], [-0.5, 0.5, 0.]];

#[test]
fn a_clip_bends_the_skin_and_loops() {
    assert_pose("", 1.0, STRAIGHT);
    assert_pose("clip = 'Bend'", 1.0, HALF_BENT);
    assert_pose("clip = 0", 2.0, BENT);
    assert_pose("clip = 'Bend'", 5.0, HALF_BENT);
    assert_pose("clip = { name = 'Bend', loop = false }", 5.0, BENT);
    assert_pose("clip = { name = 'Bend', start = 3, speed = 2 }", 2.5, STRAIGHT);
    assert_pose("clip = { name = 'Bend', start = 3, speed = 2 }", 3.5, HALF_BENT);
    assert_pose("clip = { name = 'Bend', time = 1 }", 0.0, HALF_BENT);
}

#[test]
fn steps_hold_and_splines_follow_their_slopes() {
    assert_pose("clip = 'Snap'", 1.9, STRAIGHT);
    assert_pose("clip = 'Swoop'", 1.0, STRAIGHT.map(|[x, y, z]| [x - 4.0, y + 1.0, z]));
}

#[test]
fn the_scene_keys_bones_and_blend_shapes_over_the_clip() {
    assert_pose("bones.Elbow.rotation = { keys = [[0, [0, 0, 0]], [2, [0, 0, -90]]] }", 1.0, HALF_BENT);
    assert_pose("clip = 'Bend'\nbones.Elbow.rotation = [0, 0, 0]", 1.0, STRAIGHT);
    assert_pose("clip = 'Bend'\nbones.Root.position = [0, 0, 3]", 2.0, BENT.map(|[x, y, _]| [x, y, 3.0]));
    assert_pose("clip = 'Swell'", 1.0, [[-0.5, 0., 2.], STRAIGHT[1], STRAIGHT[2]]);
    assert_pose("clip = 'Swell'\nblend_shapes.Swell = 2", 1.0, [[-2., 0., 8.], STRAIGHT[1], STRAIGHT[2]]);
}

#[test]
fn normals_and_bounds_follow_the_pose() {
    let mesh = staged(|_| {}, "bones.Root = { rotation = [90, 0, 0], scale = 3 }", 0.0).unwrap().draws.remove(0).mesh;
    stream(&mesh, Attribute::Normal).into_iter().for_each(|normal| assert_near(normal, Vec3::NEG_Y));
    assert_near(mesh.bounds()[0], [-6.0, 0.0, 0.0]);
    assert_near(mesh.bounds()[1], [0.0, 0.0, 3.0]);
}

#[test]
fn an_object_hangs_from_a_bone() {
    let sword =
        "[[objects]]\nmesh = 'quad'\nmaterial = 'm'\nparent = 'arm'\nparent_bone = 'Elbow'\nposition = [-2, 0, 0]";
    let frame = staged(|_| {}, &format!("name = 'arm'\nclip = 'Bend'\nposition = [0, 0, 7]\n{sword}"), 2.0).unwrap();
    assert_near(frame.draws[1].transform.w_axis.truncate(), [-1.0, 2.0, 7.0]);
}

#[test]
fn a_mesh_with_no_skin_is_placed_by_its_node_with_v_flipped() {
    let matrix = [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 5, 0, 0, 1];
    let frame = staged(|document| document["nodes"][2] = json!({ "mesh": 0, "matrix": matrix }), "", 0.0).unwrap();
    assert_near(points(&frame.draws[0])[2], [-3.0, 2.0, 0.0]);
    assert_eq!(frame.draws[0].mesh.attribute(Attribute::TexCoord(0), 2), [0.5, 0.75, 0.0, 1.0]);
    assert_eq!(frame.draws[0].mesh.triangles(), [[0, 2, 1]]);
}

#[test]
fn buffers_may_be_files_or_embedded() {
    let (folder, (mut document, binary)) = (Folder::new(), arm());
    folder.write("my 臂.bin", &binary);
    let embedded = format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(&binary));
    for uri in ["my%20%E8%87%82.bin", "my 臂.bin", &embedded] {
        document["buffers"][0]["uri"] = uri.into();
        let meshes = Model::open(folder.write("arm.GLTF", format!("\u{feff}{document}"))).unwrap().meshes();
        assert_eq!(stream(&meshes[0].0, Attribute::Position), STRAIGHT.map(Vec3::from));
    }
}

#[test]
fn a_broken_or_unsupported_model_is_refused_with_its_cause() {
    let faults = [
        ("/buffers/0", json!({ "uri": "gone.bin", "byteLength": 4 }), "gone.bin"),
        ("/buffers/0/byteLength", json!(99999), "cut short"),
        ("/bufferViews/0/byteLength", json!(99999), "past the end of its buffer"),
        ("/accessors/0/count", json!(999), "past the end of buffer view 0"),
        ("/accessors/0", json!({ "componentType": 5126, "type": "VEC3", "count": 1u64 << 40 }), "may hold"),
        ("/accessors/1/count", json!(2), "2 values for 3 vertices"),
        ("/nodes/0", json!({ "name": "Elbow", "children": [1] }), "cycle"),
        ("/nodes/2/mesh", json!(4), "mesh 4 is out of range"),
        ("/skins/0/joints", json!([1]), "joint 1 is out of range"),
        ("/meshes/0/primitives/0", json!({ "attributes": { "POSITION": 0 }, "mode": 1 }), "lines are not supported"),
        ("/animations/0/samplers/0/output", json!(2), "3 values where 2"),
        ("/asset/version", json!("1.0"), "only glTF 2.0"),
    ];
    for (pointer, value, cause) in faults {
        assert_refused(staged(|document| *document.pointer_mut(pointer).unwrap() = value.clone(), "", 0.0), cause);
    }
    let draco = |document: &mut Value| document["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    assert_refused(staged(draco, "", 0.0), "Draco");

    let (folder, (document, binary)) = (Folder::new(), arm());
    let whole = glb(&document, &binary);
    for length in [6, 14, 200, whole.len() - 1] {
        assert_refused(Model::open(folder.write("cut.glb", &whole[..length])), "cut short");
    }
}
