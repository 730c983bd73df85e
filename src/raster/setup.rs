//! Turns shaded vertices into triangle records, and sorts those into tiles.

use super::clip::{Corner, SUBPIXELS, Viewport, fan};
use super::record::{self, Header};
use super::tile::TILE;
use super::triangle::{Edge, Triangle, face, is_culled, pixel_centre, signed_area};
use super::vertex::Shaded;
use crate::Samples;
use crate::ir::Interpolation;
use crate::math::Scalar;
use crate::pipeline::Call;
use crate::simd::Packing;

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

/// Sets up the triangles of one call.
pub(super) struct Setup<'a> {
    call: &'a Call<'a>,
    viewport: &'a Viewport<Scalar>,
    /// How far a sample can be from its pixel's centre, in subpixels.
    reach: i32,
    records: &'a mut Vec<u32>,
    bins: &'a mut Bins,
    /// Sums over the triangles kept: their number, their boxes' sides, and their areas, in pixels.
    count: f32,
    sides: f32,
    area: f32,
}

impl<'a> Setup<'a> {
    pub fn new(
        call: &'a Call,
        viewport: &'a Viewport<Scalar>,
        samples: Samples,
        records: &'a mut Vec<u32>,
        bins: &'a mut Bins,
    ) -> Self {
        let reach = samples.offsets().as_flattened().iter().copied().fold(0, i32::max);
        Self { call, viewport, reach, records, bins, count: 0.0, sides: 0.0, area: 0.0 }
    }

    /// The cheaper way to fill the triangles so far, if any is to be filled.
    pub fn packing(&self) -> Option<Packing> {
        /// What a vector of separate quads costs, in whole stamps.
        const QUADS_COST: f32 = 1.4;
        // About how many lanes the blocks of this side take that the triangles touch.
        let lanes = |side: f32| self.area + (side - 1.0) * self.sides + (side - 1.0) * (side - 1.0) * self.count;
        (self.count > 0.0).then(|| if lanes(2.0) * QUADS_COST < lanes(4.0) { Packing::Quads } else { Packing::Whole })
    }

    #[inline(always)]
    pub fn triangle(&mut self, shaded: Shaded, vertices: [u32; 3]) {
        match vertices.map(|vertex| shaded.outcode(vertex)) {
            [a, b, c] if a | b | c == 0 => self.unclipped(
                vertices.map(|vertex| shaded.corner(vertex)),
                shaded.varyings(vertices).map(|values| (values, values[0])),
            ),
            [a, b, c] if a & b & c == 0 => self.clip(shaded, vertices),
            _ => {}
        }
    }

    #[inline(never)]
    fn clip(&mut self, shaded: Shaded, vertices: [u32; 3]) {
        for piece in fan(&self.viewport.clip(vertices.map(|vertex| shaded.clip_position(vertex)))) {
            let varyings = shaded.varyings(vertices).map(|values| (piece.map(|vertex| vertex.mix(values)), values[0]));
            self.unclipped(piece.map(|vertex| vertex.corner), varyings);
        }
    }

    /// `varyings` gives each one's values at the corners, and its value if it is flat.
    #[inline(always)]
    fn unclipped(&mut self, corners: [Corner; 3], varyings: impl Iterator<Item = ([f32; 3], f32)>) {
        let Call { state, program, bounds, .. } = self.call;
        let positions = corners.map(|corner| corner.position);
        let area = signed_area(positions);
        let face = face(area, self.call.mirrored);
        let span = |axis: usize| {
            let [a, b, c] = positions.map(|position| position[axis] - SUBPIXELS / 2);
            let first = (a.min(b).min(c) - self.reach + SUBPIXELS - 1) >> SUBPIXELS.ilog2();
            let last = (a.max(b).max(c) + self.reach) >> SUBPIXELS.ilog2();
            (first.max(bounds.origin[axis] as i32), last.min((bounds.origin[axis] + bounds.size[axis]) as i32 - 1))
        };
        let ((left, right), (top, bottom)) = (span(0), span(1));
        if (area == 0) | is_culled(face, state.cull) | (left > right) | (top > bottom) {
            return;
        }

        let triangle = Triangle::new(corners, area, state);
        let start = self.records.len();
        self.records.resize(start + record::words(program.varyings.len()), 0);
        let words = &mut self.records[start..];
        Header {
            positions: triangle.positions,
            pixels: [[left, top], [right, bottom]].map(|pixel| pixel.map(|n| n as u16)),
        }
        .write(words);
        words[record::FACE] = face as u32;
        for (word, coefficient) in record::PLANES.into_array().into_iter().zip(triangle.planes.into_array()) {
            words[word] = coefficient.to_bits();
        }
        for ((words, interpolation), (values, flat)) in
            words[record::varying(0)..].as_chunks_mut::<3>().0.iter_mut().zip(&program.varyings).zip(varyings)
        {
            *words = if *interpolation == Interpolation::Flat { [flat; 3] } else { triangle.varying(values) }
                .map(f32::to_bits);
        }

        let (width, height) = ((right - left + 1) as f32, (bottom - top + 1) as f32);
        self.count += 1.0;
        self.sides += width + height;
        self.area += (area.abs() as f32 * (0.5 / (SUBPIXELS * SUBPIXELS) as f32)).min(width * height);

        let [first, last] = [[left, top], [right, bottom]].map(|pixel| pixel.map(|n| n >> TILE.ilog2()));
        if first == last {
            self.bins.add(first, start as u32);
        } else {
            self.bin_large(triangle.positions, first, last, start as u32);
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
