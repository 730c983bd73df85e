//! Turns shaded vertices into triangle records: in lanes, and one at a time for those that are clipped.

use super::bins::Bins;
use super::clip::{Corner, SUBPIXELS, Viewport, fan, planes_in_force};
use super::lower::Lowering;
use super::record::{self, HEADER, Header, Records};
use super::triangle::{Triangle, face, is_culled, signed_area};
use super::vertex::{Rows, Vertices};
use crate::ir::Interpolation;
use crate::math::{Bool, Domain, Float, Int, Scalar};
use crate::pipeline::{Call, Samples};
use crate::simd::{Batch, Bindings, LANES, MemoryOp, PLANE_STRIDE, Packing, Routine, Scratch, Simd, Vector};

/// How many triangles are set up at once. Their planes stay in the first-level cache.
const GROUP: usize = 16 * LANES;

// The planes of a group.
const INDICES: usize = 0;
const FATE: usize = 3;
const SAVING: usize = 4;
const RECORD: usize = 5;

// The fates of a triangle, beside 0 for one that is dropped.
const DRAWN: i32 = 1;
const CLIPPED: i32 = 2;

/// What setup depends on, beside the triangle.
#[derive(Clone, Copy)]
struct Rules<D> {
    /// How far a sample can be from its pixel's centre, in subpixels.
    reach: Int<D>,
    /// The first and the last pixel that may change.
    bounds: [[Int<D>; 2]; 2],
    /// Whether clockwise triangles are drawn, and whether the others are.
    draws: [Bool<D>; 2],
    mirrored: Bool<D>,
    offset: [Float<D>; 2],
    /// The clip planes that count, as bits of an outcode.
    planes: Int<D>,
}

/// [`Rules`] as uniforms.
type Words<D> = [Int<D>; 11];

fn rule_words(call: &Call, samples: Samples) -> Words<Scalar> {
    let reach = samples.offsets().as_flattened().iter().copied().fold(0, i32::max);
    let ([left, top], [right, bottom]) =
        (call.bounds.origin.map(|first| first as i32), call.bounds.end().map(|end| end as i32 - 1));
    let [clockwise, others] = [true, false].map(|way| i32::from(!is_culled(face(way, call.mirrored), call.state.cull)));
    let [factor, units] = [call.state.offset_factor, call.state.offset_units].map(|number| number.to_bits() as i32);
    let planes = planes_in_force(call.state.zclip);
    [reach, left, top, right, bottom, clockwise, others, call.mirrored.into(), factor, units, planes].map(Int::from)
}

/// A triangle's place on the screen.
struct Placed<D> {
    corners: [Corner<D>; 3],
    area: Float<D>,
    /// The first and the last pixel whose samples it may cover.
    pixels: [[Int<D>; 2]; 2],
    /// Whether there are any, and it is not culled.
    is_drawn: Bool<D>,
}

impl<D: Domain> Rules<D> {
    fn new([reach, left, top, right, bottom, clockwise, others, mirrored, factor, units, planes]: Words<D>) -> Self {
        Self {
            reach,
            bounds: [[left, top], [right, bottom]],
            draws: [clockwise.equals(1), others.equals(1)],
            mirrored: mirrored.equals(1),
            offset: [factor.asfloat(), units.asfloat()],
            planes,
        }
    }

    fn place(&self, corners: [Corner<D>; 3]) -> Placed<D> {
        let area = signed_area(corners.map(|corner| corner.position));
        let [(left, right), (top, bottom)] = [0, 1].map(|axis| {
            let [a, b, c] = corners.map(|corner| corner.position[axis]);
            let first = (a.min(b).min(c) + (SUBPIXELS / 2 - 1 - self.reach)) >> SUBPIXELS.ilog2() as i32;
            let last = (a.max(b).max(c) + (self.reach - SUBPIXELS / 2)) >> SUBPIXELS.ilog2() as i32;
            (first.max(self.bounds[0][axis]), last.min(self.bounds[1][axis]))
        });
        let faces_us = (area.gt(0.0) & self.draws[0]) | (area.lt(0.0) & self.draws[1]);
        let is_drawn = faces_us & Int::from(-1).lt((right - left) | (bottom - top));
        Placed { corners, area, pixels: [[left, top], [right, bottom]], is_drawn }
    }

    /// The words of a record. `ordered` gives a varying's values at the triangle's corners, in its order, and
    /// `flat` the value of one that is flat.
    fn record(
        &self,
        placed: &Placed<D>,
        varyings: &[Interpolation],
        ordered: impl Fn(&Triangle<D>, usize) -> [Float<D>; 3],
        flat: impl Fn(usize) -> Float<D>,
    ) -> Vec<D> {
        let is_clockwise = placed.area.gt(0.0);
        let triangle = Triangle::new(placed.corners, is_clockwise, self.offset);
        let varyings = varyings.iter().enumerate().map(|(index, interpolation)| match interpolation {
            Interpolation::Flat => [flat(index); 3],
            _ => triangle.varying(ordered(&triangle, index)),
        });
        record::words(&triangle, placed.pixels, is_clockwise.select(self.mirrored, !self.mirrored), varyings).collect()
    }
}

impl<D: Domain> Placed<D> {
    /// About how many lanes' work it saves to fill it as separate quads, and not as whole stamps.
    fn saving(&self) -> Float<D> {
        /// What a vector of separate quads costs, in whole stamps.
        const QUADS_COST: f32 = 1.4;
        let [width, height] = [0, 1].map(|axis| (self.pixels[1][axis] - self.pixels[0][axis] + 1).to_float());
        let area = (self.area.abs() / (2 * SUBPIXELS * SUBPIXELS) as f32).lesser(width * height);
        // The blocks of a side that it touches take about area + (side - 1) (width + height) + (side - 1)² lanes.
        area.mul_add(1.0 - QUADS_COST, (width + height).mul_add(3.0 - QUADS_COST, 9.0 - QUADS_COST))
    }
}

/// The routine that sets up triangles with these varyings. Its records are the vertices' [`Rows`].
pub(super) fn compile(varyings: &[Interpolation], simd: Simd) -> Routine {
    let lowering = Lowering::new(Packing::Whole, size_of::<Words<Scalar>>() / 4);
    let rules = Rules::new(std::array::from_fn(|word| lowering.int(MemoryOp::Uniform(word as u32))));
    let rows = Rows::new(&lowering, varyings.len());
    let indices = [0, 1, 2].map(|corner| lowering.int(MemoryOp::Load((INDICES + corner) as u16)));

    let corners = indices.map(|vertex| rows.corner(vertex));
    let (placed, [is_outside, is_unseen]) = (rules.place(corners), Rows::clipping(corners, rules.planes));
    let is_drawn = placed.is_drawn & !is_outside;
    let fate = is_drawn.select(Int::from(DRAWN), (is_outside & !is_unseen).select(CLIPPED.into(), 0.into()));
    lowering.store(FATE, fate.0);
    lowering.early_out_unless(is_drawn);

    let ordered = |triangle: &Triangle<_>, index| triangle.order.of(indices).map(|vertex| rows.varying(index, vertex));
    let record = rules.record(&placed, varyings, ordered, |index| rows.varying(index, indices[0]));
    lowering.store(SAVING, placed.saving().0);
    (RECORD..).zip(record).for_each(|(plane, word)| lowering.store(plane, word));
    lowering.finish(0, simd)
}

/// Memory that setup works in.
#[derive(Default)]
pub(super) struct Workspace {
    uniforms: Vec<u32>,
    planes: Vec<Vector>,
    batch: Batch,
    scratch: Scratch,
}

/// Sets up the triangles of one call.
pub(super) struct Setup<'a> {
    varyings: &'a [Interpolation],
    routine: &'a Routine,
    viewport: &'a Viewport<Scalar>,
    rules: Rules<Scalar>,
    workspace: &'a mut Workspace,
    out: Output<'a>,
}

/// Where records go.
pub(super) struct Output<'a> {
    pub records: &'a mut Records,
    pub bins: &'a mut Bins,
    /// The sum of [`Placed::saving`].
    pub saving: f32,
    /// How many of them are back faces.
    pub back_faces: usize,
}

impl Output<'_> {
    #[inline(always)]
    fn add(&mut self, words: impl ExactSizeIterator<Item = u32>, header: &Header, reach: i32, saving: f32) {
        let (start, record) = self.records.append(words.len());
        record.iter_mut().zip(words).for_each(|(out, word)| *out = word);
        self.back_faces += usize::from(record::is_back(record));
        self.bins.add(header, reach, start);
        self.saving += saving;
    }
}

impl<'a> Setup<'a> {
    /// `routine` is from [`compile`].
    pub fn new(
        call: &'a Call,
        routine: &'a Routine,
        viewport: &'a Viewport<Scalar>,
        samples: Samples,
        workspace: &'a mut Workspace,
        out: Output<'a>,
    ) -> Self {
        let (words, varyings) = (rule_words(call, samples), &call.program.varyings);
        workspace.uniforms.clear();
        workspace.uniforms.extend(words.map(|word| word.0.0));
        routine.extend_uniforms(&mut workspace.uniforms, 0);
        let size = (RECORD + record::varying(varyings.len())) * PLANE_STRIDE;
        workspace.planes.resize(workspace.planes.len().max(size), Vector::default());
        Self { varyings, routine, viewport, rules: Rules::new(words), workspace, out }
    }

    /// The cheaper way to fill the triangles so far.
    pub fn packing(&self) -> Packing {
        if self.out.saving > 0.0 { Packing::Quads } else { Packing::Whole }
    }

    /// How many of the triangles so far are back faces.
    pub fn back_faces(&self) -> usize {
        self.out.back_faces
    }

    /// See [`Bins::take_spread`].
    pub fn take_spread(&mut self) -> usize {
        self.out.bins.take_spread()
    }

    /// Adds `triangles`, in which the first of the `vertices` has the index `first`.
    pub fn add(&mut self, vertices: &Vertices, triangles: &[[u32; 3]], first: u32) {
        let (len, reach) = (record::varying(self.varyings.len()), self.rules.reach.get());
        for group in triangles.chunks(GROUP) {
            let Workspace { uniforms, planes, batch, scratch } = self.workspace;
            if let [a, b, c, ..] = &mut planes_of_words(planes)[INDICES..] {
                for (n, indices) in (0..GROUP).zip(group) {
                    (a[n], b[n], c[n]) = (indices[0] - first, indices[1] - first, indices[2] - first);
                }
            }
            let bindings = Bindings { uniforms, records: vertices.rows(), textures: &[] };
            // Only a loop can fail, and this routine has none.
            _ = self.routine.run_over(group.len().div_ceil(LANES), batch, bindings, planes, scratch);

            // Which triangles are left is hard to predict, so they are listed with no branch on it.
            let (planes, mut left, mut count) = (&*planes_of_words(planes), [0; GROUP], 0);
            for (n, &fate) in planes[FATE][..group.len()].iter().enumerate() {
                left[count % GROUP] = n as u8;
                count += usize::from(fate != 0);
            }
            let record = &planes[RECORD..][..len];
            for n in left[..count].iter().map(|&n| usize::from(n)) {
                if planes[FATE][n] == DRAWN as u32 {
                    let header = Header::read(&std::array::from_fn::<_, HEADER, _>(|word| record[word][n]));
                    self.out.add(
                        record.iter().map(|plane| plane[n]),
                        &header,
                        reach,
                        f32::from_bits(planes[SAVING][n]),
                    );
                } else {
                    let corners = group[n].map(|index| index - first);
                    clip(&self.rules, self.varyings, self.viewport, vertices, corners, &mut self.out);
                }
            }
        }
    }
}

fn planes_of_words(planes: &mut [Vector]) -> &mut [[u32; PLANE_STRIDE * LANES]] {
    bytemuck::cast_slice_mut::<_, u32>(planes).as_chunks_mut().0
}

#[inline(never)]
fn clip(
    rules: &Rules<Scalar>,
    varyings: &[Interpolation],
    viewport: &Viewport<Scalar>,
    vertices: &Vertices,
    corners: [u32; 3],
    out: &mut Output,
) {
    let values = |index| corners.map(|vertex| vertices.varying(index, vertex));
    for piece in fan(&viewport.clip(corners.map(|vertex| vertices.clip_position(vertex)), rules.planes.get())) {
        let placed = rules.place(piece.map(|vertex| vertex.corner));
        if placed.is_drawn.get() {
            let ordered =
                |triangle: &Triangle<_>, index| triangle.order.of(piece.map(|vertex| vertex.mix(values(index)).into()));
            let words = rules.record(&placed, varyings, ordered, |index| values(index)[0].into());
            let words: &[u32] = bytemuck::cast_slice(&words);
            out.add(words.iter().copied(), &Header::read(words), rules.reach.get(), placed.saving().get());
        }
    }
}
