//! Cuts a graph into stages.
//!
//! What depends on uniforms alone is moved to a prelude that runs once a call. Everything else is
//! put in the last stage that can have it, so that a retired vector skips as much as possible.
//! A stage ends at each `Retire`, round each loop, and between an `Address` and its `Fetch`.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::memo::{self, Memo};
use super::{Packing, Port, Vector};
use crate::ir::{Access, Graph, Kind, Location, Value};
use crate::math::{Primitive, Type};

/// An instruction's argument. All but a `Value` can be read from memory at any time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operand {
    Value(Value),
    Const(u32),
    Uniform(u32),
    Lanes(u32),
    Tag(u8),
    Record(u32),
}

impl Operand {
    pub fn value(self) -> Option<Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Op {
    Primitive(Primitive),
    Port(Port),
    /// Stores the argument in a loop's variable.
    Assign(Value),
}

impl Op {
    /// Whether each lane's result depends on that lane's arguments alone.
    pub fn is_arithmetic(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Port(Port::Fused(_)) => true,
            _ => matches!(self, Self::Primitive(_)),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Instruction {
    pub op: Op,
    pub args: ArrayVec<Operand, 3>,
    /// The first, or for a `Fetch` those of its four parts that are used.
    pub results: [Option<Value>; 4],
}

#[derive(Debug)]
pub(super) enum Step {
    /// Runs the stage of this index.
    Stage(usize),
    /// Runs `body` until the stage `test` has retired every vector. They all go on afterwards.
    Loop { test: usize, body: Vec<Step>, location: Location },
}

#[derive(Debug)]
pub(super) struct Plan {
    pub packing: Packing,
    pub tables: Vec<Vector>,
    /// Each appends one word to the uniforms.
    pub prelude: Vec<(Primitive, ArrayVec<Operand, 3>)>,
    pub stages: Vec<Vec<Instruction>>,
    /// By stage.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "only generated code skips them"))]
    pub memos: Vec<Vec<Memo>>,
    pub steps: Vec<Step>,
    /// By value.
    pub types: Vec<Type>,
}

/// A stretch of the graph with no `Retire` or loop boundary inside it.
#[derive(Clone, Copy)]
struct Region {
    /// The region just before the innermost loop round this one.
    entry: Option<usize>,
}

/// A stage: its region, and how many fetches must follow it there.
type Position = (usize, Reverse<u32>);

impl Plan {
    /// `uniforms` is how many words the caller binds.
    pub fn new(graph: &Graph<Port>, tables: Vec<Vector>, uniforms: usize, packing: Packing) -> Self {
        let mut prelude = Vec::new();
        let operands = operands(graph, uniforms, &mut prelude);
        let positions = positions(graph, &operands);
        let mut order: Vec<Position> = positions.iter().flatten().copied().collect();
        order.sort_unstable();
        order.dedup();

        let mut stages = vec![Vec::<Instruction>::new(); order.len()];
        let mut loops = Vec::new();
        let mut open = Vec::new();
        for (index, (node, position)) in graph.nodes.iter().zip(&positions).enumerate() {
            let Some(position) = position else { continue };
            let stage = order.partition_point(|known| known < position);
            let value = Value(index as u32);
            let mut args: ArrayVec<_, 3> = node.args.iter().map(|arg| operands[arg.index()]).collect();
            let (op, result) = match node.kind {
                Kind::Primitive(op) => (Op::Primitive(op), Some(value)),
                Kind::Access(port @ (Port::Store(_) | Port::Retire | Port::Fetch { .. })) => (Op::Port(port), None),
                Kind::Access(port) => (Op::Port(port), Some(value)),
                Kind::Carried => (Op::Assign(value), None),
                Kind::Next => {
                    args.remove(0);
                    (Op::Assign(node.args[0]), None)
                }
                Kind::While => {
                    open.push((stage, node.location));
                    (Op::Port(Port::Retire), None)
                }
                Kind::End => {
                    loops.extend(open.pop().map(|(test, location)| (test, stage, location)));
                    continue;
                }
                Kind::Part(part) => {
                    // Parts directly follow their fetch.
                    stages[stage]
                        .last_mut()
                        .into_iter()
                        .for_each(|fetch| fetch.results[usize::from(part)] = Some(value));
                    continue;
                }
                Kind::Const(_) | Kind::Function(_) => {
                    unreachable!("constants are operands, and functions are expanded")
                }
            };
            stages[stage].push(Instruction { op, args, results: [result, None, None, None] });
        }
        let steps = steps(0, stages.len(), &loops);
        let memos = stages.iter_mut().map(memo::gather).collect();
        Self { packing, tables, prelude, stages, memos, steps, types: graph.nodes.iter().map(|node| node.ty).collect() }
    }

    /// Whether a stage writes to the planes, so that vectors with a place in common must take turns in it.
    pub fn stores(&self, stage: usize) -> bool {
        self.stages[stage].iter().any(|instruction| matches!(instruction.op, Op::Port(Port::Store(_))))
    }

    #[cfg(target_arch = "x86_64")]
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.stages.iter().flatten()
    }
}

/// How each node is read by others. A node that is not its own `Value` needs no instruction.
fn operands(
    graph: &Graph<Port>,
    uniforms: usize,
    prelude: &mut Vec<(Primitive, ArrayVec<Operand, 3>)>,
) -> Vec<Operand> {
    let mut operands: Vec<Operand> = Vec::with_capacity(graph.nodes.len());
    for (index, node) in graph.nodes.iter().enumerate() {
        let args = || node.args.iter().map(|arg| operands[arg.index()]);
        let operand = match node.kind {
            Kind::Const(bits) => Operand::Const(bits),
            Kind::Access(Port::Uniform(word)) => Operand::Uniform(word),
            Kind::Access(Port::Lanes(table)) => Operand::Lanes(table),
            Kind::Access(Port::Tag(word)) => Operand::Tag(word),
            Kind::Access(Port::Record(word)) => Operand::Record(word),
            Kind::Primitive(Primitive::ToBits | Primitive::FromBits) => operands[node.args[0].index()],
            Kind::Primitive(op) if args().all(|arg| matches!(arg, Operand::Const(_) | Operand::Uniform(_))) => {
                prelude.push((op, args().collect()));
                Operand::Uniform((uniforms + prelude.len() - 1) as u32)
            }
            _ => Operand::Value(Value(index as u32)),
        };
        operands.push(operand);
    }
    operands
}

/// The regions, and the one that each node was recorded in.
fn regions(graph: &Graph<Port>) -> (Vec<Region>, Vec<usize>) {
    let mut regions = vec![Region { entry: None }];
    let recorded = graph.nodes.iter().map(|node| {
        let current = regions.len() - 1;
        match node.kind {
            Kind::Access(Port::Retire) => regions.push(regions[current]),
            Kind::End => regions.push(regions[regions[current].entry.unwrap_or(0)]),
            Kind::While => {
                // The test has a region to itself.
                regions.extend([Region { entry: Some(current) }; 2]);
                return current + 1;
            }
            _ => {}
        }
        current
    });
    let recorded = recorded.collect();
    (regions, recorded)
}

/// The stage of each node that needs an instruction.
fn positions(graph: &Graph<Port>, operands: &[Operand]) -> Vec<Option<Position>> {
    let (regions, recorded) = regions(graph);
    let mut positions: Vec<Option<Position>> = vec![None; graph.nodes.len()];
    for (index, node) in graph.nodes.iter().enumerate().rev() {
        let pinned = match node.kind {
            Kind::Access(port) => port.is_ordered(),
            kind => matches!(kind, Kind::Carried | Kind::While | Kind::Next | Kind::End),
        };
        if pinned {
            let end = (recorded[index], Reverse(0));
            positions[index] = Some(positions[index].map_or(end, |wanted| wanted.min(end)));
        }
        let Some((region, Reverse(fetches))) = positions[index] else { continue };
        for arg in &node.args {
            let Operand::Value(arg) = operands[arg.index()] else { continue };
            let mut wanted =
                (region, Reverse(fetches + u32::from(matches!(node.kind, Kind::Access(Port::Fetch { .. })))));
            // Work is never moved into a loop.
            while let Some(entry) = regions[wanted.0].entry.filter(|&entry| entry >= recorded[arg.index()]) {
                wanted = (entry, Reverse(0));
            }
            positions[arg.index()] = Some(positions[arg.index()].map_or(wanted, |known| known.min(wanted)));
        }
    }
    for (index, node) in graph.nodes.iter().enumerate() {
        if let Kind::Part(_) = node.kind {
            positions[index] = positions[index].and(positions[node.args[0].index()]);
        }
    }
    positions
}

/// The steps that run the stages `from..to`, given each loop's first and last stage.
fn steps(from: usize, to: usize, loops: &[(usize, usize, Location)]) -> Vec<Step> {
    let mut sequence = Vec::new();
    let mut stage = from;
    while stage < to {
        let (step, last) = match loops.iter().find(|(test, ..)| *test == stage) {
            Some(&(test, last, location)) => {
                (Step::Loop { test, body: steps(test + 1, last + 1, loops), location }, last)
            }
            None => (Step::Stage(stage), stage),
        };
        sequence.push(step);
        stage = last + 1;
    }
    sequence
}
