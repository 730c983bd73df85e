//! Shaders written in Rust: the trait, its compilation, and a way to run one fragment on plain numbers.

mod probe;
mod record;
mod stages;

pub use probe::Probe;
pub use stages::{Fragment, Kernel, Uniforms, Vertex, VertexOutput};
