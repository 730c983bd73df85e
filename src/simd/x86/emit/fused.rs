//! The machine instructions that do several things at once, some by overwriting an operand.

use iced_x86::Code::*;
use iced_x86::Register;

use super::select::{COMPARE, MIN};
use super::{Class, Emitter, POOL, VECTOR};
use crate::ir::intern;
use crate::simd::instruction::{Instruction, Operand};
use crate::simd::x86::assembler::{Arg, at, put};
use crate::simd::x86::fuse::Fused;
use crate::simd::x86::registers::Held;

impl Emitter<'_> {
    pub(super) fn fused(&mut self, fused: Fused, i: &Instruction) {
        let operands = [i.args[0], i.args[i.args.len().min(2) - 1]];
        match fused {
            Fused::Bytes(picks) => {
                let byte = |n: usize| picks[n % 4].map_or(0x80, |pick| (n % 16 / 4 * 4) as u8 + pick);
                let table = intern(&mut self.tables, bytemuck::cast(std::array::from_fn::<_, VECTOR, _>(byte)));
                let (words, shuffle) = (
                    self.register(operands[0], Class::Words),
                    self.pick([VEX_Vpshufb_ymm_ymm_ymmm256, EVEX_Vpshufb_zmm_k1z_zmm_zmmm512]),
                );
                put!(self.assembler, shuffle, self.result(i), words, at(POOL, table * VECTOR));
            }
            Fused::Compare(predicate) => match i.args.get(2) {
                None => self.binary(i, COMPARE, operands, Some(predicate)),
                Some(&mask) => {
                    let mask = Arg::Mask(self.register(mask, Class::Mask));
                    let (a, b) = (self.register(operands[0], Class::Words), self.source(operands[1]));
                    put!(self.assembler, self.pick(COMPARE), self.result(i), a, b, predicate, mask);
                }
            },
            Fused::Test => self.binary(i, [EVEX_Vptestmd_kr_k1_zmm_zmmm512b32; 2], operands, None),
            Fused::AndNot => {
                let [a, b] = operands.map(|operand| self.register(operand, Class::Mask));
                put!(
                    self.assembler,
                    self.pick([VEX_Vpandn_ymm_ymm_ymmm256, VEX_Kandnw_kr_kr_kr]),
                    self.result(i),
                    a,
                    b
                );
            }
            Fused::LesserBits => self.binary(i, MIN, operands, None),
            Fused::Dot16Add => {
                let (a, b) = (self.register(operands[0], Class::Words), self.source(operands[1]));
                put!(self.assembler, EVEX_Vpdpwssd_zmm_k1z_zmm_zmmm512b32, self.overwritten(i, 2), a, b);
            }
            Fused::Logic(table) => {
                let order @ [first, second, third] = self.order(i);
                // The table's index has a bit for each operand, the first one's highest.
                let index = |own: u8| (0..3).fold(0, |index, n| index | ((own >> (2 - n)) & 1) << (2 - order[n]));
                let table = (0..8).fold(0u8, |own, bit| own | ((table >> index(bit)) & 1) << bit);
                let (b, c) = (self.register(i.args[second], Class::Words), self.source(i.args[third]));
                put!(
                    self.assembler,
                    EVEX_Vpternlogd_zmm_k1z_zmm_zmmm512b32_imm8,
                    self.overwritten(i, first),
                    b,
                    c,
                    table
                );
            }
        }
    }

    pub(super) fn mul_add(&mut self, i: &Instruction) {
        let order @ [first, second, third] = self.order(i);
        let code = self.pick(match order {
            [2, ..] => [VEX_Vfmadd231ps_ymm_ymm_ymmm256, EVEX_Vfmadd231ps_zmm_k1z_zmm_zmmm512b32_er],
            [_, 2, _] => [VEX_Vfmadd132ps_ymm_ymm_ymmm256, EVEX_Vfmadd132ps_zmm_k1z_zmm_zmmm512b32_er],
            _ => [VEX_Vfmadd213ps_ymm_ymm_ymmm256, EVEX_Vfmadd213ps_zmm_k1z_zmm_zmmm512b32_er],
        });
        let (b, c) = (self.register(i.args[second], Class::Words), self.source(i.args[third]));
        put!(self.assembler, code, self.overwritten(i, first), b, c);
    }

    /// Which of three operands is overwritten, which is in a register, and which may be in memory.
    fn order(&self, i: &Instruction) -> [usize; 3] {
        let is_held = |n: usize| self.is_held(i, n);
        let first = (0..3).max_by_key(|&n| (is_held(n) && self.is_last_read(i, n), !is_held(n))).unwrap_or(0);
        let [second, third] = [(first + 1) % 3, (first + 2) % 3];
        if is_held(second) { [first, second, third] } else { [first, third, second] }
    }

    pub(super) fn is_held(&self, i: &Instruction, n: usize) -> bool {
        self.registers.holder(Held::new(i.args[n], self.copy)).is_some()
    }

    pub(super) fn is_last_read(&self, i: &Instruction, n: usize) -> bool {
        let here = i.args.iter().filter(|&&arg| arg == i.args[n]).count();
        self.registers.reads_left(Held::new(i.args[n], self.copy)) == here
    }

    /// The register for an instruction's result, which holds its `n`th operand until then. The
    /// other operands must be in their places already.
    pub(super) fn overwritten(&mut self, i: &Instruction, n: usize) -> Register {
        let (operand, result) = (i.args[n], i.results[0].map(Operand::Value));
        let holder = self.registers.find(Held::new(operand, self.copy), self.numbers(Class::Words));
        if let Some(number) = holder.filter(|_| self.is_last_read(i, n)) {
            self.release(i);
            self.registers.take(result.map(|result| Held::new(result, self.copy)), number..number + 1);
            return self.name(number);
        }
        let register = self.allocate(result, Class::Words);
        match holder {
            Some(number) => {
                let copy = self.pick([VEX_Vmovaps_ymm_ymmm256, EVEX_Vmovaps_zmm_k1z_zmmm512]);
                put!(self.assembler, copy, register, self.name(number));
            }
            None => {
                let memory = self.memory(operand);
                self.load(register, memory);
            }
        }
        self.release(i);
        register
    }
}
