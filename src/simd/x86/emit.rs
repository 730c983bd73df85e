//! A stage's loop, and the moving of operands between memory and registers.
//!
//! AVX2 holds half a vector in a register, so its loop has the body twice.

mod select;

use std::mem::offset_of;
use std::ops::Range;

use iced_x86::Code::*;
use iced_x86::Register::{
    self, AL, EAX, K0, R8, R9, R10, R11, R12, R13, R13D, R14, R15, RAX, RBP, RBX, RCX, RDI, RDX, RSI, YMM0, ZMM0,
};
use iced_x86::{Code, MemoryOperand, OpKind};
use rustc_hash::FxHashMap;

use super::Context;
use super::assembler::{Arg, Assembler, at, indexed, put};
use super::registers::{FIRST_MASK, Registers};
use crate::ir::Value;
use crate::math::Type;
use crate::simd::batch::Item;
use crate::simd::plan::{Instruction, Op, Operand, Plan};
use crate::simd::slots::Slots;
use crate::simd::{BATCH, LANES, Port, Vector};

// The first three are a stage's arguments. RAX is free for any instruction's use.
const CONTEXT: Register = RDI;
const NEXT: Register = RSI;
const END: Register = RDX;
/// Where the next vector that is not retired goes.
const KEPT: Register = RCX;
/// The current vector's slots and item, and its first quad's record.
const SLOTS: Register = R8;
const ITEM: Register = R9;
const RECORD: Register = R14;
const UNIFORMS: Register = R10;
const POOL: Register = R11;
const PLANES: Register = RBX;
const RECORDS: Register = RBP;
const SCRATCH: Register = R12;
/// A bit for each lane that keeps the vector from being retired.
const ALIVE: Register = R13D;
const TEXTURE: Register = R15;
const CALLEE_SAVED: [Register; 6] = [RBX, RBP, R12, R13, R14, R15];

const VECTOR: usize = size_of::<Vector>();

pub(super) struct Assembled {
    pub text: Vec<u8>,
    pub entries: Vec<usize>,
    pub pool: Vec<Vector>,
    /// In vectors.
    pub scratch: usize,
}

pub(super) fn assemble(plan: &Plan, slots: &Slots, avx512: bool) -> Option<Assembled> {
    let mut emitter = Emitter {
        assembler: Assembler::new(),
        plan,
        slots,
        avx512,
        half: 0,
        registers: Registers::new(&[]),
        pool: bytemuck::cast_slice(&plan.tables).to_vec(),
        constants: FxHashMap::default(),
        spilled: FxHashMap::default(),
        free_spills: Vec::new(),
        spills: 0,
    };
    let entries = plan.stages.iter().map(|stage| emitter.stage(stage)).collect();
    let (pool, scratch) = (bytemuck::pod_collect_to_vec(&emitter.pool), BATCH * slots.count + emitter.spills);
    // Displacements have 31 bits.
    i32::try_from(scratch * VECTOR).ok()?;
    Some(Assembled { text: emitter.assembler.finish()?, entries, pool, scratch })
}

/// What a register is for. With AVX2, a mask is a vector like any other.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Words,
    Mask,
}

fn is_mask(register: Register) -> bool {
    (K0..=Register::K7).contains(&register)
}

struct Emitter<'a> {
    assembler: Assembler,
    plan: &'a Plan,
    slots: &'a Slots,
    avx512: bool,
    /// With AVX2, which half of the vector this copy of the body is for.
    half: usize,
    registers: Registers,
    pool: Vec<u32>,
    /// Each constant's offset in the pool.
    constants: FxHashMap<u32, usize>,
    spilled: FxHashMap<Value, usize>,
    free_spills: Vec<usize>,
    spills: usize,
}

impl Emitter<'_> {
    /// Emits a [`super::Stage`], and gives its offset.
    fn stage(&mut self, instructions: &[Instruction]) -> usize {
        let entry = self.assembler.here();
        let retires = instructions.iter().any(|instruction| instruction.op == Op::Port(Port::Retire));
        let number = |number: usize| Arg::Number(OpKind::Immediate32to64, number as i64);
        let a = &mut self.assembler;
        CALLEE_SAVED.iter().for_each(|&register| put!(a, Push_r64, register));
        for (register, offset) in [
            (UNIFORMS, offset_of!(Context, uniforms)),
            (POOL, offset_of!(Context, pool)),
            (PLANES, offset_of!(Context, planes)),
            (RECORDS, offset_of!(Context, records)),
            (SCRATCH, offset_of!(Context, scratch)),
        ] {
            put!(a, Mov_r64_rm64, register, at(CONTEXT, offset));
        }
        put!(a, Mov_r64_rm64, KEPT, if retires { NEXT } else { END });

        let top = a.here();
        put!(a, Movzx_r32_rm8, EAX, at(NEXT, 0));
        put!(a, Imul_r64_rm64_imm32, SLOTS, RAX, number(self.slots.count * VECTOR));
        put!(a, Add_r64_rm64, SLOTS, SCRATCH);
        put!(a, Imul_r64_rm64_imm32, ITEM, RAX, number(size_of::<Item>()));
        put!(a, Add_r64_rm64, ITEM, at(CONTEXT, offset_of!(Context, items)));
        if instructions.iter().flat_map(|instruction| &instruction.args).any(|arg| matches!(arg, Operand::Record(_))) {
            put!(a, Mov_r32_rm32, EAX, at(ITEM, offset_of!(Item, records)));
            put!(a, Lea_r64_m, RECORD, indexed(RECORDS, RAX, 4, 0));
        }
        if retires {
            put!(a, Xor_r32_rm32, ALIVE, ALIVE);
        }
        for half in 0..4 / self.quads().len() {
            (self.half, self.registers) = (half, Registers::new(instructions));
            for instruction in instructions {
                self.instruction(instruction);
                self.finish(instruction);
            }
        }
        let a = &mut self.assembler;
        if retires {
            put!(a, Movzx_r32_rm8, EAX, at(NEXT, 0));
            put!(a, Mov_rm8_r8, at(KEPT, 0), AL);
            // This sets the carry unless no lane is alive.
            put!(a, Neg_rm32, ALIVE);
            put!(a, Adc_rm64_imm32, KEPT, number(0));
        }
        put!(a, Inc_rm64, NEXT);
        put!(a, Cmp_r64_rm64, NEXT, END);
        put!(a, Jb_rel32_64, Arg::Number(OpKind::NearBranch64, top as i64));

        put!(a, Mov_r64_rm64, RAX, KEPT);
        CALLEE_SAVED.iter().rev().for_each(|&register| put!(a, Pop_r64, register));
        put!(a, VEX_Vzeroupper);
        put!(a, Retnq);
        entry
    }

    /// Stores the results that later stages read, and frees what is no longer needed.
    fn finish(&mut self, instruction: &Instruction) {
        let results = instruction.results.into_iter().flatten();
        for value in results.clone() {
            if let Some(home) = self.home(value) {
                let register = self.register(Operand::Value(value), self.class_of(value));
                self.store(home, register);
            }
        }
        for &arg in instruction.args.iter().filter(|&&arg| !self.registers.is_needed(arg)) {
            if let Operand::Value(value) = arg {
                self.free_spills.extend(self.spilled.remove(&value));
            }
        }
        self.registers.finish_instruction(instruction.args.iter().copied().chain(results.map(Operand::Value)));
    }

    /// The AVX2 instruction, or the AVX-512 one.
    fn pick(&self, [vex, evex]: [Code; 2]) -> Code {
        if self.avx512 { evex } else { vex }
    }

    /// The quads in a register.
    fn quads(&self) -> Range<usize> {
        if self.avx512 { 0..4 } else { 2 * self.half..2 * self.half + 2 }
    }

    /// The offset of a register's lanes in a vector.
    fn first_byte(&self) -> usize {
        self.quads().start * 16
    }

    fn class_of(&self, value: Value) -> Class {
        if self.plan.types[value.index()] == Type::Bool { Class::Mask } else { Class::Words }
    }

    fn numbers(&self, class: Class) -> Range<usize> {
        match (self.avx512, class) {
            // K0 cannot select.
            (true, Class::Mask) => FIRST_MASK + 1..FIRST_MASK + 8,
            (true, Class::Words) => 0..32,
            (false, _) => 0..16,
        }
    }

    fn name(&self, number: usize) -> Register {
        match number.checked_sub(FIRST_MASK) {
            Some(mask) => K0 + mask as u32,
            None => (if self.avx512 { ZMM0 } else { YMM0 }) + number as u32,
        }
    }

    fn home(&self, value: Value) -> Option<MemoryOperand> {
        self.slots.homes[value.index()].map(|slot| at(SLOTS, slot * VECTOR + self.first_byte()))
    }

    /// Where an operand is in memory, which for a value with no home is where it is or will be spilled.
    fn memory(&mut self, operand: Operand) -> MemoryOperand {
        let word = |base, offset| MemoryOperand { is_broadcast: true, ..at(base, offset) };
        match operand {
            Operand::Value(value) => self.home(value).unwrap_or_else(|| {
                let spill = *self.spilled.entry(value).or_insert_with(|| self.free_spills.pop().unwrap_or(self.spills));
                self.spills = self.spills.max(spill + 1);
                at(SCRATCH, (BATCH * self.slots.count + spill) * VECTOR)
            }),
            Operand::Const(bits) => {
                // AVX2 cannot broadcast an instruction's operand.
                let copies = if self.avx512 { 1 } else { LANES / 2 };
                let offset = *self.constants.entry(bits).or_insert_with(|| {
                    self.pool.extend(std::iter::repeat_n(bits, copies));
                    4 * (self.pool.len() - copies)
                });
                MemoryOperand { is_broadcast: self.avx512, ..at(POOL, offset) }
            }
            Operand::Lanes(table) => at(POOL, table as usize * VECTOR + self.first_byte()),
            Operand::Uniform(index) => word(UNIFORMS, 4 * index as usize),
            Operand::Tag(index) => word(ITEM, offset_of!(Item, tags) + 4 * usize::from(index % 4)),
            Operand::Record(index) => word(RECORD, 4 * index as usize),
        }
    }

    fn load(&mut self, register: Register, memory: MemoryOperand) {
        let code = match memory.is_broadcast {
            _ if is_mask(register) => VEX_Kmovw_kr_km16,
            true => self.pick([VEX_Vbroadcastss_ymm_m32, EVEX_Vbroadcastss_zmm_k1z_xmmm32]),
            false => self.pick([VEX_Vmovups_ymm_ymmm256, EVEX_Vmovups_zmm_k1z_zmmm512]),
        };
        put!(self.assembler, code, register, MemoryOperand { is_broadcast: false, ..memory });
    }

    fn store(&mut self, memory: MemoryOperand, register: Register) {
        let code = if is_mask(register) {
            VEX_Kmovw_m16_kr
        } else {
            self.pick([VEX_Vmovups_ymmm256_ymm, EVEX_Vmovups_zmmm512_k1z_zmm])
        };
        put!(self.assembler, code, memory, register);
    }

    /// A register that is about to hold `operand`, or is a temporary until the instruction's end.
    fn allocate(&mut self, operand: Option<Operand>, class: Class) -> Register {
        let (number, evicted) = self.registers.take(operand, self.numbers(class));
        let register = self.name(number);
        if let Some(Operand::Value(value)) = evicted
            && self.home(value).is_none()
            && !self.spilled.contains_key(&value)
        {
            let spill = self.memory(Operand::Value(value));
            self.store(spill, register);
        }
        register
    }

    /// A register that holds `operand`.
    fn register(&mut self, operand: Operand, class: Class) -> Register {
        if let Some(number) = self.registers.find(operand, self.numbers(class)) {
            return self.name(number);
        }
        let (register, memory) = (self.allocate(Some(operand), class), self.memory(operand));
        self.load(register, memory);
        register
    }

    /// `operand` for a place where an instruction takes a register or memory.
    fn source(&mut self, operand: Operand) -> Arg {
        let numbers = self.numbers(Class::Words);
        if self.registers.find(operand, numbers.clone()).is_none() && !self.registers.is_worth_keeping(operand, numbers)
        {
            let memory = self.memory(operand);
            if self.avx512 || !memory.is_broadcast {
                return memory.into();
            }
        }
        self.register(operand, Class::Words).into()
    }
}
