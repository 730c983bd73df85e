//! Particles. Each is a closed function of the seed, its number and the time, so a frame needs none
//! before it.

pub mod billboard;
pub mod emitter;
pub mod motion;
mod order;
pub mod system;
pub mod system_emitter;
