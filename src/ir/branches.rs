//! Finds the work that only one side of a condition needs, and puts it in an [`If`].
//!
//! The source's own `if`s are a poor guide. Shaders also choose with `?:`, `&&`, early returns and Shader Graph's
//! Branch node, and often compute before an `if` what only its body reads. All of these reach the graph as
//! selects and logic, so regions are recovered from those.
//!
//! Going backward, each value gets the *guards* under which it is needed: a select's arm is needed under its
//! condition, and a value with several users under the guards that they share. Going forward, guarded statements
//! are held back until something outside their group reads one, and then become a region. Entering a region costs
//! time too, so cheap work stays where all lanes do it.

use std::collections::BTreeMap;
use std::mem::take;

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::dataflow::Uniformity;
use super::graph::{Access, Block, Graph, If, Kind, Loop, Node, Statement, Value};
use super::walk::definitions;
use crate::math::{Function, Primitive, Type};

/// The least work, in instructions, that is worth a region: under a uniform condition, and under one that has
/// to be tested for each vector and will often hold in some lane.
const LEAST_UNIFORM_COST: u32 = 16;
const LEAST_DIVERGENT_COST: u32 = 64;
/// What a loop is taken to cost, in iterations.
pub(crate) const LIKELY_ITERATIONS: u32 = 4;

/// A condition, and the truth value that it must have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Guard {
    condition: Value,
    holds: bool,
}

/// All of these must be met. Leaving one out only means doing more work, so deeper ones are dropped.
type Guards = ArrayVec<Guard, 8>;

impl<A: Access> Graph<A> {
    /// Forms the [`If`]s anew.
    pub(super) fn form_branches(&mut self) {
        self.body = flattened(take(&mut self.body));
        self.prune();
        // A loop runs in helper lanes too, and a stray value there could keep it from ending. So could a stray discard.
        let discards = self.has_loops().then(|| self.arguments_of(A::has_effect)).into_iter().flatten();
        let roots = self.arguments_of(A::reads_neighbours).chain(self.conditions()).chain(discards);
        let mut finder = Finder {
            helpers_need: self.dependencies(roots),
            uniformity: self.uniformity(),
            uses: self.use_counts(),
            guards: vec![None; self.nodes.len()],
            is_placed: vec![false; self.nodes.len()],
            graph: self,
        };
        let body = take(&mut finder.graph.body);
        finder.graph.outputs.clone().into_iter().for_each(|output| finder.need(output, &Guards::new()));
        let guarded = finder.guard(body, None);
        self.body = finder.group(guarded);
    }
}

fn flattened(block: Block) -> Block {
    let mut flat = Block::with_capacity(block.len());
    for statement in block {
        match statement {
            Statement::Node(_) => flat.push(statement),
            Statement::If(branch) => flat.extend(flattened(branch.body)),
            Statement::Loop(mut repeated) => {
                repeated.body = flattened(take(&mut repeated.body));
                flat.push(Statement::Loop(repeated));
            }
        }
    }
    flat
}

/// A statement on its way into a region.
struct Guarded {
    /// A loop's own body is in `body` meanwhile.
    statement: Statement,
    body: Vec<Guarded>,
    guards: Guards,
    cost: u32,
}

impl Guarded {
    /// The values that it leaves in scope.
    fn results(&self) -> &[Value] {
        match &self.statement {
            Statement::Node(value) => std::slice::from_ref(value),
            Statement::Loop(repeated) => &repeated.variables,
            Statement::If(_) => &[],
        }
    }

    fn for_each_value(&self, visit: &mut impl FnMut(Value)) {
        self.results().iter().for_each(|&value| visit(value));
        self.body.iter().for_each(|inner| inner.for_each_value(visit));
    }
}

/// A block in the making.
#[derive(Default)]
struct Groups {
    block: Block,
    /// The statements that are held back. None reads a value of another group.
    waiting: BTreeMap<Guard, Vec<Guarded>>,
    group_of: FxHashMap<Value, Guard>,
}

struct Finder<'g, A> {
    graph: &'g mut Graph<A>,
    // These are by value.
    helpers_need: Vec<bool>,
    uniformity: Vec<Uniformity>,
    uses: Vec<u32>,
    /// What its users so far have in common.
    guards: Vec<Option<Guards>>,
    is_placed: Vec<bool>,
}

impl<A: Access> Finder<'_, A> {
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
        /// How many nodes of a condition are looked at.
        const MOST_TERMS: usize = 16;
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

    /// The backward pass, over a block with no `If`. `active` is the condition of the loop whose body it is.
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
        Guarded { statement: Statement::Node(value), body: Vec::new(), guards, cost }
    }

    /// A loop takes only guards that its own first condition implies, and that condition takes none. So no lane
    /// enters it with values that were skipped.
    fn guard_loop(&mut self, mut repeated: Box<Loop>) -> Guarded {
        let (entered, mut guards) = (self.graph.first(repeated.condition()), Guards::new());
        let has_effect = |value| matches!(self.graph.node(value).kind, Kind::Access(access) if access.has_effect());
        if !definitions(&repeated.body).any(has_effect) {
            self.add_guards(&mut guards, entered, true);
        }
        for needed in repeated.variables.iter().filter_map(|variable| self.guards[variable.index()].as_ref()) {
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
        Guarded { statement: Statement::Loop(repeated), body, guards, cost }
    }

    fn is_worth_a_region(&self, guard: Guard, cost: u32) -> bool {
        cost >= if self.is_uniform(guard.condition) { LEAST_UNIFORM_COST } else { LEAST_DIVERGENT_COST }
    }

    /// The forward pass. Each statement waits with those of its guard that covers the most work.
    fn group(&mut self, statements: Vec<Guarded>) -> Block {
        let mut costs = FxHashMap::<Guard, u32>::default();
        for Guarded { guards, cost, .. } in &statements {
            for &guard in guards {
                let sum = costs.entry(guard).or_default();
                *sum = sum.saturating_add(*cost);
            }
        }
        let mut groups = Groups::default();
        for mut guarded in statements {
            let worthwhile = guarded.guards.iter().filter(|&guard| self.is_worth_a_region(*guard, costs[guard]));
            let own = worthwhile.copied().max_by_key(|guard| (costs[guard], self.is_uniform(guard.condition), *guard));
            let mut read = Vec::new();
            guarded.for_each_value(&mut |value| {
                let groups = self.graph.node(value).args.iter().filter_map(|arg| groups.group_of.get(arg));
                read.extend(groups.filter(|&&group| Some(group) != own));
            });
            read.into_iter().for_each(|guard| self.close(guard, &mut groups));
            match own {
                Some(own) => {
                    guarded.guards.retain(|guard| *guard != own);
                    groups.group_of.extend(guarded.results().iter().map(|&value| (value, own)));
                    groups.waiting.entry(own).or_default().push(guarded);
                }
                None => groups.block.push(self.place(guarded)),
            }
        }
        while let Some((&guard, _)) = groups.waiting.first_key_value() {
            self.close(guard, &mut groups);
        }
        groups.block
    }

    fn place(&mut self, mut guarded: Guarded) -> Statement {
        guarded.results().iter().for_each(|value| self.is_placed[value.index()] = true);
        if let Statement::Loop(repeated) = &mut guarded.statement {
            repeated.body = self.group(guarded.body);
        }
        guarded.statement
    }

    /// Appends the statements that wait under `guard`: as a region, if that pays and its condition is known by now.
    fn close(&mut self, guard: Guard, groups: &mut Groups) {
        let Some(members) = groups.waiting.remove(&guard) else { return };
        members.iter().flat_map(Guarded::results).for_each(|value| _ = groups.group_of.remove(value));
        let pays = self.is_worth_a_region(guard, total_cost(&members));
        if let Some(&other) = groups.group_of.get(&guard.condition).filter(|_| pays) {
            self.close(other, groups);
        }
        if !(pays && self.is_placed[guard.condition.index()]) {
            return groups.block.extend(self.group(members));
        }
        let mut condition = guard.condition;
        if !guard.holds {
            let (args, location) = (ArrayVec::from_iter([condition]), self.graph.node(condition).location);
            condition = Value(self.graph.nodes.len() as u32);
            self.graph.nodes.push(Node { kind: Kind::Primitive(Primitive::Not), args, ty: Type::Bool, location });
            groups.block.push(Statement::Node(condition));
        }
        let needs_helpers = self.helpers_need_results(&members);
        groups.block.push(Statement::If(Box::new(If { condition, needs_helpers, body: self.group(members) })));
    }

    /// Whether a value that helper lanes need is read outside `members`.
    fn helpers_need_results(&self, members: &[Guarded]) -> bool {
        let mut inner_uses = FxHashMap::<Value, u32>::default();
        for member in members {
            member.for_each_value(&mut |value| {
                self.graph.node(value).args.iter().for_each(|&arg| *inner_uses.entry(arg).or_default() += 1)
            });
        }
        let is_read_outside = |value: &Value| self.uses[value.index()] > inner_uses.get(value).copied().unwrap_or(0);
        members
            .iter()
            .flat_map(Guarded::results)
            .any(|value| self.helpers_need[value.index()] && is_read_outside(value))
    }
}

fn total_cost(statements: &[Guarded]) -> u32 {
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
