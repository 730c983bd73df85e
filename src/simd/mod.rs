//! Runs a graph over batches of 16-lane vectors: as generated x86-64 code, or by a portable evaluator.
//!
//! A graph of [`Port`]s and primitives is cut into stages ([`plan`]). Each stage runs over the
//! whole [`Batch`] before the next starts. That hides the latency of texel loads, spreads the cost
//! of dispatch, and lets vectors with nothing left to draw drop out between stages.

mod batch;
mod evaluate;
mod level;
mod memo;
mod native;
mod plan;
mod port;
mod portable;
mod routine;
mod slots;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use batch::{Batch, Bindings, LANES, Lengths, PLANE, PLANE_STRIDE, Packing, Tag, Vector};
pub use level::Simd;
pub(crate) use native::{Isa, Native, fill_rows, prefetch, prefetch_ends};
pub(crate) use port::{Buffer, Port};
pub(crate) use routine::{Routine, Scratch};

/// `std::array::from_fn`, for a constant.
macro_rules! table {
    ($len:expr, |$n:ident| $value:expr) => {{
        let $n = 0;
        let (mut table, mut $n) = ([$value; $len], 0);
        while $n < $len {
            table[$n] = $value;
            $n += 1;
        }
        table
    }};
}
pub(crate) use table;
