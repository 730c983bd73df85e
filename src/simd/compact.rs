//! Runs a costly branch on only the lanes that take it.
//!
//! At a dissolve's edge, many vectors have a lane or two in the glowing band. Skipping whole vectors leaves all
//! of those to run the branch. So where few lanes take it, its inputs are gathered into a few full vectors, it
//! runs on those, and its results are scattered back. Moving a word costs as much as several instructions, so
//! each batch weighs that against the vectors saved. Lanes do not affect each other, and the bytes are the same.

use bytemuck::{cast_slice, cast_slice_mut};

use super::batch::{BATCH, LANES, Live, Vector};
use super::instruction::{Instruction, Op};
use super::plan::{Compaction, Condition, Plan, Step};
use super::port::Port;
use super::slots::{MaskFormat, Slots};
use crate::bits::Bits;
use crate::ir::{Access, LIKELY_ITERATIONS, Value};
use crate::math::Type;

/// What moving one lane's word costs, in instructions on a whole vector.
const MOVE_COST: usize = 2;

/// Works out a [`Compaction`] for each divergent branch that can have one.
pub(super) fn find(plan: &mut Plan) {
    // By value, the first stage that writes it and the last that reads it.
    let mut spans = vec![(usize::MAX, 0); plan.types.len()];
    for (stage, instructions) in plan.stages.iter().enumerate() {
        for instruction in instructions {
            instruction.writes().for_each(|value| spans[value.index()].0 = spans[value.index()].0.min(stage));
            instruction.reads().for_each(|value| spans[value.index()].1 = stage);
        }
    }
    annotate(&mut plan.steps, &plan.stages, &spans);
}

/// Gives what `steps` cost.
fn annotate(steps: &mut [Step], stages: &[Vec<Instruction>], spans: &[(usize, usize)]) -> usize {
    let cost_of = |step: &mut Step| match step {
        Step::Stage(stage) => stages[*stage].iter().map(cost).sum(),
        Step::Scalars(_) | Step::EarlyOut(_) => 0,
        Step::Loop(region, _) => annotate(&mut region.body, stages, spans).saturating_mul(LIKELY_ITERATIONS as usize),
        Step::If(region, compaction) => {
            let cost = annotate(&mut region.body, stages, spans);
            let inside = || stages[region.stages.clone()].iter().flatten();
            if matches!(region.condition, Condition::Tested) && inside().all(can_move) {
                let is_input = |value: &Value| spans[value.index()].0 < region.stages.start;
                let mut inputs: Vec<_> = inside().flat_map(Instruction::reads).filter(is_input).collect();
                let is_output = |value: &Value| spans[value.index()].1 >= region.stages.end;
                let mut outputs: Vec<_> = inside().flat_map(Instruction::writes).filter(is_output).collect();
                for values in [&mut inputs, &mut outputs] {
                    values.sort_unstable();
                    values.dedup();
                }
                let keeps_quads = inside().any(|instruction| matches!(instruction.op, Op::Port(Port::Swizzle(_))));
                *compaction = Some(Compaction { keeps_quads, inputs, outputs, cost });
            }
            cost
        }
    };
    steps.iter_mut().map(cost_of).fold(0, usize::saturating_add).min(u32::MAX as usize)
}

fn cost(instruction: &Instruction) -> usize {
    use crate::math::Primitive::{Div, Sqrt};
    match instruction.op {
        Op::Port(port) => port.cost() as usize,
        Op::Primitive(Div | Sqrt) => 8,
        _ => 1,
    }
}

/// Whether an instruction means the same in any quad of any vector.
fn can_move(instruction: &Instruction) -> bool {
    !matches!(instruction.op, Op::Port(Port::Tags(_) | Port::Records(_) | Port::Load(_) | Port::Store(_)))
        && instruction.args.iter().all(|arg| arg.value().is_some() || arg.is_uniform())
}

/// The lanes that take a branch, in order.
pub(super) struct Gathered<'a> {
    plan: &'a Plan,
    slots: &'a Slots,
    compaction: &'a Compaction,
    /// Each lane's distance in words from the same slot's first. The last vector is filled with repeats.
    offsets: [u32; BATCH * LANES],
    count: usize,
}

impl Compaction {
    /// A vector's lanes that must move, of those in which the condition holds.
    fn widened(&self, lanes: u16) -> u16 {
        if self.keeps_quads { ((lanes | lanes >> 1 | lanes >> 2 | lanes >> 3) & 0x1111) * 15 } else { lanes }
    }

    /// Whether it saves time on these `vectors`, in which the `tested` lanes take the branch.
    pub fn pays(&self, tested: &[u16; BATCH], vectors: Live) -> bool {
        let lanes: usize = vectors.map(|vector| self.widened(tested[vector]).count_ones() as usize).sum();
        let saved = vectors.0.count_ones() as usize - lanes.div_ceil(LANES);
        saved * self.cost > lanes * (self.inputs.len() + self.outputs.len() + 2) * MOVE_COST
    }
}

impl<'a> Gathered<'a> {
    pub fn new(
        plan: &'a Plan,
        slots: &'a Slots,
        compaction: &'a Compaction,
        tested: &[u16; BATCH],
        vectors: Live,
    ) -> Self {
        let (mut offsets, mut count) = ([0; BATCH * LANES], 0);
        for vector in vectors {
            for lane in Bits(compaction.widened(tested[vector]).into()) {
                offsets[count] = (vector * slots.vector_stride * LANES + lane) as u32;
                count += 1;
            }
        }
        // Spare lanes repeat real ones, as a loop might not end for others.
        for spare in count..count.next_multiple_of(LANES) {
            offsets[spare] = offsets[if compaction.keeps_quads { spare % 4 } else { 0 }];
        }
        Self { plan, slots, compaction, offsets, count }
    }

    /// The vectors that the lanes fill.
    pub fn vectors(&self) -> Live {
        Live::below(self.count.div_ceil(LANES))
    }

    pub fn gather(&self, sparse: &[Vector], dense: &mut [Vector]) {
        let offsets = self.offsets[..self.count.next_multiple_of(LANES)].as_chunks::<LANES>().0;
        for &value in &self.compaction.inputs {
            let from: &[u32] = cast_slice(&sparse[self.slots.home(value, 0)..]);
            for (vector, offsets) in offsets.iter().enumerate() {
                let to = &mut dense[self.slots.home(value, vector)].0;
                if self.is_bits(value) {
                    to[0] = (0..LANES).fold(0, |bits, lane| bits | bit(from, offsets[lane] as usize) << lane);
                } else {
                    to.iter_mut().zip(offsets).for_each(|(to, &offset)| *to = from[offset as usize]);
                }
            }
        }
    }

    pub fn scatter(&self, dense: &[Vector], sparse: &mut [Vector]) {
        for &value in &self.compaction.outputs {
            let to: &mut [u32] = cast_slice_mut(&mut sparse[self.slots.home(value, 0)..]);
            for (vector, offsets) in self.offsets[..self.count].chunks(LANES).enumerate() {
                let from = &dense[self.slots.home(value, vector)].0;
                let lanes = offsets.iter().map(|&offset| offset as usize).enumerate();
                if self.is_bits(value) {
                    lanes.for_each(|(lane, offset)| set_bit(to, offset, bit(from, lane)));
                } else {
                    lanes.for_each(|(lane, offset)| to[offset] = from[lane]);
                }
            }
        }
    }

    fn is_bits(&self, value: Value) -> bool {
        self.slots.masks == MaskFormat::Bits && self.plan.types[value.index()] == Type::Bool
    }
}

/// The truth value, kept as [`MaskFormat::Bits`], of the lane whose word is at `offset`.
fn bit(words: &[u32], offset: usize) -> u32 {
    words[offset - offset % LANES] >> (offset % LANES) & 1
}

fn set_bit(words: &mut [u32], offset: usize, bit: u32) {
    let (word, lane) = (&mut words[offset - offset % LANES], offset % LANES);
    *word = *word & !(1 << lane) | bit << lane;
}
