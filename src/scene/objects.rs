//! A scene's `[[objects]]`: their tree, and the draws that they make.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use super::figure::Figure;
use super::materials::Materials;
use super::read::{Table, Value};
use super::track::Track;
use super::view::View;
use super::{Assets, MAX_DRAWS, in_parallel};
use crate::model::{Model, Transform, parents_first};
use crate::{Draw, Error, Material, Rect, Result, euler};

pub(super) const KEYS: &str = "name mesh material materials properties position rotation scale parent parent_bone \
                               visible scissor clip bones blend_shapes";
/// The most vertices that bones and blend shapes move in one frame.
const MAX_POSED_VERTICES: usize = 20_000_000;

/// What the scene gives of a transform.
#[derive(Debug)]
pub(super) struct KeyedTransform {
    position: Option<Track<Vec3>>,
    rotation: Option<Track<Vec3>>,
    scale: Option<Track<Vec3>>,
}

impl KeyedTransform {
    pub fn read(table: Table) -> Result<Self> {
        let scale = |value: Value| value.elements().map_or_else(|| value.float().map(Vec3::splat), |_| value.vec3());
        Ok(Self {
            position: table.optional("position", |value| Track::read(value, Value::vec3))?,
            rotation: table.optional("rotation", |value| Track::read(value, Value::vec3))?,
            scale: table.optional("scale", |value| Track::read(value, scale))?,
        })
    }

    /// `base`, with what the scene gives in place of its own.
    pub fn over(&self, base: Transform, time: f32) -> Transform {
        Transform {
            position: self.position.as_ref().map_or(base.position, |track| track.at(time)),
            rotation: self.rotation.as_ref().map_or(base.rotation, |track| euler(track.at(time))),
            scale: self.scale.as_ref().map_or(base.scale, |track| track.at(time)),
        }
    }

    fn is_constant(&self) -> bool {
        [&self.position, &self.rotation, &self.scale].into_iter().flatten().all(Track::is_constant)
    }
}

/// Where an object or an emitter is.
#[derive(Debug)]
pub(super) struct Placement {
    local: Local,
    /// An object, and perhaps one of its model's nodes.
    parent: Option<(usize, Option<usize>)>,
}

#[derive(Debug)]
enum Local {
    Fixed(Affine3A),
    Keyed(Box<KeyedTransform>),
}

impl Placement {
    /// With no parent yet.
    fn read(table: Table) -> Result<Self> {
        let keyed = KeyedTransform::read(table)?;
        let local = match keyed.is_constant() {
            true => Local::Fixed(keyed.over(Transform::default(), 0.0).matrix()),
            false => Local::Keyed(keyed.into()),
        };
        Ok(Self { local, parent: None })
    }

    fn local(&self, time: f32) -> Affine3A {
        match &self.local {
            Local::Fixed(matrix) => *matrix,
            Local::Keyed(keyed) => keyed.over(Transform::default(), time).matrix(),
        }
    }
}

#[derive(Debug)]
struct Object {
    name: Arc<str>,
    placement: Placement,
    /// The times at which it is drawn.
    visible: Range<f32>,
    scissor: Option<Rect>,
    /// `None` for an object that is only a parent.
    figure: Option<Figure>,
}

/// The models that a scene's objects name.
pub(super) struct Models<'a>(BTreeMap<&'a str, Arc<Model>>);

impl<'a> Models<'a> {
    pub fn load(objects: &[Table<'a>], assets: &Assets) -> Result<Self> {
        let mut first_uses = BTreeMap::new();
        for (index, value) in objects.iter().filter_map(|table| table.get("mesh")).enumerate() {
            first_uses.entry(value.str()?).or_insert((index, value));
        }
        let mut uses: Vec<_> = first_uses.into_iter().collect();
        uses.sort_by_key(|&(_, (index, _))| index);
        let models = in_parallel(&uses, |&(name, (_, value))| {
            Ok((name, assets.model_named(name, || value.resolve(name)).map_err(|error| value.blame(error))?))
        });
        Ok(Self(models?.into_iter().collect()))
    }
}

#[derive(Debug)]
pub(super) struct Objects {
    list: Vec<Object>,
    /// Indices into it, each after its parent's.
    order: Vec<usize>,
    /// Those that have names of their own.
    named: BTreeMap<Arc<str>, usize>,
    /// How many draws they make at most.
    pub draw_count: usize,
}

impl Objects {
    pub fn read(tables: &[Table], models: &Models, materials: &mut Materials, view: &View) -> Result<Self> {
        let mut objects = Self { list: Vec::new(), order: Vec::new(), named: BTreeMap::new(), draw_count: 0 };
        let mut posed_vertices = 0;
        for &table in tables {
            let is_only_parent = table.get("name").is_some() && Figure::KEYS.iter().all(|key| table.get(key).is_none());
            let mesh = if is_only_parent { None } else { Some(table.required("mesh")?.str()?) };
            let figure = mesh.map(|mesh| Figure::read(table, models.0[mesh].clone(), materials)).transpose()?;
            let name = table.optional("name", |name| objects.christen(name))?;
            let name = name.unwrap_or_else(|| mesh.unwrap_or_default().into());
            objects.draw_count += figure.as_ref().map_or(0, Figure::draw_count);
            posed_vertices += figure.as_ref().map_or(0, Figure::posed_vertices);
            if objects.draw_count > MAX_DRAWS {
                return Err(table.value.fault(format!("a frame may have {MAX_DRAWS} draws")));
            }
            if posed_vertices > MAX_POSED_VERTICES {
                return Err(table.value.fault(format!("a frame may have {MAX_POSED_VERTICES} skinned vertices")));
            }
            objects.list.push(Object {
                name,
                placement: Placement::read(table)?,
                visible: table.or("visible", f32::NEG_INFINITY..f32::INFINITY, visible)?,
                scissor: table.optional("scissor", |value| view.rect(value))?,
                figure,
            });
        }
        for (index, &table) in tables.iter().enumerate() {
            objects.list[index].placement.parent = objects.parent(table)?;
        }
        let parent = |index: usize| objects.list[index].placement.parent.map(|(parent, _)| parent);
        objects.order = parents_first(tables.len(), parent).map_err(|tangle| {
            let (table, object) = (tables[tangle.member()], &objects.list[tangle.member()]);
            table.get("parent").unwrap_or(table.value).blame(tangle.error(&object.name))
        })?;
        Ok(objects)
    }

    /// Gives the next object its name.
    fn christen(&mut self, value: Value) -> Result<Arc<str>> {
        let name: Arc<str> = value.str()?.into();
        match self.named.insert(name.clone(), self.list.len()) {
            None => Ok(name),
            Some(_) => Err(value.fault(format!("two objects have the name `{name}`"))),
        }
    }

    fn parent(&self, table: Table) -> Result<Option<(usize, Option<usize>)>> {
        if table.get("parent").or(table.get("parent_bone")).is_none() {
            return Ok(None);
        }
        let value = table.required("parent")?;
        let name = value.str()?;
        let missing = || Error::new(format!("there is no object `{name}`")).suggest(name, self.named.keys());
        let &parent = self.named.get(name).ok_or_else(|| value.blame(missing()))?;
        let bone = table.optional("parent_bone", |bone| match &self.list[parent].figure {
            Some(figure) => figure.node(bone.str()?).map_err(|error| bone.blame(error)),
            None => Err(bone.fault(format!("`{name}` has no mesh, and so no bones"))),
        })?;
        Ok(Some((parent, bone)))
    }

    /// The placement of something that is no parent itself.
    pub fn place(&self, table: Table) -> Result<Placement> {
        Ok(Placement { parent: self.parent(table)?, ..Placement::read(table)? })
    }

    /// The placement, then its parent's, and so on.
    fn ancestry<'a>(&'a self, placement: &'a Placement) -> impl Iterator<Item = &'a Placement> {
        std::iter::successors(Some(placement), |child| child.parent.map(|(parent, _)| &self.list[parent].placement))
    }

    /// Whether it is sure never to move.
    pub fn is_still(&self, placement: &Placement) -> bool {
        self.ancestry(placement)
            .all(|link| matches!((&link.local, link.parent), (Local::Fixed(_), None | Some((_, None)))))
    }

    /// From the placement's space to the world.
    pub fn to_world(&self, placement: &Placement, time: f32) -> Affine3A {
        self.ancestry(placement).fold(Affine3A::IDENTITY, |below, link| self.to_parent(link, time) * below)
    }

    /// From the placement's space to its parent object's.
    fn to_parent(&self, placement: &Placement, time: f32) -> Affine3A {
        let bone =
            placement.parent.and_then(|(parent, bone)| Some(self.list[parent].figure.as_ref()?.place(bone?, time)));
        bone.map_or_else(|| placement.local(time), |bone| bone * placement.local(time))
    }

    /// In the file's order. `materials` are the scene's at this time.
    pub fn draws(&self, materials: &[Arc<Material>], time: f32) -> Vec<Draw> {
        let mut to_world = vec![Affine3A::IDENTITY; self.list.len()];
        for &index in &self.order {
            let placement = &self.list[index].placement;
            let local = self.to_parent(placement, time);
            to_world[index] = placement.parent.map_or(local, |(parent, _)| to_world[parent] * local);
        }
        fn shown(object: &Object, time: f32) -> Option<&Figure> {
            object.figure.as_ref().filter(|_| object.visible.contains(&time))
        }
        // Only posing is worth the threads.
        let moving = self.list.iter().filter_map(|object| shown(object, time)).filter(|figure| !figure.is_plain());
        let poses: Vec<_> = moving.collect::<Vec<_>>().par_iter().map(|figure| figure.pose(time)).collect();
        let (mut draws, mut poses) = (Vec::with_capacity(self.draw_count), poses.into_iter());
        for (object, to_world) in self.list.iter().zip(to_world) {
            let Some(figure) = shown(object, time) else { continue };
            let pose = if figure.is_plain() { None } else { poses.next() };
            figure.submeshes(pose, |mesh, submesh, material, place| {
                draws.push(Draw {
                    mesh,
                    submesh,
                    material: materials[material].clone(),
                    transform: place.map_or(to_world, |place| to_world * place).into(),
                    scissor: object.scissor,
                    name: Some(object.name.clone()),
                });
            });
        }
        draws
    }
}

fn visible(value: Value) -> Result<Range<f32>> {
    const WHAT: &str = "true, false, or the times [from, until]";
    match value.toml().as_bool() {
        Some(true) => Ok(f32::NEG_INFINITY..f32::INFINITY),
        Some(false) => Ok(0.0..0.0),
        None => match value.array(WHAT, Value::any_float)? {
            [from, until] if from < until => Ok(from..until),
            _ => Err(value.expected(WHAT)),
        },
    }
}
