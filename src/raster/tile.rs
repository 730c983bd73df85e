//! The second half of a frame: each tile is cleared, drawn, resolved and copied out while it is in cache.

use std::cell::RefCell;
use std::sync::Arc;

use arrayvec::ArrayVec;
use rayon::prelude::*;

use super::coverage::stamps;
use super::fragment::{Buffers, lane_position, tag};
use super::framebuffer::Rows;
use super::geometry::{Context, Geometry};
use super::merge::Encoding;
use super::record::Header;
use super::triangle::offset_from;
use crate::ir::{Location, endless_loop};
use crate::simd::{Batch, Bindings, LANES, PLANE, PLANE_STRIDE, Packing, Routine, Scratch, Vector};
use crate::{Readback, Rect, Result, Samples, Target};

/// The side of a tile, in pixels. Its colour and depth take 32 KiB.
pub(super) const TILE: usize = 64;
/// The side of a stamp, which is one vector.
pub(super) const STAMP: usize = 4;
const STAMPS: usize = TILE / STAMP;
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
    resolve: Option<Arc<Routine>>,
    /// For each tile, row by row, in draw order.
    bins: Vec<Vec<Bin<'a>>>,
}

#[derive(Default)]
struct Workspace {
    planes: Vec<Vector>,
    batch: Batch,
    scratch: Scratch,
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
    pub fn new(target: &Target, context: &Context, jobs: &'a [Geometry], readback: Readback) -> Self {
        let buffers = context.buffers;
        let mut bins = vec![Vec::new(); context.tiles[0] * context.tiles[1]];
        for job in jobs {
            for (tile, range) in &job.lists.tiles {
                bins[*tile as usize]
                    .push(Bin { job, records: &job.lists.binned[range.start as usize..range.end as usize] });
            }
        }
        Self {
            size: target.size.map(|side| side as usize),
            buffers,
            clear_color: Encoding::clear_color(target).map(|word| word.0.0),
            uses_stencil: readback.stencil
                || jobs.iter().flat_map(|job| &job.shadings).any(|shading| shading.state.uses_stencil()),
            resolve: (buffers.samples == Samples::Four)
                .then(|| context.routines.resolve.get(buffers, || buffers.resolve(context.simd))),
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
        if bins.is_empty() && depth.is_none() && stencil.is_none() && words == 1 {
            color.iter_mut().for_each(|row| row.as_chunks_mut().0.fill(self.clear_color[0].to_ne_bytes()));
            return Ok(());
        }
        self.clear(&mut workspace.planes);
        let first = index.map(|index| (index * TILE) as i32);
        let tile = [first, first.map(|pixel| pixel + TILE as i32 - 1)];
        bins.iter().try_for_each(|bin| self.draw_bin(bin, tile, workspace))?;
        if let Some(routine) = &self.resolve {
            self.resolve(routine, workspace);
        }

        let plane = |plane: usize| &workspace.planes[plane * PLANE_STRIDE..][..PLANE];
        if words == 1 {
            copy_bytes(plane(buffers.color(0, 0)), color);
        } else {
            let planes = [0, 1, 2, 3].map(|word| plane(buffers.color(0, word)));
            for (y, row) in color.iter_mut().enumerate() {
                for (x, pixel) in row.as_chunks_mut::<16>().0.iter_mut().enumerate() {
                    *pixel = bytemuck::cast(planes.map(|plane| word_at(plane, x, y)));
                }
            }
        }
        depth.into_iter().for_each(|depth| copy(plane(buffers.depth(0)), depth, f32::from_bits));
        stencil.into_iter().for_each(|stencil| copy(plane(buffers.stencil(0)), stencil, |word| word as u8));
        Ok(())
    }

    fn clear(&self, planes: &mut Vec<Vector>) {
        let buffers = self.buffers;
        planes.resize(planes.len().max(buffers.planes() * PLANE_STRIDE), Vector::default());
        let mut fill = |plane: usize, word: u32| planes[plane * PLANE_STRIDE..][..PLANE].fill(Vector([word; LANES]));
        for sample in 0..buffers.sample_count() {
            fill(buffers.depth(sample), 0);
            if self.uses_stencil {
                fill(buffers.stencil(sample), 0);
            }
            (0..buffers.encoding.words()).for_each(|word| fill(buffers.color(sample, word), self.clear_color[word]));
        }
    }

    fn draw_bin(&self, &Bin { job, mut records }: &Bin, tile: [[i32; 2]; 2], workspace: &mut Workspace) -> Result<()> {
        let mut spans = job.lists.spans.as_slice();
        while let Some(&first) = records.first() {
            spans = &spans[spans.partition_point(|span| span.records_end <= first)..];
            let (span, shading) = (&spans[0], &job.shadings[spans[0].shading]);
            let fill = Fill {
                tile,
                scissored: span.bounds != Rect { origin: [0, 0], size: self.size.map(|side| side as u32) },
                routine: &shading.routine,
                bindings: Bindings {
                    uniforms: &job.lists.uniforms[span.uniforms.clone()],
                    records: &job.lists.records,
                    textures: &shading.bound.textures,
                },
            };
            let own = records
                .split_off(..records.iter().take_while(|&&record| record < span.records_end).count())
                .unwrap_or_default();
            match (self.buffers.samples.offsets(), shading.routine.packing()) {
                (&[one], Packing::Whole) => fill.triangles::<1, true>(own, &[one], workspace),
                (&[one], Packing::Quads) => fill.triangles::<1, false>(own, &[one], workspace),
                (four, Packing::Whole) => fill.triangles::<4, true>(own, &std::array::from_fn(|n| four[n]), workspace),
                (four, Packing::Quads) => fill.triangles::<4, false>(own, &std::array::from_fn(|n| four[n]), workspace),
            }
            .map_err(|at| endless_loop(shading.bound.program, at))?;
        }
        Ok(())
    }

    /// Averages the stamps whose samples differ. In the others, the first sample is the answer already.
    fn resolve(&self, routine: &Routine, Workspace { planes, batch, scratch }: &mut Workspace) {
        let buffers = self.buffers;
        for stamp in 0..PLANE {
            let at = |sample: usize, word: usize| &planes[buffers.color(sample, word) * PLANE_STRIDE + stamp].0;
            let differences = |word| {
                (0..LANES).fold(0, |bits, lane| {
                    (1..4).fold(bits, |bits, sample| bits | (at(sample, word)[lane] ^ at(0, word)[lane]))
                })
            };
            batch.push(0, (0..buffers.encoding.words()).any(|word| differences(word) != 0), [0; 4], 0, stamp as u8);
            if batch.is_full() || stamp + 1 == PLANE {
                // Only a loop can fail, and this routine has none.
                _ = routine.run(batch, Bindings { uniforms: &[], records: &[], textures: &[] }, planes, scratch);
            }
        }
    }
}

/// One span's work in one tile.
struct Fill<'a> {
    /// The first and the last pixel.
    tile: [[i32; 2]; 2],
    scissored: bool,
    routine: &'a Routine,
    bindings: Bindings<'a>,
}

impl Fill<'_> {
    /// Queues the stamps (if `WHOLE`) or the quads that the triangles cover, and runs each full batch.
    ///
    /// A quad joins the queue for its corner of the stamp. So a vector never holds one place twice,
    /// and each pixel's fragments stay in order.
    #[inline(never)]
    fn triangles<const SAMPLES: usize, const WHOLE: bool>(
        &self,
        records: &[u32],
        samples: &[[i32; 2]; SAMPLES],
        Workspace { planes, batch, scratch }: &mut Workspace,
    ) -> Result<(), Location> {
        for &record in records {
            let header = Header::read(&self.bindings.records[record as usize..]);
            stamps(
                &header,
                self.tile,
                samples,
                self.scissored,
                #[inline(always)]
                |pixel, coverage| {
                    let tag = tag(offset_from(header.positions[0], pixel), coverage);
                    let [column, row] = pixel.map(|n| n as usize % TILE / STAMP);
                    let place = (row * STAMPS + column) as u8;
                    if WHOLE {
                        batch.push(0, coverage != 0, tag, record, place);
                    } else {
                        let lanes = (0..SAMPLES).fold(0, |lanes, sample| lanes | coverage >> (LANES * sample));
                        (0..4).for_each(|quad| batch.push(quad, lanes >> (4 * quad) & 15 != 0, tag, record, place));
                    }
                    if batch.is_full() { self.routine.run(batch, self.bindings, planes, scratch) } else { Ok(()) }
                },
            )?;
        }
        if batch.is_empty() { Ok(()) } else { self.routine.run(batch, self.bindings, planes, scratch) }
    }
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
    plane[y / STAMP * STAMPS + x / STAMP].0[LANE_AT[y % STAMP][x % STAMP]]
}

fn copy<T>(plane: &[Vector], window: &mut Window<T>, convert: impl Fn(u32) -> T) {
    for (y, row) in window.iter_mut().enumerate() {
        row.iter_mut().enumerate().for_each(|(x, value)| *value = convert(word_at(plane, x, y)));
    }
}

/// [`copy`] for 8-bit colour, a stamp's row at a time.
fn copy_bytes(plane: &[Vector], window: &mut Window<u8>) {
    for (y, row) in window.iter_mut().enumerate() {
        let (whole, rest) = row.as_chunks_mut::<{ 4 * STAMP }>();
        // A row of a stamp is two pairs of lanes, one from each of two quads.
        let pair = (y & 1) | (y & 2) << 1;
        for (pixels, stamp) in whole.iter_mut().zip(&plane[y / STAMP * STAMPS..]) {
            let pairs: &[u64; LANES / 2] = bytemuck::cast_ref(stamp);
            *pixels = bytemuck::cast([pairs[pair], pairs[pair + 2]]);
        }
        for (x, pixel) in (whole.len() * STAMP..).zip(rest.as_chunks_mut::<4>().0) {
            *pixel = word_at(plane, x, y).to_ne_bytes();
        }
    }
}
