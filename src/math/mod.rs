//! Shader arithmetic, written once over a value [`Domain`].
//!
//! [`Float`], [`Int`], [`Bool`] and [`Vector`] have HLSL's operators and functions. Code that is
//! generic over the domain runs on plain numbers ([`Scalar`]), or is recorded as a program that the
//! renderer runs in SIMD lanes and the oracle over intervals.
//!
//! ```
//! use ablate::math::{Domain, Float, Scalar};
//!
//! fn band<D: Domain>(noise: Float<D>, amount: Float<D>) -> Float<D> {
//!     ((noise - amount) / 0.25).saturate()
//! }
//! assert_eq!(band::<Scalar>(0.625.into(), 0.5.into()).get(), 0.5);
//! ```

pub(crate) mod color;
mod domain;
mod functions;
mod scalar;
mod value;
mod vector;

pub use domain::Domain;
pub(crate) use domain::{Function, Primitive, Type};
pub(crate) use functions::{expand, polynomial};
pub use scalar::Scalar;
pub use value::{Bool, Float, Int, Select};
pub use vector::{Float2, Float3, Float4, Matrix, Vector};

/// 2^23. Adding it rounds a smaller number to a whole one, which is then the low bits of the sum.
pub(crate) const WHOLE: f32 = 8_388_608.0;
