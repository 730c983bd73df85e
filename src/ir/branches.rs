//! Finds the work that only one side of a condition needs, and puts it in an [`If`].
//!
//! The source's own `if`s are a poor guide. Shaders also choose with `?:`, `&&`, early returns and Shader Graph's
//! Branch node, and often compute before an `if` what only its body reads. All of these reach the graph as
//! selects and logic, so regions are recovered from those.
//!
//! Statements that share one of their [`guards`] are held back until something outside their group reads one, and
//! then become a region. Entering a region costs time too, so cheap work stays where all lanes do it.

use std::collections::BTreeMap;
use std::mem::take;

use rustc_hash::FxHashMap;

use super::dataflow::Uniformity;
use super::graph::{Access, Args, Block, Graph, If, Kind, Node, Statement, Value};
use super::guards::{self, Guard, Guarded, total_cost};
use crate::math::{Primitive, Type};

/// The least work, in instructions, that is worth a region: under a uniform condition, and under one that has
/// to be tested for each vector and will often hold in some lane.
const LEAST_UNIFORM_COST: u32 = 16;
const LEAST_DIVERGENT_COST: u32 = 64;
/// The same for a region that only leaves out lanes that are not drawn, of which there are often few.
const LEAST_DRAWN_COST: u32 = 192;

/// How many of a vector's lanes a stage can expect to be drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lanes {
    Full,
    /// Edges, the depth test and discards leave gaps, so costly work gets a region even with no condition.
    Sparse,
}

impl<A: Access> Graph<A> {
    /// Forms the [`If`]s anew.
    pub(super) fn form_branches(&mut self, lanes: Lanes) {
        self.body = flattened(take(&mut self.body));
        self.prune();
        let always = Value(self.nodes.len() as u32);
        let location = self.nodes.first().map(|node| node.location).unwrap_or_default();
        self.nodes.push(Node { kind: Kind::Const(u32::MAX), args: Args::new(), ty: Type::Bool, location });
        self.body.insert(0, Statement::Node(always));
        // A loop runs in helper lanes too, and a stray value there could keep it from ending. So could a stray discard.
        let discards = self.has_loops().then(|| self.arguments_of(A::has_effect)).into_iter().flatten();
        let roots = self.arguments_of(A::reads_neighbours).chain(self.conditions()).chain(discards);
        let mut finder = Finder {
            helpers_need: self.dependencies(roots),
            uniformity: self.uniformity(),
            uses: self.use_counts(),
            is_placed: vec![false; self.nodes.len()],
            drawn: Guard { condition: always, holds: true },
            graph: self,
        };
        let body = take(&mut finder.graph.body);
        let guarded = guards::find(finder.graph, &finder.uniformity, body);
        self.body = finder.group(guarded, lanes);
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

/// A block in the making.
struct Groups {
    block: Block,
    lanes: Lanes,
    /// The statements that are held back. None reads a value of another group.
    waiting: BTreeMap<Guard, Vec<Guarded>>,
    group_of: FxHashMap<Value, Guard>,
}

struct Finder<'g, A> {
    graph: &'g mut Graph<A>,
    /// The guard that every lane meets if it is drawn.
    drawn: Guard,
    // These are by value.
    helpers_need: Vec<bool>,
    uniformity: Vec<Uniformity>,
    uses: Vec<u32>,
    is_placed: Vec<bool>,
}

impl<A: Access> Finder<'_, A> {
    fn is_uniform(&self, value: Value) -> bool {
        self.uniformity[value.index()] != Uniformity::Lane
    }

    fn is_worth_a_region(&self, guard: Guard, cost: u32) -> bool {
        cost >= match self.is_uniform(guard.condition) {
            true if guard == self.drawn => LEAST_DRAWN_COST,
            true => LEAST_UNIFORM_COST,
            false => LEAST_DIVERGENT_COST,
        }
    }

    /// Whether a statement is work that only drawn lanes need, and that needs no other lane.
    fn is_for_drawn_lanes(&self, guarded: &Guarded) -> bool {
        let mut is_alone = true;
        guarded.for_each_value(&mut |value| {
            let node = self.graph.node(value);
            let access = if let Kind::Part(_) = node.kind { self.graph.node(node.args[0]).kind } else { node.kind };
            is_alone &= !matches!(access, Kind::Access(access) if access.reads_neighbours() || access.has_effect());
        });
        let is_drawn_only = |value: Value| !self.helpers_need[value.index()] && !self.is_uniform(value);
        is_alone
            && match &guarded.statement {
                // All parts of an access go where it does.
                &Statement::Node(value) => match self.graph.node(value) {
                    Node { kind: Kind::Part(_), args, .. } => is_drawn_only(args[0]),
                    Node { args, .. } => !args.is_empty() && is_drawn_only(value),
                },
                // What only steers a loop does not leave it.
                _ => guarded.outputs.iter().copied().all(is_drawn_only),
            }
    }

    /// Each statement waits with those of its guard that covers the most work.
    fn group(&mut self, statements: Vec<Guarded>, lanes: Lanes) -> Block {
        let mut costs = FxHashMap::<Guard, u32>::default();
        for Guarded { guards, cost, .. } in &statements {
            for &guard in guards {
                let sum = costs.entry(guard).or_default();
                *sum = sum.saturating_add(*cost);
            }
        }
        let total = total_cost(&statements);
        let mut groups =
            Groups { block: Block::new(), lanes, waiting: BTreeMap::new(), group_of: FxHashMap::default() };
        for mut guarded in statements {
            let worthwhile = guarded.guards.iter().filter(|&guard| self.is_worth_a_region(*guard, costs[guard]));
            let own = worthwhile.copied().max_by_key(|guard| (costs[guard], self.is_uniform(guard.condition), *guard));
            let may_skip = lanes == Lanes::Sparse && self.is_worth_a_region(self.drawn, total);
            let own = own.or_else(|| (may_skip && self.is_for_drawn_lanes(&guarded)).then_some(self.drawn));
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
            repeated.body = self.group(guarded.body, Lanes::Full);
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
            return groups.block.extend(self.group(members, Lanes::Full));
        }
        let mut condition = guard.condition;
        if !guard.holds {
            let (args, location) = (Args::from_iter([condition]), self.graph.node(condition).location);
            condition = Value(self.graph.nodes.len() as u32);
            self.graph.nodes.push(Node { kind: Kind::Primitive(Primitive::Not), args, ty: Type::Bool, location });
            groups.block.push(Statement::Node(condition));
        }
        let needs_helpers = self.helpers_need_results(&members);
        // Any other region leaves out the lanes that are not drawn already.
        let lanes = if self.is_uniform(guard.condition) && guard != self.drawn { groups.lanes } else { Lanes::Full };
        groups.block.push(Statement::If(Box::new(If { condition, needs_helpers, body: self.group(members, lanes) })));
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
