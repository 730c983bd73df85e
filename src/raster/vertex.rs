//! The vertex stage, on a run of vertices at a time.

use wide::i32x4;

use super::clip::{Corner, Viewport};
use super::lower::{Lowering, TextureKey, Word};
use crate::ir::{Input, Location, Program};
use crate::math::{Bool, Float, Int, Scalar};
use crate::pipeline::Mesh;
use crate::simd::{
    Batch, Bindings, Buffer, LANES, MemoryOp, PLANE, PLANE_STRIDE, Packing, Routine, Scratch, Simd, Vector,
};

/// The most vertices in a run.
pub(super) const RUN: usize = PLANE * LANES;

// The planes of a run. After the varyings come the inputs.
const CLIP: usize = 0;
const CORNER: usize = 4;
const VARYINGS: usize = 8;

/// The uniforms that precede the program's.
pub(super) fn own_uniforms(
    Viewport { centre: [x, y], half_size: [w, h], guard: [across, up] }: &Viewport<Scalar>,
) -> [u32; 6] {
    [x.0, y.0, w.0, h.0, across.0, up.0].map(|word| word.0)
}

/// What the vertex stage reads for each vertex, in the order of their planes.
fn inputs(program: &Program) -> impl Iterator<Item = Input> {
    program.vertex.accesses().filter(|input| matches!(input, Input::Attribute(..) | Input::VertexId))
}

/// A program's vertex stage, followed by the projection.
pub(super) struct VertexRoutine {
    pub routine: Routine,
    inputs: Vec<Input>,
    first_input: usize,
}

impl VertexRoutine {
    pub fn new(program: &Program, textures: &[TextureKey], simd: Simd) -> Self {
        let mut inputs = Vec::new();
        self::inputs(program).for_each(|input| _ = crate::ir::intern(&mut inputs, input));
        let first_input = VARYINGS + program.varyings.len();
        let lowering = Lowering::new(Packing::Whole, 6);
        let outputs = lowering.run(program, &program.vertex, textures, &mut true.into(), |input| {
            let access =
                MemoryOp::Load((first_input + inputs.iter().take_while(|&&known| known != input).count()) as u16);
            if input == Input::VertexId { lowering.int(access).0 } else { lowering.float(access).0 }
        });
        let pair = |first: u32| [first, first + 1].map(|word| lowering.int(MemoryOp::Uniform(word)));
        let viewport =
            Viewport { centre: pair(0), half_size: pair(2).map(Int::asfloat), guard: pair(4).map(Int::asfloat) };
        let clip = [0, 1, 2, 3].map(|n| Float(outputs[n]));
        let (Corner { position: [x, y], depth, inverse_w }, outcode) = (viewport.project(clip), viewport.outcode(clip));
        // A vertex outside the clip volume has no depth. In its place are its outcode and a sign bit.
        let corner = [x.0, y.0, outcode.equals(0).select(depth.bits(), outcode | i32::MIN).0, inverse_w.0];
        let planes = outputs[..4].iter().chain(&corner).chain(&outputs[4..]);
        planes.enumerate().for_each(|(plane, &word)| lowering.store(plane, word));
        Self { routine: lowering.finish(program.uniform_words(), simd), inputs, first_input }
    }
}

/// Which of a mesh's vertices are in a run: 1 to [`RUN`] of them.
pub(super) enum Selection<'a> {
    Range(std::ops::Range<usize>),
    List(&'a [u32]),
}

/// A run of shaded vertices.
#[derive(Default)]
pub(super) struct Vertices {
    planes: Vec<Vector>,
    /// The corners and the varyings again, as [`Rows`] reads them.
    rows: Vec<i32x4>,
    batch: Batch,
    scratch: Scratch,
}

impl Vertices {
    pub fn shade(
        &mut self,
        stage: &VertexRoutine,
        bindings: Bindings,
        mesh: &Mesh,
        selection: &Selection,
    ) -> Result<(), Location> {
        // The last group of varyings may run on past the inputs.
        let size = (stage.first_input + stage.inputs.len().max(3)) * PLANE_STRIDE;
        self.planes.resize(self.planes.len().max(size), Vector::default());
        let count = match selection {
            Selection::Range(range) => range.len(),
            Selection::List(list) => list.len(),
        };
        let vectors = count.div_ceil(LANES);
        for (plane, &input) in (stage.first_input..).zip(&stage.inputs) {
            let words: &mut [u32] = bytemuck::cast_slice_mut(&mut self.planes[plane * PLANE_STRIDE..][..vectors]);
            let (used, spare) = words.split_at_mut(count);
            match (input, selection) {
                (Input::Attribute(attribute, n), _) => match (mesh.component(attribute, n), selection) {
                    (Some(values), Selection::Range(range)) => {
                        used.copy_from_slice(bytemuck::cast_slice(&values[range.clone()]))
                    }
                    (Some(values), Selection::List(list)) => {
                        used.iter_mut().zip(*list).for_each(|(word, &index)| *word = values[index as usize].to_bits())
                    }
                    (None, _) => used.fill(Mesh::padding(attribute, n).to_bits()),
                },
                (_, Selection::Range(range)) => {
                    used.iter_mut().zip(range.clone()).for_each(|(word, index)| *word = index as u32)
                }
                (_, Selection::List(list)) => used.copy_from_slice(list),
            }
            // Spare lanes repeat a real vertex, as a loop might not end for another.
            spare.fill(used[0]);
        }
        stage.routine.run_over(vectors, &mut self.batch, bindings, &mut self.planes, &mut self.scratch)?;

        let groups = groups(stage.first_input - VARYINGS);
        self.rows.resize(self.rows.len().max(RUN * groups), i32x4::ZERO);
        for (group, planes) in self.planes[CORNER * PLANE_STRIDE..].chunks(4 * PLANE_STRIDE).take(groups).enumerate() {
            let [a, b, c, d] = [0, 1, 2, 3].map(|n| bytemuck::cast_slice(&planes[n * PLANE_STRIDE..][..vectors]));
            for (rows, (((&a, &b), &c), &d)) in
                self.rows.chunks_exact_mut(4 * groups).zip(a.iter().zip(b).zip(c).zip(d))
            {
                [rows[group], rows[groups + group], rows[2 * groups + group], rows[3 * groups + group]] =
                    i32x4::transpose([a, b, c, d]);
            }
        }
        Ok(())
    }

    pub fn rows(&self) -> &[u32] {
        bytemuck::cast_slice(&self.rows)
    }

    fn float(&self, plane: usize, vertex: u32) -> f32 {
        f32::from_bits(bytemuck::cast_slice(&self.planes[plane * PLANE_STRIDE..])[vertex as usize])
    }

    pub fn clip_position(&self, vertex: u32) -> [f32; 4] {
        [0, 1, 2, 3].map(|n| self.float(CLIP + n, vertex))
    }

    pub fn varying(&self, index: usize, vertex: u32) -> f32 {
        self.float(VARYINGS + index, vertex)
    }
}

/// How many groups of four words a vertex's row has: its corner, then its varyings.
fn groups(varyings: usize) -> usize {
    1 + varyings.div_ceil(4)
}

/// Reads [`Vertices::rows`] in a routine whose records they are.
pub(super) struct Rows<'a> {
    lowering: &'a Lowering,
    groups: usize,
}

impl<'a> Rows<'a> {
    pub fn new(lowering: &'a Lowering, varyings: usize) -> Self {
        Self { lowering, groups: groups(varyings) }
    }

    fn group(&self, group: usize, vertex: Int<Word<'a>>) -> [Int<Word<'a>>; 4] {
        let index = vertex * self.groups as i32 + group as i32;
        self.lowering.fetch(Buffer::Records, size_of::<i32x4>(), (RUN * self.groups) as u32, index)
    }

    /// Meaningful for a vertex inside the clip volume.
    pub fn corner(&self, vertex: Int<Word<'a>>) -> Corner<Word<'a>> {
        let [x, y, depth, inverse_w] = self.group(0, vertex);
        Corner { position: [x, y], depth: depth.asfloat(), inverse_w: inverse_w.asfloat() }
    }

    pub fn varying(&self, index: usize, vertex: Int<Word<'a>>) -> Float<Word<'a>> {
        self.group(1 + index / 4, vertex)[index % 4].asfloat()
    }

    /// Whether any of a triangle's corners may be outside the clip volume, and whether all are outside one of the
    /// `planes`, which are bits of an outcode.
    pub fn clipping(corners: [Corner<Word<'a>>; 3], planes: Int<Word<'a>>) -> [Bool<Word<'a>>; 2] {
        let [a, b, c] = corners.map(|corner| corner.depth.bits());
        [(a | b | c).lt(0), Int::from(0).lt((a & b & c & (planes | i32::MIN)) ^ i32::MIN)]
    }
}
