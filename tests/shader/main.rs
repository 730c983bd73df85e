//! The shader compiler.

mod built_in;
#[path = "../common/mod.rs"]
mod common;
mod engine;
mod errors;
mod files;
mod fuzz;
mod graphs;
#[cfg(feature = "cli")]
mod inspect;
mod language;
mod limits;
mod passes;
mod preprocessor;
mod shaderlab;
mod stage;
mod stages;
mod stand_ins;
mod surface;
mod twins;
