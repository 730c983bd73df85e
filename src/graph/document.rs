//! A graph as its file has it, whichever form that is in.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use serde_json::Value as Json;

/// Names a slot among those of its node.
pub type SlotId = i64;

/// One of the things that Unity saves: a node, a slot, a property, a target.
#[derive(Clone, Debug, Default)]
pub struct Object {
    /// Its C# class. Unity's own have lost their namespace and their ending, so `AddNode` is `Add`.
    pub class: String,
    /// What other objects call it.
    pub id: String,
    pub fields: Json,
    /// Where an error points.
    pub span: Range<usize>,
}

impl Object {
    /// A field, or with dots a field of a field.
    pub fn get(&self, path: &str) -> &Json {
        path.split('.').fold(&self.fields, |json, key| &json[key])
    }

    pub fn text(&self, path: &str) -> &str {
        self.get(path).as_str().unwrap_or_default()
    }

    pub fn list(&self, path: &str) -> &[Json] {
        self.get(path).as_array().map_or(&[], Vec::as_slice)
    }

    /// A whole number, an enum's value or a flag. Older files lack the fields that came later.
    pub fn number_or(&self, path: &str, default: i64) -> i64 {
        let json = self.get(path);
        json.as_i64().or(json.as_bool().map(i64::from)).unwrap_or(default)
    }

    pub fn number(&self, path: &str) -> i64 {
        self.number_or(path, 0)
    }

    pub fn flag(&self, path: &str) -> bool {
        self.number(path) != 0
    }

    /// The one of `options` that an enum picks.
    pub fn choice<T: Copy>(&self, path: &str, options: &[T]) -> Option<T> {
        options.get(usize::try_from(self.number(path)).ok()?).copied()
    }

    pub fn slot_id(&self) -> SlotId {
        self.number("m_Id")
    }
}

/// An output of a node.
#[derive(Clone, Copy, Debug)]
pub struct Port {
    pub node: usize,
    pub slot: SlotId,
}

#[derive(Debug, Default)]
pub struct Node {
    pub object: Object,
    /// Each in the editor's order.
    pub inputs: Vec<Object>,
    pub outputs: Vec<Object>,
    /// What is wired to its inputs.
    pub edges: BTreeMap<SlotId, Port>,
}

impl Node {
    pub fn input(&self, id: SlotId) -> Option<&Object> {
        self.inputs.iter().find(|slot| slot.slot_id() == id)
    }

    /// What the editor calls one of its slots.
    pub fn slot_name(&self, id: SlotId) -> String {
        let slot = self.inputs.iter().chain(&self.outputs).find(|slot| slot.slot_id() == id);
        slot.map_or_else(|| id.to_string(), |slot| slot.text("m_DisplayName").to_owned())
    }
}

/// A `.shadergraph` or `.shadersubgraph` file.
#[derive(Debug, Default)]
pub struct Graph {
    pub path: PathBuf,
    pub text: String,
    /// The graph's own settings.
    pub root: Object,
    pub nodes: Vec<Node>,
    /// Its properties, keywords and dropdowns.
    pub blackboard: Vec<Object>,
    /// Each has the class of its sub target, and the fields of both. In older files they are master nodes.
    pub targets: Vec<Object>,
    /// The inputs of the master stack or node, by names such as `SurfaceDescription.Alpha`.
    pub blocks: BTreeMap<String, Port>,
}

impl Graph {
    pub fn name(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into()
    }

    /// The entry of the blackboard that a Property, Keyword or Dropdown node stands for.
    pub fn entry_of(&self, node: &Node) -> Option<&Object> {
        let Object { class, .. } = &node.object;
        let ids = [format!("m_{class}.m_Id"), format!("m_{class}GuidSerialized")];
        let id = ids.iter().find_map(|field| node.object.get(field).as_str())?;
        self.blackboard.iter().find(|entry| entry.id == id)
    }

    /// What the editor calls a node.
    pub fn title(&self, node: &Node) -> String {
        let title = match (node.object.class.as_str(), &node.inputs[..]) {
            ("Block", [slot]) => slot.text("m_DisplayName"),
            _ => self.entry_of(node).unwrap_or(&node.object).text("m_Name"),
        };
        if title.is_empty() { node.object.class.clone() } else { title.replace(char::is_control, " ") }
    }

    /// The oldest Unity that can have saved it, as `UNITY_VERSION` has it.
    pub fn least_unity(&self) -> u64 {
        let has = |field| self.targets.iter().any(|target| !target.get(field).is_null());
        match self.root.number("m_SGVersion") {
            _ if has("m_DisableTint") => 202_330,
            _ if has("m_SupportsLODCrossFade") => 202_220,
            3.. => 202_120,
            1.. => 202_020,
            _ => 201_810,
        }
    }
}
