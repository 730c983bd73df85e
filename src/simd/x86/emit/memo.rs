//! Skips a [`Memo`]'s instructions when its keys are those of the last vector.

use iced_x86::Code::*;
use iced_x86::MemoryOperand;
use rustc_hash::FxHashSet;

use super::{Class, Emitter, memos_hold};
use crate::ir::Value;
use crate::simd::instruction::{Instruction, Operand};
use crate::simd::memo::Memo;
use crate::simd::x86::assembler::{Arg, put};
use crate::simd::x86::registers::{Held, UnrolledCopy};

impl Emitter<'_> {
    /// Emits `memo`, which is part of `stage`. Both paths leave its results in memory, and the
    /// registers as they were.
    pub(super) fn memo(&mut self, memo: &Memo, stage: &[Instruction], copies: &[UnrolledCopy]) {
        let (inside, later) = (&stage[memo.instructions.clone()], &stage[memo.instructions.end..]);
        let read_later: FxHashSet<Value> =
            later.iter().flat_map(|instruction| &instruction.args).filter_map(|arg| arg.value()).collect();
        let results = inside.iter().filter_map(|instruction| instruction.results[0]);
        let kept: Vec<Value> =
            results.filter(|&value| read_later.contains(&value) || self.slot(value).is_some()).collect();

        // `same` loses each lane in which a key has changed.
        let (same, mut keys) = (self.allocate(None, Class::Mask), Vec::new());
        self.load(same, MemoryOperand { is_broadcast: true, ..memos_hold() });
        let equal = self.allocate(None, Class::Mask);
        for (&copy, &key) in copies.iter().flat_map(|copy| memo.keys.iter().map(move |key| (copy, key))) {
            self.copy = copy;
            let (now, before) = (self.register(Operand::Value(key), Class::Words), self.lasting_spill());
            if self.avx512 {
                put!(
                    self.assembler,
                    EVEX_Vpcmpeqd_kr_k1_zmm_zmmm512b32,
                    same,
                    now,
                    self.spill_at(before),
                    Arg::Mask(same)
                );
            } else {
                put!(self.assembler, VEX_Vpcmpeqd_ymm_ymm_ymmm256, equal, now, self.spill_at(before));
                put!(self.assembler, VEX_Vpand_ymm_ymm_ymmm256, same, same, equal);
            }
            keys.push((before, now));
            self.registers.release(Held::new(Operand::Value(key), copy));
        }
        // Either sets the carry if all lanes are left.
        match self.avx512 {
            true => put!(self.assembler, VEX_Kortestw_kr_kr, same, same),
            false => put!(self.assembler, VEX_Vptest_ymm_ymmm256, same, self.memory(Operand::Const(u32::MAX))),
        }
        let skip = self.assembler.jump_forward(Jb_rel32_64);
        keys.into_iter().for_each(|(before, now)| self.store(self.spill_at(before), now));
        self.registers.unpin_all();

        let borrowed: Vec<_> = self
            .registers
            .empty()
            .into_iter()
            .map(|(number, held)| (number, held, self.spilled.contains_key(&held)))
            .collect();
        borrowed.iter().for_each(|&(number, held, _)| self.save(held, self.name(number)));
        let mut cells = Vec::new();
        for (instruction, &copy) in
            inside.iter().flat_map(|instruction| copies.iter().map(move |copy| (instruction, copy)))
        {
            self.copy = copy;
            self.instruction(instruction);
            if let Some(value) = instruction.results[0].filter(|value| kept.contains(value)) {
                let (register, cell) =
                    (self.register(Operand::Value(value), self.class_of(value)), self.lasting_spill());
                let memory = self.spill_at(cell);
                self.store(memory, register);
                self.spilled.insert(Held::new(Operand::Value(value), copy), cell);
                cells.push((value, copy, cell));
            }
            self.finish(instruction);
        }
        self.registers.empty();
        for (number, held @ Held(operand, copy), was_spilled) in borrowed {
            if self.registers.is_needed(held) {
                self.copy = copy;
                let memory = self.memory(operand);
                self.load(self.name(number), memory);
                self.registers.take(Some(held), number..number + 1);
            }
            if !was_spilled {
                self.free_spills.extend(self.spilled.remove(&held));
            }
        }
        self.registers.unpin_all();
        self.assembler.land(skip);

        // A slot is the vector's own, so it must be filled on both paths.
        for (value, copy, cell) in cells {
            self.copy = copy;
            if let Some(slot) = self.slot(value) {
                let (register, memory) = (self.allocate(None, self.class_of(value)), self.spill_at(cell));
                self.load(register, memory);
                self.store(slot, register);
                self.registers.unpin_all();
            }
        }
    }

    /// A place to spill to that nothing else uses, so that it lasts from one vector to the next.
    fn lasting_spill(&mut self) -> usize {
        self.lasting.insert(self.spills);
        self.spills += 1;
        self.spills - 1
    }
}
