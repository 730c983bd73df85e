//! The rasterizers: the tiled one behind [`crate::Renderer`], and a plain one that it is tested against.
//!
//! Both take their arithmetic from `clip`, `triangle`, `inputs` and `merge`. The tiled one has
//! `lower` turn that into routines (`vertex`, `setup`, `fragment`), and runs a frame in two parallel halves:
//! `geometry` fills `bins` with `record`s, then `tile` and `coverage` draw them.

mod bins;
mod cache;
pub(crate) mod clip;
mod coverage;
mod fragment;
mod framebuffer;
mod geometry;
mod inputs;
mod lower;
pub(crate) mod merge;
mod record;
pub(crate) mod reference;
mod setup;
mod tile;
mod tiled;
pub(crate) mod triangle;
mod vertex;

pub use framebuffer::{Framebuffer, Pixels, Readback};
pub(crate) use tiled::Rasterizer;

/// `array.map(|n| ...)`, written out. The compiler often leaves `map` as a call, which in the
/// per-triangle code costs more than the work itself.
macro_rules! unrolled {
    ([$($index:expr),*], |$n:ident| $value:expr) => {
        [$({
            let $n = $index;
            $value
        }),*]
    };
}
use unrolled;
