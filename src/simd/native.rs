//! Compiles a hot Rust function once for each back end, and picks between the copies at run time.

#![allow(unsafe_code, reason = "using instructions that were detected at run time")]

use std::ops::{Add, BitOr, Mul};

use wide::{i16x32, i32x16};

use super::batch::LANES;
use super::level::Simd;

/// A back end's instructions. Having a value of the type proves that the CPU has them.
pub(crate) trait Isa: Copy {
    /// 16 integers, with wrapping arithmetic. Left to vectorise arrays, the compiler does far worse.
    type Ints: Copy + Add<Output = Self::Ints> + Mul<Output = Self::Ints> + BitOr<Output = Self::Ints>;

    fn ints(self, lanes: [i32; LANES]) -> Self::Ints;

    #[inline(always)]
    fn splat(self, value: i32) -> Self::Ints {
        self.ints([value; LANES])
    }

    /// The dot products of pairs of signed 16-bit numbers.
    fn dot16(self, a: Self::Ints, b: Self::Ints) -> Self::Ints;

    /// The sign bit of each lane, the first one's lowest.
    fn sign_bits(self, ints: Self::Ints) -> u16;
}

/// Asks for the cache line at `address`, which need not be valid.
#[inline(always)]
pub(crate) fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has the instruction, and it never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}

/// Work that is worth compiling for each back end. `run`, and all that it calls, must be
/// `#[inline(always)]`: what is not inlined is compiled for the baseline alone.
pub(crate) trait Native {
    type Output;

    fn run<I: Isa>(self, isa: I) -> Self::Output;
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
            _ => with_baseline(work),
        }
    }
}

/// Asks for the cache lines that [`fill_rows`] will have to read.
pub(crate) fn prefetch_ends(rows: &[&mut [u8]]) {
    for row in rows {
        let std::ops::Range { start, end } = row.as_ptr_range();
        [start, end].into_iter().filter(|edge| edge.addr() % 64 != 0).for_each(prefetch);
    }
}

/// Fills each row with its pieces, `piece(0, row)` first, and the start of one more if need be.
///
/// An ordinary store first reads its cache line, and for a large image that wait is most of the
/// cost. So on x86-64, the lines that a row covers whole are written past the cache.
#[inline(always)]
pub(crate) fn fill_rows(rows: &mut [&mut [u8]], piece: impl Fn(usize, usize) -> [u8; 16]) {
    for (y, row) in rows.iter_mut().enumerate() {
        let (pieces, rest) = row.as_chunks_mut::<16>();
        if !rest.is_empty() {
            rest.copy_from_slice(&piece(pieces.len(), y)[..rest.len()]);
        }
        // There are no such lines unless the pieces are aligned.
        let first = pieces.as_ptr().align_offset(64).min(pieces.len());
        let (before, rest) = pieces.split_at_mut(first);
        let (lines, after) = rest.as_chunks_mut::<4>();
        (0..).zip(before).chain((first + 4 * lines.len()..).zip(after)).for_each(|(x, out)| *out = piece(x, y));
        for (line, outs) in lines.iter_mut().enumerate() {
            for (n, out) in outs.iter_mut().enumerate() {
                let piece = piece(first + 4 * line + n, y);
                #[cfg(target_arch = "x86_64")]
                // SAFETY: `out` is 16 aligned bytes, and nothing touches them again before the fence below.
                unsafe {
                    std::arch::x86_64::_mm_stream_si128(out.as_mut_ptr().cast(), bytemuck::cast(piece));
                }
                #[cfg(not(target_arch = "x86_64"))]
                out.copy_from_slice(&piece);
            }
        }
    }
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has the instruction.
    unsafe {
        std::arch::x86_64::_mm_sfence();
    }
}

#[derive(Clone, Copy)]
struct Baseline;

#[inline(never)]
fn with_baseline<W: Native>(work: W) -> W::Output {
    work.run(Baseline)
}

impl Isa for Baseline {
    type Ints = i32x16;

    #[inline(always)]
    fn ints(self, lanes: [i32; LANES]) -> i32x16 {
        lanes.into()
    }

    #[inline(always)]
    fn dot16(self, a: i32x16, b: i32x16) -> i32x16 {
        bytemuck::cast::<_, i16x32>(a).dot(bytemuck::cast(b))
    }

    #[inline(always)]
    fn sign_bits(self, ints: i32x16) -> u16 {
        ints.to_bitmask() as u16
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::ops::{Add, BitOr, Mul};

    use super::{Isa, LANES, Native};

    /// Each is made only by the function that enables its features, and its integers only from it.
    #[derive(Clone, Copy)]
    struct Avx2;
    #[derive(Clone, Copy)]
    struct Avx512;
    #[derive(Clone, Copy)]
    struct Avx2Ints([__m256i; 2]);
    #[derive(Clone, Copy)]
    struct Avx512Ints(__m512i);

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub fn with_avx2<W: Native>(work: W) -> W::Output {
        work.run(Avx2)
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
    pub fn with_avx512<W: Native>(work: W) -> W::Output {
        work.run(Avx512)
    }

    macro_rules! operators {
        ($($trait:ident $method:ident $avx2:ident $avx512:ident;)*) => {$(
            impl $trait for Avx2Ints {
                type Output = Self;
                #[inline(always)]
                fn $method(self, other: Self) -> Self {
                    // SAFETY: `self` proves AVX2.
                    Self(unsafe { [$avx2(self.0[0], other.0[0]), $avx2(self.0[1], other.0[1])] })
                }
            }

            impl $trait for Avx512Ints {
                type Output = Self;
                #[inline(always)]
                fn $method(self, other: Self) -> Self {
                    // SAFETY: `self` proves AVX-512.
                    Self(unsafe { $avx512(self.0, other.0) })
                }
            }
        )*};
    }

    operators! {
        Add add _mm256_add_epi32 _mm512_add_epi32;
        Mul mul _mm256_mullo_epi32 _mm512_mullo_epi32;
        BitOr bitor _mm256_or_si256 _mm512_or_si512;
    }

    impl Isa for Avx2 {
        type Ints = Avx2Ints;

        #[inline(always)]
        fn ints(self, lanes: [i32; LANES]) -> Avx2Ints {
            Avx2Ints(bytemuck::cast(lanes))
        }

        #[inline(always)]
        fn dot16(self, Avx2Ints(a): Avx2Ints, Avx2Ints(b): Avx2Ints) -> Avx2Ints {
            // SAFETY: `self` proves AVX2.
            Avx2Ints(unsafe { [_mm256_madd_epi16(a[0], b[0]), _mm256_madd_epi16(a[1], b[1])] })
        }

        #[inline(always)]
        fn sign_bits(self, ints: Avx2Ints) -> u16 {
            let [low, high]: [__m256; 2] = bytemuck::cast(ints.0);
            // SAFETY: `self` proves AVX2.
            unsafe { (_mm256_movemask_ps(low) | _mm256_movemask_ps(high) << 8) as u16 }
        }
    }

    impl Isa for Avx512 {
        type Ints = Avx512Ints;

        #[inline(always)]
        fn ints(self, lanes: [i32; LANES]) -> Avx512Ints {
            Avx512Ints(bytemuck::cast(lanes))
        }

        #[inline(always)]
        fn dot16(self, a: Avx512Ints, b: Avx512Ints) -> Avx512Ints {
            // SAFETY: `self` proves AVX-512 BW.
            Avx512Ints(unsafe { _mm512_madd_epi16(a.0, b.0) })
        }

        #[inline(always)]
        fn sign_bits(self, ints: Avx512Ints) -> u16 {
            // SAFETY: `self` proves AVX-512 DQ.
            unsafe { _mm512_movepi32_mask(ints.0) }
        }
    }
}
