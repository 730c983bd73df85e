//! What a program reads from outside: uniforms, textures and their samplers.

use super::{Lowering, Word, Words, constant};
use crate::ir::{Input, Lod, Program, SamplerSource, TextureSlot, Uniform, intern};
use crate::shader::hlsl::{Base, Global, Object, Type, convert};
use crate::shader::keywords::Stage;
use crate::shader::limits::MAX_LIST;
use crate::shader::source::{Sources, Span};
use crate::{Filter, Result, Sampler, Wrap, math};

/// The textures that Unity fills by drawing the scene, by the starts of their names.
const SCENE_TEXTURES: [(&str, &[&str]); 3] = [
    ("scene depth", &["_CameraDepth", "_LastCameraDepth", "_CameraNormalsTexture"]),
    (
        "scene colour and GrabPass",
        &["_CameraOpaqueTexture", "_CameraColorTexture", "_CameraSortingLayerTexture", "_GrabTexture"],
    ),
    ("the camera's buffers", &["_CameraGBufferTexture", "_CameraMotionVectorsTexture"]),
];

/// The names that both stages of a program read.
#[derive(Default)]
pub struct Bindings {
    pub uniforms: Vec<Uniform>,
    pub textures: Vec<TextureSlot>,
    /// Whether an unsupported read matters is known only once dead code is gone. Until then it is a
    /// uniform whose name is its index here.
    refusals: Vec<(Span, String)>,
}

impl Bindings {
    fn uniform(&mut self, sources: &Sources<'_>, span: Span, name: String, len: usize) -> Result<u16> {
        sources.spend_steps(self.uniforms.len(), span)?;
        let len = u16::try_from(len).map_err(|_| sources.error(span, format!("the uniform `{name}` is too large")))?;
        Self::index(sources, span, intern(&mut self.uniforms, Uniform { name, len }))
    }

    fn index(sources: &Sources<'_>, span: Span, index: usize) -> Result<u16> {
        if index >= MAX_LIST {
            return Err(sources.error(span, format!("a program may read {MAX_LIST} uniforms and as many textures")));
        }
        Ok(index as u16)
    }

    /// The input that stands for something unsupported.
    pub fn refusal(&mut self, sources: &Sources<'_>, span: Span, message: String) -> Result<Input> {
        let name = intern(&mut self.refusals, (span, message)).to_string();
        Ok(Input::Uniform { index: self.uniform(sources, span, name, 1)?, component: 0 })
    }

    /// Fails if anything unsupported is left in `program`.
    pub fn check(&self, sources: &Sources<'_>, program: &Program) -> Result<()> {
        match program
            .uniforms
            .iter()
            .filter_map(|uniform| self.refusals.get(uniform.name.parse::<usize>().ok()?))
            .next()
        {
            Some((span, message)) => Err(sources.error(*span, message)),
            None => Ok(()),
        }
    }
}

/// The state that a name such as `sampler_PointClamp` or `Linear_RepeatU_ClampV` spells out.
fn inline_sampler(name: &str) -> Option<Sampler> {
    let name = name.to_ascii_lowercase();
    let filters = [("trilinear", Filter::Trilinear), ("linear", Filter::Bilinear), ("point", Filter::Point)];
    let wraps =
        [("mirroronce", Wrap::MirrorOnce), ("mirror", Wrap::Mirror), ("clamp", Wrap::Clamp), ("repeat", Wrap::Repeat)];
    let mut for_both = None;
    let mut by_axis = [None; 2];
    for (word, wrap) in wraps {
        for (at, _) in name.match_indices(word) {
            match name[at + word.len()..].chars().next() {
                Some('u') => by_axis[0] = Some(wrap),
                Some('v') => by_axis[1] = Some(wrap),
                Some('w' | 'o') => {}
                _ => for_both = Some(wrap),
            }
        }
    }
    let (_, filter) = filters.into_iter().find(|(word, _)| name.contains(word))?;
    for_both.or(by_axis[0]).or(by_axis[1])?;
    Some(Sampler { filter, wrap: by_axis.map(|wrap| wrap.or(for_both).unwrap_or_default()) })
}

/// Where each word of `ty` lies among a uniform's floats, from `start` on. Rows, elements and
/// members each start on a multiple of 4.
fn layout(ty: &Type, start: usize, places: &mut Vec<usize>) {
    let next = |places: &Vec<usize>| places.last().map_or(0, |last| last + 1).next_multiple_of(4).max(start);
    match ty {
        Type::Numeric(_, shape) => {
            places.extend((0..shape.size()).map(|n| start + n / shape.columns() * 4 + n % shape.columns()))
        }
        Type::Array(element, len) => (0..*len).for_each(|_| layout(element, next(places), places)),
        Type::Struct(declared) if ty.size() > 0 => {
            declared.members.iter().for_each(|member| layout(&member.ty, next(places), places))
        }
        Type::Object(_) => places.push(start),
        _ => {}
    }
}

impl<'b> Lowering<'_, 'b> {
    /// The words of the global `index`, which is not `static`.
    pub(super) fn uniform(&mut self, index: usize) -> Result<Words<'b>> {
        let Global { ty, .. } = &self.unit.globals[index];
        if let Type::Object(_) = ty {
            return Ok(vec![constant(Base::Int, index as u32)]);
        }
        let (index, places) = self.uniform_places(index)?;
        let read = |(place, base)| {
            convert(self.float(Input::Uniform { index, component: place as u16 }, &[]).0, Base::Float, base)
        };
        Ok(places.into_iter().zip(ty.bases()).map(read).collect())
    }

    /// The uniform that the global `index` is, and where each of its words lies in that.
    pub(super) fn uniform_places(&mut self, index: usize) -> Result<(u16, Vec<usize>)> {
        let Global { name, ty, .. } = &self.unit.globals[index];
        self.spend(ty.parts())?;
        let mut places = Vec::new();
        layout(ty, 0, &mut places);
        let len = places.last().map_or(0, |last| last + 1);
        Ok((self.bindings.uniform(self.context.sources, self.site, name.clone(), len)?, places))
    }

    /// The declaration of a texture or a sampler, or why it cannot be read.
    fn object(&self, word: Word<'b>) -> Result<&'b Global, String> {
        let global = word.as_constant().and_then(|index| self.unit.globals.get(index as usize));
        match global.map(|global| (global, &global.ty)) {
            Some((_, Type::Object(Object::Unsupported(feature, _)))) => Err(format!("not supported: {feature}")),
            Some((global, Type::Object(_))) => Ok(global),
            _ => Err("which texture or sampler this is must be known while compiling".into()),
        }
    }

    fn slot(&self, texture: Word<'b>, sampler: Word<'b>, lod: Lod) -> Result<TextureSlot, String> {
        let (Global { name, .. }, sampler) = (self.object(texture)?, self.object(sampler)?);

        let of_scene = SCENE_TEXTURES.iter().find(|(_, starts)| starts.iter().any(|start| name.starts_with(start)));
        if let Some((feature, _)) = of_scene.filter(|_| !self.context.is_property(name)) {
            return Err(format!("not supported: {feature} (`{name}`)"));
        }
        if self.stage == Stage::Vertex && matches!(lod, Lod::Implicit | Lod::Bias) {
            return Err("the vertex stage must give a level of detail, as `tex2Dlod` and `SampleLevel` do".into());
        }
        let owner = sampler.name.strip_prefix("sampler");
        let sampler = match (owner, inline_sampler(&sampler.name)) {
            _ if sampler.ty != Type::Object(Object::SamplerState) => SamplerSource::Texture(sampler.name.clone()),
            (Some(owner), _) if owner == name || self.context.is_property(owner) => {
                SamplerSource::Texture(owner.to_owned())
            }
            (_, Some(inline)) => SamplerSource::Inline(inline),
            (Some(owner), None) if self.unit.globals.iter().any(|global| global.name == owner) => {
                SamplerSource::Texture(owner.to_owned())
            }
            _ => {
                return Err(format!(
                    "the sampler `{}` names neither a texture, as `sampler{name}` does, nor a state, as `sampler_LinearClamp` does",
                    sampler.name
                ));
            }
        };
        Ok(TextureSlot { name: name.clone(), sampler })
    }

    pub(super) fn sample(
        &mut self,
        texture: Word<'b>,
        sampler: Word<'b>,
        lod: Lod,
        arguments: &[Word<'b>],
    ) -> Result<Words<'b>> {
        self.spend(self.unit.globals.len() + self.context.properties.len())?;
        match self.slot(texture, sampler, lod) {
            Ok(slot) => {
                let texture =
                    Bindings::index(self.context.sources, self.site, intern(&mut self.bindings.textures, slot))?;
                Ok(self.builder.access4(Input::Sample { texture, lod }, arguments, math::Type::Float).into())
            }
            Err(message) => self.refuse(&[Base::Float; 4], message),
        }
    }

    pub(super) fn texel_size(&mut self, texture: Word<'b>) -> Result<Words<'b>> {
        match self.object(texture) {
            Ok(Global { name, .. }) => {
                let index = self.bindings.uniform(self.context.sources, self.site, format!("{name}_TexelSize"), 4)?;
                Ok((0..4).map(|component| self.float(Input::Uniform { index, component }, &[]).0).collect())
            }
            Err(message) => self.refuse(&[Base::Float; 4], message),
        }
    }
}
