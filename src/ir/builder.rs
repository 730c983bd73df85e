//! Records generic code as a graph, folding constants and merging equal nodes on the way.
//!
//! Only rewrites that keep every bit are made.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::graph::{Access, Args, Block, Graph, If, Kind, Location, Loop, Node, Statement, Value, intern};
use crate::math::{Bool, Domain, Function, Primitive, Scalar, Type, expand};

/// The domain whose operations append nodes to a [`Builder`].
pub(crate) struct Trace<'a, A> {
    /// `None` for a constant, whose `word` is its bits; otherwise `word` is a [`Value`].
    builder: Option<&'a Builder<A>>,
    word: u32,
    ty: Type,
}

impl<A> Clone for Trace<'_, A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A> Copy for Trace<'_, A> {}

/// Equal traces are the same constant or the same node.
impl<A> PartialEq for Trace<'_, A> {
    fn eq(&self, other: &Self) -> bool {
        (self.builder.is_some(), self.word, self.ty) == (other.builder.is_some(), other.word, other.ty)
    }
}

impl<A: Access> Trace<'_, A> {
    /// The bits, if they are known already.
    pub fn as_constant(self) -> Option<u32> {
        self.builder.is_none().then_some(self.word)
    }

    pub fn ty(self) -> Type {
        self.ty
    }

    fn constants(args: &[Self]) -> ArrayVec<Scalar, 3> {
        args.iter().map(|arg| Scalar(arg.word)).collect()
    }

    /// A cheaper way to the same bits. A constant operand of a commuting `op` comes last.
    #[track_caller]
    fn simplify(op: Primitive, args: &[Self]) -> Option<Self> {
        use Primitive::*;
        const ONE: u32 = 1f32.to_bits();
        let (first, last) = (args[0], args[args.len() - 1]);
        let undoes = |inner: Primitive| first.builder?.operand_of(first, inner);
        match (op, last.as_constant()) {
            (Select, _) => match first.as_constant() {
                Some(0) => Some(last),
                Some(_) => Some(args[1]),
                None => (args[1] == last).then_some(last),
            },
            (Mul | Div, Some(ONE))
            | (Sub | IAdd | ISub | IOr | IXor | Shl | Shr | Sar | Or, Some(0))
            | (IMul, Some(1))
            | (IAnd | And, Some(u32::MAX)) => Some(first),
            (IMul | Dot16 | MulHigh16 | IAnd | And, Some(0)) | (IOr | Or, Some(u32::MAX)) => Some(last),
            (Div, Some(bits)) if bits & 0x7f_ffff == 0 && (1.0 / f32::from_bits(bits)).is_normal() => {
                let inverse = Self::constant(Type::Float, (1.0 / f32::from_bits(bits)).to_bits());
                Some(Self::primitive(Mul, &[first, inverse]))
            }
            (And | Or | IAnd | IOr, _) if first == last => Some(first),
            (Not | Neg, _) => undoes(op),
            (ToBits, _) => undoes(FromBits),
            (FromBits, _) => undoes(ToBits),
            _ => None,
        }
    }
}

impl<A: Access> Domain for Trace<'_, A> {
    fn constant(ty: Type, bits: u32) -> Self {
        Self { builder: None, word: bits, ty }
    }

    fn primitive(op: Primitive, args: &[Self]) -> Self {
        let ty = op.result().unwrap_or(args[args.len() - 1].ty);
        let Some(builder) = args.iter().find_map(|arg| arg.builder) else {
            return Self::constant(ty, Scalar::primitive(op, &Self::constants(args)).0);
        };
        let mut args: ArrayVec<Self, 3> = args.iter().copied().collect();
        if builder.optimises {
            if op.commutes() {
                args.sort_by_key(|arg| (arg.builder.is_none(), arg.word));
            }
            if let Some(simpler) = Self::simplify(op, &args) {
                return simpler;
            }
        }
        builder.merge(Kind::Primitive(op), &args, ty)
    }

    fn function(function: Function, args: &[Self]) -> Self {
        match args.iter().find_map(|arg| arg.builder) {
            None => Self::constant(function.result(), Scalar::function(function, &Self::constants(args)).0),
            Some(builder) if A::KEEPS_FUNCTIONS => builder.merge(Kind::Function(function), args, function.result()),
            Some(_) => expand(function, args),
        }
    }
}

type Key<A> = (Kind<A>, Args<Value>, Type);

/// A graph in the making.
pub(crate) struct Builder<A> {
    nodes: RefCell<Vec<Node<A>>>,
    known: RefCell<FxHashMap<Key<A>, Value>>,
    /// The statements of the innermost open region.
    block: RefCell<Block>,
    optimises: bool,
    /// Where new nodes come from; `None` takes the Rust caller's line.
    location: Cell<Option<Location>>,
    /// The Rust files that such lines are in.
    rust_files: RefCell<Vec<PathBuf>>,
}

/// A region whose body is being recorded.
#[must_use]
pub(crate) struct Open<R> {
    region: R,
    /// The statements before it in the block round it.
    before: Block,
    first_node: usize,
}

impl<A: Access> Builder<A> {
    /// A builder whose nodes take the location last given to [`Self::set_location`].
    pub fn new() -> Self {
        Self { location: Cell::new(Some(Location::default())), ..Self::for_rust(Vec::new()) }
    }

    /// A builder whose nodes take their Rust caller's line. It adds to `files`.
    pub fn for_rust(files: Vec<PathBuf>) -> Self {
        Self {
            nodes: RefCell::default(),
            known: RefCell::default(),
            block: RefCell::default(),
            optimises: true,
            location: Cell::new(None),
            rust_files: files.into(),
        }
    }

    /// The same, but recording every operation as it comes, to test the optimisations against.
    #[cfg(test)]
    pub fn unoptimised(self) -> Self {
        Self { optimises: false, ..self }
    }

    pub fn set_location(&self, location: Location) {
        self.location.set(Some(location));
    }

    pub fn rust_files(&self) -> Vec<PathBuf> {
        self.rust_files.borrow().clone()
    }

    /// How many nodes there are so far.
    pub fn size(&self) -> usize {
        self.nodes.borrow().len()
    }

    /// The accesses among the nodes from the `first` on.
    pub fn accesses_since(&self, first: usize) -> Vec<A> {
        let access = |node: &Node<A>| if let Kind::Access(access) = node.kind { Some(access) } else { None };
        self.nodes.borrow()[first..].iter().filter_map(access).collect()
    }

    /// Records an access with at most one result.
    #[track_caller]
    pub fn access<'a>(&'a self, access: A, args: &[Trace<'a, A>], ty: Type) -> Trace<'a, A> {
        if access.is_ordered() {
            self.append(Kind::Access(access), args, ty)
        } else {
            self.merge(Kind::Access(access), args, ty)
        }
    }

    /// Records an access with four results.
    #[track_caller]
    pub fn access4<'a>(&'a self, access: A, args: &[Trace<'a, A>], ty: Type) -> [Trace<'a, A>; 4] {
        let whole = self.access(access, args, ty);
        let mut parts = [whole; 4];
        for (n, part) in (0..).zip(&mut parts) {
            *part = self.merge(Kind::Part(n), &[whole], ty);
        }
        parts
    }

    /// Starts work that matters only in the lanes of `condition`.
    pub fn begin_if(&self, condition: Bool<Trace<'_, A>>) -> Open<If> {
        self.open(If { condition: self.value(condition.0), needs_helpers: false, body: Block::new() })
    }

    pub fn end_if(&self, open: Open<If>) {
        let (branch, body) = self.close(open);
        self.block.borrow_mut().push(Statement::If(Box::new(If { body, ..branch })));
    }

    /// Starts a [`Loop`] whose variables start as `first`, the condition first, and gives the variables.
    pub fn begin_loop<'a>(&'a self, first: &[Trace<'a, A>]) -> (Open<Loop>, Vec<Trace<'a, A>>) {
        let starts: Vec<_> = first.iter().map(|&first| (Kind::Phi, self.values(&[first]), first.ty)).collect();
        let variables: Vec<_> = starts.into_iter().map(|start| self.push(start)).collect();
        let traces = variables.iter().zip(first).map(|(&variable, first)| self.trace(variable, first.ty)).collect();
        (self.open(Loop { variables, body: Block::new() }), traces)
    }

    /// Ends a loop whose variables take the `next` values. Nothing that its body made may be used afterwards.
    pub fn end_loop(&self, open: Open<Loop>, next: &[Trace<'_, A>]) {
        for (variable, &next) in open.region.variables.iter().zip(next) {
            let next = self.value(next);
            self.nodes.borrow_mut()[variable.index()].args.push(next);
        }
        let (repeated, body) = self.close(open);
        self.block.borrow_mut().push(Statement::Loop(Box::new(Loop { body, ..repeated })));
    }

    fn open<R>(&self, region: R) -> Open<R> {
        Open { region, before: self.block.take(), first_node: self.size() }
    }

    /// Gives a region's body. Its nodes may not have run, so later ones are not merged with them.
    fn close<R>(&self, Open { region, before, first_node }: Open<R>) -> (R, Block) {
        for node in &self.nodes.borrow()[first_node..] {
            self.known.borrow_mut().remove(&(node.kind, node.args.clone(), node.ty));
        }
        (region, self.block.replace(before))
    }

    /// The graph that computes `outputs`, without dead code.
    pub fn finish<'a>(&'a self, outputs: &[Trace<'a, A>]) -> Graph<A> {
        let outputs = outputs.iter().map(|&output| self.value(output)).collect();
        let mut graph = Graph { nodes: self.nodes.take(), body: self.block.take(), outputs };
        if self.optimises {
            graph.prune();
            if graph.has_loops() {
                graph.unmask_variables();
                graph.prune();
            }
        }
        debug_assert_eq!(graph.verify(), Ok(()), "\n{graph}");
        graph
    }

    #[track_caller]
    fn value(&self, trace: Trace<'_, A>) -> Value {
        match trace.as_constant() {
            Some(bits) => Value(self.merge(Kind::Const(bits), &[], trace.ty).word),
            None => Value(trace.word),
        }
    }

    #[track_caller]
    fn values(&self, args: &[Trace<'_, A>]) -> Args<Value> {
        args.iter().map(|&arg| self.value(arg)).collect()
    }

    /// The operand of `trace`, if `trace` is `op` of it.
    fn operand_of(&self, trace: Trace<'_, A>, op: Primitive) -> Option<Trace<'_, A>> {
        let nodes = self.nodes.borrow();
        let node = &nodes[trace.word as usize];
        (node.kind == Kind::Primitive(op)).then(|| self.trace(node.args[0], nodes[node.args[0].index()].ty))
    }

    fn trace(&self, value: Value, ty: Type) -> Trace<'_, A> {
        Trace { builder: Some(self), word: value.0, ty }
    }

    #[track_caller]
    fn merge(&self, kind: Kind<A>, args: &[Trace<'_, A>], ty: Type) -> Trace<'_, A> {
        let key = (kind, self.values(args), ty);
        if let Some(&value) = self.known.borrow().get(&key) {
            return self.trace(value, ty);
        }
        let value = self.push(key.clone());
        if self.optimises || key.1.is_empty() {
            self.known.borrow_mut().insert(key, value);
        }
        self.trace(value, ty)
    }

    #[track_caller]
    fn append(&self, kind: Kind<A>, args: &[Trace<'_, A>], ty: Type) -> Trace<'_, A> {
        self.trace(self.push((kind, self.values(args), ty)), ty)
    }

    #[track_caller]
    fn push(&self, (kind, args, ty): Key<A>) -> Value {
        let caller = std::panic::Location::caller();
        // The compiler names a built-in kernel's file by way of `src/..`.
        let location = self.location.get().unwrap_or_else(|| Location {
            file: intern(&mut self.rust_files.borrow_mut(), caller.file().replace("src/../", "").into()) as u32,
            line: caller.line(),
            node: None,
        });
        let mut nodes = self.nodes.borrow_mut();
        let value = Value(nodes.len() as u32);
        nodes.push(Node { kind, args, ty, location });
        self.block.borrow_mut().extend((kind != Kind::Phi).then_some(Statement::Node(value)));
        value
    }
}
