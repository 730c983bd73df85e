//! Shader Graphs.

mod builder;
mod errors;
mod files;
mod fuzz;
mod nodes;
mod targets;
