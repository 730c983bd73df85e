//! The rasterizers: the tiled one, and a plain one that it is tested against. Both draw render passes.
//!
//! Both take their arithmetic from `clip`, `triangle`, `inputs` and `merge`. The tiled one has
//! `lower` and `replay` turn that into routines (`vertex`, `setup`, `fragment`), and runs a pass in two parallel halves:
//! `geometry` fills `bins` with `record`s, then `tile` and `coverage` draw them. A finished tile goes to
//! each `output`, such as the `framebuffer` or one of the `targets`, and is `saved` if a later pass continues from it.

mod bins;
mod cache;
pub(crate) mod clip;
mod coverage;
mod fragment;
mod framebuffer;
mod geometry;
mod inputs;
mod layout;
mod lower;
pub(crate) mod merge;
mod occlusion;
mod order;
mod output;
mod record;
pub(crate) mod reference;
mod replay;
mod saved;
mod setup;
mod targets;
mod tile;
mod tiled;
pub(crate) mod triangle;
mod unrolled;
mod vertex;

pub use framebuffer::{Framebuffer, Pixels, Readback};
pub(crate) use tiled::Rasterizer;
