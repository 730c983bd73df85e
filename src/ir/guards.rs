//! Finds the conditions under which each statement is needed: its *guards*.
//!
//! The pass goes backward. A select's arm is needed under its condition, the second operand of `&&` under the
//! first, and a value with several users under the guards that they share.

use std::mem::take;

use arrayvec::ArrayVec;

use super::dataflow::{MOST_TERMS, Uniformity};
use super::graph::{Access, Block, Graph, Kind, Loop, Node, Statement, Value};
use super::walk::definitions;
use crate::math::{Function, Primitive};

/// What a loop is taken to cost, in iterations.
pub(crate) const LIKELY_ITERATIONS: u32 = 4;

/// A condition, and the truth value that it must have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Guard {
    pub condition: Value,
    pub holds: bool,
}

/// All of these must be met. Leaving one out only means doing more work, so deeper ones are dropped.
pub(super) type Guards = ArrayVec<Guard, 8>;

/// A statement on its way into a region.
pub(super) struct Guarded {
    /// A loop's own body is in `body` meanwhile.
    pub statement: Statement,
    pub body: Vec<Guarded>,
    pub guards: Guards,
    pub cost: u32,
    /// For a loop, the variables that are read after it.
    pub outputs: Vec<Value>,
}

impl Guarded {
    /// The values that it leaves in scope.
    pub fn results(&self) -> &[Value] {
        match &self.statement {
            Statement::Node(value) => std::slice::from_ref(value),
            Statement::Loop(repeated) => &repeated.variables,
            Statement::If(_) => &[],
        }
    }

    pub fn for_each_value(&self, visit: &mut impl FnMut(Value)) {
        self.results().iter().for_each(|&value| visit(value));
        self.body.iter().for_each(|inner| inner.for_each_value(visit));
    }
}

/// The statements of `body`, which was that of `graph` and has no `If`, with their guards.
pub(super) fn find<A: Access>(graph: &Graph<A>, uniformity: &[Uniformity], body: Block) -> Vec<Guarded> {
    let mut demand = Demand { graph, uniformity, guards: vec![None; graph.nodes.len()] };
    graph.outputs.iter().for_each(|&output| demand.need(output, &Guards::new()));
    demand.guard(body, None)
}

struct Demand<'g, A> {
    graph: &'g Graph<A>,
    uniformity: &'g [Uniformity],
    /// By value, what its users so far have in common.
    guards: Vec<Option<Guards>>,
}

impl<A: Access> Demand<'_, A> {
    fn is_uniform(&self, value: Value) -> bool {
        self.uniformity[value.index()] != Uniformity::Lane
    }

    fn need(&mut self, value: Value, under: &Guards) {
        match &mut self.guards[value.index()] {
            Some(guards) => guards.retain(|guard| under.contains(guard)),
            unused => *unused = Some(under.clone()),
        }
    }

    /// Notes that `condition` is needed `under` some guards, and `value` only where `condition` is `holds` too.
    fn need_if(&mut self, value: Value, under: &Guards, condition: Value, holds: bool) {
        let mut both = under.clone();
        self.add_guards(&mut both, condition, holds);
        self.need(value, &both);
        self.need(condition, under);
    }

    /// Adds the guards which say that `condition` is `holds`, as far as there is room.
    fn add_guards(&self, guards: &mut Guards, condition: Value, holds: bool) {
        let mut terms = vec![Guard { condition, holds }];
        for _ in 0..MOST_TERMS {
            let Some(guard @ Guard { condition, holds }) = terms.pop() else { return };
            let Node { kind, args, .. } = self.graph.node(condition);
            match (kind, holds) {
                (Kind::Primitive(Primitive::Not), _) => {
                    terms.push(Guard { condition: args[0], holds: !holds });
                    continue;
                }
                (Kind::Primitive(Primitive::And), true) | (Kind::Primitive(Primitive::Or), false) => {
                    terms.extend(args.iter().map(|&condition| Guard { condition, holds }));
                }
                _ => {}
            }
            if !guards.contains(&guard) {
                _ = guards.try_push(guard);
            }
        }
    }

    /// `active` is the condition of the loop whose body `block` is.
    fn guard(&mut self, block: Block, active: Option<Value>) -> Vec<Guarded> {
        let mut guarded: Vec<_> = (block.into_iter().rev())
            .map(|statement| match statement {
                Statement::Node(value) => self.guard_node(value),
                Statement::Loop(repeated) => self.guard_loop(repeated),
                Statement::If(_) => unreachable!("the block was flattened"),
            })
            .collect();
        guarded.reverse();
        for index in 0..guarded.len() {
            // A part stays with its access.
            if matches!(guarded[index].results(), &[value] if matches!(self.graph.node(value).kind, Kind::Part(_))) {
                guarded[index].guards = guarded[index - 1].guards.clone();
            }
            // The body only runs for vectors in which the loop's condition holds.
            guarded[index].guards.retain(|guard| Some(guard.condition) != active);
        }
        guarded
    }

    fn guard_node(&mut self, value: Value) -> Guarded {
        let Node { kind, args, .. } = self.graph.node(value).clone();
        // Uniform work is not done for each vector anyway.
        let mut guards = self.guards[value.index()].take().filter(|_| !self.is_uniform(value)).unwrap_or_default();
        if args.is_empty() {
            // An input belongs to its pixel. Kept out of a divergent region, it lets that region's lanes be compacted.
            guards.retain(|guard| self.is_uniform(guard.condition));
        }
        match (kind, &args[..]) {
            (Kind::Primitive(Primitive::Select), &[condition, then, otherwise]) => {
                self.need_if(then, &guards, condition, true);
                self.need_if(otherwise, &guards, condition, false);
            }
            (Kind::Primitive(op @ (Primitive::And | Primitive::Or)), &[a, b]) => {
                let [first, second] = if self.is_uniform(b) { [b, a] } else { [a, b] };
                self.need_if(second, &guards, first, op == Primitive::And);
            }
            _ => args.iter().for_each(|&arg| self.need(arg, &guards)),
        }
        let cost = if self.is_uniform(value) { 0 } else { cost(kind) };
        Guarded { statement: Statement::Node(value), body: Vec::new(), guards, cost, outputs: Vec::new() }
    }

    /// A loop takes only guards that its own first condition implies, and that condition takes none. So no lane
    /// enters it with values that were skipped.
    fn guard_loop(&mut self, mut repeated: Box<Loop>) -> Guarded {
        let (entered, mut guards) = (self.graph.first(repeated.condition()), Guards::new());
        let has_effect = |value| matches!(self.graph.node(value).kind, Kind::Access(access) if access.has_effect());
        if !definitions(&repeated.body).any(has_effect) {
            self.add_guards(&mut guards, entered, true);
        }
        let mut outputs = Vec::new();
        for variable in &repeated.variables {
            let Some(needed) = &self.guards[variable.index()] else { continue };
            outputs.push(*variable);
            guards.retain(|guard| needed.contains(guard));
        }
        self.need(entered, &Guards::new());
        repeated.variables.iter().for_each(|&variable| self.need(self.graph.next(variable), &Guards::new()));

        // What the body reads from outside is needed under the loop's guards, whatever it is read under.
        let args = definitions(&repeated.body).chain(repeated.variables.iter().copied());
        let args = args.flat_map(|value| self.graph.node(value).args.clone()).filter(|&arg| arg < repeated.condition());
        let outside: Vec<_> = args.map(|arg| (arg, self.guards[arg.index()].clone())).collect();
        let body = self.guard(take(&mut repeated.body), Some(repeated.condition()));
        outside.iter().for_each(|(value, before)| self.guards[value.index()].clone_from(before));
        outside.iter().for_each(|&(value, _)| self.need(value, &guards));
        let cost = total_cost(&body).saturating_mul(LIKELY_ITERATIONS);
        Guarded { statement: Statement::Loop(repeated), body, guards, cost, outputs }
    }
}

pub(super) fn total_cost(statements: &[Guarded]) -> u32 {
    statements.iter().fold(0, |sum, statement| sum.saturating_add(statement.cost))
}

/// About how many instructions a node takes.
fn cost<A: Access>(kind: Kind<A>) -> u32 {
    use Function::*;
    match kind {
        Kind::Const(_) | Kind::Part(_) | Kind::Phi | Kind::Function(Half) => 0,
        Kind::Primitive(Primitive::Div | Primitive::Sqrt) => 4,
        Kind::Primitive(_) => 1,
        Kind::Function(Exp2 | Log2 | Sin | Cos | Atan) => 16,
        Kind::Function(Rsqrt | ToInt | ToUint) => 8,
        Kind::Function(UDiv) => 48,
        Kind::Function(_) => 3,
        Kind::Access(access) => access.cost(),
    }
}
