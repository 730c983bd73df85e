//! Runs graphs in SIMD lanes.

mod level;

pub use level::Simd;
