//! A model as one object uses it: its materials, its clip, and the bones that the scene keys.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Affine3A;

use super::materials::Materials;
use super::objects::KeyedTransform;
use super::read::{Table, Value, listing};
use super::track::Track;
use crate::model::{Clip, Directions, Model, Part, Transform};
use crate::{Error, Mesh, Result};

#[derive(Debug)]
pub(super) struct Figure {
    model: Arc<Model>,
    materials: Slots,
    /// `None` for a model that is one mesh at its origin, as most are.
    rig: Option<Box<Rig>>,
}

/// Indices into the scene's materials.
#[derive(Debug)]
enum Slots {
    /// For the whole model.
    One(usize),
    /// For each of the model's materials.
    Each(Vec<usize>),
}

#[derive(Debug)]
struct Rig {
    playback: Option<Playback>,
    /// By node.
    bones: BTreeMap<usize, KeyedTransform>,
    /// By name, as meshes may share one.
    blend_shapes: BTreeMap<String, Track<f32>>,
    directions: Directions,
}

/// Each part's mesh, and its place in the model.
pub(super) type Pose = Vec<(Arc<Mesh>, Affine3A)>;

impl Figure {
    /// The keys of an object that make it more than a parent.
    pub const KEYS: [&str; 8] =
        ["mesh", "material", "materials", "properties", "scissor", "clip", "bones", "blend_shapes"];

    pub fn read(table: Table, model: Arc<Model>, materials: &mut Materials) -> Result<Self> {
        let mut figure = Self { materials: Slots::read(table, &model, materials)?, model, rig: None };
        let model = &*figure.model;
        let playback = table.optional("clip", |value| Playback::read(value, model))?;
        let mut bones = BTreeMap::new();
        for entry in table.entries("bones")? {
            let node = figure.node(entry.key).map_err(|error| entry.blame_key(error))?;
            bones.insert(node, KeyedTransform::read(entry.table("position rotation scale")?)?);
        }
        let mut blend_shapes = BTreeMap::new();
        for entry in table.entries("blend_shapes")? {
            let names = model.parts.iter().flat_map(|part| part.shapes.iter()).map(|shape| shape.name.as_str());
            find("blend shape", entry.key, names).map_err(|error| entry.blame_key(error))?;
            blend_shapes.insert(entry.key.to_owned(), Track::read(entry, Value::float)?);
        }
        let is_plain = matches!(&model.nodes[..], [node] if node.rest == Transform::default())
            && !model.parts.iter().any(Part::deforms);
        if !is_plain || playback.is_some() || !bones.is_empty() {
            let shaders = figure.materials.all().iter().map(|&index| materials.made[index].base.shader());
            figure.rig =
                Some(Box::new(Rig { playback, bones, blend_shapes, directions: Directions::read_by(shaders) }));
        }
        Ok(figure)
    }

    /// The index of the node with this name.
    pub fn node(&self, name: &str) -> Result<usize> {
        find("bone", name, self.model.nodes.iter().map(|node| node.name.as_str()))
    }

    pub fn draw_count(&self) -> usize {
        match self.materials {
            Slots::One(_) => self.model.parts.len(),
            Slots::Each(_) => self.model.parts.iter().map(|part| part.materials.len()).sum(),
        }
    }

    pub fn posed_vertices(&self) -> usize {
        self.model.parts.iter().filter(|part| part.deforms()).map(|part| part.mesh.vertex_count()).sum()
    }

    /// Whether it needs no pose.
    pub fn is_plain(&self) -> bool {
        self.rig.is_none()
    }

    /// The clip that plays, and the time in it.
    fn clip(&self, time: f32) -> Option<(&Clip, f32)> {
        let playback = self.rig.as_ref()?.playback.as_ref()?;
        let clip = &self.model.clips[playback.clip];
        Some((clip, playback.time(time, clip.duration)))
    }

    fn local(&self, node: usize, time: f32) -> Transform {
        let rest = self.model.nodes[node].rest;
        let played = self.clip(time).map_or(rest, |(clip, time)| clip.transform(node, rest, time));
        self.rig.as_ref().and_then(|rig| rig.bones.get(&node)).map_or(played, |keyed| keyed.over(played, time))
    }

    /// From one node's space to the model's.
    pub fn place(&self, node: usize, time: f32) -> Affine3A {
        let chain = std::iter::successors(Some(node), |&node| self.model.nodes[node].parent);
        chain.fold(Affine3A::IDENTITY, |below, node| self.local(node, time).matrix() * below)
    }

    pub fn pose(&self, time: f32) -> Pose {
        let places = self.model.places(|node| self.local(node, time));
        let weight = |part: &Part, shape: usize| {
            let keyed = self.rig.as_ref().and_then(|rig| rig.blend_shapes.get(&part.shapes[shape].name));
            let played = || self.clip(time).and_then(|(clip, time)| clip.weight(part.node, shape, time));
            keyed.map(|track| track.at(time)).or_else(played).unwrap_or(part.weights[shape])
        };
        let posed = |part: &Part| {
            let weights: Vec<_> = (0..part.shapes.len()).map(|shape| weight(part, shape)).collect();
            part.posed(&places, &weights, self.rig.as_ref().map_or(Directions::ALL, |rig| rig.directions))
        };
        self.model.parts.iter().map(posed).collect()
    }

    /// Calls `draw` with each mesh, its submesh unless all have one material, that material, and its place in a pose.
    pub fn submeshes(
        &self,
        pose: Option<Pose>,
        mut draw: impl FnMut(Arc<Mesh>, Option<usize>, usize, Option<Affine3A>),
    ) {
        for (index, part) in self.model.parts.iter().enumerate() {
            let (mesh, place) = pose.as_ref().map_or((&part.mesh, None), |pose| (&pose[index].0, Some(pose[index].1)));
            match &self.materials {
                Slots::One(material) => draw(mesh.clone(), None, *material, place),
                Slots::Each(materials) => {
                    for (submesh, &slot) in part.materials.iter().enumerate() {
                        draw(mesh.clone(), Some(submesh), materials[slot], place);
                    }
                }
            }
        }
    }
}

/// The position of `name` among a model's names for this kind of thing.
fn find<'a>(kind: &str, name: &str, names: impl Iterator<Item = &'a str> + Clone) -> Result<usize> {
    names.clone().position(|known| known == name).ok_or_else(|| {
        let named = names.filter(|name| !name.is_empty());
        Error::new(format!("the model has no {kind} `{name}`"))
            .suggest(name, named.clone())
            .help(listing(&format!("model's {kind}s"), named))
    })
}

impl Slots {
    fn read(table: Table, model: &Model, materials: &mut Materials) -> Result<Self> {
        let own = table.entries("properties")?;
        let Some(list) = table.get("materials") else {
            return Ok(Self::One(materials.find(table.required("material")?, &own)?));
        };
        let slots = || model.materials.iter().map(String::as_str);
        let mut names = vec![table.get("material"); model.materials.len()];
        if list.is_table() {
            for entry in list.entries()? {
                names[find("material", entry.key, slots()).map_err(|error| entry.blame_key(error))?] = Some(entry);
            }
        } else {
            let given = list.list("a list of materials, or a table of them by the model's names", Ok)?;
            if given.len() > names.len() {
                let error =
                    Error::new(format!("{} materials are too many: the model has {}", given.len(), names.len()));
                return Err(list.blame(error.help(listing("model's materials", slots()))));
            }
            names.iter_mut().zip(given).for_each(|(name, given)| *name = Some(given));
        }
        // Each of the object's properties goes to the materials that have it, and one must.
        let mut unclaimed = own.clone();
        let mut indices = Vec::new();
        for (slot, name) in names.iter().enumerate() {
            let name = name.ok_or_else(|| {
                let error =
                    Error::new(format!("nothing is given for the model's material `{}`", model.materials[slot]));
                list.blame(error.help("add it here, or add `material` for all that are left out"))
            })?;
            let mut claimed = Vec::new();
            for &value in &own {
                claimed.extend(materials.has(name, value.key)?.then_some(value));
            }
            unclaimed.retain(|value| claimed.iter().all(|claimed| claimed.key != value.key));
            if slot + 1 == names.len() {
                claimed.append(&mut unclaimed);
            }
            indices.push(materials.find(name, &claimed)?);
        }
        Ok(Self::Each(indices))
    }

    fn all(&self) -> &[usize] {
        match self {
            Self::One(index) => std::slice::from_ref(index),
            Self::Each(indices) => indices,
        }
    }
}

/// How the scene's time becomes a clip's.
#[derive(Debug)]
struct Playback {
    clip: usize,
    start: f32,
    speed: f32,
    /// In place of `start` and `speed`.
    keyed: Option<Track<f32>>,
    looped: bool,
}

impl Playback {
    fn read(value: Value, model: &Model) -> Result<Self> {
        let clip = |name: Value| match (name.toml().as_str(), model.clips.len()) {
            (None, count @ 1..) => name.whole(0..=count as i64 - 1),
            (text, _) => {
                find("clip", text.unwrap_or(name.spelling()), model.clips.iter().map(|clip| clip.name.as_str()))
                    .map_err(|error| name.blame(error))
            }
        };
        if !value.is_table() {
            return Ok(Self { clip: clip(value)?, start: 0.0, speed: 1.0, keyed: None, looped: true });
        }
        let table = value.table("name start speed time loop")?;
        table.exclusive("time", "start")?;
        table.exclusive("time", "speed")?;
        Ok(Self {
            clip: clip(table.required("name")?)?,
            start: table.or("start", 0.0, Value::float)?,
            speed: table.or("speed", 1.0, Value::float)?,
            keyed: table.optional("time", |time| Track::read(time, Value::float))?,
            looped: table.or("loop", true, Value::bool)?,
        })
    }

    fn time(&self, time: f32, duration: f32) -> f32 {
        let played = self.keyed.as_ref().map_or((time - self.start).max(0.0) * self.speed, |track| track.at(time));
        // The end itself shows the last pose, so that a range of the clip's length shows all of it.
        if self.looped && duration > 0.0 && played != duration { played.rem_euclid(duration) } else { played }
    }
}
