//! Compiles a hot Rust function once for each back end, and picks between the copies at run time.

#![allow(unsafe_code, reason = "calling code for instructions that were detected at run time")]

use super::{LANES, Simd};

/// What the compiler does not find by itself in a back end's instructions.
pub(crate) trait Isa: Copy {
    /// The sign bit of each word, the first one's lowest.
    fn sign_bits(self, words: [i32; LANES]) -> u16;
}

/// Work that is worth compiling for each back end. `run`, and all that it calls, must be
/// `#[inline(always)]`: what is not inlined is compiled for the baseline alone.
pub(crate) trait Native {
    type Output;

    fn run(self, isa: impl Isa) -> Self::Output;
}

impl Simd {
    /// Does `work` with this back end's instructions, if the machine has them.
    pub(crate) fn run<W: Native>(self, work: W) -> W::Output {
        match self {
            // SAFETY: the CPU has the features that the function enables.
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 if self.is_available() => unsafe { x86::with_avx512(work) },
            // SAFETY: likewise.
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 if self.is_available() => unsafe { x86::with_avx2(work) },
            _ => work.run(Baseline),
        }
    }
}

#[derive(Clone, Copy)]
struct Baseline;

impl Isa for Baseline {
    #[inline(always)]
    fn sign_bits(self, words: [i32; LANES]) -> u16 {
        bytemuck::cast::<_, wide::i32x16>(words).to_bitmask() as u16
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{__m256, _mm256_movemask_ps, _mm512_movepi32_mask};

    use super::{Isa, LANES, Native};

    /// Each is made only by the function that enables its features, and so proves that the CPU has them.
    #[derive(Clone, Copy)]
    struct Avx2;
    #[derive(Clone, Copy)]
    struct Avx512;

    #[target_feature(enable = "avx2,bmi1,bmi2")]
    pub fn with_avx2<W: Native>(work: W) -> W::Output {
        work.run(Avx2)
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,avx512f,avx512bw,avx512dq,avx512vl")]
    pub fn with_avx512<W: Native>(work: W) -> W::Output {
        work.run(Avx512)
    }

    impl Isa for Avx2 {
        #[inline(always)]
        fn sign_bits(self, words: [i32; LANES]) -> u16 {
            let [low, high]: [__m256; 2] = bytemuck::cast(words);
            // SAFETY: `self` proves AVX2.
            unsafe { (_mm256_movemask_ps(low) | _mm256_movemask_ps(high) << 8) as u16 }
        }
    }

    impl Isa for Avx512 {
        #[inline(always)]
        fn sign_bits(self, words: [i32; LANES]) -> u16 {
            // SAFETY: `self` proves AVX-512 DQ.
            unsafe { _mm512_movepi32_mask(bytemuck::cast(words)) }
        }
    }
}
