//! A scene's `[[emitters]]`. Each particle is a closed function of the seed, its number and the
//! time, so a frame needs none before it.

mod billboard;
mod motion;

use std::sync::Arc;

use glam::Mat4;
use rayon::prelude::*;

use super::MAX_DRAWS;
use super::materials::Materials;
use super::objects::{Objects, Placement};
use super::property::KeyedMaterial;
use super::read::{Table, Value};
use super::view::View;
use crate::{Camera, Draw, Frame, Material, Projection, Rect, Result};
use billboard::Billboards;
use motion::{Motion, Particle};

const KEYS: &str = "name material properties position rotation scale parent parent_bone scissor space \
                    seed start duration rate count lifetime box radius direction spread speed gravity drag \
                    size roll spin color colors billboard stretch backface sort streams over_life";
/// The most particles that may live at once in a scene.
const MAX_PARTICLES: usize = 2_000_000;

/// Which particle is drawn last, over the others.
#[derive(Clone, Copy, Debug, PartialEq)]
enum InFront {
    Nearest,
    Oldest,
    Youngest,
}

#[derive(Debug)]
pub(super) struct Emitter {
    name: Arc<str>,
    placement: Placement,
    /// Whether particles move with the emitter after their birth.
    local: bool,
    motion: Motion,
    billboards: Billboards,
    in_front: InFront,
    scissor: Option<Rect>,
    /// An index into the scene's materials.
    material: usize,
    /// Properties keyed by a particle's age, which cost a draw for each.
    over_life: Option<KeyedMaterial>,
}

impl Emitter {
    pub fn read_all(scene: Table, objects: &Objects, materials: &mut Materials, view: &View) -> Result<Vec<Self>> {
        let (mut particles, mut draws) = (0, objects.draw_count);
        let read = |table: Table| {
            let emitter = Self::read(table, objects, materials, view)?;
            let alive = emitter.motion.most_alive();
            particles = alive.saturating_add(particles);
            let number = table.get("count").or(table.get("rate")).unwrap_or(table.value);
            if particles > MAX_PARTICLES {
                return Err(number.fault(format!("a scene may have {MAX_PARTICLES} particles alive at once")));
            }
            draws += if emitter.over_life.is_some() { alive } else { 1 };
            if draws > MAX_DRAWS {
                let error = number.fault(format!("a frame may have {MAX_DRAWS} draws"));
                return Err(error.help("properties in `over_life` cost a draw for each particle; `streams` do not"));
            }
            Ok(emitter)
        };
        scene.tables("emitters", KEYS)?.into_iter().map(read).collect()
    }

    fn read(table: Table, objects: &Objects, materials: &mut Materials, view: &View) -> Result<Self> {
        let material = materials.find(table.required("material")?, &table.entries("properties")?)?;
        let base = &materials.made[material].base;
        let over_life = table.section("over_life", "size color custom1 custom2 properties")?;
        let properties = over_life.entries("properties")?;
        if let Some(value) = properties.iter().find(|value| !value.is_table()) {
            return Err(value.expected("keys from age 0 to 1, such as { keys = [[0, 1], [1, 0]] }"));
        }
        properties.iter().try_for_each(|&value| materials.check_keyable(table.required("material")?, value))?;
        let keyed = || KeyedMaterial::from(Material::clone(base)).with(&properties, &materials.workshop.textures);
        Ok(Self {
            name: table.or("name", "particles", Value::str)?.into(),
            placement: objects.place(table)?,
            local: table.or("space", false, |space| space.choice(&[("world", false), ("local", true)]))?,
            motion: Motion::read(table)?,
            billboards: Billboards::read(table, over_life, base.shader(), view.target.color_space)?,
            in_front: table.or("sort", InFront::Nearest, |sort| {
                use InFront::*;
                sort.choice(&[("distance", Nearest), ("oldest_in_front", Oldest), ("youngest_in_front", Youngest)])
            })?,
            scissor: table.optional("scissor", |value| view.rect(value))?,
            material,
            over_life: (!properties.is_empty()).then(keyed).transpose()?,
        })
    }

    /// Adds its draws to `frame`. `materials` are the scene's at the frame's time.
    pub fn draw(&self, objects: &Objects, materials: &[Arc<Material>], frame: &mut Frame) -> Result<()> {
        let Frame { time, camera, .. } = *frame;
        let now = (self.local || objects.is_still(&self.placement)).then(|| objects.to_world(&self.placement, time));
        let particles =
            self.motion.alive(time, |birth| now.unwrap_or_else(|| objects.to_world(&self.placement, birth)));
        let order = self.order(&particles, &camera);
        if order.is_empty() {
            return Ok(());
        }
        let draw = |mesh, material| Draw {
            scissor: self.scissor,
            name: Some(self.name.clone()),
            ..Draw::new(mesh, material, Mat4::IDENTITY)
        };
        let material = &materials[self.material];
        let all = self.billboards.mesh(order.len(), |n| &particles[order[n] as u32 as usize], &camera);
        let Some(over_life) = &self.over_life else {
            frame.draws.push(draw(Arc::new(all), material.clone()));
            return Ok(());
        };
        // They share the mesh's bounds too, so the emitter is sorted as one object.
        let all = Arc::new(all.with_submeshes((0..order.len()).map(|n| 2 * n..2 * n + 2).collect())?);
        let each = order.par_iter().enumerate().with_min_len(256).map(|(n, &key)| {
            let age = particles[key as u32 as usize].age;
            Ok(Draw { submesh: Some(n), ..draw(all.clone(), over_life.apply(material.clone(), age)?) })
        });
        frame.draws.append(&mut each.collect::<Result<_>>()?);
        Ok(())
    }

    /// Keys in the order of drawing, whose low 32 bits are indices into `particles`. The dead are left out.
    fn order(&self, particles: &[Particle], camera: &Camera) -> Vec<u64> {
        let forward = camera.rotation * glam::Vec3::Z;
        let key = |(index, particle): (u32, &Particle)| {
            let offset = particle.position - camera.position;
            let rank = match (self.in_front, camera.projection) {
                (InFront::Youngest, _) => 0,
                (InFront::Oldest, _) => !index,
                (InFront::Nearest, Projection::Perspective { .. }) => !ordered_bits(offset.length_squared()),
                (InFront::Nearest, Projection::Orthographic { .. }) => !ordered_bits(offset.dot(forward)),
            };
            u64::from(rank) << 32 | u64::from(index)
        };
        let mut keys: Vec<_> = (0..).zip(particles).filter(|(_, particle)| particle.is_alive()).map(key).collect();
        sort(&mut keys);
        keys
    }
}

/// Bits that rise with the number.
fn ordered_bits(number: f32) -> u32 {
    if number < 0.0 { !number.to_bits() } else { number.to_bits() | 1 << 31 }
}

/// The standard library's sort of integers is twice as fast as rayon's, so it is given one part a thread.
fn sort(keys: &mut [u64]) {
    fn split(keys: &mut [u64], threads: usize) {
        if threads < 2 || keys.len() < 1 << 14 {
            return keys.sort_unstable();
        }
        let (low, _, high) = keys.select_nth_unstable(keys.len() / 2);
        rayon::join(|| split(low, threads / 2), || split(high, threads / 2));
    }
    split(keys, rayon::current_num_threads());
}
