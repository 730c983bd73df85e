//! The small IR that every kernel becomes, whether it was written in Rust or in HLSL.
//!
//! A [`Graph`] is a list of scalar operations in single-assignment form, with no branches: both
//! sides of an `if` are computed and selected between. Loops are the only control flow. Graphs are
//! made by running generic code in the [`Trace`] domain.

mod builder;
mod graph;
mod interpret;
mod program;

pub(crate) use builder::{Builder, Trace};
pub(crate) use graph::{Access, Graph, Kind, Location, Node, Value};
pub(crate) use interpret::{Environment, MAX_LOOP_ITERATIONS, endless_loop, interpret};
pub use program::Attribute;
pub(crate) use program::{Axis, Input, Interpolation, Lod, Program, SamplerSource, TextureSlot, Uniform, intern};
