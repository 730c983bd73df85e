//! Work that is the same in every lane, done once on plain words: before a draw, or between stages.

use arrayvec::ArrayVec;

use super::instruction::Operand;
use crate::math::{Domain, Primitive, Scalar};

#[derive(Clone, Copy, Debug)]
pub(super) enum ScalarOp {
    Primitive(Primitive),
    Copy,
    /// As [`super::MemoryOp::Address`].
    Address(u32),
    /// The uniform that is this many words after the argument.
    Load(u8),
}

#[derive(Debug)]
pub(super) struct ScalarInstruction {
    pub op: ScalarOp,
    /// Each [`Operand::is_uniform`].
    pub args: ArrayVec<Operand, 3>,
}

/// The word of an operand that [`Operand::is_uniform`]. `scalar` gives those of [`Operand::Scalar`].
#[inline(always)]
pub(super) fn read(operand: Operand, uniforms: &[u32], scalar: impl Fn(u32) -> u32) -> u32 {
    match operand {
        Operand::Const(bits) => bits,
        Operand::Uniform(index) => uniforms[index as usize],
        Operand::Scalar(index) => scalar(index),
        _ => unreachable!("{operand:?} is not uniform"),
    }
}

impl ScalarInstruction {
    #[inline(always)]
    pub fn evaluate(&self, uniforms: &[u32], scalar: impl Fn(u32) -> u32) -> u32 {
        let mut args = [Scalar(0); 3];
        args.iter_mut().zip(&self.args).for_each(|(word, &arg)| word.0 = read(arg, uniforms, &scalar));
        match self.op {
            ScalarOp::Primitive(op) => Scalar::primitive(op, &args).0,
            ScalarOp::Copy => args[0].0,
            ScalarOp::Address(limit) => args[0].0.min(limit),
            // Only an index outside its array reaches past the end, and that result is not used.
            ScalarOp::Load(offset) => uniforms.get(args[0].0 as usize + usize::from(offset)).copied().unwrap_or(0),
        }
    }
}
