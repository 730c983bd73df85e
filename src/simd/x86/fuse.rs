//! Finds groups of primitives that x86-64 has one instruction for. Every bit stays as it was.

use super::extensions::Extensions;
use crate::ir::{Args, Graph, Kind, Node, Uniformity, Value, intern};
use crate::math::Primitive::{self, *};
use crate::math::{Domain, Scalar};
use crate::simd::memory::MemoryOp;

/// An instruction that stands for several primitives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Fused {
    /// Each byte is this one of the argument, or zero.
    Bytes(Picks),
    /// A comparison of floats with this predicate of `vcmpps`, and only where a third argument holds.
    Compare(u8),
    /// `a & b != 0`.
    Test,
    /// `!a & b`, of truth values.
    AndNot,
    /// `Dot16(a, b) + c`.
    Dot16Add,
    /// The function of three words' bits that has this truth table, as for `vpternlogd`.
    Logic(u8),
    /// The smaller of two floats that are neither negative nor NaN. More of a CPU's units compare integers.
    LesserBits,
}

type Picks = [Option<u8>; 4];
type Replacement = (Fused, Args<Value>);

const UNMOVED: Picks = [Some(0), Some(1), Some(2), Some(3)];
/// What turns a predicate of `vcmpps` into its opposite.
const NEGATED: u8 = 4;

/// The predicate of `vcmpps` for a comparison of floats.
pub(super) fn predicate(op: Primitive) -> Option<u8> {
    [(Eq, 0), (Lt, 1), (Le, 2), (Ne, NEGATED)].into_iter().find_map(|(known, number)| (known == op).then_some(number))
}

/// `graph`, with fused instructions where they save work, and what each [`MemoryOp::Fused`] stands for.
pub(super) fn fuse(graph: &Graph<MemoryOp>, extensions: Extensions) -> (Graph<MemoryOp>, Vec<Fused>) {
    let is_uniform = graph.uniformity().into_iter().map(|uniformity| uniformity != Uniformity::Lane).collect();
    let (uses, moves, fused) = (graph.use_counts(), Vec::new(), Vec::new());
    let mut fuser = Fuser { graph: graph.clone(), extensions, uses, is_uniform, moves, fused };
    for (index, node) in graph.nodes.iter().enumerate() {
        fuser.moves.push(fuser.moved_bytes(node).unwrap_or(Moved {
            from: Value(index as u32),
            picks: UNMOVED,
            steps: 0,
        }));
        // Work on uniforms is not done in lanes.
        if let Some((fused, args)) = fuser.replacement(Value(index as u32)).filter(|_| !fuser.is_uniform[index]) {
            let number = intern(&mut fuser.fused, fused) as u16;
            fuser.graph.nodes[index] = Node { kind: Kind::Access(MemoryOp::Fused(number)), args, ..*node };
        }
    }
    fuser.graph.prune();
    (fuser.graph, fuser.fused)
}

/// A word whose bytes are all zero or bytes of one other word.
#[derive(Clone, Copy)]
struct Moved {
    from: Value,
    picks: Picks,
    /// How many primitives that takes.
    steps: u32,
}

struct Fuser {
    graph: Graph<MemoryOp>,
    extensions: Extensions,
    fused: Vec<Fused>,
    /// These are by value.
    uses: Vec<u32>,
    is_uniform: Vec<bool>,
    moves: Vec<Moved>,
}

impl Fuser {
    fn constant(&self, value: Value) -> Option<u32> {
        if let Kind::Const(bits) = self.graph.node(value).kind { Some(bits) } else { None }
    }

    /// A node whose instruction goes away if its one user takes in its work.
    fn absorbable(&self, value: Value) -> Option<&Node<MemoryOp>> {
        Some(self.graph.node(value)).filter(|_| self.uses[value.index()] == 1 && !self.is_uniform[value.index()])
    }

    /// The operands of such a node, if it is `op`.
    fn operands(&self, value: Value, op: Primitive) -> Option<&[Value]> {
        self.absorbable(value).filter(|node| node.kind == Kind::Primitive(op)).map(|node| &node.args[..])
    }

    /// The predicate and the operands of such a node, if it compares floats in all lanes.
    fn comparison(&self, value: Value) -> Option<(u8, [Value; 2])> {
        let node = self.absorbable(value)?;
        let predicate = match node.kind {
            Kind::Primitive(op) => predicate(op)?,
            Kind::Access(MemoryOp::Fused(number))
                if let Fused::Compare(predicate) = self.fused[usize::from(number)] =>
            {
                predicate
            }
            _ => return None,
        };
        Some((predicate, node.args[..].try_into().ok()?))
    }

    fn moved_bytes(&self, node: &Node<MemoryOp>) -> Option<Moved> {
        let (Kind::Primitive(op), &[a, b]) = (node.kind, &node.args[..]) else { return None };
        let (moved, other) = (self.moves[a.index()], self.moves[b.index()]);
        let pick = |byte: u32| moved.picks.get(byte as usize).copied().flatten();
        let picks = match (op, self.constant(b)) {
            (Shl, Some(bits @ (8 | 16 | 24))) => [0u32, 1, 2, 3].map(|byte| pick(byte.wrapping_sub(bits / 8))),
            (Shr, Some(bits @ (8 | 16 | 24))) => [0, 1, 2, 3].map(|byte| pick(byte + bits / 8)),
            (IAnd, Some(mask)) if mask.to_le_bytes().iter().all(|byte| matches!(byte, 0 | 255)) => {
                [0, 1, 2, 3].map(|byte| pick(byte).filter(|_| (mask >> (8 * byte)) & 1 == 1))
            }
            (IOr, _) if moved.from == other.from && (0..4).all(|n| moved.picks[n].and(other.picks[n]).is_none()) => {
                [0, 1, 2, 3].map(|n| moved.picks[n].or(other.picks[n]))
            }
            _ => return None,
        };
        Some(Moved { picks, steps: moved.steps.saturating_add(1), ..moved })
    }

    fn replacement(&self, value: Value) -> Option<Replacement> {
        let with = |fused, args: &[Value]| Some((fused, args.iter().copied().collect()));
        let (node, moved) = (self.graph.node(value), self.moves[value.index()]);
        let Kind::Primitive(op) = node.kind else { return None };
        let (a, b) = (node.args[0], node.args[node.args.len() - 1]);
        let either_way = |fuse: &dyn Fn(Value, Value) -> Option<Replacement>| fuse(a, b).or_else(|| fuse(b, a));
        let is_positive = |bound: Value| self.constant(bound).is_some_and(|bits| bits <= f32::INFINITY.to_bits());
        let Extensions { avx512, vnni } = self.extensions;
        match op {
            _ if moved.steps > 1 => with(Fused::Bytes(moved.picks), &[moved.from]),
            Not if let Some((predicate, args)) = self.comparison(a) => with(Fused::Compare(predicate ^ NEGATED), &args),
            Not if avx512 => {
                let tested = self.operands(a, IEq).filter(|args| self.constant(args[1]) == Some(0))?;
                with(Fused::Test, self.operands(tested[0], IAnd)?)
            }
            And => either_way(&|a, mask| {
                let (predicate, [x, y]) = self.comparison(a).filter(|_| avx512)?;
                with(Fused::Compare(predicate), &[x, y, mask])
            })
            .or_else(|| either_way(&|a, b| with(Fused::AndNot, &[self.operands(a, Not)?[0], b]))),
            IAdd if vnni => either_way(&|a, sum| with(Fused::Dot16Add, &[self.operands(a, Dot16)?, &[sum]].concat())),
            IAnd | IOr | IXor if avx512 => either_way(&|a, c| {
                let (inner, args) = [IAnd, IOr, IXor].into_iter().find_map(|op| Some((op, self.operands(a, op)?)))?;
                let apply = |op, a, b| Scalar::primitive(op, &[Scalar(a), Scalar(b)]).0;
                with(Fused::Logic(apply(op, apply(inner, 0xf0, 0xcc), 0xaa) as u8), &[args[0], args[1], c])
            }),
            Lesser => {
                let bounded = self.graph.node(a);
                let is_sound =
                    bounded.kind == Kind::Primitive(Greater) && is_positive(bounded.args[1]) && is_positive(b);
                with(Fused::LesserBits, &[a, b]).filter(|_| is_sound)
            }
            _ => None,
        }
    }
}
