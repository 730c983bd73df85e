//! A compiled graph, and the loop that drives its stages.

use arrayvec::ArrayVec;

use super::batch::Item;
use super::evaluate::Evaluator;
use super::plan::{Operand, Plan, Step};
use super::portable::Wide;
use super::{BATCH, Batch, Bindings, Packing, Port, Simd, Vector};
use crate::ir::{Graph, Location, MAX_LOOP_ITERATIONS};
use crate::math::{Domain, Scalar};

/// The indices of the vectors that are still being worked on.
pub(super) type Live = ArrayVec<u8, BATCH>;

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
        let plan = Plan::new(graph, tables, uniforms, packing);
        let backend: Box<dyn Backend> = match simd {
            Simd::Scalar => Box::new(Evaluator::<Scalar>::new(&plan)),
            // Where the system forbids generated code, the evaluator gives the same bytes.
            #[cfg(target_arch = "x86_64")]
            _ if let Some(code) = super::x86::Code::new(&plan, simd) => Box::new(code),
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

    /// Runs and empties `batch`, or gives the location of a loop that does not end.
    pub fn run(
        &self,
        batch: &mut Batch,
        bindings: Bindings,
        planes: &mut [Vector],
        Scratch(scratch): &mut Scratch,
    ) -> Result<(), Location> {
        scratch.resize(scratch.len().max(self.backend.scratch()), Vector::default());
        self.backend.run(&self.plan, Run { items: batch.take(self.plan.packing), bindings, planes, scratch })
    }
}

/// Takes `vectors` through the plan. `stage` runs one stage, and removes the vectors that it retires.
#[inline(always)]
pub(super) fn drive(plan: &Plan, vectors: usize, mut stage: impl FnMut(usize, &mut Live)) -> Result<(), Location> {
    follow(&plan.steps, &mut (0..vectors as u8).collect(), &mut [0; BATCH], &mut stage)
}

fn follow(
    steps: &[Step],
    live: &mut Live,
    iterations: &mut [u32; BATCH],
    stage: &mut impl FnMut(usize, &mut Live),
) -> Result<(), Location> {
    for step in steps {
        match step {
            _ if live.is_empty() => break,
            Step::Stage(index) => stage(*index, live),
            Step::Loop { test, body, location } => {
                let mut looping = live.clone();
                stage(*test, &mut looping);
                while !looping.is_empty() {
                    for &vector in &looping {
                        iterations[usize::from(vector)] += 1;
                        if iterations[usize::from(vector)] > MAX_LOOP_ITERATIONS {
                            return Err(*location);
                        }
                    }
                    follow(body, &mut looping, iterations, stage)?;
                    stage(*test, &mut looping);
                }
            }
        }
    }
    Ok(())
}
