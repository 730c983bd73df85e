//! sRGB texels in linear light, as 65535ths: from a table for expanded copies, and by arithmetic for the sampler.

use std::sync::LazyLock;

use crate::math::color::{decode_srgb, from_unorm8, srgb_to_linear};
use crate::math::{Domain, Int, Scalar};

pub(super) static DECODED_8: LazyLock<Vec<u16>> = LazyLock::new(|| decoded(255));
pub(super) static DECODED_16: LazyLock<Vec<u16>> = LazyLock::new(|| decoded(65535));

fn decoded(most: u16) -> Vec<u16> {
    (0..=most).map(|code| (srgb_to_linear(f64::from(code) / f64::from(most)) * 65535.0 + 0.5) as u16).collect()
}

/// From 0 to 3 less than the entry of [`DECODED_8`].
fn estimate<D: Domain>(code: Int<D>) -> Int<D> {
    decode_srgb(from_unorm8(code)).mul_add(65535.0, -1.5).round_to_int()
}

/// What [`estimate`] lacks, in two bits for each code.
static SHORTFALLS: LazyLock<[u32; 16]> = LazyLock::new(|| {
    let shortfall = |code: usize| i32::from(DECODED_8[code]) - estimate::<Scalar>((code as i32).into()).get();
    std::array::from_fn(|word| (0..16).fold(0, |bits, n| bits | (shortfall(16 * word + n) as u32) << (2 * n)))
});

/// The entry of [`DECODED_8`]. Loading it would take a fetch; a table of 16 words fits a register, and `look_up` reads one.
pub(super) fn decode<D: Domain>(code: Int<D>, look_up: impl Fn([u32; 16], Int<D>) -> Int<D>) -> Int<D> {
    // A shift counts only five bits.
    estimate(code) + (look_up(*SHORTFALLS, code >> 4).unsigned_shr(code + code) & 3)
}

#[test]
fn arithmetic_gives_every_entry_of_the_table() {
    for (code, &entry) in (0..).zip(&*DECODED_8) {
        let look_up = |table: [u32; 16], index: Int<Scalar>| (table[index.get() as usize] as i32).into();
        assert_eq!(decode(code.into(), look_up).get(), i32::from(entry), "code {code}");
    }
}
