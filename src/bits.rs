//! A small set of lanes, vectors or stamps.

use std::ops::Range;

/// A set of numbers below 64, a bit each. It iterates over them in order.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Bits(pub u64);

impl Bits {
    pub const NONE: Self = Self(0);

    /// The numbers below `count`.
    pub fn below(count: usize) -> Self {
        Self(u64::MAX.unbounded_shr(u64::BITS - count as u32))
    }

    /// Its numbers, as runs of neighbours.
    pub fn runs(self) -> impl Iterator<Item = Range<usize>> {
        let starts = Self(self.0 & !(self.0 << 1));
        starts.zip(Self(self.0 & !(self.0 >> 1))).map(|(first, last)| first..last + 1)
    }
}

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let first = std::num::NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(first as usize)
    }
}

impl FromIterator<usize> for Bits {
    fn from_iter<I: IntoIterator<Item = usize>>(numbers: I) -> Self {
        Self(numbers.into_iter().fold(0, |bits, number| bits | 1 << number))
    }
}
