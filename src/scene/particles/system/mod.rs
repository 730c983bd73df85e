//! Unity's particle systems. Each module is read from the fields that Unity saves, and works as its manual says.
//! The random numbers are our own, so a picture has the look of Unity's, and other particles.

mod emission;
mod flight;
mod look;
mod noise;
pub mod renderer;
mod shape;
pub mod simulation;
mod streams;
pub mod values;

use renderer::Renderer;
use simulation::Simulation;

#[derive(Debug)]
pub struct System {
    /// The index of the scene's object that has it.
    pub(in crate::scene) object: usize,
    pub(in crate::scene) simulation: Simulation,
    pub(in crate::scene) renderer: Renderer,
}
