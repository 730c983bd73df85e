//! Skips a [`Memo`]'s instructions when its keys are those of the last vector.

use iced_x86::Code::*;
use iced_x86::Register::{DL, DX, EAX, EDX};
use rustc_hash::FxHashSet;

use super::{Class, Emitter, memos_hold};
use crate::ir::Value;
use crate::simd::memo::Memo;
use crate::simd::plan::{Instruction, Operand};
use crate::simd::x86::assembler::put;
use crate::simd::x86::registers::{Held, Strand};

impl Emitter<'_> {
    /// Emits `memo`, which is part of `stage`. Both paths leave its results in memory, and the
    /// registers as they were.
    pub(super) fn memo(&mut self, memo: &Memo, stage: &[Instruction], strands: &[Strand]) {
        let (inside, later) = (&stage[memo.instructions.clone()], &stage[memo.instructions.end..]);
        let read_later: FxHashSet<Value> =
            later.iter().flat_map(|instruction| &instruction.args).filter_map(|arg| arg.value()).collect();
        let results = inside.iter().filter_map(|instruction| instruction.results[0]);
        let kept: Vec<Value> =
            results.filter(|&value| read_later.contains(&value) || self.home(value).is_some()).collect();

        // EDX loses the bit of each lane whose key has changed.
        put!(self.assembler, Mov_r32_rm32, EDX, memos_hold());
        for (&strand, &key) in strands.iter().flat_map(|strand| memo.keys.iter().map(move |key| (strand, key))) {
            self.strand = strand;
            let (now, same) = (self.register(Operand::Value(key), Class::Words), self.allocate(None, Class::Mask));
            let before = self.lasting_spill();
            let before = self.spill_at(before);
            put!(
                self.assembler,
                self.pick([VEX_Vpcmpeqd_ymm_ymm_ymmm256, EVEX_Vpcmpeqd_kr_k1_zmm_zmmm512b32]),
                same,
                now,
                before
            );
            self.store(before, now);
            put!(self.assembler, self.pick([VEX_Vmovmskps_r32_ymm, VEX_Kmovw_r32_kr]), EAX, same);
            put!(self.assembler, And_r32_rm32, EDX, EAX);
            self.registers.release(Held::new(Operand::Value(key), strand));
            self.registers.unpin_all();
        }

        // This gives 0 if no lane lost its bit.
        put!(self.assembler, self.pick([Inc_rm8, Inc_rm16]), if self.avx512 { DX } else { DL });
        let skip = self.assembler.jump_forward(Je_rel32_64);

        let borrowed: Vec<_> = self
            .registers
            .empty()
            .into_iter()
            .map(|(number, held)| (number, held, self.spilled.contains_key(&held)))
            .collect();
        borrowed.iter().for_each(|&(number, held, _)| self.save(held, self.name(number)));
        let mut cells = Vec::new();
        for (instruction, &strand) in
            inside.iter().flat_map(|instruction| strands.iter().map(move |strand| (instruction, strand)))
        {
            self.strand = strand;
            self.instruction(instruction);
            if let Some(value) = instruction.results[0].filter(|value| kept.contains(value)) {
                let (register, cell) =
                    (self.register(Operand::Value(value), self.class_of(value)), self.lasting_spill());
                let memory = self.spill_at(cell);
                self.store(memory, register);
                self.spilled.insert(Held::new(Operand::Value(value), strand), cell);
                cells.push((value, strand, cell));
            }
            self.finish(instruction);
        }
        self.registers.empty();
        for (number, held @ Held(operand, strand), was_spilled) in borrowed {
            if self.registers.is_needed(held) {
                self.strand = strand;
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

        // A home is the vector's own, so it must be filled on both paths.
        for (value, strand, cell) in cells {
            self.strand = strand;
            if let Some(home) = self.home(value) {
                let (register, memory) = (self.allocate(None, self.class_of(value)), self.spill_at(cell));
                self.load(register, memory);
                self.store(home, register);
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
