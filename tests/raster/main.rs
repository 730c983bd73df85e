//! The pipeline, the sampler, the maths and the built-in kernels.

#[path = "../common/mod.rs"]
mod common;

mod dissolve_maths;
#[cfg(feature = "capture")]
mod driver_passes;
mod equivalence;

mod functions;
mod hardware;
mod kernel_api;
mod passes;
mod pipeline;
mod reads;
mod stage;
mod strategies;
mod textures;
