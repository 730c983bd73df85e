//! A scene whose shaders are compiled and whose assets are open, for one choice of overrides.

use std::collections::BTreeMap;

use super::assets::Assets;
use super::description::Description;
use super::description::value::Override;
use super::description::view::View;
use super::globals::Globals;
use super::materials::Materials;
use super::objects::Objects;
use super::parallel;
use super::particles::emitter::Emitter;
use super::property::{KeyedMaterial, KeyedValue};
use crate::{Error, Frame, Result, shader};

#[derive(Debug)]
pub(super) struct Loaded {
    pub view: View,
    globals: BTreeMap<String, KeyedValue>,
    materials: Vec<KeyedMaterial>,
    objects: Objects,
    emitters: Vec<Emitter>,
    pub notes: Vec<String>,
}

impl Loaded {
    /// Of two `overrides` for one property, the later wins.
    pub fn new<'a>(
        scene: &'a Description,
        overrides: impl Iterator<Item = &'a Override>,
        options: &shader::Options,
        assets: &Assets,
    ) -> Result<Self> {
        let (view, assets) = (scene.view.clone(), &assets.for_one_scene());
        if let Some(viewport) = &view.viewport {
            viewport.with(|_| view.frame(view.time).validate())?;
        }
        let mut globals = Globals::new(&scene.globals);
        let overrides: Vec<_> = overrides.filter(|set| !globals.claim(set)).collect();
        let (materials, models) = rayon::join(
            || Materials::load(scene, &overrides, options, assets),
            || parallel::try_map(&scene.models, |source| source.with(|source| assets.model_of(source))),
        );
        let mut materials = materials?;
        let objects = Objects::load(&scene.objects, &models?, &mut materials)?;
        let emitters = Emitter::load_all(&scene.emitters, &objects, &mut materials, view.target.color_space)?;
        let (globals, mut notes) = globals.finish(&overrides, &materials)?;
        notes.extend_from_slice(&scene.notes);
        Ok(Self { view, globals, materials: materials.loaded, objects, emitters, notes })
    }

    pub fn frame(&self, time: f32) -> Result<Frame> {
        if !time.is_finite() {
            return Err(Error::new(format!("the time must be finite, not {time}")));
        }
        let mut frame = self.view.frame(time);
        frame.globals = self.globals.iter().map(|(name, value)| (name.clone(), value.at(time))).collect();
        let materials: Vec<_> = self.materials.iter().map(|material| material.at(time)).collect::<Result<_>>()?;
        frame.draws = self.objects.draws(&materials, time);
        self.emitters.iter().try_for_each(|emitter| emitter.draw(&self.objects, &materials, &mut frame))?;
        Ok(frame)
    }
}
