//! How a generated stage is called.

use crate::simd::batch::{Item, Live, Vector};

/// What stays the same for a whole run.
#[repr(C)]
pub(super) struct Context {
    pub items: *const Item,
    pub uniforms: *const u32,
    pub records: *const u32,
    /// The start of each texture's bytes.
    pub textures: *const *const u8,
    /// The first table. The constants lie before it.
    pub pool: *const Vector,
    pub planes: *mut Vector,
}

/// Runs the `live` vectors, which are not none, in a `frame` that ends with room for spilled registers.
pub(super) type Stage = unsafe extern "sysv64" fn(context: *const Context, live: Live, frame: *mut Vector);
