//! Turns shaded vertices into triangle records, and sorts those into tiles.

use super::clip::{Corner, SUBPIXELS, Viewport, fan};
use super::record::{self, Header, Records};
use super::tile::TILE;
use super::triangle::{Edge, Triangle, face, is_culled, pixel_centre, signed_area};
use super::unrolled;
use super::vertex::Shaded;
use crate::Samples;
use crate::ir::Interpolation;
use crate::math::Scalar;
use crate::pipeline::Call;
use crate::simd::{Isa, Native, Packing};

/// For each tile, the records of the triangles that may touch it, in order.
#[derive(Default)]
pub(super) struct Bins {
    columns: usize,
    lists: Vec<Vec<u32>>,
    /// The tiles whose lists are not empty.
    touched: Vec<u32>,
}

impl Bins {
    /// Empties the bins, and makes one for each tile of an image.
    pub fn reset(&mut self, [columns, rows]: [usize; 2]) {
        self.drain(|_, _| {});
        self.columns = columns;
        self.lists.resize_with(self.lists.len().max(columns * rows), Vec::new);
    }

    /// Empties the bins, showing `take` each tile's index and list.
    pub fn drain(&mut self, mut take: impl FnMut(u32, &[u32])) {
        for tile in self.touched.drain(..) {
            take(tile, &self.lists[tile as usize]);
            self.lists[tile as usize].clear();
        }
    }

    #[inline(always)]
    fn add(&mut self, [column, row]: [i32; 2], record: u32) {
        let tile = row as usize * self.columns + column as usize;
        if self.lists[tile].is_empty() {
            self.touched.push(tile as u32);
        }
        self.lists[tile].push(record);
    }
}

#[derive(Clone, Copy)]
struct Survey {
    /// As from [`signed_area`].
    area: i64,
    /// The first and the last.
    pixels: [[i32; 2]; 2],
}

/// Sets up the triangles of one call.
pub(super) struct Setup<'a> {
    call: &'a Call<'a>,
    viewport: &'a Viewport<Scalar>,
    /// How far a sample can be from its pixel's centre, in subpixels.
    reach: i32,
    /// The first and the last pixel that may change.
    bounds: [[i32; 2]; 2],
    /// Whether clockwise triangles are drawn, and whether the others are.
    draws: [bool; 2],
    records: &'a mut Records,
    bins: &'a mut Bins,
    /// Sums over the triangles kept: their number, their boxes' sides, and their areas, in pixels.
    count: i64,
    sides: i64,
    area: i64,
}

impl<'a> Setup<'a> {
    pub fn new(
        call: &'a Call,
        viewport: &'a Viewport<Scalar>,
        samples: Samples,
        records: &'a mut Records,
        bins: &'a mut Bins,
    ) -> Self {
        let reach = samples.offsets().as_flattened().iter().copied().fold(0, i32::max);
        let bounds = [call.bounds.origin.map(|first| first as i32), call.bounds.end().map(|end| end as i32 - 1)];
        let draws = [1, -1].map(|area| !is_culled(face(area, call.mirrored), call.state.cull));
        Self { call, viewport, reach, bounds, draws, records, bins, count: 0, sides: 0, area: 0 }
    }

    /// The cheaper way to fill the triangles so far, if any is to be filled.
    pub fn packing(&self) -> Option<Packing> {
        /// What a vector of separate quads costs, in whole stamps.
        const QUADS_COST: f32 = 1.4;
        // About how many lanes the blocks of this side take that the triangles touch.
        let lanes = |side: i64| (self.area + (side - 1) * self.sides + (side - 1) * (side - 1) * self.count) as f32;
        (self.count > 0).then(|| if lanes(2) * QUADS_COST < lanes(4) { Packing::Quads } else { Packing::Whole })
    }

    /// The pixels whose samples a triangle may cover, and whether it is to be drawn at all.
    #[inline(always)]
    fn survey(&self, positions: [[i32; 2]; 3]) -> (Survey, bool) {
        let area = signed_area(positions);
        let [(left, right), (top, bottom)] = unrolled!([0, 1], |axis| {
            let [a, b, c] = unrolled!([0, 1, 2], |n| positions[n][axis]);
            let first = (a.min(b).min(c) + (SUBPIXELS / 2 - 1 - self.reach)) >> SUBPIXELS.ilog2();
            let last = (a.max(b).max(c) + (self.reach - SUBPIXELS / 2)) >> SUBPIXELS.ilog2();
            (first.max(self.bounds[0][axis]), last.min(self.bounds[1][axis]))
        });
        let facing = ((area > 0) & self.draws[0]) | ((area < 0) & self.draws[1]);
        (Survey { area, pixels: [[left, top], [right, bottom]] }, facing & (left <= right) & (top <= bottom))
    }

    #[inline(never)]
    fn clip(&mut self, shaded: Shaded, vertices: [u32; 3]) {
        for piece in fan(&self.viewport.clip(vertices.map(|vertex| shaded.clip_position(vertex)))) {
            if let (survey, true) = self.survey(piece.map(|vertex| vertex.corner.position)) {
                let varying =
                    |index, corner: usize| piece[corner].mix(vertices.map(|vertex| shaded.varying(index, vertex)));
                self.add(survey, piece.map(|vertex| vertex.corner), varying, |index| {
                    shaded.varying(index, vertices[0])
                });
            }
        }
    }

    /// `varying` gives a varying's value at a corner, and `flat` its value if it is flat.
    #[inline(always)]
    fn add(
        &mut self,
        survey: Survey,
        corners: [Corner; 3],
        varying: impl Fn(usize, usize) -> f32,
        flat: impl Fn(usize) -> f32,
    ) {
        let Survey { area, pixels: [[left, top], [right, bottom]] } = survey;
        let Call { state, program, mirrored, .. } = self.call;
        let triangle = Triangle::new(corners, area, state);
        let (start, words) = self.records.append(record::words(program.varyings.len()));
        let (fixed, varyings) = words.split_at_mut(record::varying(0));
        Header { positions: triangle.positions, pixels: [[left as u16, top as u16], [right as u16, bottom as u16]] }
            .write(face(area, *mirrored), fixed);
        for n in 0..3 {
            fixed[record::PLANES.depth[n]] = triangle.planes.depth[n].to_bits();
            fixed[record::PLANES.inverse_w[n]] = triangle.planes.inverse_w[n].to_bits();
        }
        for (index, (words, interpolation)) in
            varyings.as_chunks_mut::<3>().0.iter_mut().zip(&program.varyings).enumerate()
        {
            *words = bytemuck::cast(match interpolation {
                Interpolation::Flat => [flat(index); 3],
                _ => triangle.varying(|corner| varying(index, corner)),
            });
        }

        let (width, height) = (i64::from(right - left + 1), i64::from(bottom - top + 1));
        self.count += 1;
        self.sides += width + height;
        self.area += (area.abs() >> (2 * SUBPIXELS.ilog2() + 1)).min(width * height);

        let [first, last] = unrolled!([0, 1], |end| unrolled!([0, 1], |axis| survey.pixels[end][axis] >> TILE.ilog2()));
        if first == last {
            self.bins.add(first, start);
        } else {
            self.bin_large(triangle.positions, first, last, start);
        }
    }

    /// Adds a triangle to those tiles of its box that are not wholly outside an edge.
    #[inline(never)]
    fn bin_large(&mut self, positions: [[i32; 2]; 3], first: [i32; 2], last: [i32; 2], record: u32) {
        let edges = Edge::of(positions);
        let furthest = |tile: i32, slope: i32| match slope > 0 {
            true => pixel_centre((tile + 1) * TILE as i32 - 1) + self.reach,
            false => pixel_centre(tile * TILE as i32) - self.reach,
        };
        for row in first[1]..=last[1] {
            for column in first[0]..=last[0] {
                if edges.iter().all(|edge| edge.at([furthest(column, edge.a), furthest(row, edge.b)]) >= 0) {
                    self.bins.add([column, row], record);
                }
            }
        }
    }
}

/// Triangles whose vertices are all in one run.
pub(super) struct Chunk<'a, 'b> {
    pub setup: &'a mut Setup<'b>,
    pub shaded: Shaded<'a>,
    pub triangles: &'a [[u32; 3]],
    /// The index that the run's first vertex has in `triangles`.
    pub first: u32,
}

impl Native for Chunk<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        const GROUP: usize = 64;
        let Self { setup, shaded, triangles, first } = self;
        // Which triangles survive is hard to predict, so they are first listed with no branch on that.
        let mut survivors = [([0; 3], Survey { area: 0, pixels: [[0; 2]; 2] }, false); GROUP];
        for group in triangles.chunks(GROUP) {
            let mut count = 0;
            for indices in group {
                let vertices = unrolled!([0, 1, 2], |n| indices[n] - first);
                let [a, b, c] = unrolled!([0, 1, 2], |n| shaded.outcode(vertices[n]));
                if a | b | c == 0 {
                    let (survey, drawn) = setup.survey(unrolled!([0, 1, 2], |n| shaded.position(vertices[n])));
                    survivors[count % GROUP] = (vertices, survey, true);
                    count += usize::from(drawn);
                } else if a & b & c == 0 {
                    (survivors[count % GROUP].0, survivors[count % GROUP].2) = (vertices, false);
                    count += 1;
                }
            }
            for (vertices, survey, inside) in &survivors[..count] {
                if *inside {
                    let end = setup.records.words().as_ptr_range().end;
                    isa.prefetch(end.wrapping_add(256));
                    isa.prefetch(end.wrapping_add(272));
                    let corners = unrolled!([0, 1, 2], |n| shaded.corner(vertices[n]));
                    setup.add(
                        *survey,
                        corners,
                        |index, corner| shaded.varying(index, vertices[corner]),
                        |index| shaded.varying(index, vertices[0]),
                    );
                } else {
                    setup.clip(shaded, *vertices);
                }
            }
        }
    }
}
