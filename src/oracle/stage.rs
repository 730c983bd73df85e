//! Runs a program's vertex or fragment stage over intervals, a batch of lanes and a node at a time.

use arrayvec::ArrayVec;

use super::Profile;
use super::interval::{Interval, Op};
use super::lanes::{Lanes, Mask};
use super::span::Span;
use super::texture::{Lookup, steps};
use crate::Result;
use crate::bits::Bits;
use crate::ir::{
    Access, Args, Axis, Event, Graph, Input, Kind, Loop, MAX_LOOP_ITERATIONS, Node, Statement, Uniformity, Value,
    definitions, endless_loop,
};
use crate::math::{Domain, Function, Primitive, Type};
use crate::pipeline::Call;

/// How long a loop is followed once no lane is sure to be still in it.
const MAX_DOUBTFUL_ITERATIONS: u32 = 256;

/// What is worked out once for a stage of a program.
pub(super) struct Plan<'a> {
    pub graph: &'a Graph<Input>,
    /// Whether it reads anything that needs barycentric weights.
    pub interpolates: bool,
    ops: Vec<Option<Op>>,
    /// By node, whether it is worked out once for a call.
    is_folded: Vec<bool>,
    /// Those of them that anything else reads.
    shared: Vec<usize>,
    /// Whether a derivative depends on each node, so that helper lanes need its value.
    differenced: Vec<bool>,
}

impl<'a> Plan<'a> {
    pub fn new(graph: &'a Graph<Input>, profile: &Profile) -> Self {
        let nodes = &graph.nodes;
        // A row of an array is looked up in lanes, even if it is the same row in each.
        let mut is_folded: Vec<bool> = Vec::with_capacity(nodes.len());
        for (node, uniformity) in nodes.iter().zip(graph.uniformity()) {
            let is_plain = !matches!(node.kind, Kind::Access(Input::IndexedUniform { .. }));
            is_folded
                .push(uniformity == Uniformity::Draw && is_plain && node.args.iter().all(|arg| is_folded[arg.index()]));
        }
        let read = nodes.iter().zip(&is_folded).filter(|(_, is_folded)| !**is_folded).flat_map(|(node, _)| &node.args);
        let read = read.chain(&graph.outputs).copied().chain(graph.conditions());
        let mut shared: Vec<_> = read.map(Value::index).filter(|&index| is_folded[index]).collect();
        shared.sort_unstable();
        shared.dedup();
        // A loop runs while it may in any lane of a quad, so its condition must be known in helper lanes too.
        let loops = graph.loops().map(Loop::condition);
        let differenced = graph.dependencies(graph.arguments_of(Input::reads_neighbours).chain(loops));
        let ops = nodes.iter().map(|node| op(graph, node, profile)).collect();
        let interpolates = graph.accesses().any(|input| matches!(input, Input::Varying(_) | Input::Position(3)));
        Self { graph, interpolates, ops, is_folded, shared, differenced }
    }

    /// The values that a call with these `uniforms` shares between its lanes.
    pub fn fold(&self, uniforms: impl Fn(u16, u16) -> Interval) -> Vec<Interval> {
        let values = self.uniform_values(uniforms);
        self.shared.iter().map(|&index| values[index]).collect()
    }

    /// A value for each node, which is right for those that are the same in every lane.
    pub fn uniform_values(&self, uniforms: impl Fn(u16, u16) -> Interval) -> Vec<Interval> {
        let mut values = vec![Interval::ANYTHING; self.graph.nodes.len()];
        for index in (0..values.len()).filter(|&index| self.is_folded[index]) {
            let node = &self.graph.nodes[index];
            let args: Args<_> = node.args.iter().map(|arg| values[arg.index()]).collect();
            values[index] = match (node.kind, self.ops[index]) {
                (Kind::Const(bits), _) => Interval::constant(node.ty, bits),
                (Kind::Access(Input::Uniform { index, component }), _) => uniforms(index, component),
                (_, op) => op.map_or(Interval::ANYTHING, |op| op.of(&args)),
            };
        }
        values
    }

    /// The nodes that differ between lanes.
    pub fn varying(&self) -> impl Iterator<Item = Value> {
        self.graph.values().filter(|value| !self.is_folded[value.index()])
    }
}

fn op(graph: &Graph<Input>, node: &Node<Input>, profile: &Profile) -> Option<Op> {
    use Function::{Atan, Cos, Exp2, Half, Log2, Sin};
    Some(match node.kind {
        Kind::Primitive(Primitive::Mul) if node.args[0] == node.args[1] => Op::Square,
        Kind::Primitive(Primitive::Sub) if cancels(graph, node.args[0], node.args[1]) => Op::Cancel,
        Kind::Primitive(op) => Op::Primitive(op),
        Kind::Function(Half) if profile.half_precision => match graph.node(node.args[0]).kind {
            Kind::Function(Sin | Cos | Exp2 | Log2 | Atan) => Op::RoundFunctionToHalf,
            _ => Op::RoundToHalf,
        },
        Kind::Function(function) => Op::Function(function),
        _ => return None,
    })
}

/// Whether `left - right` is the negative of a term of one of them.
fn cancels(graph: &Graph<Input>, left: Value, right: Value) -> bool {
    let unmarked = |value: Value| match graph.node(value) {
        Node { kind: Kind::Function(Function::Half), args, .. } => args[0],
        _ => value,
    };
    let terms = |value, op| {
        Some(graph.node(unmarked(value))).filter(|node| node.kind == Kind::Primitive(op)).map(|node| &node.args)
    };
    terms(left, Primitive::Sub).is_some_and(|terms| terms[0] == right)
        || terms(right, Primitive::Add).is_some_and(|terms| terms.contains(&left))
}

/// One run of a stage.
pub(super) struct Job<'a> {
    pub plan: &'a Plan<'a>,
    pub call: &'a Call<'a>,
    pub lookups: &'a [Lookup<'a>],
    /// How many lanes are in use.
    pub count: usize,
    /// Those whose outputs matter. The rest are helpers.
    pub live: Mask,
}

/// What the discards of a run came to.
#[derive(Clone, Copy, Default)]
pub(super) struct Discards {
    pub surely: Mask,
    pub possibly: Mask,
}

/// A loop that is running. Where its condition is in doubt, a lane goes on as if it held, and the
/// values with which it may have left are remembered. So a counter stays exact, and the loop ends.
struct Running {
    /// By variable.
    exits: Vec<Lanes>,
    /// The lanes that may have left, and so have `exits`.
    left: Mask,
    doubtful_iterations: u32,
}

/// The value of every node, in every lane.
#[derive(Default)]
pub(super) struct Registers {
    values: Vec<Lanes>,
}

impl Registers {
    pub fn get(&self, value: Value) -> &Lanes {
        &self.values[value.index()]
    }

    /// Gets ready to run `plan` with the values that [`Plan::fold`] gave.
    pub fn load(&mut self, plan: &Plan, folded: &[Interval]) {
        if self.values.len() < plan.graph.nodes.len() {
            self.values.resize(plan.graph.nodes.len(), Lanes::default());
        }
        plan.shared.iter().zip(folded).for_each(|(&index, &value)| self.values[index].fill(value));
    }

    /// Runs a stage; `input` fills in what only that stage has.
    pub fn run(&mut self, job: &Job, input: impl Fn(Input, &mut Lanes)) -> Result<Discards> {
        let Job { plan, count, .. } = *job;
        let nodes = &plan.graph.nodes;
        let (mut discards, mut loops) = (Discards::default(), Vec::<Running>::new());
        let (mut walk, mut iterations) = (plan.graph.walk(), 0);
        while let Some(event) = walk.next() {
            let live = job.live & !discards.surely;
            let index = match event {
                Event::Node(value) if !plan.is_folded[value.index()] => value.index(),
                Event::If(branch) if self.get(branch.condition).mask(count, Span::possibly) == 0 => {
                    walk.skip_body();
                    self.clear(plan, &branch.body);
                    continue;
                }
                Event::Node(_) | Event::If(_) | Event::EndIf => continue,
                Event::Loop(repeated) | Event::EndLoop(repeated) => {
                    if let Event::Loop(_) = event {
                        walk.skip_body();
                        self.assign(repeated, |variable| plan.graph.first(variable));
                        loops.push(Running::new(repeated));
                    } else {
                        self.assign(repeated, |variable| plan.graph.next(variable));
                    }
                    let outer = loops.iter().rev().skip(1).fold(0, |lanes, running| lanes | running.left);
                    if loops
                        .last_mut()
                        .is_some_and(|running| running.repeats(repeated, job, live, outer, &mut self.values))
                    {
                        iterations += 1;
                        walk.repeat(repeated);
                    } else {
                        loops.pop();
                    }
                    if iterations > MAX_LOOP_ITERATIONS {
                        return Err(endless_loop(job.call.program, plan.graph.node(repeated.condition()).location));
                    }
                    continue;
                }
            };
            let node = &nodes[index];
            let (earlier, rest) = self.values.split_at_mut(index);
            let args: Args<_> = node.args.iter().map(|arg| &earlier[arg.index()]).collect();
            match (node.kind, plan.ops[index]) {
                (_, Some(op)) => rest[0].compute(op, node.ty, &args, count),
                (Kind::Access(Input::Sample { texture, read }), _) => {
                    let parts = nodes[index + 1..].iter().map_while(|node| match node.kind {
                        Kind::Part(channel) => Some(usize::from(channel)),
                        _ => None,
                    });
                    let channels: ArrayVec<_, 5> = [0].into_iter().chain(parts).collect();
                    let lanes = if plan.differenced[index] { Bits::below(count).0 } else { live };
                    job.lookups[usize::from(texture)].read(read, &args, lanes, |lane, color| {
                        rest.iter_mut().zip(&channels).for_each(|(part, &n)| part.set_bounds(lane, color.channel(n)));
                    });
                }
                (Kind::Access(Input::Derivative { axis, fine }), _) => {
                    differentiate(args[0], axis, fine, count, &mut rest[0])
                }
                (Kind::Access(Input::Discard), _) => {
                    let may_have_left = loops.iter().fold(0, |lanes, running| lanes | running.left);
                    discards.surely |= args[0].mask(count, Span::surely) & !may_have_left;
                    discards.possibly |= args[0].mask(count, Span::possibly);
                    if job.live & !discards.surely == 0 {
                        break;
                    }
                }
                (Kind::Access(Input::IndexedUniform { index, component }), _) => {
                    (0..count).for_each(|lane| rest[0].set(lane, rows(job.call, index, component, args[0].get(lane))))
                }
                (Kind::Access(other), _) => input(other, &mut rest[0]),
                _ => {}
            }
        }
        Ok(discards)
    }

    /// Gives all of a loop's variables their `new` values at once.
    fn assign(&mut self, repeated: &Loop, new: impl Fn(Value) -> Value) {
        let values: Vec<_> = repeated.variables.iter().map(|&variable| self.get(new(variable)).clone()).collect();
        repeated.variables.iter().zip(values).for_each(|(variable, value)| self.values[variable.index()] = value);
    }

    /// Gives the values of a skipped block their types, so that what selects them away is not misled by older ones.
    fn clear(&mut self, plan: &Plan, skipped: &[Statement]) {
        for value in definitions(skipped).filter(|value| !plan.is_folded[value.index()]) {
            self.values[value.index()].fill(Interval::constant(plan.graph.node(value).ty, 0));
        }
    }
}

/// All that [`Input::IndexedUniform`] reads for a range of rows.
fn rows(call: &Call, index: u16, component: u16, rows: Interval) -> Interval {
    let last = i32::from(call.program.uniforms[usize::from(index)].len - 1 - component) / 4;
    let (lo, hi) = if let Interval::Int { lo, hi } = rows { (lo, hi) } else { (0, last) };
    let read = |row: i32| call.program.indexed_uniform(&call.uniforms, index, component, row as u32).to_bits();
    let values = (lo.clamp(0, last)..=hi.clamp(0, last)).map(|row| Interval::constant(Type::Float, read(row)));
    values.reduce(Interval::hull).unwrap_or(Interval::ANYTHING)
}

impl Running {
    fn new(repeated: &Loop) -> Self {
        Self { exits: vec![Lanes::default(); repeated.variables.len()], left: 0, doubtful_iterations: 0 }
    }

    /// Whether the body runs again. If not, the variables take every value that they may end with.
    /// The lanes of `unsure` may not have reached the loop at all.
    fn repeats(&mut self, repeated: &Loop, job: &Job, live: Mask, unsure: Mask, values: &mut [Lanes]) -> bool {
        let (nodes, condition) = (&job.plan.graph.nodes, repeated.condition().index());
        let variables = || repeated.variables.iter().map(|variable| variable.index());
        let [surely, possibly] = [Span::surely, Span::possibly].map(|test| values[condition].mask(job.count, test));
        for lane in Bits(possibly & !surely) {
            for (exit, variable) in self.exits.iter_mut().zip(variables()) {
                let value = values[variable].get(lane);
                exit.set(lane, if self.left >> lane & 1 == 0 { value } else { value.hull(exit.get(lane)) });
            }
            values[condition].set(lane, Span::point(1.0).into());
            self.left |= 1 << lane;
        }
        // A quad with nothing left to draw stops.
        let quads = Bits(live).fold(0, |quads: Mask, lane| quads | 15 << (lane & !3));
        let running = possibly & quads;
        self.doubtful_iterations += u32::from(running & !(self.left | unsure) == 0);
        if running != 0 && self.doubtful_iterations <= MAX_DOUBTFUL_ITERATIONS {
            return true;
        }
        for (exit, variable) in self.exits.iter().zip(variables()) {
            let variables = &mut values[variable];
            Bits(self.left).for_each(|lane| variables.set(lane, variables.get(lane).hull(exit.get(lane))));
            Bits(running).for_each(|lane| variables.set(lane, Interval::anything(nodes[variable].ty)));
        }
        false
    }
}

/// A fine derivative is along the pixel's own row or column; a coarse one may be along either.
fn differentiate(values: &Lanes, axis: Axis, fine: bool, count: usize, out: &mut Lanes) {
    for lane in 0..count {
        let [near, far] = steps(values, lane, axis);
        let own = if lane & [2, 1][axis as usize] == 0 { near } else { far };
        out.set_bounds(lane, if fine { own } else { near.hull(far) });
    }
}
