//! Writes small graphs in both of Unity's forms, and draws them.

use std::path::PathBuf;

use ablate::glam::{Mat4, Vec3, Vec4};
use ablate::model::Primitive;
use ablate::scene::{self, Assets};
use ablate::*;
use serde_json::{Value as Json, json};

use crate::stage;

/// A node's index, and the id of one of its slots.
pub type Port = (usize, i64);

/// Its class, its fields, and the same for each of its slots.
type Node = (String, Json, Vec<(String, Json)>);

pub const BACKGROUND: [f32; 4] = [0.2, 0.4, 0.6, 1.0];

#[derive(Clone, Default)]
pub struct Graph {
    nodes: Vec<Node>,
    blackboard: Vec<(String, Json)>,
    edges: Vec<[Port; 2]>,
    targets: Vec<(String, Json)>,
}

pub fn xyzw(numbers: &[f32]) -> Json {
    ["x", "y", "z", "w"].into_iter().zip(numbers).map(|(key, number)| (key, json!(number))).collect()
}

fn merged(mut fields: Json, more: Json) -> Json {
    fields.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    fields
}

fn full(class: &str) -> String {
    format!("UnityEditor.ShaderGraph.{class}")
}

impl Graph {
    /// `class` is a sub target's, less its ending, such as `UniversalUnlit`.
    pub fn with_target(class: &str, options: Json) -> Self {
        let mut graph = Self::default();
        graph.target(class, options);
        graph
    }

    pub fn unlit() -> Self {
        Self::with_target("UniversalUnlit", json!({}))
    }

    pub fn target(&mut self, class: &str, options: Json) {
        self.targets.push((format!("{class}SubTarget"), options));
    }

    pub fn node(&mut self, class: &str, settings: Json) -> usize {
        self.nodes.push((format!("{class}Node"), merged(json!({ "m_Name": class }), settings), Vec::new()));
        self.nodes.len() - 1
    }

    /// Gives a node a slot, which is an input unless `fields` say otherwise.
    pub fn slot(&mut self, (node, id): Port, class: &str, name: &str, fields: Json) -> Port {
        let names = json!({ "m_Id": id, "m_DisplayName": name, "m_ShaderOutputName": name, "m_SlotType": 0 });
        self.nodes[node].2.push((format!("{class}MaterialSlot"), merged(names, fields)));
        (node, id)
    }

    pub fn wire(&mut self, from: Port, to: Port) {
        self.edges.push([from, to]);
    }

    /// A node whose slots count up from 0: these inputs, and then the output.
    pub fn apply(&mut self, class: &str, inputs: &[Port]) -> Port {
        let node = self.node(class, json!({}));
        (0..).zip(inputs).for_each(|(id, &input)| self.wire(input, (node, id)));
        (node, inputs.len() as i64)
    }

    pub fn constant(&mut self, numbers: &[f32]) -> Port {
        let node = self.node(&format!("Vector{}", numbers.len()), json!({}));
        for (id, number) in (1..).zip(numbers) {
            self.slot((node, id), "Vector1", "X", json!({ "m_Value": number }));
        }
        (node, 0)
    }

    /// An entry of the blackboard, whose label is `name` and whose reference name is that with `_` and no spaces.
    /// Gives its node, of the class `node`.
    pub fn entry(&mut self, class: &str, node: &str, name: &str, fields: Json) -> Port {
        let id = format!("entry{}", self.blackboard.len());
        let reference = format!("_{}", name.replace(' ', ""));
        let names =
            json!({ "m_Name": name, "m_DefaultReferenceName": reference, "m_Guid": { "m_GuidSerialized": id } });
        self.blackboard.push((class.into(), merged(names, fields)));
        (self.node(node, json!({ format!("m_{node}"): { "m_Id": id } })), 0)
    }

    pub fn property(&mut self, class: &str, name: &str, fields: Json) -> Port {
        self.entry(&format!("{class}ShaderProperty"), "Property", name, fields)
    }

    /// The input of a new block, such as `SurfaceDescription.Alpha`.
    pub fn block(&mut self, descriptor: &str, class: &str, fields: Json) -> Port {
        let node = self.node("Block", json!({ "m_SerializedDescriptor": descriptor }));
        self.slot((node, 0), class, descriptor.split(['.', '#']).nth(1).unwrap(), fields)
    }

    /// Wires `from` to a new fragment block.
    pub fn surface(&mut self, name: &str, from: Port) {
        let block = self.block(&format!("SurfaceDescription.{name}"), "Vector1", json!({}));
        self.wire(from, block);
    }

    /// As Unity has saved graphs since 2020.2.
    pub fn text(&self) -> String {
        let mut objects = Vec::new();
        let mut add = |id: String, class: &str, fields: &Json| {
            objects.push(merged(json!({ "m_Type": full(class), "m_ObjectId": id }), fields.clone()));
            json!({ "m_Id": id })
        };
        let (mut nodes, mut targets) = (Vec::new(), Vec::new());
        for (n, (class, fields, slots)) in self.nodes.iter().enumerate() {
            let slots = slots.iter().enumerate().map(|(k, (class, fields))| add(format!("slot{n}-{k}"), class, fields));
            let fields = merged(json!({ "m_Slots": slots.collect::<Json>() }), fields.clone());
            nodes.push(add(format!("node{n}"), class, &fields));
        }
        for (n, (class, options)) in self.targets.iter().enumerate() {
            let sub_target = add(format!("sub{n}"), class, &json!({ "m_SGVersion": options["m_SGVersion"] }));
            let fields = json!({ "m_ActiveSubTarget": sub_target, "m_SupportsLODCrossFade": false });
            targets.push(add(format!("target{n}"), "Target", &merged(fields, options.clone())));
        }
        let entries = self.blackboard.iter().enumerate();
        let entries: Json = entries.map(|(n, (class, fields))| add(format!("entry{n}"), class, fields)).collect();
        let end = |(node, slot): Port| json!({ "m_Node": { "m_Id": format!("node{node}") }, "m_SlotId": slot });
        let edges = self.edges.iter().map(|&[from, to]| json!({ "m_OutputSlot": end(from), "m_InputSlot": end(to) }));
        let root = json!({
            "m_SGVersion": 3, "m_Type": full("GraphData"), "m_Properties": entries, "m_Nodes": nodes,
            "m_Edges": edges.collect::<Json>(), "m_ActiveTargets": targets,
        });
        [root].iter().chain(&objects).map(|object| format!("{object:#}\n\n")).collect()
    }

    /// As it saved them before. A master node takes the place of the targets and the blocks.
    pub fn legacy_text(&self) -> String {
        let pack = |class: &str, fields: &Json| json!({ "typeInfo": { "fullName": full(class) }, "JSONnodeData": format!("{fields:#}") });
        let node = |(n, (class, fields, slots)): (usize, &Node)| {
            let own = json!({
                "m_GuidSerialized": format!("node{n}"), "m_PropertyGuidSerialized": fields["m_Property"]["m_Id"],
                "m_SerializableSlots": slots.iter().map(|(class, fields)| pack(class, fields)).collect::<Json>(),
            });
            pack(class, &merged(merged(own, fields.clone()), json!({ "m_Property": null })))
        };
        let end = |(node, slot): Port| json!({ "m_NodeGUIDSerialized": format!("node{node}"), "m_SlotId": slot });
        let edge =
            |&[from, to]: &[Port; 2]| pack("Edge", &json!({ "m_OutputSlot": end(from), "m_InputSlot": end(to) }));
        let root = json!({
            "m_SerializedProperties": self.blackboard.iter().map(|(class, fields)| pack(class, fields)).collect::<Json>(),
            "m_SerializableNodes": self.nodes.iter().enumerate().map(node).collect::<Json>(),
            "m_SerializableEdges": self.edges.iter().map(edge).collect::<Json>(),
        });
        format!("{root:#}")
    }

    pub fn material(&self) -> Result<Material> {
        Project::new().material(&self.text())
    }
}

/// A folder of assets.
pub struct Project(tempfile::TempDir);

impl Project {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("Assets")).unwrap();
        Self(folder)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join("Assets").join(name);
        std::fs::write(&path, contents).unwrap();
        path
    }

    /// Writes a file and its `.meta`, and gives its GUID.
    pub fn asset(&self, name: &str, number: u32, contents: impl AsRef<[u8]>) -> String {
        self.write(name, contents);
        self.write(&format!("{name}.meta"), format!("fileFormatVersion: 2\nguid: {}\n", guid(number)));
        guid(number)
    }

    /// A new material of the graph with this text, in linear colour space.
    pub fn material(&self, text: &str) -> Result<Material> {
        let options = scene::Options { color_space: Some(ColorSpace::Linear), ..scene::Options::default() };
        let (file, options) = scene::shader_of(&self.write("Test.shadergraph", text), &options, &Assets::new())?;
        Ok(Material::new(&file.compile(&options)?))
    }
}

pub fn guid(number: u32) -> String {
    format!("abcdef{number:026x}")
}

/// How a graph's file names an asset.
pub fn reference(guid: &str) -> String {
    json!({ "asset": { "fileID": 2_800_000, "guid": guid, "type": 3 } }).to_string()
}

/// 8x8 pixels of the middle of a quad that is 2 wide and 4 high, at (0.25, 0, 2). The view is 1 wide.
pub fn frame(material: Material) -> Frame {
    let mut frame = stage::frame(material.clone(), [8, 8]);
    let transform = Mat4::from_translation(Vec3::new(0.25, 0.0, 2.0)) * Mat4::from_scale(Vec3::new(2.0, 4.0, 1.0));
    frame.draws = vec![Draw::new(Primitive::Quad.mesh(), material, transform)];
    // The background is picked in sRGB.
    let picked = Vec3::from_slice(&BACKGROUND).map(|linear| 1.055 * linear.powf(1.0 / 2.4) - 0.055);
    (frame.target.background, frame.target.color_space) = (Vec4::from((picked, 1.0)), ColorSpace::Linear);
    (frame.time, frame.light.direction) = (0.7, Vec3::new(0.0, -0.6, 0.8));
    frame
}

/// The pixel (5, 3).
pub fn probe(frame: &Frame) -> [f32; 4] {
    stage::pixels(frame)[3 * 8 + 5]
}

#[track_caller]
pub fn assert_draws(material: Result<Material>, wanted: [f32; 4], what: &str) {
    stage::assert_near(probe(&frame(material.unwrap())), wanted, what);
}
