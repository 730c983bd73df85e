//! The nodes and regions of a graph, and their meaning.

use std::fmt::Debug;
use std::hash::Hash;

use arrayvec::ArrayVec;

use crate::math::{Function, Primitive, Type};

/// What a graph can read and do beyond arithmetic. Kernels have [`super::Input`]; the renderer
/// lowers that to memory operations.
pub(crate) trait Access: Copy + Eq + Hash + Debug {
    /// Whether a [`Function`] stays one node, or is expanded to primitives.
    const KEEPS_FUNCTIONS: bool;

    /// Whether its place in the order matters. Such a node is never merged with an equal one.
    fn is_ordered(self) -> bool;

    /// Whether it must run even if nothing uses its result.
    fn has_effect(self) -> bool;

    /// Whether its result is the same in all lanes if its arguments are.
    fn is_uniform(self) -> bool;

    /// Whether a lane's result depends on the arguments in the other lanes of its quad.
    fn reads_neighbours(self) -> bool;

    /// About how many instructions it takes.
    fn cost(self) -> u32;
}

/// Something for each argument of a node. A cube's read with gradients has the most.
pub(crate) type Args<T> = ArrayVec<T, 9>;

/// A node's result, named by the node's index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Value(pub u32);

impl Value {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A line (from 1) of one of a program's `files`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Location {
    pub file: u32,
    pub line: u32,
    /// In a Shader Graph, one of the program's `nodes`.
    pub node: Option<u32>,
}

/// What a node does with its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind<A> {
    /// These bits.
    Const(u32),
    Primitive(Primitive),
    Function(Function),
    Access(A),
    /// One of the four results of an access. Parts directly follow their access.
    Part(u8),
    /// A [`Loop`]'s variable. It starts as the first argument, and takes the second after each iteration.
    Phi,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node<A> {
    pub kind: Kind<A>,
    /// Earlier nodes, but for the second of a [`Kind::Phi`].
    pub args: Args<Value>,
    pub ty: Type,
    pub location: Location,
}

/// Statements in the order in which they run.
pub(crate) type Block = Vec<Statement>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Statement {
    Node(Value),
    If(Box<If>),
    Loop(Box<Loop>),
}

/// Work whose results matter only where a condition holds. It has no effects, and whatever reads its
/// results selects them away elsewhere. So running it in every lane is always right.
///
/// The condition may be the constant `true`, which leaves only lanes that are not drawn to be skipped.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct If {
    pub condition: Value,
    /// Whether helper lanes need the results too. They then matter in every lane of a quad in which the
    /// condition holds at all; otherwise only in lanes that hold it and are drawn.
    pub needs_helpers: bool,
    pub body: Block,
}

/// While the condition holds in any lane of a quad that was not discarded, the whole quad runs the body, and
/// then all variables take their next values at once. Afterwards only the variables are in scope.
///
/// So a variable that must outlast its lane's last iteration selects by the condition, and the condition
/// must stay false in a lane once it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Loop {
    /// Each a [`Kind::Phi`]. The first is the condition.
    pub variables: Vec<Value>,
    pub body: Block,
}

impl Loop {
    pub fn condition(&self) -> Value {
        self.variables[0]
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Graph<A> {
    pub nodes: Vec<Node<A>>,
    /// Has each node once, as a statement or as a loop's variable.
    pub body: Block,
    pub outputs: Vec<Value>,
}

impl<A: Access> Graph<A> {
    pub fn node(&self, value: Value) -> &Node<A> {
        &self.nodes[value.index()]
    }

    /// What a loop's variable starts as.
    pub fn first(&self, variable: Value) -> Value {
        self.node(variable).args[0]
    }

    /// What a loop's variable becomes after an iteration.
    pub fn next(&self, variable: Value) -> Value {
        self.node(variable).args[1]
    }

    pub fn has_loops(&self) -> bool {
        self.nodes.iter().any(|node| node.kind == Kind::Phi)
    }

    pub fn accesses(&self) -> impl Iterator<Item = A> {
        self.nodes.iter().filter_map(|node| match node.kind {
            Kind::Access(access) => Some(access),
            _ => None,
        })
    }

    pub fn accesses_mut(&mut self) -> impl Iterator<Item = &mut A> {
        self.nodes.iter_mut().filter_map(|node| match &mut node.kind {
            Kind::Access(access) => Some(access),
            _ => None,
        })
    }

    /// Runs `other` after this graph's own statements, and gives its outputs.
    pub fn append(&mut self, mut other: Self) -> Vec<Value> {
        other.rename(&|value| Some(Value(value.0 + self.nodes.len() as u32)));
        self.nodes.extend(other.nodes);
        self.body.extend(other.body);
        other.outputs
    }

    /// Gives each value a new name, and drops the statements of those that get none. `nodes` keeps its order.
    pub(super) fn rename(&mut self, new: &impl Fn(Value) -> Option<Value>) {
        let args = self.nodes.iter_mut().flat_map(|node| &mut node.args);
        args.chain(&mut self.outputs).for_each(|value| *value = new(*value).unwrap_or(*value));
        rename_block(&mut self.body, new);
    }
}

fn rename_block(block: &mut Block, new: &impl Fn(Value) -> Option<Value>) {
    let rename = |value: &mut Value| new(*value).map(|renamed| *value = renamed).is_some();
    block.retain_mut(|statement| match statement {
        Statement::Node(value) => rename(value),
        Statement::If(branch) => {
            rename_block(&mut branch.body, new);
            rename(&mut branch.condition) && !branch.body.is_empty()
        }
        Statement::Loop(repeated) => {
            repeated.variables.retain_mut(rename);
            rename_block(&mut repeated.body, new);
            true
        }
    });
}

/// The index of `item` in a short list, to which it is added if new.
pub(crate) fn intern<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
