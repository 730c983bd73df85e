//! What depends on what: the analyses of a graph, and the clean-ups that follow from them.

use super::graph::{Access, Graph, Kind, Node, Value};
use super::walk::{Event, definitions};
use crate::math::Primitive;

/// How many nodes of a condition are looked at, to learn what it implies.
pub(super) const MOST_TERMS: usize = 16;

/// How widely a value is the same, from the widest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Uniformity {
    /// Throughout a draw.
    Draw,
    /// In all lanes, but a loop changes it.
    Iteration,
    /// Each lane may have its own.
    Lane,
}

impl<A: Access> Graph<A> {
    /// By value.
    pub fn uniformity(&self) -> Vec<Uniformity> {
        // A variable is taken to be uniform until its next value proves that it is not.
        let mut levels: Vec<Uniformity> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let own = match node.kind {
                Kind::Access(access) if !access.is_uniform() => Uniformity::Lane,
                Kind::Phi => Uniformity::Iteration,
                _ => Uniformity::Draw,
            };
            levels.push(node.args.iter().filter_map(|arg| levels.get(arg.index()).copied()).fold(own, Ord::max));
        }
        let mut users: Vec<(Value, Value)> =
            (self.values().filter(|user| levels[user.index()] == Uniformity::Iteration))
                .flat_map(|user| self.node(user).args.iter().map(move |&arg| (arg, user)))
                .collect();
        users.sort_unstable();
        let mut pending: Vec<_> =
            users.iter().filter(|(arg, _)| levels[arg.index()] == Uniformity::Lane).map(|&(_, user)| user).collect();
        while let Some(value) = pending.pop() {
            if std::mem::replace(&mut levels[value.index()], Uniformity::Lane) != Uniformity::Lane {
                let own = users[users.partition_point(|&(arg, _)| arg < value)..].iter();
                pending.extend(own.take_while(|&&(arg, _)| arg == value).map(|&(_, user)| user));
            }
        }
        levels
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = Value> + use<A> {
        (0..self.nodes.len() as u32).map(Value)
    }

    /// By value, whether it is one of `roots`, or one of them depends on it.
    pub fn dependencies(&self, roots: impl IntoIterator<Item = Value>) -> Vec<bool> {
        let (mut found, mut pending) = (vec![false; self.nodes.len()], Vec::from_iter(roots));
        while let Some(value) = pending.pop() {
            if !std::mem::replace(&mut found[value.index()], true) {
                pending.extend(&self.node(value).args);
            }
        }
        found
    }

    /// The arguments of the accesses of which `holds` is true.
    pub fn arguments_of(&self, holds: impl Fn(A) -> bool) -> impl Iterator<Item = Value> {
        let chosen = self.nodes.iter().filter(move |node| matches!(node.kind, Kind::Access(access) if holds(access)));
        chosen.flat_map(|node| node.args.iter().copied())
    }

    /// By value, whether a derivative depends on it, so that other lanes of its quad see it.
    pub fn differenced(&self) -> Vec<bool> {
        self.dependencies(self.arguments_of(A::reads_neighbours))
    }

    /// The conditions of all regions.
    pub fn conditions(&self) -> impl Iterator<Item = Value> {
        self.walk().filter_map(|event| match event {
            Event::If(branch) => Some(branch.condition),
            Event::Loop(repeated) => Some(repeated.condition()),
            _ => None,
        })
    }

    /// By value, how often it is read: by nodes, by regions and as an output.
    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.nodes.len()];
        let args = self.nodes.iter().flat_map(|node| &node.args).chain(&self.outputs).copied();
        args.chain(self.conditions()).for_each(|value| counts[value.index()] += 1);
        counts
    }

    /// Removes what neither an output nor an effect depends on. A loop stays, since it may never end.
    pub fn prune(&mut self) {
        let has_effect = |&value: &Value| matches!(self.node(value).kind, Kind::Access(access) if access.has_effect());
        let roots = self.values().filter(has_effect).chain(self.conditions()).chain(self.outputs.iter().copied());
        let mut names = (0..).map(Value);
        let live = self.dependencies(roots);
        let renamed: Vec<_> = live.iter().map(|&is_live| if is_live { names.next() } else { None }).collect();
        let mut live = live.into_iter();
        self.nodes.retain(|_| live.next() == Some(true));
        self.rename(&|value| renamed[value.index()]);
    }

    /// What `value` is in the lanes that go round a loop with this `condition` again, and so took no `break`.
    fn if_repeating(&self, value: Value, condition: Value) -> Value {
        let is = |value: Value, op| Some(self.node(value)).filter(|node| node.kind == Kind::Primitive(op));
        let Some(select) = is(value, Primitive::Select) else { return value };
        let mut terms = vec![self.next(condition)];
        for _ in 0..MOST_TERMS {
            let Some(term) = terms.pop() else { break };
            if is(term, Primitive::Not).is_some_and(|not| not.args[0] == select.args[0]) {
                return select.args[2];
            }
            terms.extend(is(term, Primitive::And).into_iter().flat_map(|and| &and.args));
        }
        value
    }

    /// Drops the select that keeps a variable's value in lanes that have left its loop, where nothing can tell:
    /// when all lanes leave together, or nothing reads those lanes. A counter then stays uniform.
    pub(super) fn unmask_variables(&mut self) {
        let (differenced, uses) = (self.differenced(), self.use_counts());
        let mut masked = Vec::new();
        let mut inner_uses = vec![0; self.nodes.len()];
        for repeated in self.loops() {
            repeated.variables.iter().for_each(|variable| inner_uses[variable.index()] = 0);
            let args = definitions(&repeated.body).flat_map(|value| &self.node(value).args);
            args.for_each(|arg| inner_uses[arg.index()] += 1);
            for &variable in &repeated.variables {
                if let Node { kind: Kind::Primitive(Primitive::Select), args, .. } = self.node(self.next(variable))
                    && let &[condition, new, old] = &args[..]
                    && (condition, old) == (repeated.condition(), variable)
                {
                    let is_seen =
                        differenced[variable.index()] || uses[variable.index()] > inner_uses[variable.index()];
                    masked.push((
                        variable,
                        condition,
                        if is_seen { new } else { self.if_repeating(new, condition) },
                        is_seen,
                    ));
                }
            }
        }
        let uniformity = self.uniformity();
        for (variable, condition, new, is_seen) in masked {
            if !is_seen || uniformity[condition.index()] != Uniformity::Lane {
                self.nodes[variable.index()].args[1] = new;
            }
        }
    }
}
