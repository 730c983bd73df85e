//! Checks the rules that every consumer of a graph relies on. Builds with debug assertions check every graph.

use super::graph::{Access, Graph, Kind, Node, Value};
use super::walk::Event;
use crate::math::{Primitive, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    NotYet,
    In,
    /// Its loop has ended.
    Past,
}

impl<A: Access> Graph<A> {
    /// The first rule that is broken, if any.
    pub fn verify(&self) -> Result<(), String> {
        let mut verifier = Verifier { graph: self, scopes: vec![Scope::NotYet; self.nodes.len()], defined: Vec::new() };
        // For each open loop, how many values were defined before its body.
        let (mut loops, mut open_ifs, mut previous) = (Vec::new(), 0, None);
        for event in self.walk() {
            match event {
                Event::Node(value) => {
                    let node = self.node(value);
                    node.args.iter().try_for_each(|&arg| verifier.read(arg, None))?;
                    verifier.define(value)?;
                    let holds = match node.kind {
                        Kind::Phi => false,
                        Kind::Part(part) => part < 4 && previous == node.args.first().copied(),
                        Kind::Access(access) => open_ifs == 0 || !access.has_effect(),
                        Kind::Const(_) => node.args.is_empty(),
                        Kind::Function(function) => A::KEEPS_FUNCTIONS && node.ty == function.result(),
                        Kind::Primitive(op) => verifier.is_well_typed(op, node),
                    };
                    ensure(holds, value, "is malformed, or out of place")?;
                    if matches!(node.kind, Kind::Part(_)) {
                        continue;
                    }
                }
                Event::If(branch) => {
                    verifier.read(branch.condition, Some(Type::Bool))?;
                    open_ifs += 1;
                }
                Event::EndIf => open_ifs -= 1,
                Event::Loop(repeated) => {
                    for &variable in &repeated.variables {
                        let node = self.node(variable);
                        ensure(node.kind == Kind::Phi && node.args.len() == 2, variable, "is not a phi")?;
                        verifier.read(self.first(variable), Some(node.ty))?;
                    }
                    repeated.variables.iter().try_for_each(|&variable| verifier.define(variable))?;
                    verifier.read(repeated.condition(), Some(Type::Bool))?;
                    loops.push(verifier.defined.len());
                }
                Event::EndLoop(repeated) => {
                    for &variable in &repeated.variables {
                        verifier.read(self.next(variable), Some(self.node(variable).ty))?;
                    }
                    let body = verifier.defined.drain(loops.pop().unwrap_or(0)..);
                    body.for_each(|value| verifier.scopes[value.index()] = Scope::Past);
                }
            }
            previous = if let Event::Node(value) = event { Some(value) } else { None };
        }
        self.outputs.iter().try_for_each(|&output| verifier.read(output, None))?;
        self.values().try_for_each(|value| ensure(verifier.scopes[value.index()] != Scope::NotYet, value, "never runs"))
    }
}

fn ensure(holds: bool, value: Value, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(format!("v{} {fault}", value.0)) }
}

struct Verifier<'g, A> {
    graph: &'g Graph<A>,
    /// By value.
    scopes: Vec<Scope>,
    /// The values in scope, in order.
    defined: Vec<Value>,
}

impl<A: Access> Verifier<'_, A> {
    fn define(&mut self, value: Value) -> Result<(), String> {
        self.defined.push(value);
        ensure(
            std::mem::replace(&mut self.scopes[value.index()], Scope::In) == Scope::NotYet,
            value,
            "is defined twice",
        )
    }

    fn read(&self, value: Value, ty: Option<Type>) -> Result<(), String> {
        ensure(self.scopes.get(value.index()) == Some(&Scope::In), value, "is read out of its scope")?;
        ensure(ty.is_none_or(|ty| ty == self.graph.node(value).ty), value, "has the wrong type")
    }

    /// Floats and integers are both words, but a back end may keep truth values in registers of their own.
    fn is_well_typed(&self, op: Primitive, node: &Node<A>) -> bool {
        use Primitive::*;
        let are_truths: &[bool] = match op {
            Not => &[true],
            And | Or => &[true, true],
            Select => &[true, false, false],
            MulAdd => &[false; 3],
            Sqrt | Floor | Round | Neg | Abs | IntToFloat | RoundToInt | ToBits | FromBits => &[false],
            _ => &[false; 2],
        };
        let types = node.args.iter().map(|&arg| self.graph.node(arg).ty == Type::Bool);
        types.eq(are_truths.iter().copied()) && op.result().map_or(node.ty != Type::Bool, |ty| ty == node.ty)
    }
}
