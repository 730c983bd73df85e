//! Compiles a hot Rust function once for each back end, and picks between the copies at run time.

#![allow(unsafe_code, reason = "using instructions that were detected at run time")]

use std::ops::{Add, BitOr, Mul};

use wide::{i16x32, i32x16};

use super::batch::{LANES, Vector};
use super::level::Simd;
use crate::bits::Bits;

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

    /// Writes these `lanes` of `vector` to the start of `packed`, and anything to the rest.
    #[inline(always)]
    fn compress(self, vector: &Vector, lanes: u16, packed: &mut [u32; LANES]) {
        packed.iter_mut().zip(Bits(lanes.into())).for_each(|(word, lane)| *word = vector.0[lane]);
    }

    /// The reverse: fills these `lanes` from the start of `packed`, and the others with anything.
    #[inline(always)]
    fn expand(self, packed: &[u32; LANES], lanes: u16, vector: &mut Vector) {
        packed.iter().zip(Bits(lanes.into())).for_each(|(&word, lane)| vector.0[lane] = word);
    }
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

    use bytemuck::{cast, cast_mut, cast_ref};

    use super::{Isa, LANES, Native, Vector};
    use crate::simd::batch::table;

    /// For each set of eight lanes, how many of it precede each lane.
    static RANKS: [[u8; 8]; 256] =
        table!(256, |lanes| table!(8, |lane| ((lanes & ((1 << lane) - 1)) as u8).count_ones() as u8));
    /// For each, its lanes in order.
    static MEMBERS: [[u8; 8]; 256] = table!(256, |lanes| table!(8, |rank| {
        let (mut rest, mut before) = (lanes as u32, 0);
        while before < rank {
            (rest, before) = (rest & rest.wrapping_sub(1), before + 1);
        }
        rest.trailing_zeros() as u8
    }));

    impl Avx2 {
        #[inline(always)]
        fn permute(self, words: [u32; 8], picks: [u8; 8]) -> [u32; 8] {
            // SAFETY: `self` proves AVX2.
            cast(unsafe {
                _mm256_permutevar8x32_epi32(cast(words), _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(cast(picks))))
            })
        }
    }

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

        #[inline(always)]
        fn compress(self, vector: &Vector, lanes: u16, packed: &mut [u32; LANES]) {
            let ([low, high], [first, second]) = (*cast_ref::<_, [[u32; 8]; 2]>(vector), lanes.to_le_bytes());
            packed[..8].copy_from_slice(&self.permute(low, MEMBERS[usize::from(first)]));
            packed[first.count_ones() as usize..][..8]
                .copy_from_slice(&self.permute(high, MEMBERS[usize::from(second)]));
        }

        #[inline(always)]
        fn expand(self, packed: &[u32; LANES], lanes: u16, vector: &mut Vector) {
            let ([low, high], [first, second]) = (cast_mut::<_, [[u32; 8]; 2]>(vector), lanes.to_le_bytes());
            low.copy_from_slice(&packed[..8]);
            high.copy_from_slice(&packed[first.count_ones() as usize..][..8]);
            (*low, *high) =
                (self.permute(*low, RANKS[usize::from(first)]), self.permute(*high, RANKS[usize::from(second)]));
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

        #[inline(always)]
        fn compress(self, vector: &Vector, lanes: u16, packed: &mut [u32; LANES]) {
            // SAFETY: `self` proves AVX-512. The forms that zero or store are far slower on AMD's CPUs.
            *packed = cast(unsafe { _mm512_mask_compress_epi32(cast(*vector), lanes, cast(*vector)) });
        }

        #[inline(always)]
        fn expand(self, packed: &[u32; LANES], lanes: u16, vector: &mut Vector) {
            // SAFETY: `self` proves AVX-512.
            *vector = cast(unsafe { _mm512_mask_expand_epi32(cast(*packed), lanes, cast(*packed)) });
        }
    }
}
