//! Gives values a home in memory, reusing slots so that a batch stays in cache.

use super::plan::{Op, Plan, Step};

/// Which values need a home.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Housed {
    All,
    /// Those that one stage makes and another uses. The rest live in registers.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "only generated code has registers"))]
    BetweenStages,
}

pub(super) struct Slots {
    /// By value.
    pub homes: Vec<Option<usize>>,
    pub count: usize,
}

#[derive(Clone, Copy)]
struct Life {
    /// Instruction indices, over all stages.
    first: usize,
    last: usize,
    stage: usize,
    leaves_stage: bool,
}

impl Slots {
    pub fn new(plan: &Plan, housed: Housed) -> Self {
        let lives = lives(plan);
        let mut wanted: Vec<_> = (lives.iter().enumerate())
            .filter_map(|(value, life)| {
                life.filter(|life| housed == Housed::All || life.leaves_stage).map(|life| (life, value))
            })
            .collect();
        wanted.sort_by_key(|(life, _)| life.first);
        let mut slots = Self { homes: vec![None; lives.len()], count: 0 };
        let mut taken = std::collections::BinaryHeap::new();
        let mut free = Vec::new();
        for (life, value) in wanted {
            // Not in the very instruction that reads it last: a fetch writes before it has read all.
            while let Some(&std::cmp::Reverse((last, slot))) = taken.peek()
                && last < life.first
            {
                taken.pop();
                free.push(slot);
            }
            let slot = free.pop().unwrap_or(slots.count);
            slots.count = slots.count.max(slot + 1);
            slots.homes[value] = Some(slot);
            taken.push(std::cmp::Reverse((life.last, slot)));
        }
        slots
    }
}

fn lives(plan: &Plan) -> Vec<Option<Life>> {
    let mut lives: Vec<Option<Life>> = vec![None; plan.types.len()];
    let mut starts = vec![0];
    for (stage, instructions) in plan.stages.iter().enumerate() {
        for (time, instruction) in (starts[stage]..).zip(instructions) {
            let read = instruction.args.iter().filter_map(|arg| arg.value());
            let assigned = if let Op::Assign(variable) = instruction.op { Some(variable) } else { None };
            for value in read.chain(assigned).chain(instruction.results.into_iter().flatten()) {
                let life =
                    lives[value.index()].get_or_insert(Life { first: time, last: time, stage, leaves_stage: false });
                life.last = time;
                life.leaves_stage |= life.stage != stage || assigned == Some(value);
            }
        }
        starts.push(starts[stage] + instructions.len());
    }
    extend_over_loops(&plan.steps, &starts, &mut lives);
    lives
}

/// What a loop reads from before it must last for all its iterations. Returns the last stage of `steps`.
fn extend_over_loops(steps: &[Step], starts: &[usize], lives: &mut [Option<Life>]) -> usize {
    let last_stage = |step: &Step| match step {
        Step::Stage(stage) => *stage,
        Step::Loop { test, body, .. } => {
            let last = extend_over_loops(body, starts, lives).max(*test);
            for life in
                lives.iter_mut().flatten().filter(|life| life.first < starts[*test] && life.last >= starts[*test])
            {
                life.last = life.last.max(starts[last + 1] - 1);
            }
            last
        }
    };
    steps.iter().map(last_stage).fold(0, usize::max)
}
