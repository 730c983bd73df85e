//! Which instructions generated code may use.

use crate::simd::level::Simd;

/// What the code may use beside AVX2 and FMA.
#[derive(Clone, Copy)]
pub(super) struct Extensions {
    pub avx512: bool,
    pub vnni: bool,
}

impl Extensions {
    /// `None` if `simd` is not one of these back ends, or this CPU lacks it.
    pub fn of(simd: Simd) -> Option<Self> {
        let avx512 = simd == Simd::Avx512;
        let vnni = avx512 && is_x86_feature_detected!("avx512vnni");
        ((avx512 || simd == Simd::Avx2) && simd.is_available()).then_some(Self { avx512, vnni })
    }
}
