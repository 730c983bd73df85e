//! Finds which samples of a tile each triangle covers, a stamp at a time, and runs the routine on them.
//!
//! Edge functions are exact. At a sample, an edge's value is `a·x + b·y + c` in subpixels; from
//! pixel to pixel it steps by multiples of 256, so its low 8 bits never change its sign and are
//! shifted off. Slopes are below 2^23, so over a tile it then changes by less than 2^30. Clamping
//! its start to ±2^30 keeps every sign, and all that follows fits 32 bits.
//!
//! How many stamps a triangle touches is hard to predict. So the stamps of many triangles are
//! first listed, and then tested in one loop.

use wide::{f32x4, u16x16};

use super::clip::SUBPIXELS;
use super::fragment::tag;
use super::layout::{STAMP, STAMPS, TILE, lane_position};
use super::occlusion::{BAND, Depths, hidden};
use super::record::Header;
use super::triangle::{Edge, offset_from, pixel_centre};
use super::unrolled::unrolled;
use crate::bits::Bits;
use crate::ir::Location;
use crate::simd::{
    Batch, Bindings, Isa, LANES, Lengths, Native, PLANE, PLANE_STRIDE, Routine, Scratch, Tag, Vector, prefetch, table,
};

const SIDE: i32 = STAMP as i32;
/// Each lane's column and row in its stamp.
const POSITIONS: [[i32; LANES]; 2] = table!(2, |axis| table!(LANES, |lane| lane_position(lane)[axis] as i32));
/// Each stamp's first pixel in its tile, as integers and as floats.
const CORNERS: [[i32; 2]; PLANE] =
    table!(PLANE, |stamp| [(stamp % STAMPS * STAMP) as i32, (stamp / STAMPS * STAMP) as i32]);
const OFFSETS: [[f32; 4]; PLANE] =
    table!(PLANE, |stamp| [CORNERS[stamp][0] as f32, CORNERS[stamp][1] as f32, 0.0, 0.0]);
/// Both again, as pairs of 16-bit numbers.
const PAIRED_POSITIONS: [i32; LANES] = table!(LANES, |lane| POSITIONS[0][lane] | POSITIONS[1][lane] << 16);
const PAIRED_CORNERS: [i32; PLANE] = table!(PLANE, |stamp| CORNERS[stamp][0] | CORNERS[stamp][1] << 16);
/// The first pixel of each stamp of a row.
const COLUMNS: [i32; STAMPS] = table!(STAMPS, |stamp| (stamp * STAMP) as i32);
/// For a box of each width in stamps, less one, its first stamps counted from its corner.
const BOXES: [[u16; 16]; STAMPS] =
    table!(STAMPS, |more| table!(16, |n| (n / (more + 1) * STAMPS + n % (more + 1)) as u16));

/// A box of up to this many stamps is listed whole: sorting them would cost more than testing each.
const SMALL: i32 = 9;
/// The most triangles, and about the most stamps, that are listed at once.
const TRIANGLES: usize = 32;
const LISTED: usize = 256;

/// The memory in which a tile is drawn.
#[derive(Default)]
pub(super) struct Workspace {
    pub planes: Vec<Vector>,
    pub batch: Batch,
    pub scratch: Scratch,
    listing: Listing,
}

/// The triangles of one range in one tile.
pub(super) struct Work<'a> {
    pub records: &'a [u32],
    /// The tile's first pixel.
    pub tile: [i32; 2],
    /// The first and the last pixel of the tile that may change, unless all of the image may.
    pub scissor: Option<[[i32; 2]; 2]>,
    /// The plane of depths that hides what is behind it, if any does.
    pub occluder: Option<usize>,
    pub routine: &'a Routine,
    pub bindings: Bindings<'a>,
    pub workspace: &'a mut Workspace,
}

/// Queues the work's stamps `WHOLE`, or else as quads, and runs each full batch.
///
/// A quad joins the queue for its corner of the stamp. So a vector never holds one place twice, and
/// each pixel's fragments stay in order.
pub(super) struct Fill<'a, const SAMPLES: usize, const WHOLE: bool> {
    work: Work<'a>,
    samples: [[i32; 2]; SAMPLES],
    /// Whether all the listed triangles' slopes fit 16 bits.
    are_short: bool,
}

/// A triangle as one tile sees it.
#[derive(Clone, Copy, Default)]
struct Placed {
    /// Of the tile's first pixel from the anchor, in the first two lanes.
    offset: f32x4,
    /// With nothing but its record.
    tag: Tag,
    /// Each edge's change for a step of a pixel to the right, and for one down. Edges take three lanes of four.
    slopes: [[i32; 4]; 2],
    /// The same as pairs of 16-bit numbers, if they fit.
    paired_slopes: [i32; 4],
    /// Each edge at each sample of the tile's first pixel.
    starts: [[i32; 4]; 4],
}

impl Placed {
    /// Each edge's change from the tile's first pixel to the lanes' pixels.
    #[inline(always)]
    fn changes<I: Isa>(&self, isa: I, [x, y]: [I::Ints; 2]) -> [I::Ints; 3] {
        unrolled!([0, 1, 2], |n| isa.splat(self.slopes[0][n]) * x + isa.splat(self.slopes[1][n]) * y)
    }
}

/// The lanes in which no edge is negative.
#[inline(always)]
fn inside<I: Isa>(isa: I, starts: &[i32; 4], changes: &[I::Ints; 3]) -> u16 {
    let [a, b, c] = unrolled!([0, 1, 2], |n| isa.splat(starts[n]) + changes[n]);
    !isa.sign_bits(a | b | c)
}

/// Stamps that wait to be tested. Its memory is kept from one range to the next.
struct Listing {
    triangles: [Placed; TRIANGLES],
    /// Each is an index of `triangles` in the high byte, and a stamp in the low one. There is room
    /// for four more rows of stamps.
    stamps: [u16; LISTED + 4 * STAMPS],
    /// Those that cover any sample, and what they cover by sample.
    covering: [(u16, [u16; 4]); LISTED + 4 * STAMPS],
}

impl Default for Listing {
    fn default() -> Self {
        Self { triangles: Default::default(), stamps: [0; _], covering: [(0, [0; 4]); _] }
    }
}

impl<const SAMPLES: usize, const WHOLE: bool> Native for Fill<'_, SAMPLES, WHOLE> {
    type Output = Result<(), Location>;

    #[inline(always)]
    fn run<I: Isa>(mut self, isa: I) -> Self::Output {
        /// How many triangles ahead a record is asked for. A large frame's records are not in cache.
        const AHEAD: usize = 12;
        let Work { records, tile, bindings: Bindings { records: words, .. }, .. } = self.work;
        let (mut lengths, mut listed) = (Lengths::default(), 0);
        for (index, &record) in records.iter().enumerate() {
            if let Some(&later) = records.get(index + AHEAD) {
                unrolled!([0, LANES], |word| prefetch(words.as_ptr().wrapping_add(later as usize + word)));
            }
            let slot = index % TRIANGLES;
            if slot == 0 || listed > LISTED {
                self.test_listed(isa, &mut listed, &mut lengths)?;
            }
            let Header { positions, pixels } = Header::read(&words[record as usize..]);
            // Until the slots are used again, the list may hold any of their triangles.
            self.are_short = self.place(slot, record, positions) & (self.are_short | (slot == 0));
            let [[left, top], [right, bottom]] =
                unrolled!([0, 1], |end| unrolled!([0, 1], |axis| (i32::from(pixels[end][axis]) - tile[axis])
                    .clamp(0, TILE as i32 - 1)
                    / SIDE));
            let entry = |row: i32| (slot * PLANE + row as usize * STAMPS) as u16;
            let count = (right - left + 1) * (bottom - top + 1);
            if count <= SMALL {
                let stamps = u16x16::from_array(BOXES[(right - left) as usize % STAMPS]) + (entry(top) + left as u16);
                self.work.workspace.listing.stamps[listed..][..16].copy_from_slice(&stamps.to_array());
                listed += count as usize;
                continue;
            }

            // Sets of stamps are bits, for four rows of the tile at a time.
            let columns = ((2u64 << right) - (1 << left)) * 0x0001_0001_0001_0001;
            let sets = self.classify(isa, slot, top, bottom);
            for (row, [touched, covered]) in (top..bottom + 1).step_by(BAND).zip(sets) {
                let mut in_box = columns & (u64::MAX >> (STAMPS as i32 * (3 - (bottom - row).min(3))));
                let Placed { offset, tag, .. } = self.work.workspace.listing.triangles[slot];
                if let Some(plane) = self.work.occluder {
                    let stored = &self.work.workspace.planes[plane * PLANE_STRIDE + row as usize * STAMPS..];
                    let band =
                        Depths::of(&words[record as usize..], [tile[0], tile[1] + row * SIDE], [TILE, BAND * STAMP]);
                    in_box &= !hidden(isa, band.nearest, stored, in_box & touched);
                }
                // A few covered stamps are tested like the rest, which keeps the list long.
                let covered = if (in_box & covered).count_ones() >= 8 && self.work.scissor.is_none() {
                    in_box & covered
                } else {
                    0
                };
                if covered != 0 || listed > LISTED {
                    self.test_listed(isa, &mut listed, &mut lengths)?;
                }
                for stamp in Bits(covered) {
                    self.queue(
                        &mut lengths,
                        (offset, tag),
                        (row as usize * STAMPS + stamp) % PLANE,
                        [u16::MAX; SAMPLES],
                    )?;
                }
                for stamp in Bits(in_box & touched & !covered) {
                    self.work.workspace.listing.stamps[listed] = entry(row) + stamp as u16;
                    listed += 1;
                }
            }
        }
        self.test_listed(isa, &mut listed, &mut lengths)?;
        self.work.flush(lengths)
    }
}

impl<'a, const SAMPLES: usize, const WHOLE: bool> Fill<'a, SAMPLES, WHOLE> {
    pub fn new(work: Work<'a>, samples: [[i32; 2]; SAMPLES]) -> Self {
        Self { work, samples, are_short: true }
    }

    /// Tells whether the triangle's slopes fit 16 bits.
    #[inline(always)]
    fn place(&mut self, slot: usize, record: u32, positions: [[i32; 2]; 3]) -> bool {
        let (tile, edges) = (self.work.tile, Edge::of(positions));
        let placed = &mut self.work.workspace.listing.triangles[slot];
        let [x, y] = offset_from(positions[0], tile);
        (placed.offset, placed.tag) = (f32x4::from_array([x, y, 0.0, 0.0]), Tag { record, ..Tag::default() });
        let mut reach = 0;
        for (n, edge) in edges.iter().enumerate() {
            (placed.slopes[0][n], placed.slopes[1][n], placed.paired_slopes[n]) =
                (edge.a, edge.b, (edge.a & 0xffff) | edge.b << 16);
            reach |= (edge.a + 0x8000) | (edge.b + 0x8000);
            for (starts, [right, down]) in placed.starts.iter_mut().zip(self.samples) {
                let point = [pixel_centre(tile[0]) + right, pixel_centre(tile[1]) + down];
                starts[n] = (edge.at(point) >> SUBPIXELS.ilog2()).clamp(-1 << 30, 1 << 30) as i32;
            }
        }
        reach >> 16 == 0
    }

    /// For each four rows of stamps from `top` to `bottom`, those that no edge is wholly outside of, and those that
    /// all edges are wholly inside. Rows below give anything.
    #[inline(always)]
    fn classify<I: Isa>(&self, isa: I, slot: usize, top: i32, bottom: i32) -> [[u64; 2]; STAMPS / 4] {
        let placed = &self.work.workspace.listing.triangles[slot];
        let bounds = unrolled!([i32::max as fn(i32, i32) -> i32, i32::min], |extreme| unrolled!([0, 1, 2, 3], |n| {
            let start =
                placed.starts[..SAMPLES].iter().fold(placed.starts[0][n], |start, sample| extreme(start, sample[n]));
            start + (extreme(placed.slopes[0][n], 0) + extreme(placed.slopes[1][n], 0)) * (SIDE - 1)
        }));
        let mut changes = placed.changes(isa, [isa.ints(COLUMNS), isa.splat(top * SIDE)]);
        let down = unrolled!([0, 1, 2], |n| isa.splat(placed.slopes[1][n] * SIDE));
        let mut all = [[0; 2]; STAMPS / 4];
        for sets in &mut all[..=(bottom - top) as usize % STAMPS / 4] {
            for step in 0..4 {
                *sets = unrolled!([0, 1], |set| sets[set]
                    | u64::from(inside(isa, &bounds[set], &changes)) << (STAMPS * step));
                changes = unrolled!([0, 1, 2], |n| changes[n] + down[n]);
            }
        }
        all
    }

    /// Queues what the listed stamps cover, and empties the list.
    #[inline(always)]
    fn test_listed<I: Isa>(&mut self, isa: I, listed: &mut usize, lengths: &mut Lengths) -> Result<(), Location> {
        let count = match (std::mem::take(listed), self.work.scissor) {
            (count, None) if self.are_short => self.test(
                isa,
                count,
                #[inline(always)]
                |placed, stamp| {
                    let pixels = isa.splat(PAIRED_CORNERS[stamp]) + isa.ints(PAIRED_POSITIONS);
                    (unrolled!([0, 1, 2], |n| isa.dot16(pixels, isa.splat(placed.paired_slopes[n]))), u16::MAX)
                },
            ),
            (count, scissor) => self.test(
                isa,
                count,
                #[inline(always)]
                |placed, stamp| {
                    let pixels = unrolled!([0, 1], |axis| isa.splat(CORNERS[stamp][axis]) + isa.ints(POSITIONS[axis]));
                    let Some([first, last]) = scissor else { return (placed.changes(isa, pixels), u16::MAX) };
                    let [x, y] = unrolled!([0, 1], |axis| (pixels[axis] + isa.splat(-first[axis]))
                        | (pixels[axis] * isa.splat(-1) + isa.splat(last[axis])));
                    (placed.changes(isa, pixels), !isa.sign_bits(x | y))
                },
            ),
        };
        // In one loop, each stamp would wait for its bits to cross from the vector unit and back.
        for index in 0..count {
            let Listing { triangles, covering, .. } = &self.work.workspace.listing;
            let (entry, coverage) = &covering[index];
            let Placed { offset, tag, .. } = triangles[usize::from(*entry) / PLANE % TRIANGLES];
            self.queue(
                lengths,
                (offset, tag),
                usize::from(*entry) % PLANE,
                std::array::from_fn(|sample| coverage[sample]),
            )?;
        }
        Ok(())
    }

    /// Tests the first `count` listed stamps, and tells how many cover anything. `of_stamp` gives the
    /// edges' changes, and the lanes that may be drawn.
    #[inline(always)]
    fn test<I: Isa>(
        &mut self,
        isa: I,
        count: usize,
        of_stamp: impl Fn(&Placed, usize) -> ([I::Ints; 3], u16),
    ) -> usize {
        let Listing { triangles, stamps, covering } = &mut self.work.workspace.listing;
        let mut kept = 0;
        for &entry in &stamps[..count] {
            let placed = &triangles[usize::from(entry) / PLANE % TRIANGLES];
            let ((changes, allowed), (listed, coverage)) =
                (of_stamp(placed, usize::from(entry) % PLANE), &mut covering[kept]);
            let mut any = 0;
            for (coverage, starts) in coverage[..SAMPLES].iter_mut().zip(&placed.starts) {
                *coverage = allowed & inside(isa, starts, &changes);
                any |= *coverage;
            }
            *listed = entry;
            kept += usize::from(any != 0);
        }
        kept
    }

    /// Queues a stamp of the triangle with this [`Placed::offset`] and [`Placed::tag`].
    #[inline(always)]
    fn queue(
        &mut self,
        lengths: &mut Lengths,
        (offset, triangle): (f32x4, Tag),
        stamp: usize,
        coverage: [u16; SAMPLES],
    ) -> Result<(), Location> {
        let batch = &mut self.work.workspace.batch;
        let (tag, more) = tag(triangle, offset + f32x4::from_array(OFFSETS[stamp]), coverage, stamp as u8);
        if WHOLE {
            batch.push_whole(lengths, 1, tag, more);
        } else {
            batch.push_quads(lengths, coverage.iter().fold(0, |lanes, sample| lanes | sample), tag, more);
        }
        if lengths.is_full() { self.work.flush(std::mem::take(lengths)) } else { Ok(()) }
    }
}

impl Work<'_> {
    #[inline(never)]
    fn flush(&mut self, lengths: Lengths) -> Result<(), Location> {
        let Workspace { planes, batch, scratch, .. } = self.workspace;
        self.routine.run(batch, lengths, self.bindings, planes, scratch)
    }
}
