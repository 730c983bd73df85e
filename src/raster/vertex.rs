//! The vertex stage, on a run of vertices at a time.

use super::clip::{Corner, Viewport};
use super::lower::{Lowering, TextureKey};
use super::unrolled;
use crate::ir::{Input, Location, Program};
use crate::math::{Float, Int, Scalar};
use crate::simd::{Batch, Bindings, LANES, Lengths, PLANE, PLANE_STRIDE, Packing, Port, Routine, Scratch, Tag, Vector};
use crate::{Mesh, Simd};

/// The most vertices in a run.
pub(super) const RUN: usize = PLANE * LANES;

// The planes of a run. After the varyings come the inputs.
const OUTCODE: usize = 0;
const POSITION: usize = 1;
const DEPTH: usize = 3;
const INVERSE_W: usize = 4;
const CLIP: usize = 5;
const VARYINGS: usize = 9;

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
            let port = Port::Load((first_input + inputs.iter().take_while(|&&known| known != input).count()) as u16);
            if input == Input::VertexId { lowering.int(port).0 } else { lowering.float(port).0 }
        });
        let pair = |first: u32| [first, first + 1].map(|word| lowering.int(Port::Uniform(word)));
        let viewport =
            Viewport { centre: pair(0), half_size: pair(2).map(Int::asfloat), guard: pair(4).map(Int::asfloat) };
        let clip = [0, 1, 2, 3].map(|n| Float(outputs[n]));
        let ([x, y], depth, inverse_w) = viewport.project(clip);
        let placed = [viewport.outcode(clip).0, x.0, y.0, depth.0, inverse_w.0];
        placed.iter().chain(&outputs).enumerate().for_each(|(plane, &word)| lowering.store(plane, word));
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
        let size = (stage.first_input + stage.inputs.len()) * PLANE_STRIDE;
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
        let mut lengths = Lengths::default();
        for vector in 0..vectors {
            self.batch.push_whole(&mut lengths, 1, Tag { place: vector as u16, ..Tag::default() }, None);
            if lengths.is_full() || vector + 1 == vectors {
                stage.routine.run(
                    &mut self.batch,
                    std::mem::take(&mut lengths),
                    bindings,
                    &mut self.planes,
                    &mut self.scratch,
                )?;
            }
        }
        Ok(())
    }

    /// The results, for a program with this many varyings.
    pub fn shaded(&self, varyings: usize) -> Shaded<'_> {
        let planes = bytemuck::cast_slice::<_, u32>(&self.planes).as_chunks().0;
        let (fixed, rest) = planes.split_first_chunk().unwrap_or_else(|| unreachable!("`shade` makes the planes"));
        Shaded { fixed, varyings: &rest[..varyings] }
    }
}

type Plane = [u32; PLANE_STRIDE * LANES];

/// The results of a run, by a vertex's place in it.
#[derive(Clone, Copy)]
pub(super) struct Shaded<'a> {
    fixed: &'a [Plane; VARYINGS],
    varyings: &'a [Plane],
}

impl Shaded<'_> {
    #[inline(always)]
    fn word(self, plane: usize, vertex: u32) -> u32 {
        self.fixed[plane][vertex as usize % RUN]
    }

    /// As from [`Viewport::outcode`].
    #[inline(always)]
    pub fn outcode(self, vertex: u32) -> u32 {
        self.word(OUTCODE, vertex)
    }

    /// Meaningful if the outcode is 0, as is [`Self::corner`].
    #[inline(always)]
    pub fn position(self, vertex: u32) -> [i32; 2] {
        unrolled!([0, 1], |axis| self.word(POSITION + axis, vertex) as i32)
    }

    #[inline(always)]
    pub fn corner(self, vertex: u32) -> Corner {
        let [depth, inverse_w] = unrolled!([DEPTH, INVERSE_W], |plane| f32::from_bits(self.word(plane, vertex)));
        Corner { position: self.position(vertex), depth, inverse_w }
    }

    pub fn clip_position(self, vertex: u32) -> [f32; 4] {
        [0, 1, 2, 3].map(|n| f32::from_bits(self.word(CLIP + n, vertex)))
    }

    #[inline(always)]
    pub fn varying(self, index: usize, vertex: u32) -> f32 {
        f32::from_bits(self.varyings[index][vertex as usize % RUN])
    }
}
