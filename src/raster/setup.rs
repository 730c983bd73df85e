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
use crate::simd::{Isa, LANES, Native, Packing};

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

/// The first and the last pixel of a box.
type Pixels = [[i32; 2]; 2];

/// Sets up the triangles of one call.
pub(super) struct Setup<'a> {
    call: &'a Call<'a>,
    viewport: &'a Viewport<Scalar>,
    /// How far a sample can be from its pixel's centre, in subpixels.
    reach: i32,
    /// The first and the last pixel that may change.
    bounds: Pixels,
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

    /// Whether a triangle of this [`signed_area`] is neither culled nor degenerate.
    #[inline(always)]
    fn faces_us(&self, area: i64) -> bool {
        ((area > 0) & self.draws[0]) | ((area < 0) & self.draws[1])
    }

    /// The pixels whose samples a triangle may cover, and whether there are any.
    #[inline(always)]
    fn pixels(&self, positions: [[i32; 2]; 3]) -> (Pixels, bool) {
        let [(left, right), (top, bottom)] = unrolled!([0, 1], |axis| {
            let [a, b, c] = unrolled!([0, 1, 2], |n| positions[n][axis]);
            let first = (a.min(b).min(c) + (SUBPIXELS / 2 - 1 - self.reach)) >> SUBPIXELS.ilog2();
            let last = (a.max(b).max(c) + (self.reach - SUBPIXELS / 2)) >> SUBPIXELS.ilog2();
            (first.max(self.bounds[0][axis]), last.min(self.bounds[1][axis]))
        });
        ([[left, top], [right, bottom]], (right - left) | (bottom - top) >= 0)
    }

    #[inline(never)]
    fn clip(&mut self, shaded: Shaded, vertices: [u32; 3]) {
        for piece in fan(&self.viewport.clip(vertices.map(|vertex| shaded.clip_position(vertex)))) {
            let positions = piece.map(|vertex| vertex.corner.position);
            let (area, (pixels, any)) = (signed_area(positions), self.pixels(positions));
            if self.faces_us(area) && any {
                let varying =
                    |index, corner: usize| piece[corner].mix(vertices.map(|vertex| shaded.varying(index, vertex)));
                self.add(area, pixels, piece.map(|vertex| vertex.corner), varying, |index| {
                    shaded.varying(index, vertices[0])
                });
            }
        }
    }

    /// `varying` gives a varying's value at a corner, and `flat` its value if it is flat.
    #[inline(always)]
    fn add(
        &mut self,
        area: i64,
        pixels: Pixels,
        corners: [Corner; 3],
        varying: impl Fn(usize, usize) -> f32,
        flat: impl Fn(usize) -> f32,
    ) {
        let [[left, top], [right, bottom]] = pixels;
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

        let [first, last] = unrolled!([0, 1], |end| unrolled!([0, 1], |axis| pixels[end][axis] >> TILE.ilog2()));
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
        // Which triangles survive a test is hard to predict, so each test lists them with no branch on it.
        let (mut survivors, mut boxes) = ([Survivor::default(); GROUP], [(0, Pixels::default()); GROUP]);
        for group in triangles.chunks(GROUP) {
            let mut facing = 0;
            for indices in group {
                let vertices = unrolled!([0, 1, 2], |n| indices[n] - first);
                let [a, b, c] = unrolled!([0, 1, 2], |n| shaded.outcode(vertices[n]));
                let survivor = &mut survivors[facing % GROUP];
                (survivor.vertices, survivor.area) = (vertices, 0);
                if a | b | c == 0 {
                    survivor.area = signed_area(unrolled!([0, 1, 2], |n| shaded.position(vertices[n])));
                    facing += usize::from(setup.faces_us(survivor.area));
                } else {
                    facing += usize::from(a & b & c == 0);
                }
            }
            let mut visible = 0;
            for (index, Survivor { vertices, area }) in survivors[..facing].iter().enumerate() {
                if *area == 0 {
                    boxes[visible % GROUP].0 = index;
                    visible += 1;
                    continue;
                }
                let (pixels, any) = setup.pixels(unrolled!([0, 1, 2], |n| shaded.position(vertices[n])));
                boxes[visible % GROUP] = (index, pixels);
                visible += usize::from(any);
            }
            for &(index, pixels) in &boxes[..visible] {
                let Survivor { vertices, area } = &survivors[index % GROUP];
                if *area == 0 {
                    setup.clip(shaded, *vertices);
                    continue;
                }
                // A large frame's records are written to memory that is not in cache.
                let end = setup.records.words().as_ptr_range().end;
                unrolled!([16, 17], |line| isa.prefetch(end.wrapping_add(line * LANES)));
                let corners = unrolled!([0, 1, 2], |n| shaded.corner(vertices[n]));
                setup.add(
                    *area,
                    pixels,
                    corners,
                    |index, corner| shaded.varying(index, vertices[corner]),
                    |index| shaded.varying(index, vertices[0]),
                );
            }
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Survivor {
    vertices: [u32; 3],
    /// As from [`signed_area`], or 0 for a triangle that must be clipped first.
    area: i64,
}
