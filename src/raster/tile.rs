//! The second half of a frame: each tile is cleared, drawn, resolved and copied out while it is in cache.

use std::cell::RefCell;
use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::Vec4;
use rayon::prelude::*;

use super::coverage::{Fill, Listing, Work};
use super::fragment::{Buffers, lane_position};
use super::framebuffer::Rows;
use super::geometry::{Context, Geometry};
use super::unrolled;
use crate::ir::endless_loop;
use crate::simd::{
    Batch, Bindings, Isa, LANES, Lengths, Native, PLANE, PLANE_STRIDE, Packing, Routine, Scratch, Tag, Vector,
    fill_rows, prefetch, prefetch_ends,
};
use crate::{Readback, Rect, Result, Samples, Simd};

/// The side of a tile, in pixels. Its colour and depth take 32 KiB.
pub(super) const TILE: usize = 64;
/// The side of a stamp, which is one vector.
pub(super) const STAMP: usize = 4;
/// The side of a tile, in stamps.
pub(super) const STAMPS: usize = TILE / STAMP;
const _: () = assert!(STAMPS * STAMPS == PLANE);

/// A job's triangles in one tile.
#[derive(Clone, Copy)]
struct Bin<'a> {
    job: &'a Geometry<'a>,
    records: &'a [u32],
}

pub(super) struct Tiles<'a> {
    size: [usize; 2],
    buffers: Buffers,
    clear_color: [u32; 4],
    uses_stencil: bool,
    simd: Simd,
    resolve: Option<Arc<Routine>>,
    /// For each tile, row by row, in draw order.
    bins: Vec<Vec<Bin<'a>>>,
}

#[derive(Default)]
pub(super) struct Workspace {
    pub planes: Vec<Vector>,
    pub batch: Batch,
    pub scratch: Scratch,
    pub listing: Listing,
}

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

/// A tile's part of each row of a buffer.
type Window<'a, T> = ArrayVec<&'a mut [T], TILE>;

/// Cuts a row of tiles, with `width` elements to a row of pixels and `step` to a tile, into windows.
fn windows<T>(band: &mut [T], width: usize, step: usize) -> Vec<Window<'_, T>> {
    let mut windows: Vec<Window<T>> = Vec::new();
    windows.resize_with(if band.is_empty() { 0 } else { width.div_ceil(step) }, Window::new);
    for row in band.chunks_mut(width) {
        windows.iter_mut().zip(row.chunks_mut(step)).for_each(|(window, part)| window.push(part));
    }
    windows
}

impl<'a> Tiles<'a> {
    pub fn new(background: Vec4, context: &Context, jobs: &'a [Geometry], readback: Readback) -> Self {
        let buffers = context.buffers;
        let mut bins = vec![Vec::new(); context.tiles[0] * context.tiles[1]];
        for job in jobs {
            for (tile, range) in &job.lists.tiles {
                bins[*tile as usize]
                    .push(Bin { job, records: &job.lists.binned[range.start as usize..range.end as usize] });
            }
        }
        Self {
            size: context.pass.size.map(|side| side as usize),
            buffers,
            clear_color: buffers.encoding.cleared(background).map(|word| word.0.0),
            uses_stencil: readback.stencil
                || jobs.iter().flat_map(|job| &job.shadings).any(|shading| shading.state.uses_stencil()),
            resolve: (buffers.samples == Samples::Four)
                .then(|| context.routines.resolve.get(buffers, || buffers.resolve(context.simd))),
            simd: context.simd,
            bins,
        }
    }

    pub fn draw(&self, Rows { color, depth, stencil }: Rows) -> Result<()> {
        let (width, pixel) = (self.size[0], 4 * self.buffers.encoding.words());
        let (mut depth, mut stencil) = (depth.chunks_mut(width * TILE), stencil.chunks_mut(width * TILE));
        let bands: Vec<_> = (color.chunks_mut(width * TILE * pixel))
            .map(|color| (color, depth.next().unwrap_or_default(), stencil.next().unwrap_or_default()))
            .collect();
        let draw_band = |(row, ((color, depth, stencil), bins)): (usize, (_, &[Vec<Bin>]))| {
            let (mut depth, mut stencil) = (windows(depth, width, TILE), windows(stencil, width, TILE));
            let (mut depth, mut stencil) = (depth.iter_mut(), stencil.iter_mut());
            let mut color = windows(color, width * pixel, TILE * pixel);
            let tiles: Vec<_> = color.iter_mut().map(|color| (color, depth.next(), stencil.next())).collect();
            tiles.into_par_iter().zip(bins).enumerate().with_max_len(1).try_for_each(
                |(column, ((color, depth, stencil), bins))| {
                    WORKSPACE.with_borrow_mut(|workspace| {
                        self.draw_tile([column, row], bins, workspace, (color, depth, stencil))
                    })
                },
            )
        };
        bands
            .into_par_iter()
            .zip(self.bins.par_chunks(width.div_ceil(TILE)))
            .enumerate()
            .with_max_len(1)
            .try_for_each(draw_band)
    }

    fn draw_tile(
        &self,
        index: [usize; 2],
        bins: &[Bin],
        workspace: &mut Workspace,
        (color, depth, stencil): (&mut Window<u8>, Option<&mut Window<f32>>, Option<&mut Window<u8>>),
    ) -> Result<()> {
        let (buffers, words) = (self.buffers, self.buffers.encoding.words());
        if bins.is_empty() && depth.is_none() && stencil.is_none() {
            let piece = bytemuck::cast(if words == 1 { [self.clear_color[0]; 4] } else { self.clear_color });
            fill_rows(color, |_, _| piece);
            return Ok(());
        }
        prefetch_ends(color);
        self.simd.run(Clear { tiles: self, planes: &mut workspace.planes });
        bins.iter().try_for_each(|bin| self.draw_bin(bin, index.map(|index| (index * TILE) as i32), workspace))?;
        if let Some(routine) = &self.resolve {
            self.simd.run(Resolve { buffers, routine, workspace });
        }

        let plane = |plane: usize| &workspace.planes[plane * PLANE_STRIDE..].as_chunks::<PLANE>().0[0];
        if words == 1 {
            let plane = plane(buffers.color(0, 0));
            fill_rows(color, |x, y| four_pixels(plane, x, y));
        } else {
            let planes = [0, 1, 2, 3].map(|word| plane(buffers.color(0, word)));
            fill_rows(color, |x, y| bytemuck::cast(unrolled!([0, 1, 2, 3], |word| word_at(planes[word], x, y))));
        }
        depth.into_iter().for_each(|depth| copy(plane(buffers.depth(0)), depth, f32::from_bits));
        stencil.into_iter().for_each(|stencil| copy(plane(buffers.stencil(0)), stencil, |word| word as u8));
        Ok(())
    }

    fn draw_bin(&self, &Bin { job, mut records }: &Bin, tile: [i32; 2], workspace: &mut Workspace) -> Result<()> {
        let mut spans = job.lists.spans.as_slice();
        while let Some(&first) = records.first() {
            spans = &spans[spans.partition_point(|span| span.records_end <= first)..];
            let (span, shading) = (&spans[0], &job.shadings[spans[0].shading]);
            let own =
                records.split_off(..records.partition_point(|&record| record < span.records_end)).unwrap_or_default();
            let (uniforms, textures) = (&job.lists.uniforms[span.uniforms.clone()], &shading.bound.textures);
            // With many draws they are not in cache, and finding the coverage hides the wait.
            uniforms.chunks(LANES).for_each(|line| prefetch(line.as_ptr()));
            let work = Work {
                records: own,
                tile,
                scissor: (span.bounds.size != self.size.map(|side| side as u32)).then(|| {
                    let Rect { origin, size } = span.bounds;
                    [[0; 2], size.map(|side| side - 1)]
                        .map(|offset| [0, 1].map(|axis| (origin[axis] + offset[axis]) as i32 - tile[axis]))
                }),
                routine: &shading.routine,
                bindings: Bindings { uniforms, records: job.lists.records.words(), textures },
                workspace,
            };
            let samples = self.buffers.samples.offsets();
            match (samples.first_chunk(), shading.routine.packing()) {
                (None, Packing::Whole) => self.simd.run(Fill::<1, true>::new(work, [[0; 2]])),
                (None, Packing::Quads) => self.simd.run(Fill::<1, false>::new(work, [[0; 2]])),
                (Some(&samples), Packing::Whole) => self.simd.run(Fill::<4, true>::new(work, samples)),
                (Some(&samples), Packing::Quads) => self.simd.run(Fill::<4, false>::new(work, samples)),
            }
            .map_err(|at| endless_loop(shading.bound.program, at))?;
        }
        Ok(())
    }
}

/// The vector of a plane that holds a pixel of the image.
#[inline(always)]
fn stamp_index([x, y]: [usize; 2]) -> usize {
    y % TILE / STAMP * STAMPS + x % TILE / STAMP
}

/// The word of a plane at a pixel of the tile.
#[inline(always)]
fn word_at(plane: &[Vector], x: usize, y: usize) -> u32 {
    const LANE_AT: [[usize; STAMP]; STAMP] = {
        let (mut lanes, mut lane) = ([[0; STAMP]; STAMP], 0);
        while lane < LANES {
            lanes[lane_position(lane)[1]][lane_position(lane)[0]] = lane;
            lane += 1;
        }
        lanes
    };
    plane[stamp_index([x, y])].0[LANE_AT[y % STAMP][x % STAMP]]
}

fn copy<T>(plane: &[Vector], window: &mut Window<T>, convert: impl Fn(u32) -> T) {
    for (y, row) in window.iter_mut().enumerate() {
        row.iter_mut().enumerate().for_each(|(x, value)| *value = convert(word_at(plane, x, y)));
    }
}

/// The 8-bit colours of the `x`th four pixels of a tile's row.
#[inline(always)]
fn four_pixels(plane: &[Vector; PLANE], x: usize, y: usize) -> [u8; 16] {
    // A row of a stamp is two pairs of lanes, one from each of two quads.
    let pairs: &[u64; LANES / 2] = bytemuck::cast_ref(&plane[stamp_index([x * STAMP, y])]);
    let first = (y & 1) | (y & 2) << 1;
    bytemuck::cast([pairs[first], pairs[first + 2]])
}

struct Clear<'a> {
    tiles: &'a Tiles<'a>,
    planes: &'a mut Vec<Vector>,
}

impl Native for Clear<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, _: I) {
        let Tiles { buffers, uses_stencil, clear_color, .. } = *self.tiles;
        self.planes.resize(self.planes.len().max(buffers.planes() * PLANE_STRIDE), Vector::default());
        for sample in 0..buffers.sample_count() {
            let colors = (0..buffers.encoding.words()).map(|word| (buffers.color(sample, word), clear_color[word]));
            for (plane, word) in
                colors.chain([(buffers.depth(sample), 0)]).chain(uses_stencil.then_some((buffers.stencil(sample), 0)))
            {
                for vector in &mut self.planes[plane * PLANE_STRIDE..][..PLANE] {
                    *vector = Vector([word; LANES]);
                }
            }
        }
    }
}

/// Averages the stamps whose samples differ. In the others, the first sample is the answer already.
struct Resolve<'a> {
    buffers: Buffers,
    routine: &'a Routine,
    workspace: &'a mut Workspace,
}

impl Native for Resolve<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, _: I) {
        let Self { buffers, routine, workspace: Workspace { planes, batch, scratch, .. } } = self;
        let mut lengths = Lengths::default();
        for stamp in 0..PLANE {
            let mut differences = 0;
            for word in 0..buffers.encoding.words() {
                let [a, b, c, d] =
                    unrolled!([0, 1, 2, 3], |sample| &planes[buffers.color(sample, word) * PLANE_STRIDE + stamp].0);
                for lane in 0..LANES {
                    differences |= (a[lane] ^ b[lane]) | (a[lane] ^ c[lane]) | (a[lane] ^ d[lane]);
                }
            }
            batch.push_whole(
                &mut lengths,
                u16::from(differences != 0),
                Tag { place: stamp as u16, ..Tag::default() },
                None,
            );
            if lengths.is_full() || stamp + 1 == PLANE {
                // Only a loop can fail, and this routine has none.
                _ = routine.run(batch, std::mem::take(&mut lengths), Bindings::default(), planes, scratch);
            }
        }
    }
}
