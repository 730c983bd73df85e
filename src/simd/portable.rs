//! The domain of four lanes in whatever SIMD the build targets.
//!
//! Only operations that `wide` defines alike on every target are used. Its minimum, maximum,
//! rounding and conversions are not among them.

use bytemuck::{Pod, Zeroable, cast};
use wide::{f32x4, i16x8, i32x4, u32x4};

use crate::math::{Domain, Primitive, Scalar, Type};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Wide(u32x4);

impl Domain for Wide {
    #[inline(always)]
    fn constant(_: Type, bits: u32) -> Self {
        Self(u32x4::splat(bits))
    }

    #[inline(always)]
    fn primitive(op: Primitive, args: &[Self]) -> Self {
        use Primitive::*;
        let word = |n: usize| args.get(n).map_or(u32x4::ZERO, |arg| arg.0);
        let (a, b) = (word(0), word(1));
        let (x, y): (f32x4, f32x4) = (cast(a), cast(b));
        let (i, j): (i32x4, i32x4) = (cast(a), cast(b));
        let sign = u32x4::splat(1 << 31);
        let select = |mask: u32x4, then: u32x4, otherwise: u32x4| (mask & then) | (!mask & otherwise);
        let magnitude: f32x4 = cast(a & !sign);
        // Adding 2^23 pushes out the fraction; larger numbers have none.
        let whole = f32x4::splat(8_388_608.0);
        let round =
            || select(cast(magnitude.simd_lt(whole)), cast::<_, u32x4>(magnitude + whole - whole) | (a & sign), a);
        let count = b.to_array()[0] & 31;
        let shifts_alike = || b.simd_eq(u32x4::splat(count)).all();
        Self(match op {
            Add => cast(x + y),
            Sub => cast(x - y),
            Mul => cast(x * y),
            Div => cast(x / y),
            Sqrt => cast(x.sqrt()),
            Floor => {
                let nearest: f32x4 = cast(round());
                cast(nearest - (x.simd_lt(nearest) & f32x4::ONE))
            }
            Round => round(),
            Lesser => select(cast(x.simd_lt(y)), a, b),
            Greater => select(cast(y.simd_lt(x)), a, b),
            Neg => a ^ sign,
            Abs => a & !sign,
            Lt => cast(x.simd_lt(y)),
            Le => cast(x.simd_le(y)),
            Eq => cast(x.simd_eq(y)),
            Ne => !cast::<_, u32x4>(x.simd_eq(y)),
            IAdd => a + b,
            ISub => a - b,
            IMul => a * b,
            IAnd | And => a & b,
            IOr | Or => a | b,
            IXor => a ^ b,
            Shl if shifts_alike() => a << count,
            Shr if shifts_alike() => a >> count,
            Sar if shifts_alike() => cast(i >> count),
            Shl | Shr | Sar => {
                let [a, b] = [a, b].map(|lanes| lanes.to_array().map(Scalar));
                u32x4::from_array(std::array::from_fn(|lane| Scalar::primitive(op, &[a[lane], b[lane]]).0))
            }
            IMin => cast(i.min(j)),
            IMax => cast(i.max(j)),
            Dot16 => cast(cast::<_, i16x8>(a).dot(cast(b))),
            ILt => cast(i.simd_lt(j)),
            IEq => a.simd_eq(b),
            Not => !a,
            Select => select(a, b, word(2)),
            IntToFloat => cast(i.round_float()),
            RoundToInt => {
                select(cast(magnitude.simd_lt(f32x4::splat(2_147_483_648.0))), cast(x.fast_round_int()), sign)
            }
            ToBits | FromBits => a,
        })
    }
}
