//! What a draw is: kernels, render state, materials, meshes, and the frame that lists them.

mod bind;
mod camera;
mod frame;
mod kernel;
mod material;
mod mesh;
mod probe;
mod property;
mod record;
mod shader;
mod state;
mod uniforms;

pub(crate) use bind::{Binder, BoundTexture, Call, DRAWS_A_THREAD};
pub use camera::{Camera, Projection, euler};
pub use frame::{ColorSpace, Draw, Format, Frame, Light, Rect, RenderPipeline, Samples, Target};
pub use kernel::{Fragment, Kernel, Uniforms, Vertex, VertexOutput};
pub use material::Material;
pub use mesh::Mesh;
pub use probe::Probe;
pub use property::{Property, PropertyKind, PropertyValue};
pub(crate) use shader::Pass;
pub use shader::{PassState, Queue, Shader};
pub use state::{
    Blend, BlendFactor, BlendOp, ColorMask, CompareFunction, CullMode, Face, RenderState, StateField, Stencil,
    StencilFace, StencilOp,
};
pub(crate) use uniforms::Builtin;
