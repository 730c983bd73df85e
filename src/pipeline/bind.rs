//! Turns a frame's draws into calls: sorted, with every name replaced by its value.
//!
//! The renderer, the oracle and the OpenGL runner all start from these.

use std::sync::Arc;

use glam::{Mat4, Vec3, Vec4};
use rayon::prelude::*;

use super::uniforms::{Floats, PER_FRAME, Source, padded, rows, unset_global};
use super::{
    Builtin, ColorSpace, Draw, Frame, Material, Pass, Projection, PropertyValue, Queue, Rect, RenderState, Samples,
    StateField,
};
use crate::ir::{Interpolation, Program, SamplerSource};
use crate::texture::{Packed, Sampler, Texture};
use crate::{Error, Result};

/// Fewer draws than this are not worth handing to another thread.
pub(crate) const DRAWS_A_THREAD: usize = 512;

/// A texture as one call reads it.
#[derive(Clone, Debug)]
pub(crate) struct BoundTexture {
    pub texture: Arc<Texture>,
    pub sampler: Sampler,
    /// Whether its colour is decoded from sRGB.
    pub srgb: bool,
    /// The channel that the program reads, if it reads just one.
    lone_channel: Option<u8>,
}

impl BoundTexture {
    pub fn packed(&self) -> &Arc<Packed> {
        self.texture.packed(self.srgb, self.sampler.wrap, self.lone_channel)
    }
}

/// One pass of one draw.
#[derive(Clone, Debug)]
pub(crate) struct Call<'a> {
    /// The index of `draw` in the frame.
    pub object: usize,
    pub draw: &'a Draw,
    pub program: &'a Program,
    pub triangles: &'a [[u32; 3]],
    pub state: RenderState,
    /// Whether the transform mirrors, so that front faces run anticlockwise.
    pub mirrored: bool,
    /// The pixels that may change: those inside both the viewport and the scissor.
    pub bounds: Rect,
    /// The program's uniforms, end to end.
    pub uniforms: Vec<f32>,
    /// One for each of the program's textures.
    pub textures: Vec<BoundTexture>,
}

pub(crate) struct Binder<'a> {
    frame: &'a Frame,
    per_frame: Vec<Floats>,
}

impl<'a> Binder<'a> {
    pub fn new(frame: &'a Frame) -> Result<Self> {
        frame.validate()?;
        Ok(Self { frame, per_frame: PER_FRAME.iter().map(|(_, compute)| compute(frame)).collect() })
    }

    /// Every call of the frame, in the order of drawing.
    pub fn calls(&self) -> Result<Vec<Call<'a>>> {
        self.order().into_iter().map(|(object, pass)| self.call(object, pass)).collect()
    }

    /// Each draw's index with each of its passes, in the order of drawing.
    pub fn order(&self) -> Vec<(usize, &'a Pass)> {
        let draws = &self.frame.draws;
        let mut keys: Vec<_> = draws
            .par_iter()
            .with_min_len(DRAWS_A_THREAD)
            .enumerate()
            .map(|(index, draw)| (draw.material.queue, -self.sort_distance(draw), index))
            .collect();
        keys.par_sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let passes = |object: usize| {
            let material = &draws[object].material;
            let disabled =
                |mode: &String| material.disabled_passes.iter().any(|disabled| disabled.eq_ignore_ascii_case(mode));
            let drawn =
                material.shader().passes().iter().filter(move |pass| !pass.light_mode.as_ref().is_some_and(disabled));
            drawn.map(move |pass| (object, pass))
        };
        keys.into_par_iter().with_min_len(DRAWS_A_THREAD).flat_map_iter(|(.., object)| passes(object)).collect()
    }

    fn sort_distance(&self, draw: &Draw) -> f64 {
        if draw.material.queue <= Queue::GEOMETRY_LAST {
            return 0.0;
        }
        let camera = &self.frame.camera;
        let [low, high] = draw.mesh.bounds();
        let centre = draw.transform.as_dmat4() * low.midpoint(high).extend(1.0).as_dvec4();
        let offset = centre.truncate() - camera.position.as_dvec3();
        let distance = match camera.projection {
            Projection::Perspective { .. } => offset.length_squared(),
            Projection::Orthographic { .. } => offset.dot((camera.rotation * Vec3::Z).as_dvec3()),
        };
        // The signs of NaN and zero must not decide the order.
        if distance.is_nan() { 0.0 } else { distance + 0.0 }
    }

    /// Whether `ZWrite` is on for a pass of a draw, without the cost of a whole [`Self::call`].
    pub fn zwrite(&self, object: usize, pass: &Pass) -> bool {
        let Draw { material, transform, .. } = &self.frame.draws[object];
        let mut number = [f32::from(pass.state.literal.zwrite)];
        for (_, source) in pass
            .state
            .from_properties
            .iter()
            .zip(&pass.state_sources)
            .filter(|((field, _), _)| *field == StateField::ZWrite)
        {
            self.read(source, material, transform, &mut number);
        }
        number[0] != 0.0
    }

    pub fn call(&self, object: usize, pass: &'a Pass) -> Result<Call<'a>> {
        let draw = &self.frame.draws[object];
        let Draw { material, transform, .. } = draw;
        let program = &pass.program;
        let refused = |why: String| Error::new(format!("{}: {why}", material.shader().name()));
        if self.frame.target.samples == Samples::Four && program.varyings.contains(&Interpolation::Centroid) {
            return Err(refused("`centroid` interpolation is not supported with four samples".into()));
        }
        let mut state = pass.state.literal;
        for ((field, name), source) in pass.state.from_properties.iter().zip(&pass.state_sources) {
            let mut number = [0.0];
            self.read(source, material, transform, &mut number);
            state.set(*field, number[0]).map_err(|error| refused(format!("`{name}`: {}", error.message())))?;
        }
        let mut uniforms = vec![0.0; program.uniform_words()];
        let mut start = 0;
        for (uniform, source) in program.uniforms.iter().zip(&pass.uniform_sources) {
            self.read(source, material, transform, &mut uniforms[start..][..uniform.len.into()]);
            start += usize::from(uniform.len);
        }
        let textures = program.textures.iter().zip(&pass.texture_sources).zip(&program.lone_channels).map(
            |((slot, [own, sampler]), &lone_channel)| {
                let texture = self.texture(own, material);
                let sampler = match slot.sampler {
                    SamplerSource::Inline(sampler) => sampler,
                    SamplerSource::Texture(_) => self.texture(sampler, material).settings().sampler,
                };
                BoundTexture {
                    srgb: texture.is_srgb() && self.frame.target.color_space == ColorSpace::Linear,
                    texture,
                    sampler,
                    lone_channel,
                }
            },
        );
        let viewport = self.frame.viewport_rect();
        Ok(Call {
            object,
            draw,
            program,
            triangles: draw.triangles()?,
            state,
            mirrored: mirrors(transform),
            bounds: draw.scissor.map_or(viewport, |scissor| scissor.intersect(viewport)),
            uniforms,
            textures: textures.collect(),
        })
    }

    /// Fills the start of `out` with as much of the value as fits.
    pub(super) fn read(&self, source: &Source, material: &Material, transform: &Mat4, out: &mut [f32]) {
        let mut put = |floats: &[f32]| out.iter_mut().zip(floats).for_each(|(out, float)| *out = *float);
        let scale_offset = |value: &PropertyValue| match value {
            PropertyValue::Texture(_, scale_offset) => padded(*scale_offset),
            _ => Floats::default(),
        };
        let texel_size = |value: &PropertyValue| match value {
            PropertyValue::Texture(texture, _) => {
                let [width, height] = texture.size().map(|side| side as f32);
                padded([1.0 / width, 1.0 / height, width, height])
            }
            _ => Floats::default(),
        };
        let numbers = |value: &PropertyValue| match *value {
            PropertyValue::Float(number) => Vec4::new(number, 0.0, 0.0, 0.0),
            PropertyValue::Vector(vector) => vector,
            _ => Vec4::ZERO,
        };
        let global = |name: Option<&str>| self.frame.globals.get(name?);
        put(&match source {
            Source::Property(index) if material.shader().properties()[*index].srgb => {
                padded(self.frame.target.color_space.decode(numbers(&material.values[*index])))
            }
            Source::Property(index) => padded(numbers(&material.values[*index])),
            Source::ScaleOffset(index) => scale_offset(&material.values[*index]),
            Source::TexelSize(index) => texel_size(&material.values[*index]),
            Source::Builtin(Builtin::ObjectToWorld) => rows(*transform),
            Source::Builtin(Builtin::WorldToObject) => rows(transform.as_dmat4().inverse().as_mat4()),
            Source::Builtin(Builtin::WorldTransformParams) => {
                padded([0.0, 0.0, 0.0, if mirrors(transform) { -1.0 } else { 1.0 }])
            }
            Source::Builtin(Builtin::PerFrame(index)) => self.per_frame[*index],
            Source::Global(name) => match global(Some(name)) {
                Some(PropertyValue::Floats(floats)) => return put(floats),
                Some(value) => padded(numbers(value)),
                None => (global(name.strip_suffix("_ST")).map(scale_offset))
                    .or_else(|| global(name.strip_suffix("_TexelSize")).map(texel_size))
                    .unwrap_or_else(|| unset_global(name)),
            },
        });
    }

    fn texture(&self, source: &Source, material: &Material) -> Arc<Texture> {
        let value = match source {
            Source::Property(index) => Some(&material.values[*index]),
            Source::Global(name) => self.frame.globals.get(name),
            _ => None,
        };
        match value {
            Some(PropertyValue::Texture(texture, _)) => texture.clone(),
            _ => Texture::default_for(""),
        }
    }
}

fn mirrors(transform: &Mat4) -> bool {
    glam::Mat3::from_mat4(*transform).as_dmat3().determinant() < 0.0
}
