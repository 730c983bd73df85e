//! Follows a plan's steps: the control flow that all back ends share.
//!
//! A branch or a loop is a set of vectors that its stages run on. So it is decided once a batch, and not by a
//! jump for each vector, which the CPU could not predict at a noisy edge.

use wide::i16x16;

use super::batch::{BATCH, Live, Vector};
use super::compact::{Gather, Scatter, Selection};
use super::plan::{Condition, Plan, Region, Step};
use super::scalar;
use super::slots::{self, Slots};
use crate::bits::Bits;
use crate::ir::{Location, MAX_LOOP_ITERATIONS};

/// After this many iterations a loop goes on one vector at a time, which finds sooner that it never ends.
const LONG_LOOP: u32 = MAX_LOOP_ITERATIONS / 16;

/// Takes `vectors` through the plan, or gives the location of a loop that does not end. `stage` runs one stage,
/// in a whole frame of `scratch`, on some vectors below that count, never none.
#[inline(always)]
pub(super) fn drive(
    (plan, slots): (&Plan, &Slots),
    uniforms: &[u32],
    scratch: &mut [Vector],
    vectors: usize,
    stage: impl FnMut(usize, &mut [Vector], Live),
) -> Result<(), Location> {
    Driver { plan, slots, uniforms, iterations: None, stage }.follow(&plan.steps, scratch, Live::below(vectors))
}

struct Driver<'a, F> {
    plan: &'a Plan,
    slots: &'a Slots,
    uniforms: &'a [u32],
    /// By vector, once there are any.
    iterations: Option<[u32; BATCH]>,
    stage: F,
}

impl<F: FnMut(usize, &mut [Vector], Live)> Driver<'_, F> {
    /// `scratch` starts with the frame to work in.
    fn follow(&mut self, steps: &[Step], scratch: &mut [Vector], mut live: Live) -> Result<(), Location> {
        for step in steps {
            match step {
                _ if live == Live::NONE => break,
                Step::Stage(stage) => (self.stage)(*stage, &mut scratch[..self.slots.frame], live),
                Step::Scalars(instructions) => {
                    for (index, instruction) in instructions {
                        let word = instruction.evaluate(self.uniforms, |index| scratch[slots::scalar(index)].0[0]);
                        scratch[slots::scalar(*index)].0.fill(word);
                    }
                }
                Step::EarlyOut(condition) => live = self.meeting(*condition, scratch, live),
                Step::If(region, compaction) => {
                    let taken = self.meeting(region.condition, scratch, live);
                    let compaction =
                        compaction.as_ref().filter(|_| taken != Live::NONE && scratch.len() >= 2 * self.slots.frame);
                    match compaction.and_then(|compaction| {
                        Selection::new(self.plan, self.slots, compaction, slots::tested(scratch), taken)
                    }) {
                        Some(lanes) => self.compacted(&region.body, &lanes, scratch)?,
                        None => self.follow(&region.body, scratch, taken)?,
                    }
                }
                Step::Loop(region, location) => {
                    let looping = self.meeting(region.condition, scratch, live);
                    self.repeat(region, *location, scratch, looping)?
                }
            }
        }
        Ok(())
    }

    /// Those of `vectors` that meet a condition.
    fn meeting(&self, condition: Condition, scratch: &[Vector], vectors: Live) -> Live {
        match condition {
            Condition::Uniform(operand) => {
                let holds = scalar::read(operand, self.uniforms, |index| scratch[slots::scalar(index)].0[0]) != 0;
                if holds { vectors } else { Live::NONE }
            }
            Condition::Tested => {
                let groups: &[i16x16] = bytemuck::cast_slice(slots::tested(scratch));
                let empty = groups
                    .iter()
                    .rev()
                    .fold(0, |empty, lanes| empty << 16 | u64::from(lanes.simd_eq(i16x16::ZERO).to_bitmask()));
                Bits(vectors.0 & !empty)
            }
        }
    }

    /// Runs `body` in a second frame, on just these `lanes`.
    #[inline(never)]
    fn compacted(&mut self, body: &[Step], lanes: &Selection, scratch: &mut [Vector]) -> Result<(), Location> {
        let (sparse, dense) = scratch.split_at_mut(self.slots.frame);
        let scalars = slots::scalars(self.plan);
        dense[scalars.clone()].copy_from_slice(&sparse[scalars.clone()]);
        self.plan.simd.run(Gather(lanes, sparse, dense));
        self.follow(body, dense, lanes.dense_vectors())?;
        self.plan.simd.run(Scatter(lanes, dense, sparse));
        sparse[scalars.clone()].copy_from_slice(&dense[scalars]);
        Ok(())
    }

    fn repeat(
        &mut self,
        region: &Region,
        location: Location,
        scratch: &mut [Vector],
        mut looping: Live,
    ) -> Result<(), Location> {
        let mut rounds = 0;
        while looping != Live::NONE {
            if rounds == LONG_LOOP && looping.count() > 1 {
                let scalars = scratch[slots::scalars(self.plan)].to_vec();
                return looping.try_for_each(|vector| {
                    scratch[slots::scalars(self.plan)].copy_from_slice(&scalars);
                    self.repeat(region, location, scratch, Bits(1 << vector))
                });
            }
            let counts = self.iterations.get_or_insert([0; BATCH]);
            for vector in looping {
                counts[vector] += 1;
                if counts[vector] > MAX_LOOP_ITERATIONS {
                    return Err(location);
                }
            }
            self.follow(&region.body, scratch, looping)?;
            (looping, rounds) = (self.meeting(region.condition, scratch, looping), rounds + 1);
        }
        Ok(())
    }
}
