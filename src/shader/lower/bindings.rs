//! What a program reads from outside: uniforms and textures.

use super::textures::object_words;
use super::{Lowering, Words};
use crate::ir::{Input, Program, TextureSlot, Uniform, intern};
use crate::math::Int;
use crate::shader::hlsl::{Base, Global, Shape, Type, convert};
use crate::shader::limits::MAX_LIST;
use crate::shader::source::{Sources, Span};
use crate::{Error, ErrorKind, Result};

/// The names that both stages of a program read.
#[derive(Default)]
pub struct Bindings {
    pub uniforms: Vec<Uniform>,
    pub textures: Vec<TextureSlot>,
    /// For each [`Input::Refused`], where it is and why.
    refusals: Vec<(Span, ErrorKind, String)>,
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

    pub fn texture(&mut self, sources: &Sources<'_>, span: Span, slot: TextureSlot) -> Result<u16> {
        Self::index(sources, span, intern(&mut self.textures, slot))
    }

    /// The input that stands for a read which fails with `error`, should it reach the picture.
    pub fn refusal(&mut self, sources: &Sources<'_>, span: Span, error: &Error) -> Result<Input> {
        sources.spend_steps(self.refusals.len(), span)?;
        let index = intern(&mut self.refusals, (span, error.kind(), error.message().to_owned()));
        Self::index(sources, span, index).map(Input::Refused)
    }

    /// Fails if a refused read is left in `program`.
    pub fn check(&self, sources: &Sources<'_>, program: &Program) -> Result<()> {
        for input in program.vertex.accesses().chain(program.fragment.accesses()) {
            if let Input::Refused(index) = input {
                let (span, kind, message) = &self.refusals[usize::from(index)];
                return Err(sources.error(*span, message).with_kind(*kind));
            }
        }
        Ok(())
    }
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
        let Global { name, ty, .. } = &self.unit.globals[index];
        if let Some(words) = object_words(index, ty) {
            return Ok(words);
        }
        if matches!(ty, Type::Numeric(Base::Int | Base::Uint, Shape::SCALAR)) && self.context.is_number(name) {
            // An `Integer` property comes as the nearest float and what that lacks.
            let index = self.bindings.uniform(self.context.sources, self.site, name.clone(), 2)?;
            let [near, rest] = [0, 1].map(|component| self.float(Input::Uniform { index, component }, &[]));
            return Ok(vec![(Int(convert(near.0, Base::Float, ty.bases()[0])) + rest.to_int()).0]);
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
}
