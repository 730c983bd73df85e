//! Register allocation for straight-line code: when none is free, the one needed last gives way.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::simd::plan::{Instruction, Operand};

/// Registers are numbered: the vector registers, then AVX-512's masks.
pub(super) const FIRST_MASK: usize = 32;

pub(super) struct Registers {
    holds: [Option<Operand>; FIRST_MASK + 8],
    /// A bit for each register that the current instruction uses.
    pinned: u64,
    /// For each operand, the instructions that will still read it, last first.
    uses: FxHashMap<Operand, Vec<usize>>,
}

impl Registers {
    pub fn new(instructions: &[Instruction]) -> Self {
        let mut uses = FxHashMap::<_, Vec<_>>::default();
        for (time, instruction) in instructions.iter().enumerate().rev() {
            instruction.args.iter().for_each(|&arg| uses.entry(arg).or_default().push(time));
        }
        Self { holds: [None; FIRST_MASK + 8], pinned: 0, uses }
    }

    /// The register of `class` that holds `operand`, pinned.
    pub fn find(&mut self, operand: Operand, mut class: Range<usize>) -> Option<usize> {
        class.find(|&register| self.holds[register] == Some(operand)).inspect(|register| self.pinned |= 1 << register)
    }

    /// Whether `operand` will be read again after now, and a register could keep it without another giving way.
    pub fn is_worth_keeping(&self, operand: Operand, class: Range<usize>) -> bool {
        self.uses.get(&operand).is_some_and(|uses| uses.len() > 1)
            && class.filter(|&register| self.holds[register].is_none()).count() > 3
    }

    /// A pinned register that is to hold `operand`, or nothing for a temporary, and what it held before.
    pub fn take(&mut self, operand: Option<Operand>, class: Range<usize>) -> (usize, Option<Operand>) {
        let needed = |register: &usize| match self.holds[*register] {
            None => usize::MAX,
            Some(held) => self.uses.get(&held).and_then(|uses| uses.last()).map_or(usize::MAX - 1, |&time| time),
        };
        let first = class.start;
        let register =
            class.rev().filter(|register| self.pinned & (1 << register) == 0).max_by_key(needed).unwrap_or(first);
        self.pinned |= 1 << register;
        let evicted = std::mem::replace(&mut self.holds[register], operand);
        (register, evicted.filter(|&held| self.is_needed(held)))
    }

    /// Notes that the current instruction has read `args`, so that its result may take their registers.
    pub fn release(&mut self, args: &[Operand]) {
        for arg in args {
            self.uses.get_mut(arg).and_then(Vec::pop);
        }
        self.pinned = 0;
    }

    /// Frees the registers of what will not be read again, and unpins all.
    pub fn finish_instruction(&mut self, operands: impl Iterator<Item = Operand>) {
        for operand in operands {
            if !self.is_needed(operand) {
                self.holds.iter_mut().filter(|held| **held == Some(operand)).for_each(|held| *held = None);
            }
        }
        self.pinned = 0;
    }

    pub fn is_needed(&self, operand: Operand) -> bool {
        self.uses.get(&operand).is_some_and(|uses| !uses.is_empty())
    }
}
