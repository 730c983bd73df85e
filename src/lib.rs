//! A CPU rasterizer for Unity dissolve shaders, which gives the same bytes on every machine.

pub mod audit;
#[cfg(feature = "capture")]
pub mod capture;
mod error;
mod file;
pub mod golden;
mod html;
mod ir;
#[path = "../kernels/mod.rs"]
pub mod kernels;
pub mod math;
pub mod model;
pub mod oracle;
pub mod picture;
mod pipeline;
mod raster;
pub mod scene;
pub mod shader;
mod simd;
mod texture;
mod unity;

pub use error::{Error, Result};
pub use file::{write, write_atomically};
pub use ir::Attribute;
pub use pipeline::*;
pub use raster::{Framebuffer, Pixels, Readback, Renderer, render_reference};
pub use simd::Simd;
pub use texture::{Filter, MAX_TEXTURE_SIZE, Sampler, Texture, TextureSettings, Wrap};
pub use {glam, image};
