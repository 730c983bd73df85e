//! Runs a graph one node at a time, in any domain, for `N` lanes in step: a vertex, or a quad.

use arrayvec::ArrayVec;

use super::{Graph, Input, Kind, Location, Node, Program};
use crate::Error;
use crate::math::{Domain, Type};

/// The most iterations that one vertex or quad may run, over all its loops.
pub(crate) const MAX_LOOP_ITERATIONS: u32 = 1 << 16;

/// The error for a loop, at `location`, that passed [`MAX_LOOP_ITERATIONS`].
pub(crate) fn endless_loop(program: &Program, location: Location) -> Error {
    Error::new(format!("{}:{}: this loop does not end", program.file(location).display(), location.line))
        .help(format!("a vertex or pixel may run {MAX_LOOP_ITERATIONS} loop iterations in all"))
}

/// What gives an [`Input`] its meaning.
pub(crate) trait Environment<D, const N: usize> {
    /// The parts of `input` in each lane. Most inputs have one, the first.
    fn access(&mut self, input: Input, args: &[[D; N]], location: Location) -> [[D; N]; 4];

    /// Whether a loop with this condition runs again.
    fn repeats(&mut self, condition: [D; N]) -> bool;

    /// Sees, and may change, the result of each primitive and function.
    fn computed(&mut self, _node: &Node<Input>, _args: &[[D; N]], _result: &mut [D; N]) {}
}

/// Leaves each node's result in `values`, or gives the location of a loop that does not end.
pub(crate) fn interpret<D: Domain, const N: usize>(
    graph: &Graph<Input>,
    environment: &mut impl Environment<D, N>,
    values: &mut Vec<[D; N]>,
) -> Result<(), Location> {
    let blank = [D::constant(Type::Float, 0); N];
    values.resize(graph.nodes.len(), blank);
    let mut parts = [blank; 4];
    let (mut next, mut iterations) = (0, 0);
    while let Some(node) = graph.nodes.get(next) {
        let index = next;
        next += 1;
        let args: ArrayVec<[D; N], 6> = node.args.iter().map(|arg| values[arg.index()]).collect();
        let lane = |lane: usize| args.iter().map(|arg| arg[lane]).collect::<ArrayVec<D, 3>>();
        match node.kind {
            Kind::Const(bits) => values[index] = [D::constant(node.ty, bits); N],
            Kind::Primitive(op) => {
                values[index] = std::array::from_fn(|n| D::primitive(op, &lane(n)));
                environment.computed(node, &args, &mut values[index]);
            }
            Kind::Function(function) => {
                values[index] = std::array::from_fn(|n| D::function(function, &lane(n)));
                environment.computed(node, &args, &mut values[index]);
            }
            Kind::Access(input) => {
                parts = environment.access(input, &args, node.location);
                values[index] = parts[0];
            }
            Kind::Part(n) => values[index] = parts[usize::from(n)],
            Kind::Carried => values[index] = args[0],
            Kind::While if environment.repeats(args[0]) => {
                iterations += 1;
                if iterations > MAX_LOOP_ITERATIONS {
                    return Err(node.location);
                }
            }
            Kind::While => {
                let ends_it = |node: &Node<Input>| node.kind == Kind::End && node.args[0].index() == index;
                next += graph.nodes[next..].iter().take_while(|node| !ends_it(node)).count() + 1;
            }
            Kind::Next => values[node.args[0].index()] = args[1],
            Kind::End => next = node.args[0].index(),
        }
    }
    Ok(())
}
