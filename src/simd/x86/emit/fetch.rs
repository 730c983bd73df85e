//! Reads at an address of each lane's own.

use std::mem::offset_of;

use iced_x86::Code::*;
use iced_x86::Register::{EAX, ECX, RAX, RCX, RDX};

use super::select::{Pair, lanes};
use super::{CONTEXT, Class, Emitter, SLOTS, UNIFORMS, VECTOR};
use crate::simd::instruction::{Instruction, Op, Operand};
use crate::simd::memory::{Buffer, MemoryOp};
use crate::simd::x86::abi::Context;
use crate::simd::x86::assembler::{at, indexed, put};

const SHUFFLE: Pair = [VEX_Vshufps_ymm_ymm_ymmm256_imm8, EVEX_Vshufps_zmm_k1z_zmm_zmmm512b32_imm8];

/// The most that an index can be scaled by. An address is far below 2^31, so two can be doubled at once.
const MAX_SCALE: u32 = 8;

/// A smaller buffer stays in the second-level cache, and asking ahead would only cost time.
const LARGE_BYTES: usize = 1 << 20;
/// A lane in each row of a stamp, which is also one in each quad.
const PREFETCHED_LANES: [usize; 4] = [0, 7, 8, 15];

impl Emitter<'_> {
    /// Loads each lane's 16 bytes and transposes them. The CPUs' own gathers are slower, several
    /// times so on AMD's and on Intel's with current microcode.
    pub(super) fn fetch(&mut self, i: &Instruction, from: Buffer, stride: u32) {
        let addresses = self.memory(i.args[0]);
        self.release(i);
        self.take_buffer(from);
        let rows = [(); 4].map(|()| self.allocate(None, Class::Words));
        // Loads are what limits this, so addresses are read two at a time.
        for (n, quad) in (0u8..).zip(self.quads()) {
            for (pair, rows) in rows.chunks(2).enumerate() {
                let offset = addresses.displacement as usize - self.first_byte() + 16 * quad + 8 * pair;
                put!(self.assembler, Mov_r64_rm64, RAX, at(addresses.base, offset));
                self.scale(stride);
                put!(self.assembler, Mov_r32_rm32, ECX, EAX);
                put!(self.assembler, Shr_rm64_imm8, RAX, 32);
                self.insert(rows[0], n, indexed(RDX, RCX, stride.min(MAX_SCALE), 0));
                self.insert(rows[1], n, indexed(RDX, RAX, stride.min(MAX_SCALE), 0));
            }
        }
        let shuffle = self.pick(SHUFFLE);
        let pairs = [(); 2].map(|()| self.allocate(None, Class::Words));
        // Most reads want only the first two words.
        for (first, results) in [0, 2].into_iter().zip(i.results.chunks(2)).filter(|(_, two)| two != &[None; 2]) {
            for (pair, rows) in pairs.into_iter().zip(rows.chunks(2)) {
                put!(self.assembler, shuffle, pair, rows[0], rows[1], lanes([0, 1, 0, 1].map(|part| part + first)));
            }
            for (value, picks) in [(results[0], [0, 2, 0, 2]), (results[1], [1, 3, 1, 3])] {
                if let Some(value) = value {
                    put!(
                        self.assembler,
                        shuffle,
                        self.allocate(Some(Operand::Value(value)), Class::Words),
                        pairs[0],
                        pairs[1],
                        lanes(picks)
                    );
                }
            }
        }
    }

    /// Asks for what the next stage will fetch for the `vectors` in hand, so that the wait overlaps this stage's work.
    pub(super) fn prefetch(&mut self, stage: usize, vectors: usize) {
        let [here, next, ..] = &self.plan.stages[stage..] else { return };
        for fetch in next {
            let (Op::Memory(MemoryOp::Fetch { from, stride }), &[Operand::Value(address)]) =
                (fetch.op, &fetch.args[..])
            else {
                continue;
            };
            let is_large = |i: &Instruction| {
                i.results[0] == Some(address)
                    && matches!(i.op, Op::Memory(MemoryOp::Address(limit)) if limit as usize * usize::from(stride) >= LARGE_BYTES)
            };
            if !here.iter().any(is_large) {
                continue;
            }
            let slot = self.slots.position(address, 0);
            self.take_buffer(from);
            for (&slots, lane) in SLOTS[..vectors].iter().flat_map(|slots| PREFETCHED_LANES.map(|lane| (slots, lane))) {
                put!(self.assembler, Mov_r32_rm32, EAX, at(slots, slot * VECTOR + 4 * lane));
                self.scale(stride.into());
                put!(self.assembler, Prefetcht0_m8, indexed(RDX, RAX, u32::from(stride).min(MAX_SCALE), 0));
            }
        }
    }

    /// Puts the start of a buffer in RDX.
    pub(super) fn take_buffer(&mut self, from: Buffer) {
        match from {
            Buffer::Uniforms => put!(self.assembler, Mov_r64_rm64, RDX, UNIFORMS),
            Buffer::Records => put!(self.assembler, Mov_r64_rm64, RDX, at(CONTEXT, offset_of!(Context, records))),
            Buffer::Texture(index) => {
                put!(self.assembler, Mov_r64_rm64, RDX, at(CONTEXT, offset_of!(Context, textures)));
                put!(self.assembler, Mov_r64_rm64, RDX, at(RDX, 8 * usize::from(index)));
            }
        }
    }

    /// Multiplies RAX by as much of `stride` as an address cannot.
    fn scale(&mut self, stride: u32) {
        if stride > MAX_SCALE {
            put!(self.assembler, Shl_rm64_imm8, RAX, (stride / MAX_SCALE).ilog2() as u8);
        }
    }
}
