//! Cheaper ways to a node's result, which hold only because of where its arguments come from or where it goes.
//!
//! Defining every operation for NaN and for -0 costs instructions: `x + 0` must stay, since it turns -0 into 0,
//! and `frac` must guard against rounding up to 1. Mostly those cases cannot arise, or cannot be seen. The
//! picture keeps every bit, and the interpreter takes no shortcut, so the tests would show if it did not.

use super::graph::{Access, Graph, Kind, Node, Value};
use crate::math::{Domain, Float, Function, Primitive, Type};

/// What is known of a float, unless it is NaN.
#[derive(Clone, Copy, Default)]
struct Facts {
    /// It may still be -0.
    is_never_negative: bool,
    /// It has no fraction.
    is_whole: bool,
    /// It is 0, or far enough from 0 that adding 1 does not give 1.
    is_never_tiny: bool,
}

/// The least magnitude that [`Facts::is_never_tiny`] allows.
const TINY: f32 = f32::EPSILON;

pub(crate) struct Shortcuts<'g, A> {
    graph: &'g Graph<A>,
    // These are by value.
    facts: Vec<Facts>,
    /// Whether anything can tell 0 from -0 in it.
    zero_is_signed: Vec<bool>,
}

impl<'g, A: Access> Shortcuts<'g, A> {
    pub fn of(graph: &'g Graph<A>) -> Self {
        let mut shortcuts = Self { graph, facts: Vec::new(), zero_is_signed: vec![false; graph.nodes.len()] };
        for node in &graph.nodes {
            let facts = shortcuts.facts_of(node);
            shortcuts.facts.push(Facts { is_never_tiny: facts.is_never_tiny || facts.is_whole, ..facts });
        }
        let carried = graph.nodes.iter().filter(|node| node.kind == Kind::Phi).flat_map(|node| &node.args);
        carried.chain(&graph.outputs).for_each(|value| shortcuts.zero_is_signed[value.index()] = true);
        for value in graph.values().rev() {
            if shortcuts.shows_signs_of_zero(value) {
                graph.node(value).args.iter().for_each(|arg| shortcuts.zero_is_signed[arg.index()] = true);
            }
        }
        shortcuts
    }

    fn constant(&self, value: Value) -> Option<f32> {
        match *self.graph.node(value) {
            Node { kind: Kind::Const(bits), ty: Type::Float, .. } => Some(f32::from_bits(bits)),
            _ => None,
        }
    }

    fn facts_of(&self, node: &Node<A>) -> Facts {
        use {Function as F, Primitive as P};
        let of = |n: usize| self.facts[node.args[n].index()];
        let is_scaled_whole = |a: usize, b: usize| of(a).is_whole && of(b).is_never_tiny;
        let both = |a: Facts, b: Facts| Facts {
            is_never_negative: a.is_never_negative && b.is_never_negative,
            is_whole: a.is_whole && b.is_whole,
            is_never_tiny: false,
        };
        match node.kind {
            Kind::Const(bits) if node.ty == Type::Float => {
                let x = f32::from_bits(bits);
                Facts { is_never_negative: x >= 0.0, is_whole: x == x.floor(), is_never_tiny: x.abs() >= TINY }
            }
            Kind::Function(F::Half) => of(0),
            Kind::Primitive(P::Floor | P::Round) | Kind::Function(F::Trunc) => Facts { is_whole: true, ..of(0) },
            Kind::Primitive(P::IntToFloat) => Facts { is_whole: true, ..Facts::default() },
            Kind::Primitive(P::Abs) => Facts { is_never_negative: true, ..of(0) },
            Kind::Primitive(P::Sqrt) | Kind::Function(F::Frac | F::Saturate | F::Exp2) => {
                Facts { is_never_negative: true, ..Facts::default() }
            }
            Kind::Primitive(P::Add) => both(of(0), of(1)),
            Kind::Primitive(P::Sub) => Facts { is_never_negative: false, ..both(of(0), of(1)) },
            Kind::Primitive(P::Mul) => {
                Facts { is_never_tiny: is_scaled_whole(0, 1) || is_scaled_whole(1, 0), ..both(of(0), of(1)) }
            }
            Kind::Primitive(P::Select) => both(of(1), of(2)),
            _ => Facts::default(),
        }
    }

    /// Whether the sign of a zero among a node's arguments can be seen through it.
    fn shows_signs_of_zero(&self, value: Value) -> bool {
        use {Function as F, Primitive as P};
        let node = self.graph.node(value);
        let is_not_zero = |&arg: &Value| self.constant(arg).is_some_and(|x| x != 0.0);
        match node.kind {
            Kind::Primitive(P::Abs | P::Lt | P::Le | P::Eq | P::Ne | P::RoundToInt)
            | Kind::Function(F::Frac | F::Saturate | F::Exp2 | F::Log2 | F::ToInt | F::ToUint) => false,
            Kind::Primitive(P::Add | P::Sub) if node.args.iter().any(is_not_zero) => false,
            // These change at most the sign of a zero result.
            Kind::Primitive(
                P::Add | P::Sub | P::Mul | P::MulAdd | P::Neg | P::Floor | P::Round | P::Sqrt | P::Select,
            )
            | Kind::Function(F::Min | F::Max | F::Lerp | F::Trunc | F::Half) => self.zero_is_signed[value.index()],
            _ => true,
        }
    }

    /// The result of the node `value` for these `args`, if there is a shortcut to it.
    pub fn take<D: Domain>(&self, value: Value, args: &[D]) -> Option<D> {
        let node = self.graph.node(value);
        let (is_signed, constant) = (self.zero_is_signed[value.index()], |n: usize| self.constant(node.args[n]));
        // Only between two zeros does the order of the operands matter.
        let is_bound = || constant(0).is_some_and(|bound| !bound.is_nan() && (bound != 0.0 || !is_signed));
        match node.kind {
            Kind::Primitive(Primitive::Add) if !is_signed && constant(1) == Some(0.0) => Some(args[0]),
            Kind::Function(Function::Min) if is_bound() => Some(Float(args[1]).lesser(Float(args[0])).0),
            Kind::Function(Function::Max) if is_bound() => Some(Float(args[1]).greater(Float(args[0])).0),
            Kind::Function(Function::Frac) => {
                let (x, facts) = (Float(args[0]), self.facts[node.args[0].index()]);
                (facts.is_never_negative || facts.is_never_tiny).then(|| (x - x.floor()).0)
            }
            _ => None,
        }
    }
}
