//! A compiled graph, and the loop that drives its stages.

use arrayvec::ArrayVec;

use super::batch::{BATCH, Item, Live};
use super::evaluate::Evaluator;
use super::plan::{Operand, Plan, Step};
use super::portable::Wide;
use super::{Batch, Bindings, Lengths, Packing, Port, Simd, Tag, Vector};
use crate::bits::Bits;
use crate::ir::{Graph, Location, MAX_LOOP_ITERATIONS};
use crate::math::{Domain, Scalar};

/// Memory that routines use while they run.
#[derive(Default)]
pub(crate) struct Scratch(Vec<Vector>);

/// A batch on its way through a routine.
pub(super) struct Run<'a> {
    pub items: &'a [Item],
    pub bindings: Bindings<'a>,
    pub planes: &'a mut [Vector],
    pub scratch: &'a mut [Vector],
}

/// A way to run the stages of one plan.
pub(super) trait Backend: Send + Sync {
    /// How many vectors of scratch memory it needs.
    fn scratch(&self) -> usize;

    /// Runs all the plan's steps, through [`drive`].
    fn run(&self, plan: &Plan, run: Run) -> Result<(), Location>;
}

pub(crate) struct Routine {
    plan: Plan,
    backend: Box<dyn Backend>,
}

impl Routine {
    /// Compiles a graph that reads `tables` and the first `uniforms` words.
    pub fn new(graph: &Graph<Port>, tables: Vec<Vector>, uniforms: usize, packing: Packing, simd: Simd) -> Self {
        // Where the system forbids generated code, the evaluator gives the same bytes.
        #[cfg(target_arch = "x86_64")]
        if let Some(extensions) = super::x86::Extensions::of(simd) {
            let plan = Plan::new(&super::x86::fuse(graph, extensions), tables.clone(), uniforms, packing);
            if let Some(code) = super::x86::Code::new(&plan, extensions) {
                return Self { plan, backend: Box::new(code) };
            }
        }
        let plan = Plan::new(graph, tables, uniforms, packing);
        let backend: Box<dyn Backend> = match simd {
            Simd::Scalar => Box::new(Evaluator::<Scalar>::new(&plan)),
            _ => Box::new(Evaluator::<Wide>::new(&plan)),
        };
        Self { plan, backend }
    }

    pub fn packing(&self) -> Packing {
        self.plan.packing
    }

    /// Appends what the routine derives from its uniforms, which are `words` from `start` on.
    pub fn extend_uniforms(&self, words: &mut Vec<u32>, start: usize) {
        for (op, args) in &self.plan.prelude {
            let word = |arg: &Operand| match *arg {
                Operand::Uniform(index) => Scalar(words[start + index as usize]),
                Operand::Const(bits) => Scalar(bits),
                _ => unreachable!("the prelude reads only uniforms and constants"),
            };
            words.push(Scalar::primitive(*op, &args.iter().map(word).collect::<ArrayVec<_, 3>>()).0);
        }
    }

    /// Runs the first `vectors` of the planes, each in its own place.
    pub fn run_over(
        &self,
        vectors: usize,
        batch: &mut Batch,
        bindings: Bindings,
        planes: &mut [Vector],
        scratch: &mut Scratch,
    ) -> Result<(), Location> {
        let mut lengths = Lengths::default();
        for vector in 0..vectors {
            batch.push_whole(&mut lengths, 1, Tag { place: vector as u16, ..Tag::default() }, None);
            if lengths.is_full() || vector + 1 == vectors {
                self.run(batch, std::mem::take(&mut lengths), bindings, planes, scratch)?;
            }
        }
        Ok(())
    }

    /// Runs the `lengths` of `batch`, or gives the location of a loop that does not end.
    pub fn run(
        &self,
        batch: &mut Batch,
        lengths: Lengths,
        bindings: Bindings,
        planes: &mut [Vector],
        Scratch(scratch): &mut Scratch,
    ) -> Result<(), Location> {
        if scratch.len() < self.backend.scratch() {
            scratch.resize(self.backend.scratch(), Vector::default());
        }
        self.backend.run(&self.plan, Run { items: batch.items(lengths, self.plan.packing), bindings, planes, scratch })
    }
}

/// Takes `vectors` through the plan. `stage` runs one stage on some of them, never none, and gives
/// those that it does not retire.
#[inline(always)]
pub(super) fn drive(plan: &Plan, vectors: usize, mut stage: impl FnMut(usize, Live) -> Live) -> Result<(), Location> {
    follow(&plan.steps, Live::below(vectors), &mut None, &mut stage)
}

fn follow(
    steps: &[Step],
    mut live: Live,
    iterations: &mut Option<[u32; BATCH]>,
    stage: &mut impl FnMut(usize, Live) -> Live,
) -> Result<(), Location> {
    for step in steps {
        match step {
            _ if live == Live::NONE => break,
            Step::Stage(index) => live = stage(*index, live),
            Step::Loop { test, body, location } => {
                let mut looping = stage(*test, live);
                let mut rounds = 0;
                while looping != Live::NONE {
                    // A long loop goes on one vector at a time, which finds sooner that it never ends.
                    let turn = if rounds < MAX_LOOP_ITERATIONS / 16 { looping } else { looping.take(1).collect() };
                    let counts = iterations.get_or_insert([0; BATCH]);
                    for vector in turn {
                        counts[vector] += 1;
                        if counts[vector] > MAX_LOOP_ITERATIONS {
                            return Err(*location);
                        }
                    }
                    follow(body, turn, iterations, stage)?;
                    (looping, rounds) = (Bits(looping.0 & !turn.0 | stage(*test, turn).0), rounds + 1);
                }
            }
        }
    }
    Ok(())
}
