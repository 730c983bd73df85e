//! The nodes of a graph and their meaning.

use std::fmt::Debug;
use std::hash::Hash;

use arrayvec::ArrayVec;

use crate::math::{Function, Primitive, Type};

/// What a graph can read and do beyond arithmetic. Kernels have [`super::Input`]; the renderer
/// lowers that to memory accesses.
pub(crate) trait Access: Copy + Eq + Hash + Debug {
    /// Whether a [`Function`] stays one node, or is expanded to primitives.
    const KEEPS_FUNCTIONS: bool;

    /// Whether its place in the order matters. Such a node is never merged with an equal one.
    fn is_ordered(self) -> bool;

    /// Whether it must run even if nothing uses its result.
    fn has_effect(self) -> bool;
}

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
}

/// What a node does with its arguments.
///
/// A loop is `Carried`… `While` body `Next`… `End`, and may hold others. While the condition holds
/// in any lane of a quad that was not discarded, the whole quad runs the body and the `Next`s. Each `Next` selects by the
/// condition, so a finished lane keeps its values. After `End`, only the `Carried` are in scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind<A> {
    /// These bits.
    Const(u32),
    Primitive(Primitive),
    Function(Function),
    Access(A),
    /// One of the four results of an access. Parts directly follow their access.
    Part(u8),
    /// A loop's variable, which starts as the argument.
    Carried,
    /// Starts a loop's body. The argument is the condition, a `Carried`.
    While,
    /// Stores the second argument in the first, a `Carried`.
    Next,
    /// Goes back to the argument, a `While`.
    End,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node<A> {
    pub kind: Kind<A>,
    /// Earlier nodes.
    pub args: ArrayVec<Value, 6>,
    pub ty: Type,
    pub location: Location,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Graph<A> {
    pub nodes: Vec<Node<A>>,
    pub outputs: Vec<Value>,
}

impl<A: Access> Graph<A> {
    pub fn node(&self, value: Value) -> &Node<A> {
        &self.nodes[value.index()]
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

    /// Removes what neither an output nor an effect depends on. A loop stays, since it may never end.
    pub fn prune(&mut self) {
        let live = self.live_nodes();
        let mut renamed = Vec::with_capacity(live.len());
        let mut kept = 0;
        self.nodes.retain_mut(|node| {
            let keep = live[renamed.len()];
            node.args.iter_mut().for_each(|arg| *arg = renamed[arg.index()]);
            renamed.push(Value(kept));
            kept += u32::from(keep);
            keep
        });
        self.outputs.iter_mut().for_each(|output| *output = renamed[output.index()]);
    }

    fn live_nodes(&self) -> Vec<bool> {
        // Beside its arguments, a node needs the loop around it; a `While` needs its `End`, and a
        // `Carried` its `Next`.
        let mut around = vec![None; self.nodes.len()];
        let mut partner = vec![None; self.nodes.len()];
        let mut open = Vec::new();
        let mut pending = self.outputs.clone();
        for (index, node) in self.nodes.iter().enumerate() {
            let value = Value(index as u32);
            around[index] = open.last().copied();
            match node.kind {
                Kind::While => {
                    open.push(value);
                    pending.push(value);
                }
                Kind::Next | Kind::End => partner[node.args[0].index()] = Some(value),
                Kind::Access(access) if access.has_effect() => pending.push(value),
                _ => {}
            }
            if node.kind == Kind::End {
                open.pop();
            }
        }
        let mut live = vec![false; self.nodes.len()];
        while let Some(value) = pending.pop() {
            let index = value.index();
            if !std::mem::replace(&mut live[index], true) {
                pending.extend(self.nodes[index].args.iter().copied().chain(around[index]).chain(partner[index]));
            }
        }
        live
    }
}
