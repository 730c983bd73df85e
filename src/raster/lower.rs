//! Rewrites a kernel's graph in terms of [`Port`]s, with the sampler and the functions expanded.

use std::cell::RefCell;

use super::inputs::{derivative_lanes, read_texture};
use crate::Simd;
use crate::ir::{Axis, Builder, Graph, Input, Kind, Program, Trace, intern};
use crate::math::{Bool, Domain, Float, Int, Type};
use crate::simd::{Buffer, LANES, Packing, Port, Routine, Vector};
use crate::texture::{Layout, Memory, Sampler};

pub(super) type Word<'a> = Trace<'a, Port>;

/// All that code depends on of a texture.
pub(super) type TextureKey = (Layout, Sampler);

/// A routine in the making.
pub(super) struct Lowering {
    builder: Builder<Port>,
    tables: RefCell<Vec<Vector>>,
    pub packing: Packing,
    /// How many words of the pipeline's own precede the program's uniforms.
    own_uniforms: usize,
}

impl Lowering {
    pub fn new(packing: Packing, own_uniforms: usize) -> Self {
        Self { builder: Builder::new(), tables: RefCell::default(), packing, own_uniforms }
    }

    /// Compiles what was recorded, for `uniforms` words after the pipeline's own.
    pub fn finish(&self, uniforms: usize, simd: Simd) -> Routine {
        Routine::new(&self.builder.finish(&[]), self.tables.take(), self.own_uniforms + uniforms, self.packing, simd)
    }

    pub fn float(&self, port: Port) -> Float<Word<'_>> {
        Float(self.builder.access(port, &[], Type::Float))
    }

    pub fn int(&self, port: Port) -> Int<Word<'_>> {
        Int(self.builder.access(port, &[], Type::Int))
    }

    /// The port that has `word(lane)` in each lane.
    pub fn lanes(&self, word: impl FnMut(usize) -> u32) -> Port {
        Port::Lanes(self.table(std::array::from_fn(word)))
    }

    fn table(&self, words: [u32; LANES]) -> u32 {
        intern(&mut self.tables.borrow_mut(), Vector(words)) as u32
    }

    pub fn swizzle<'a>(&'a self, word: Word<'a>, lanes: [u8; 4]) -> Word<'a> {
        self.builder.access(Port::Swizzle(lanes), &[word], word.ty())
    }

    pub fn store<'a>(&'a self, plane: usize, word: Word<'a>) {
        self.builder.access(Port::Store(plane as u16), &[word], word.ty());
    }

    /// The first four words of the element at `index`, among `count` that take `stride` bytes each.
    pub fn fetch<'a>(&'a self, from: Buffer, stride: usize, count: u32, index: Int<Word<'a>>) -> [Int<Word<'a>>; 4] {
        let address = self.builder.access(Port::Address(count - 1), &[index.0], Type::Int);
        self.builder.access4(Port::Fetch { from, stride: stride as u8 }, &[address], Type::Int).map(Int)
    }

    /// Skips all that follows for vectors with no lane `alive`.
    pub fn retire_unless<'a>(&'a self, alive: Bool<Word<'a>>) {
        self.builder.access(Port::Retire, &[alive.0], Type::Bool);
    }

    fn derivative<'a>(&'a self, word: Word<'a>, axis: Axis, fine: bool) -> Float<Word<'a>> {
        let [to, from] = derivative_lanes(axis, fine).map(|lanes| Float(self.swizzle(word, lanes)));
        to - from
    }

    fn any_in_quad<'a>(&'a self, lanes: Bool<Word<'a>>) -> Bool<Word<'a>> {
        let spread = |flags: Int<Word<'a>>, lanes| flags | Int(self.swizzle(flags.0, lanes));
        Int::from(0).lt([[1, 0, 3, 2], [2, 3, 0, 1]].into_iter().fold(lanes.select(1.into(), 0.into()), spread))
    }

    /// The lanes that run a loop again. A quad stops once it has nothing left to draw, or only
    /// discarded lanes would go on, so that a loop need only end for fragments that matter.
    fn repeats<'a>(&'a self, condition: Bool<Word<'a>>, alive: Bool<Word<'a>>, kept: Bool<Word<'a>>) -> Bool<Word<'a>> {
        let wanted = if kept.0.as_constant().is_some() { kept } else { self.any_in_quad(condition & kept) };
        condition & wanted & self.any_in_quad(alive)
    }

    /// The outputs of one of `program`'s stages. `input` gives what only that stage has. Lanes that
    /// are discarded leave `alive`.
    pub fn run<'a>(
        &'a self,
        program: &Program,
        graph: &Graph<Input>,
        textures: &[TextureKey],
        alive: &mut Bool<Word<'a>>,
        input: impl Fn(Input) -> Word<'a>,
    ) -> Vec<Word<'a>> {
        let unused = Word::constant(Type::Int, 0);
        let mut words: Vec<Word> = Vec::with_capacity(graph.nodes.len());
        let mut parts = [unused; 4];
        // The lanes that were not discarded, covered or not.
        let mut kept = Bool::from(true);
        // For each open loop: the node of its first variable, and their next values with the condition last.
        let mut loops: Vec<(_, usize, Vec<Word>)> = Vec::new();
        for (index, node) in graph.nodes.iter().enumerate() {
            self.builder.set_location(node.location);
            let args: arrayvec::ArrayVec<Word, 6> = node.args.iter().map(|arg| words[arg.index()]).collect();
            let word = match node.kind {
                Kind::Const(bits) => Word::constant(node.ty, bits),
                Kind::Primitive(op) => Word::primitive(op, &args),
                Kind::Function(function) => Word::function(function, &args),
                Kind::Access(Input::Uniform { index, component }) => {
                    self.float(Port::Uniform((self.own_uniforms + program.uniform_offset(index, component)) as u32)).0
                }
                Kind::Access(Input::Derivative { axis, fine }) => self.derivative(args[0], axis, fine).0,
                Kind::Access(Input::Sample { texture, lod }) => {
                    let key = textures[usize::from(texture)];
                    // Lanes are alike in a quad, so one measures the step in x while another measures that in y.
                    let steps = [0, 1]
                        .map(|n| Float(self.swizzle(args[n], [1, 2, 1, 2])) - Float(self.swizzle(args[n], [0; 4])));
                    let memory = Texture { lowering: self, texture, layout: key.0 };
                    parts = read_texture(&memory, key, lod, |n| Float(args[n]), &|measure| {
                        let own = measure(steps);
                        [own, Float(self.swizzle(own.0, [1, 0, 3, 2]))]
                    });
                    unused
                }
                Kind::Access(Input::Discard) => {
                    (*alive, kept) = (*alive & !Bool(args[0]), kept & !Bool(args[0]));
                    if loops.is_empty() {
                        self.retire_unless(*alive);
                    }
                    unused
                }
                Kind::Access(other) => input(other),
                Kind::Part(part) => parts[usize::from(part)],
                Kind::Carried => args[0],
                Kind::While => {
                    let count = graph.nodes[..index].iter().rev().take_while(|node| node.kind == Kind::Carried).count();
                    // The new loop has a condition of its own, and two more variables.
                    let starts: Vec<_> =
                        words[index - count..index - 1].iter().copied().chain([alive.0, kept.0]).collect();
                    let body = self.builder.begin_loop(self.repeats(Bool(args[0]), *alive, kept), &starts);
                    words[index - count..].copy_from_slice(&body.values[..count]);
                    words[index - 1] = body.active.0;
                    (*alive, kept) = (Bool(body.values[count - 1]), Bool(body.values[count]));
                    loops.push((body, index - count, words[index - count..].to_vec()));
                    unused
                }
                Kind::Next => {
                    if let Some((_, first, next)) = loops.last_mut() {
                        next[node.args[0].index() - *first] = args[1];
                    }
                    unused
                }
                Kind::End => {
                    if let Some((body, _, mut next)) = loops.pop() {
                        let again = self.repeats(Bool(next.pop().unwrap_or(unused)), *alive, kept);
                        next.extend([alive.0, kept.0]);
                        let last = self.builder.end_loop(body, again, &next);
                        (*alive, kept) = (Bool(last[next.len() - 2]), Bool(last[next.len() - 1]));
                    }
                    unused
                }
            };
            words.push(word);
        }
        graph.outputs.iter().map(|output| words[output.index()]).collect()
    }
}

struct Texture<'a> {
    lowering: &'a Lowering,
    texture: u16,
    layout: Layout,
}

impl<'a> Memory<Word<'a>> for Texture<'a> {
    fn fetch(&self, index: Int<Word<'a>>) -> [Int<Word<'a>>; 4] {
        self.lowering.fetch(Buffer::Texture(self.texture), self.layout.cell.bytes(), self.layout.cells(), index)
    }

    fn look_up(&self, table: [u32; 16], index: Int<Word<'a>>) -> Int<Word<'a>> {
        match index.0.as_constant() {
            Some(index) => (table[index as usize % 16] as i32).into(),
            None => Int(self.lowering.builder.access(Port::LookUp(self.lowering.table(table)), &[index.0], Type::Int)),
        }
    }
}
