//! A compiled shader: properties, a queue, and passes.

use std::sync::Arc;

use super::uniforms::Source;
use super::{Property, RenderState, StateField};
use crate::ir::{Attribute, Input, Program, SamplerSource};

/// When a material is drawn: lower queues come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Queue(pub i32);

impl Queue {
    /// 1000.
    pub const BACKGROUND: Self = Self(1000);
    /// 2000, the default.
    pub const GEOMETRY: Self = Self(2000);
    /// 2450.
    pub const ALPHA_TEST: Self = Self(2450);
    /// 2500. Later queues are sorted back to front.
    pub const GEOMETRY_LAST: Self = Self(2500);
    /// 3000.
    pub const TRANSPARENT: Self = Self(3000);
    /// 4000.
    pub const OVERLAY: Self = Self(4000);
}

/// A pass's render state, parts of which may come from properties, as in `Cull [_Cull]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PassState {
    /// The state before properties are applied.
    pub literal: RenderState,
    /// Fields, and the names of the properties that set them.
    pub from_properties: Vec<(StateField, String)>,
}

impl From<RenderState> for PassState {
    fn from(literal: RenderState) -> Self {
        Self { literal, from_properties: Vec::new() }
    }
}

/// One run over a mesh, with its names resolved against the shader's properties.
#[derive(Debug)]
pub(crate) struct Pass {
    /// The `LightMode` tag, by which a material can disable the pass.
    pub light_mode: Option<String>,
    pub state: PassState,
    pub program: Program,
    /// For each of `state.from_properties`.
    pub(super) state_sources: Vec<Source>,
    /// For each of the program's uniforms.
    pub(super) uniform_sources: Vec<Source>,
    /// For each of the program's textures, its own and its sampler's.
    pub(super) texture_sources: Vec<[Source; 2]>,
}

impl Pass {
    pub fn new(light_mode: Option<String>, state: PassState, program: Program, properties: &[Property]) -> Self {
        let source = |name: &String| Source::of(name, properties);
        let texture_sources = program.textures.iter().map(|slot| match &slot.sampler {
            SamplerSource::Texture(other) => [source(&slot.name), source(other)],
            SamplerSource::Inline(_) => [source(&slot.name), source(&slot.name)],
        });
        Self {
            state_sources: state.from_properties.iter().map(|(_, name)| source(name)).collect(),
            uniform_sources: program.uniforms.iter().map(|uniform| source(&uniform.name)).collect(),
            texture_sources: texture_sources.collect(),
            light_mode,
            state,
            program,
        }
    }
}

/// A Rust kernel or a `.shader` file, ready to draw with. Clones share it.
#[derive(Clone, Debug)]
pub struct Shader(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    name: String,
    properties: Vec<Property>,
    queue: Queue,
    passes: Vec<Pass>,
}

impl Shader {
    /// Each of `passes` must have been made with these `properties`.
    pub(crate) fn new(name: String, properties: Vec<Property>, queue: Queue, passes: Vec<Pass>) -> Self {
        Self(Arc::new(Compiled { name, properties, queue, passes }))
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// What a material can set.
    pub fn properties(&self) -> &[Property] {
        &self.0.properties
    }

    /// The queue of a new material.
    pub fn queue(&self) -> Queue {
        self.0.queue
    }

    /// The mesh streams that its passes read, some of them many times.
    pub(crate) fn attributes(&self) -> impl Iterator<Item = Attribute> {
        self.passes().iter().flat_map(|pass| pass.program.vertex.accesses()).filter_map(|input| match input {
            Input::Attribute(attribute, _) => Some(attribute),
            _ => None,
        })
    }

    /// The passes that are drawn, in order.
    pub(crate) fn passes(&self) -> &[Pass] {
        &self.0.passes
    }
}
