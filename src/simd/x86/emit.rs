//! A stage's loop, and the moving of operands between memory and registers.
//!
//! A stage is mostly one long chain of dependent instructions, and a CPU cannot look far enough
//! ahead to overlap one vector's chain with the next. So the loop is unrolled, and takes two vectors
//! in step where the registers allow. More than two gained nothing.

mod adders;
mod fetch;
mod fused;
mod memo;
mod select;

use std::mem::offset_of;
use std::ops::Range;

use iced_x86::Code::*;
use iced_x86::Register::{
    self, EAX, EDX, K0, R8, R9, R10, R11, R12, R13, R14, R15, RAX, RBP, RBX, RDI, RDX, RSI, RSP, YMM0, ZMM0,
};
use iced_x86::{Code, MemoryOperand, OpKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::abi::Context;
use super::assembler::{Arg, Assembler, at, indexed, put};
use super::fuse::Fused;
use super::registers::{FIRST_MASK, Held, Registers, UnrolledCopy, pressure};
use crate::ir::Value;
use crate::math::Type;
use crate::simd::batch::{Item, LANES, Tag, Vector};
use crate::simd::instruction::{Instruction, Op, Operand};
use crate::simd::memo::Memo;
use crate::simd::plan::Plan;
use crate::simd::slots::{self, Slots};

// The first two are a stage's arguments. RAX, RCX and RDX are free for any instruction's use.
const CONTEXT: Register = RDI;
/// The vectors that are still to be run.
const TO_DO: Register = RSI;
/// The first table.
const POOL: Register = R11;
const UNIFORMS: Register = R10;
const PLANES: Register = RBP;
const FRAME: Register = R15;
/// For each vector in hand: its slots, its item, and its first quad's record.
const SLOTS: [Register; 2] = [R8, R12];
const ITEM: [Register; 2] = [R9, R13];
const RECORD: [Register; 2] = [RBX, R14];
const CALLEE_SAVED: [Register; 6] = [RBX, RBP, R12, R13, R14, R15];

/// The bytes of stack that a stage takes for the words below. Windows has no red zone to keep them in.
const LOCALS: i64 = 24;

/// All ones once the memos hold a vector's results, and until then 0.
fn memos_hold() -> MemoryOperand {
    at(RSP, 8)
}

/// The index of each vector in hand.
fn index_of(vector: usize) -> MemoryOperand {
    at(RSP, 12 + 4 * vector)
}

const VECTOR: usize = size_of::<Vector>();

pub(super) struct Assembled {
    pub text: Vec<u8>,
    pub entries: Vec<usize>,
    /// The constants, then the tables.
    pub pool: Vec<Vector>,
    pub first_table: usize,
    /// How many vectors it needs after the frame's slots.
    pub spills: usize,
}

pub(super) fn assemble(
    plan: &Plan,
    memos: &[Vec<Memo>],
    fused: &[Fused],
    slots: &Slots,
    avx512: bool,
) -> Option<Assembled> {
    let mut emitter = Emitter {
        assembler: Assembler::new(),
        plan,
        fused,
        slots,
        avx512,
        copy: UnrolledCopy::default(),
        registers: Registers::new(&[]),
        adder_lead: None,
        tables: plan.tables.clone(),
        words: Vec::new(),
        constants: FxHashMap::default(),
        spilled: FxHashMap::default(),
        free_spills: Vec::new(),
        spills: 0,
        lasting: FxHashSet::default(),
    };
    let entries = (0..plan.stages.len()).map(|stage| emitter.stage(stage, &memos[stage])).collect();
    emitter.words.resize(emitter.words.len().next_multiple_of(LANES), 0);
    emitter.words.reverse();
    let constants: Vec<Vector> = bytemuck::pod_collect_to_vec(&emitter.words);
    let (first_table, spills) = (constants.len(), emitter.spills);
    let pool = [constants, emitter.tables].concat();
    // Displacements have 31 bits.
    i32::try_from((slots.frame + spills) * VECTOR).ok()?;
    Some(Assembled { text: emitter.assembler.finish()?, entries, pool, first_table, spills })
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
    fused: &'a [Fused],
    slots: &'a Slots,
    avx512: bool,
    /// That of the current instruction.
    copy: UnrolledCopy,
    registers: Registers,
    /// See [`adders::lead`].
    adder_lead: Option<i32>,
    tables: Vec<Vector>,
    /// The constants, which run backward from the first table.
    words: Vec<u32>,
    /// Each one's offset from there.
    constants: FxHashMap<u32, usize>,
    spilled: FxHashMap<Held, usize>,
    free_spills: Vec<usize>,
    spills: usize,
    /// The spills that are never freed.
    lasting: FxHashSet<usize>,
}

impl Emitter<'_> {
    /// Emits a [`super::abi::Stage`], and gives its offset.
    fn stage(&mut self, stage: usize, memos: &[Memo]) -> usize {
        let (entry, instructions) = (self.assembler.here(), self.plan.stages[stage].as_slice());
        // A loop's variables are read early and written last, so they take registers throughout.
        let variables = instructions.iter().filter(|instruction| matches!(instruction.op, Op::Assign(_))).count();
        let roomy = pressure(instructions) + variables <= self.numbers(Class::Words).len() / 2;
        let vectors = if roomy && memos.is_empty() && !self.plan.stores(stage) { SLOTS.len() } else { 1 };
        let halves = (4 / self.quads().len()) as u8;
        let copies: Vec<_> =
            (0..vectors as u8).flat_map(|vector| (0..halves).map(move |half| UnrolledCopy { vector, half })).collect();
        self.adder_lead = adders::lead(instructions);

        let a = &mut self.assembler;
        CALLEE_SAVED.iter().for_each(|&register| put!(a, Push_r64, register));

        put!(a, Sub_rm64_imm32, RSP, Arg::Number(OpKind::Immediate32to64, LOCALS));
        put!(a, Mov_r64_rm64, UNIFORMS, at(CONTEXT, offset_of!(Context, uniforms)));
        put!(a, Mov_r64_rm64, POOL, at(CONTEXT, offset_of!(Context, pool)));
        put!(a, Mov_r64_rm64, PLANES, at(CONTEXT, offset_of!(Context, planes)));
        put!(a, Mov_r64_rm64, FRAME, RDX);
        put!(a, Mov_rm32_imm32, memos_hold(), Arg::Number(OpKind::Immediate32, 0));
        let top = a.here();
        let reads_record =
            instructions.iter().flat_map(|instruction| &instruction.args).any(|arg| matches!(arg, Operand::Record(_)));
        (0..vectors).for_each(|vector| self.take_vector(vector, reads_record));
        self.body(instructions, memos, &copies);
        self.prefetch(stage, vectors);
        let a = &mut self.assembler;
        if !memos.is_empty() {
            put!(a, Mov_rm32_imm32, memos_hold(), Arg::Number(OpKind::Immediate32, -1));
        }
        put!(a, Test_rm64_r64, TO_DO, TO_DO);
        put!(a, Jne_rel32_64, Arg::Number(OpKind::NearBranch64, top as i64));
        put!(a, Add_rm64_imm32, RSP, Arg::Number(OpKind::Immediate32to64, LOCALS));
        CALLEE_SAVED.iter().rev().for_each(|&register| put!(a, Pop_r64, register));
        put!(a, VEX_Vzeroupper);
        put!(a, Retnq);
        entry
    }

    fn body(&mut self, instructions: &[Instruction], memos: &[Memo], copies: &[UnrolledCopy]) {
        let memo_at = |index: usize| memos.iter().find(|memo| memo.instructions.start == index);
        let mut reads = Vec::new();
        for (index, instruction) in instructions.iter().enumerate() {
            let keys = memo_at(index).into_iter().flat_map(|memo| &memo.keys).map(|&key| Operand::Value(key));
            for operand in keys.chain(instruction.args.iter().copied()) {
                reads.extend(copies.iter().map(|&copy| Held::new(operand, copy)));
            }
        }
        self.registers = Registers::new(&reads);
        let mut index = 0;
        while let Some(instruction) = instructions.get(index) {
            if let Some(memo) = memo_at(index) {
                self.memo(memo, instructions, copies);
                index = memo.instructions.end;
                continue;
            }
            for &copy in copies {
                self.copy = copy;
                self.instruction(instruction);
                self.finish(instruction);
            }
            index += 1;
        }
    }

    /// Takes the next vector in hand. If there is none, it takes the last one again: copies run in
    /// step, so that only writes each result twice.
    fn take_vector(&mut self, vector: usize, reads_record: bool) {
        let (a, number) = (&mut self.assembler, |number: usize| Arg::Number(OpKind::Immediate32to64, number as i64));
        put!(a, Tzcnt_r64_rm64, RAX, TO_DO);
        if vector > 0 {
            put!(a, Cmovb_r32_rm32, EAX, index_of(vector - 1));
        }
        put!(a, VEX_Blsr_r64_rm64, TO_DO, TO_DO);
        put!(a, Mov_rm32_r32, index_of(vector), EAX);
        put!(a, Imul_r64_rm64_imm32, SLOTS[vector], RAX, number(self.slots.vector_stride * VECTOR));
        put!(a, Add_r64_rm64, SLOTS[vector], FRAME);
        put!(a, Imul_r64_rm64_imm32, ITEM[vector], RAX, number(size_of::<Item>()));
        put!(a, Add_r64_rm64, ITEM[vector], at(CONTEXT, offset_of!(Context, items)));
        if reads_record {
            put!(a, Mov_r32_rm32, EAX, at(ITEM[vector], offset_of!(Tag, record)));
            put!(a, Mov_r64_rm64, RDX, at(CONTEXT, offset_of!(Context, records)));
            put!(a, Lea_r64_m, RECORD[vector], indexed(RDX, RAX, 4, 0));
        }
    }

    /// Notes the lanes of the current register in which a test held, whose bits are in EAX.
    fn store_tested(&mut self) {
        put!(self.assembler, Mov_r32_rm32, EDX, index_of(self.copy.vector.into()));
        let lanes = indexed(FRAME, RDX, 2, self.copy.half.into());
        match self.avx512 {
            true => put!(self.assembler, Mov_rm16_r16, lanes, Register::AX),
            false => put!(self.assembler, Mov_rm8_r8, lanes, Register::AL),
        }
    }

    /// Notes that an instruction has read its operands, so that its result may take their registers.
    fn release(&mut self, instruction: &Instruction) {
        instruction.args.iter().for_each(|&arg| self.registers.release(Held::new(arg, self.copy)));
        self.registers.unpin_all();
    }

    /// Stores the results that later stages read, and frees what is no longer needed.
    fn finish(&mut self, instruction: &Instruction) {
        for value in instruction.results.into_iter().flatten() {
            if let Some(slot) = self.slot(value) {
                let register = self.register(Operand::Value(value), self.class_of(value));
                self.store(slot, register);
            }
        }
        for arg in
            instruction.args.iter().map(|&arg| Held::new(arg, self.copy)).filter(|&arg| !self.registers.is_needed(arg))
        {
            self.free_spills.extend(self.spilled.remove(&arg).filter(|spill| !self.lasting.contains(spill)));
        }
        self.registers.unpin_all();
    }

    /// An offset into the current vector's item.
    fn item(&self, offset: usize) -> MemoryOperand {
        at(ITEM[usize::from(self.copy.vector)], offset)
    }

    /// Where a value with no slot is, or is about to be, spilled.
    fn spill(&mut self, value: Held) -> MemoryOperand {
        let spill = *self.spilled.entry(value).or_insert_with(|| self.free_spills.pop().unwrap_or(self.spills));
        self.spills = self.spills.max(spill + 1);
        self.spill_at(spill)
    }

    fn spill_at(&self, spill: usize) -> MemoryOperand {
        at(FRAME, (self.slots.frame + spill) * VECTOR)
    }

    /// The AVX2 instruction, or the AVX-512 one.
    fn pick(&self, [vex, evex]: [Code; 2]) -> Code {
        if self.avx512 { evex } else { vex }
    }

    /// The quads in a register.
    fn quads(&self) -> Range<usize> {
        if self.avx512 { 0..4 } else { 2 * usize::from(self.copy.half)..2 * usize::from(self.copy.half) + 2 }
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

    fn slot(&self, value: Value) -> Option<MemoryOperand> {
        let offset = self.slots.slot(value).map(|_| self.slots.position(value, 0) * VECTOR + self.first_byte())?;
        Some(at(SLOTS[usize::from(self.copy.vector)], offset))
    }

    /// Where an operand is in memory.
    fn memory(&mut self, operand: Operand) -> MemoryOperand {
        let word = |base, offset| MemoryOperand { is_broadcast: true, ..at(base, offset) };
        match operand {
            Operand::Value(value) => self.slot(value).unwrap_or_else(|| self.spill(Held::new(operand, self.copy))),
            Operand::Const(bits) => {
                // AVX2 cannot broadcast an instruction's operand.
                let copies = if self.avx512 { 1 } else { LANES / 2 };
                let offset = *self.constants.entry(bits).or_insert_with(|| {
                    self.words.extend(std::iter::repeat_n(bits, copies));
                    (4 * self.words.len()).wrapping_neg()
                });
                MemoryOperand { is_broadcast: self.avx512, ..at(POOL, offset) }
            }
            Operand::Scalar(index) => at(FRAME, slots::scalar(index) * VECTOR),
            Operand::Lanes(table) => at(POOL, table as usize * VECTOR + self.first_byte()),
            Operand::Uniform(index) => word(UNIFORMS, 4 * index as usize),
            Operand::Tag(index) => MemoryOperand {
                is_broadcast: true,
                ..self.item(usize::from(index / 4 % 2) * VECTOR + 4 * usize::from(index % 4))
            },
            Operand::Record(index) => word(RECORD[usize::from(self.copy.vector)], 4 * index as usize),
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
        let (number, evicted) =
            self.registers.take(operand.map(|operand| Held::new(operand, self.copy)), self.numbers(class));
        let register = self.name(number);
        evicted.into_iter().for_each(|held| self.save(held, register));
        register
    }

    /// Makes sure that what `register` holds can be found in memory.
    fn save(&mut self, held: Held, register: Register) {
        if held.0.value().is_some_and(|value| self.slot(value).is_none()) && !self.spilled.contains_key(&held) {
            let spill = self.spill(held);
            self.store(spill, register);
        }
    }

    /// A register that holds `operand`.
    fn register(&mut self, operand: Operand, class: Class) -> Register {
        if let Some(number) = self.registers.find(Held::new(operand, self.copy), self.numbers(class)) {
            return self.name(number);
        }
        let (register, memory) = (self.allocate(Some(operand), class), self.memory(operand));
        self.load(register, memory);
        register
    }

    /// `operand` for a place where an instruction takes a register or memory.
    fn source(&mut self, operand: Operand) -> Arg {
        let numbers = self.numbers(Class::Words);
        if self.registers.find(Held::new(operand, self.copy), numbers.clone()).is_none()
            && !self.registers.is_worth_keeping(Held::new(operand, self.copy), numbers)
        {
            let memory = self.memory(operand);
            if self.avx512 || !memory.is_broadcast {
                return memory.into();
            }
        }
        self.register(operand, Class::Words).into()
    }
}
