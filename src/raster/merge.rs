//! The output merger: the stencil and depth tests, blending, and how a target stores colour.

use glam::Vec4;

use crate::ir::{Input, Program};
use crate::math::color::{decode_srgb, encode_srgb, from_unorm8, pack_unorm8, round_to_half};
use crate::math::{Bool, Domain, Float, Int, Scalar};
use crate::pipeline::{
    Blend, BlendFactor, BlendOp, ColorMask, CompareFunction, Encoding, RenderState, StencilFace, StencilOp,
};

/// Whether `left` passes against `right`, given `<`, `<=` and `==` for their type.
fn compare<D: Domain, T: Copy>(
    function: CompareFunction,
    left: T,
    right: T,
    [lt, le, eq]: [fn(T, T) -> Bool<D>; 3],
) -> Bool<D> {
    match function {
        CompareFunction::Disabled | CompareFunction::Always => true.into(),
        CompareFunction::Never => false.into(),
        CompareFunction::Less => lt(left, right),
        CompareFunction::Equal => eq(left, right),
        CompareFunction::LEqual => le(left, right),
        CompareFunction::Greater => lt(right, left),
        CompareFunction::NotEqual => !eq(left, right),
        CompareFunction::GEqual => le(right, left),
    }
}

/// Depth is reversed, so the nearer fragment has the larger number.
pub(crate) fn depth_passes<D: Domain>(ztest: CompareFunction, fragment: Float<D>, stored: Float<D>) -> Bool<D> {
    compare(ztest, stored, fragment, [Float::lt, Float::le, Float::equals])
}

/// Whether alpha to coverage keeps a sample: as many are kept as come nearest to that share, and NaN keeps none.
///
/// Direct3D fixes only that 0 keeps none and 1 keeps all, with one sample too. A GPU may dither in between.
pub(crate) fn alpha_covers<D: Domain>(alpha: Float<D>, sample: usize, samples: usize) -> Bool<D> {
    alpha.ge((sample as f32 + 0.5) / samples as f32)
}

/// Whether depth and stencil depend on a fragment stage: it may drop samples, or it gives their depth.
pub(crate) fn decides_depth(program: &Program, alpha_to_mask: bool) -> bool {
    alpha_to_mask
        || program.fragment_outputs().depth.is_some()
        || program.fragment.accesses().any(|input| input == Input::Discard)
}

/// The stencil state that is a number.
#[derive(Clone, Copy)]
pub(crate) struct StencilValues<D> {
    pub reference: Int<D>,
    pub read_mask: Int<D>,
    pub write_mask: Int<D>,
}

impl StencilValues<Scalar> {
    pub fn of(RenderState { stencil, .. }: &RenderState) -> Self {
        let [reference, read_mask, write_mask] =
            [stencil.reference, stencil.read_mask, stencil.write_mask].map(|byte| i32::from(byte).into());
        Self { reference, read_mask, write_mask }
    }
}

impl<D: Domain> StencilValues<D> {
    pub fn passes(self, face: StencilFace, stored: Int<D>) -> Bool<D> {
        compare(
            face.comp,
            self.reference & self.read_mask,
            stored & self.read_mask,
            [Int::lt, |a, b| !b.lt(a), Int::equals],
        )
    }

    /// The value that a fragment which was not discarded leaves in the buffer.
    pub fn updated(self, face: StencilFace, stored: Int<D>, depth_passed: Bool<D>) -> Int<D> {
        if !writes_stencil(face) {
            return stored;
        }
        let apply = |op| match op {
            StencilOp::Keep => stored,
            StencilOp::Zero => 0.into(),
            StencilOp::Replace => self.reference,
            StencilOp::IncrSat => (stored + 1).min(255),
            StencilOp::DecrSat => (stored - 1).max(0),
            StencilOp::Invert => stored ^ 255,
            // The write mask cuts these to 8 bits.
            StencilOp::IncrWrap => stored + 1,
            StencilOp::DecrWrap => stored - 1,
        };
        let new = self
            .passes(face, stored)
            .select(depth_passed.select(apply(face.pass), apply(face.zfail)), apply(face.fail));
        stored ^ ((stored ^ new) & self.write_mask)
    }
}

pub(crate) fn writes_stencil(face: StencilFace) -> bool {
    face.comp != CompareFunction::Disabled && [face.pass, face.fail, face.zfail] != [StencilOp::Keep; 3]
}

pub(crate) fn writes_depth(state: &RenderState) -> bool {
    state.zwrite && state.ztest != CompareFunction::Disabled
}

/// The blend equations for colour and for alpha. A factor of zero drops its term, even if that is NaN.
pub(crate) fn blend<D: Domain>(equations: [Blend; 2], src: [Float<D>; 4], dst: [Float<D>; 4]) -> [Float<D>; 4] {
    std::array::from_fn(|channel| {
        let factor = |factor| match factor {
            BlendFactor::Zero => None,
            BlendFactor::One => Some(1.0.into()),
            BlendFactor::SrcAlphaSaturate if channel == 3 => Some(1.0.into()),
            BlendFactor::SrcAlphaSaturate => Some(src[3].min(1.0 - dst[3])),
            BlendFactor::DstColor => Some(dst[channel]),
            BlendFactor::SrcColor => Some(src[channel]),
            BlendFactor::OneMinusDstColor => Some(1.0 - dst[channel]),
            BlendFactor::SrcAlpha => Some(src[3]),
            BlendFactor::OneMinusSrcColor => Some(1.0 - src[channel]),
            BlendFactor::DstAlpha => Some(dst[3]),
            BlendFactor::OneMinusDstAlpha => Some(1.0 - dst[3]),
            BlendFactor::OneMinusSrcAlpha => Some(1.0 - src[3]),
        };
        let equation = equations[channel / 3];
        let factors = [factor(equation.src), factor(equation.dst)];
        let [s, d] = [0, 1].map(|n| factors[n].map_or(0.0.into(), |factor| [src, dst][n][channel] * factor));
        match (equation.op, factors) {
            (BlendOp::Add, [_, None]) => s,
            (BlendOp::Add, [None, _]) => d,
            (BlendOp::Add, [_, Some(of_dst)]) => dst[channel].mul_add(of_dst, s),
            (BlendOp::Sub, _) => s - d,
            (BlendOp::RevSub, _) => d - s,
            (BlendOp::Min, _) => src[channel].min(dst[channel]),
            (BlendOp::Max, _) => src[channel].max(dst[channel]),
        }
    })
}

/// The nearest float toward zero that has no sign, 5 bits of exponent and `bits` of mantissa (Direct3D 11, 3.2.2).
fn small_float<D: Domain>(x: Float<D>, bits: i32) -> Float<D> {
    let (largest, smallest) = ((65536 - (32768 >> bits)) as f32, 1.0 / (1 << (14 + bits)) as f32);
    let normal = (x.lesser(largest).bits() & (-1 << (23 - bits))).asfloat();
    // Only a denormal has bits below the smallest step.
    let finite = (normal * (1.0 / smallest)).floor() * smallest;
    x.le(0.0).select(0.0.into(), x.lt(f32::INFINITY).select(finite, x))
}

/// A stored colour: four bytes in the first word, or a float in each.
pub(crate) type Stored<D> = [Int<D>; 4];

impl Encoding {
    /// How many words of a [`Stored`] colour are in use.
    pub fn words(self) -> usize {
        if self.is_bytes() { 1 } else { 4 }
    }

    /// What clearing to `color` stores.
    pub fn cleared(self, color: Vec4) -> Stored<Scalar> {
        self.encode(self.clamp(color.to_array().map(Float::from)))
    }

    pub fn clamp<D: Domain>(self, color: [Float<D>; 4]) -> [Float<D>; 4] {
        if self.is_bytes() { color.map(Float::saturate) } else { color }
    }

    /// `color` must be clamped already.
    pub fn encode<D: Domain>(self, color: [Float<D>; 4]) -> Stored<D> {
        let bytes = |fractions| [pack_unorm8(fractions), 0.into(), 0.into(), 0.into()];
        match self {
            Self::Unorm8 => bytes(color),
            Self::Srgb8 => bytes([encode_srgb(color[0]), encode_srgb(color[1]), encode_srgb(color[2]), color[3]]),
            Self::Half => color.map(|channel| round_to_half(channel).asint()),
            Self::Float => color.map(Float::asint),
            Self::R11g11b10 => {
                [small_float(color[0], 6), small_float(color[1], 6), small_float(color[2], 5), 1.0.into()]
                    .map(Float::asint)
            }
        }
    }

    pub fn decode<D: Domain>(self, stored: Stored<D>) -> [Float<D>; 4] {
        let byte = |channel: usize| {
            from_unorm8(if channel == 3 {
                stored[0].unsigned_shr(24)
            } else {
                stored[0].unsigned_shr(8 * channel as i32) & 255
            })
        };
        std::array::from_fn(|channel| match self {
            Self::Srgb8 if channel < 3 => decode_srgb(byte(channel)),
            Self::Unorm8 | Self::Srgb8 => byte(channel),
            Self::Half | Self::Float | Self::R11g11b10 => stored[channel].asfloat(),
        })
    }

    /// What is stored after a fragment of colour `src` has passed the tests.
    pub fn write<D: Domain>(
        self,
        equations: [Blend; 2],
        mask: ColorMask,
        src: [Float<D>; 4],
        stored: Stored<D>,
    ) -> Stored<D> {
        let blended = blend(equations, self.clamp(src), self.decode(stored));
        // A mix of two values in 0..=1 is within rounding of that range, which encoding absorbs.
        let stays_in_range = equations.iter().all(|equation| [Blend::OFF, Blend::ALPHA].contains(equation));
        let mut new = self.encode(if stays_in_range { blended } else { self.clamp(blended) });
        if self.is_bytes() {
            let written = i32::from_le_bytes(mask.channels().map(|written| if written { 255 } else { 0 }));
            new[0] = (new[0] & written) | (stored[0] & !written);
            return new;
        }
        std::array::from_fn(|channel| if mask.channels()[channel] { new[channel] } else { stored[channel] })
    }

    /// The average of four samples, in linear light. Four equal samples give that very colour.
    pub fn resolve<D: Domain>(self, samples: [Stored<D>; 4]) -> Stored<D> {
        let [a, b, c, d] = samples.map(|sample| self.decode(sample));
        let average = self.encode(std::array::from_fn(|n| ((a[n] + b[n]) + (c[n] + d[n])) * 0.25));
        if self.is_bytes() {
            return average;
        }
        // The sum of floats can overflow.
        let agree =
            |n: usize| samples[1..].iter().fold(Bool::from(true), |all, sample| all & sample[n].equals(samples[0][n]));
        std::array::from_fn(|n| agree(n).select(samples[0][n], average[n]))
    }
}
