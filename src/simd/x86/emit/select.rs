//! The machine instructions for each instruction of a plan.

use std::mem::offset_of;

use iced_x86::Code::{self, *};
use iced_x86::MemoryOperand;
use iced_x86::Register::{self, EAX, RAX, RDX, XMM0};

use super::{Class, Emitter, PLANES, POOL, VECTOR};
use crate::math::Primitive;
use crate::simd::instruction::{Instruction, Op, Operand};

use crate::simd::batch::{PLANE_STRIDE, Packing, Tag};
use crate::simd::memory::{Buffer, MemoryOp};
use crate::simd::x86::assembler::{Arg, at, indexed, put};
use crate::simd::x86::fuse::predicate;

/// An instruction for AVX2, and its twin for AVX-512.
pub(super) type Pair = [Code; 2];

const AND: Pair = [VEX_Vpand_ymm_ymm_ymmm256, EVEX_Vpandd_zmm_k1z_zmm_zmmm512b32];
const XOR: Pair = [VEX_Vpxor_ymm_ymm_ymmm256, EVEX_Vpxord_zmm_k1z_zmm_zmmm512b32];
const OR: Pair = [VEX_Vpor_ymm_ymm_ymmm256, EVEX_Vpord_zmm_k1z_zmm_zmmm512b32];
pub(super) const MIN: Pair = [VEX_Vpminsd_ymm_ymm_ymmm256, EVEX_Vpminsd_zmm_k1z_zmm_zmmm512b32];
const ROUND: Pair = [VEX_Vroundps_ymm_ymmm256_imm8, EVEX_Vrndscaleps_zmm_k1z_zmmm512b32_imm8_sae];
pub(super) const COMPARE: Pair = [VEX_Vcmpps_ymm_ymm_ymmm256_imm8, EVEX_Vcmpps_kr_k1_zmm_zmmm512b32_imm8_sae];
const PERMUTE: Pair = [VEX_Vpermps_ymm_ymm_ymmm256, EVEX_Vpermps_zmm_k1z_zmm_zmmm512b32];
/// Each shift by a constant, and by a count in each lane.
const SHL: [Pair; 2] = [
    [VEX_Vpslld_ymm_ymm_imm8, EVEX_Vpslld_zmm_k1z_zmmm512b32_imm8],
    [VEX_Vpsllvd_ymm_ymm_ymmm256, EVEX_Vpsllvd_zmm_k1z_zmm_zmmm512b32],
];
const SHR: [Pair; 2] = [
    [VEX_Vpsrld_ymm_ymm_imm8, EVEX_Vpsrld_zmm_k1z_zmmm512b32_imm8],
    [VEX_Vpsrlvd_ymm_ymm_ymmm256, EVEX_Vpsrlvd_zmm_k1z_zmm_zmmm512b32],
];
const SAR: [Pair; 2] = [
    [VEX_Vpsrad_ymm_ymm_imm8, EVEX_Vpsrad_zmm_k1z_zmmm512b32_imm8],
    [VEX_Vpsravd_ymm_ymm_ymmm256, EVEX_Vpsravd_zmm_k1z_zmm_zmmm512b32],
];

/// The immediate byte that picks these lanes of each quad.
pub(super) fn lanes(lanes: [u8; 4]) -> u8 {
    lanes.iter().rev().fold(0, |byte, lane| byte << 2 | (lane % 4))
}

fn low_quad(register: Register) -> Register {
    XMM0 + (register as u32 - XMM0 as u32) % 32
}

impl Emitter<'_> {
    pub(super) fn instruction(&mut self, i: &Instruction) {
        match i.op {
            Op::Primitive(op) if self.add_by_multiplying(op, i) => {}
            Op::Primitive(op) => self.primitive(op, i),
            Op::Memory(access) => self.access(access, i),
            Op::Test => {
                let mask = self.register(i.args[0], Class::Mask);
                self.release(i);
                put!(self.assembler, self.pick([VEX_Vmovmskps_r32_ymm, VEX_Kmovw_r32_kr]), EAX, mask);
                self.store_tested();
            }
            Op::Assign(variable) => {
                let register = self.register(i.args[0], self.class_of(variable));
                let slot = self.memory(Operand::Value(variable));
                self.store(slot, register);
                self.release(i);
            }
        }
    }

    fn primitive(&mut self, op: Primitive, i: &Instruction) {
        use Primitive::*;
        let (a, b) = (i.args[0], i.args[i.args.len() - 1]);
        // Only the last operand can be in memory, and what is not a value is most likely there.
        let operands = if op.commutes() && !matches!(a, Operand::Value(_)) { [b, a] } else { [a, b] };
        let mut binary = |pair| self.binary(i, pair, operands, None);
        match op {
            Add => binary([VEX_Vaddps_ymm_ymm_ymmm256, EVEX_Vaddps_zmm_k1z_zmm_zmmm512b32_er]),
            Sub => binary([VEX_Vsubps_ymm_ymm_ymmm256, EVEX_Vsubps_zmm_k1z_zmm_zmmm512b32_er]),
            Mul => binary([VEX_Vmulps_ymm_ymm_ymmm256, EVEX_Vmulps_zmm_k1z_zmm_zmmm512b32_er]),
            Div => binary([VEX_Vdivps_ymm_ymm_ymmm256, EVEX_Vdivps_zmm_k1z_zmm_zmmm512b32_er]),
            Lesser => binary([VEX_Vminps_ymm_ymm_ymmm256, EVEX_Vminps_zmm_k1z_zmm_zmmm512b32_sae]),
            Greater => binary([VEX_Vmaxps_ymm_ymm_ymmm256, EVEX_Vmaxps_zmm_k1z_zmm_zmmm512b32_sae]),
            IAdd => binary([VEX_Vpaddd_ymm_ymm_ymmm256, EVEX_Vpaddd_zmm_k1z_zmm_zmmm512b32]),
            ISub => binary([VEX_Vpsubd_ymm_ymm_ymmm256, EVEX_Vpsubd_zmm_k1z_zmm_zmmm512b32]),
            IMul => binary([VEX_Vpmulld_ymm_ymm_ymmm256, EVEX_Vpmulld_zmm_k1z_zmm_zmmm512b32]),
            IMin => binary(MIN),
            IMax => binary([VEX_Vpmaxsd_ymm_ymm_ymmm256, EVEX_Vpmaxsd_zmm_k1z_zmm_zmmm512b32]),
            IEq => binary([VEX_Vpcmpeqd_ymm_ymm_ymmm256, EVEX_Vpcmpeqd_kr_k1_zmm_zmmm512b32]),
            IAnd => binary(AND),
            IOr => binary(OR),
            IXor => binary(XOR),
            Dot16 => self.on_halves(i, [VEX_Vpmaddwd_ymm_ymm_ymmm256, EVEX_Vpmaddwd_zmm_k1z_zmm_zmmm512], operands),
            MulHigh16 => self.on_halves(i, [VEX_Vpmulhuw_ymm_ymm_ymmm256, EVEX_Vpmulhuw_zmm_k1z_zmm_zmmm512], operands),
            MulAdd => self.mul_add(i),
            ILt => self.binary(i, [VEX_Vpcmpgtd_ymm_ymm_ymmm256, EVEX_Vpcmpgtd_kr_k1_zmm_zmmm512b32], [b, a], None),
            Eq | Lt | Le | Ne => self.binary(i, COMPARE, operands, predicate(op)),
            Neg => self.binary(i, XOR, [a, Operand::Const(1 << 31)], None),
            Abs => self.binary(i, AND, [a, Operand::Const(!(1 << 31))], None),
            ToBits | FromBits => self.binary(i, OR, [a, a], None),
            Sqrt => self.unary(i, [VEX_Vsqrtps_ymm_ymmm256, EVEX_Vsqrtps_zmm_k1z_zmmm512b32_er], None),
            IntToFloat => self.unary(i, [VEX_Vcvtdq2ps_ymm_ymmm256, EVEX_Vcvtdq2ps_zmm_k1z_zmmm512b32_er], None),
            RoundToInt => self.unary(i, [VEX_Vcvtps2dq_ymm_ymmm256, EVEX_Vcvtps2dq_zmm_k1z_zmmm512b32_er], None),
            // 8 suppresses the inexact flag; the low bits are the direction.
            Round => self.unary(i, ROUND, Some(8)),
            Floor => self.unary(i, ROUND, Some(9)),
            Shl => self.shift(i, SHL),
            Shr => self.shift(i, SHR),
            Sar => self.shift(i, SAR),
            And | Or | Not if self.avx512 => {
                let [a, b] = [a, b].map(|operand| self.register(operand, Class::Mask));
                let result = self.result(i);
                match op {
                    And => put!(self.assembler, VEX_Kandw_kr_kr_kr, result, a, b),
                    Or => put!(self.assembler, VEX_Korw_kr_kr_kr, result, a, b),
                    _ => put!(self.assembler, VEX_Knotw_kr_kr, result, a),
                }
            }
            And => self.binary(i, AND, operands, None),
            Or => self.binary(i, OR, operands, None),
            Not => self.binary(i, XOR, [a, Operand::Const(u32::MAX)], None),
            Select => {
                let (mask, otherwise, then) =
                    (self.register(a, Class::Mask), self.register(b, Class::Words), self.source(i.args[1]));
                let result = self.result(i);
                match self.avx512 {
                    true => put!(
                        self.assembler,
                        EVEX_Vblendmps_zmm_k1z_zmm_zmmm512b32,
                        result,
                        otherwise,
                        then,
                        Arg::Mask(mask)
                    ),
                    false => put!(self.assembler, VEX_Vblendvps_ymm_ymm_ymmm256_ymm, result, otherwise, then, mask),
                }
            }
        }
    }

    /// The register for an instruction's result, which may be that of an operand.
    pub(super) fn result(&mut self, i: &Instruction) -> Register {
        self.release(i);
        self.allocate(i.results[0].map(Operand::Value), i.results[0].map_or(Class::Words, |value| self.class_of(value)))
    }

    fn unary(&mut self, i: &Instruction, pair: Pair, byte: Option<u8>) {
        let source = self.source(i.args[0]);
        let args = [self.result(i).into(), source, byte.unwrap_or(0).into()];
        self.assembler.put(self.pick(pair), &args[..2 + usize::from(byte.is_some())]);
    }

    pub(super) fn binary(&mut self, i: &Instruction, pair: Pair, [a, b]: [Operand; 2], byte: Option<u8>) {
        let (a, b) = (self.register(a, Class::Words), self.source(b));
        let args = [self.result(i).into(), a.into(), b, byte.unwrap_or(0).into()];
        self.assembler.put(self.pick(pair), &args[..3 + usize::from(byte.is_some())]);
    }

    /// An instruction on 16-bit numbers, which cannot broadcast from memory.
    fn on_halves(&mut self, i: &Instruction, pair: Pair, operands: [Operand; 2]) {
        if self.avx512 && operands[1].value().is_none() {
            self.register(operands[1], Class::Words);
        }
        self.binary(i, pair, operands, None);
    }

    fn shift(&mut self, i: &Instruction, [by_constant, by_lanes]: [Pair; 2]) {
        let words = self.register(i.args[0], Class::Words);
        if let Operand::Const(count) = i.args[1] {
            return put!(self.assembler, self.pick(by_constant), self.result(i), words, (count & 31) as u8);
        }
        let (count, low_bits) = (self.register(i.args[1], Class::Words), self.allocate(None, Class::Words));
        put!(self.assembler, self.pick(AND), low_bits, count, self.memory(Operand::Const(31)));
        put!(self.assembler, self.pick(by_lanes), self.result(i), words, low_bits);
    }

    fn access(&mut self, access: MemoryOp, i: &Instruction) {
        let whole = self.plan.packing == Packing::Whole;
        match access {
            MemoryOp::Swizzle(picks) => self.unary(
                i,
                [VEX_Vpermilps_ymm_ymmm256_imm8, EVEX_Vpermilps_zmm_k1z_zmmm512b32_imm8],
                Some(lanes(picks)),
            ),
            MemoryOp::Address(limit) => {
                self.binary(
                    i,
                    [VEX_Vpminud_ymm_ymm_ymmm256, EVEX_Vpminud_zmm_k1z_zmm_zmmm512b32],
                    [i.args[0], Operand::Const(limit)],
                    None,
                );
            }
            MemoryOp::Fused(number) => self.fused(self.fused[usize::from(number)], i),
            MemoryOp::LookUp(table) => self.look_up(i, table as usize),
            MemoryOp::Tags(group) => {
                let result = self.result(i);
                self.load(result, self.item(usize::from(group % 2) * VECTOR + self.first_byte()));
            }
            MemoryOp::Records(word) => {
                let result = self.result(i);
                self.take_buffer(Buffer::Records);
                self.gather(result, |this, quad| {
                    put!(
                        this.assembler,
                        Mov_r32_rm32,
                        EAX,
                        this.item(quad * size_of::<Tag>() + offset_of!(Tag, record))
                    );
                    indexed(RDX, RAX, 4, 4 * word as usize)
                });
            }
            MemoryOp::Load(plane) => {
                let result = self.result(i);

                if whole {
                    let place = self.place(plane, self.quads().start);
                    self.load(result, place);
                } else {
                    self.gather(result, |this, quad| this.place(plane, quad));
                }
            }
            MemoryOp::Store(plane) => {
                let words = self.register(i.args[0], Class::Words);
                self.release(i);

                if whole {
                    let place = self.place(plane, self.quads().start);
                    return self.store(place, words);
                }
                for (n, quad) in (0u8..).zip(self.quads()) {
                    let place = self.place(plane, quad);
                    match n {
                        0 => put!(
                            self.assembler,
                            self.pick([VEX_Vmovups_xmmm128_xmm, EVEX_Vmovups_xmmm128_k1z_xmm]),
                            place,
                            low_quad(words)
                        ),
                        _ => put!(
                            self.assembler,
                            self.pick([VEX_Vextractf128_xmmm128_ymm_imm8, EVEX_Vextractf32x4_xmmm128_k1z_zmm_imm8]),
                            place,
                            words,
                            n
                        ),
                    }
                }
            }
            MemoryOp::Fetch { from, stride } => self.fetch(i, from, stride.into()),
            MemoryOp::Uniform(_) | MemoryOp::Lanes(_) | MemoryOp::Tag(_) | MemoryOp::Record(_) | MemoryOp::EarlyOut => {
                unreachable!("these are operands and steps")
            }
        }
    }

    /// The address of a quad's words in a plane. It lasts until RAX is next used.
    fn place(&mut self, plane: u16, quad: usize) -> MemoryOperand {
        let owner = if self.plan.packing == Packing::Whole { 0 } else { quad };
        put!(self.assembler, Movzx_r32_rm8, EAX, self.item(owner * size_of::<Tag>() + offset_of!(Tag, place)));
        put!(self.assembler, Shl_rm32_imm8, EAX, VECTOR.ilog2() as u8);
        indexed(PLANES, RAX, 1, usize::from(plane) * PLANE_STRIDE * VECTOR + 16 * quad)
    }

    /// Fills each quad of `register` from its own `address`.
    fn gather(&mut self, register: Register, mut address: impl FnMut(&mut Self, usize) -> MemoryOperand) {
        for (n, quad) in (0u8..).zip(self.quads()) {
            let address = address(self, quad);
            self.insert(register, n, address);
        }
    }

    /// Loads the `n`th quad of `register`. The first clears the rest.
    pub(super) fn insert(&mut self, register: Register, n: u8, address: MemoryOperand) {
        match n {
            0 => put!(
                self.assembler,
                self.pick([VEX_Vmovups_xmm_xmmm128, EVEX_Vmovups_xmm_k1z_xmmm128]),
                low_quad(register),
                address
            ),
            _ => {
                let insert =
                    self.pick([VEX_Vinsertf128_ymm_ymm_xmmm128_imm8, EVEX_Vinsertf32x4_zmm_k1z_zmm_xmmm128_imm8]);
                put!(self.assembler, insert, register, register, address, n);
            }
        }
    }

    fn look_up(&mut self, i: &Instruction, table: usize) {
        let index = self.register(i.args[0], Class::Words);
        if self.avx512 {
            return put!(self.assembler, self.pick(PERMUTE), self.result(i), index, at(POOL, table * VECTOR));
        }
        let [low, high, is_high] = [(); 3].map(|()| self.allocate(None, Class::Words));
        put!(self.assembler, self.pick(PERMUTE), low, index, at(POOL, table * VECTOR));
        put!(self.assembler, self.pick(PERMUTE), high, index, at(POOL, table * VECTOR + VECTOR / 2));
        put!(self.assembler, self.pick(SHL[0]), is_high, index, 28);
        put!(self.assembler, VEX_Vblendvps_ymm_ymm_ymmm256_ymm, self.result(i), low, high, is_high);
    }
}
