//! Finds which samples of a tile each triangle covers, a stamp at a time, and runs the routine on them.
//!
//! Edge functions are exact. At a sample, an edge's value is `a·x + b·y + c` in subpixels; from
//! pixel to pixel it steps by multiples of 256, so its low 8 bits never change its sign and are
//! shifted off. Slopes are below 2^23, so over a tile it then changes by less than 2^30. Clamping
//! its start to ±2^30 keeps every sign, and all that follows fits 32 bits.

use wide::f32x4;

use super::clip::SUBPIXELS;
use super::fragment::{lane_position, tag};
use super::record::Header;
use super::tile::{STAMP, STAMPS, TILE, Workspace};
use super::triangle::{Edge, offset_from, pixel_centre};
use super::unrolled;
use crate::ir::Location;
use crate::simd::{Bindings, Isa, LANES, Lengths, Native, PLANE, Routine};

/// The triangles of one span in one tile. They are queued as `WHOLE` stamps, or else as quads.
///
/// A quad joins the queue for its corner of the stamp. So a vector never holds one place twice, and
/// each pixel's fragments stay in order.
pub(super) struct Fill<'a, const SAMPLES: usize, const WHOLE: bool> {
    pub work: Work<'a>,
    pub samples: [[i32; 2]; SAMPLES],
}

pub(super) struct Work<'a> {
    pub records: &'a [u32],
    /// The tile's first pixel.
    pub tile: [i32; 2],
    /// If not, a triangle's box only saves work, and what it covers outside is off the image.
    pub scissored: bool,
    pub routine: &'a Routine,
    pub bindings: Bindings<'a>,
    pub workspace: &'a mut Workspace,
}

impl Work<'_> {
    #[inline(never)]
    fn flush(&mut self, lengths: Lengths) -> Result<(), Location> {
        let Workspace { planes, batch, scratch } = self.workspace;
        self.routine.run(batch, lengths, self.bindings, planes, scratch)
    }
}

/// `std::array::from_fn`, for a constant.
macro_rules! table {
    ($len:expr, |$n:ident| $value:expr) => {{
        let $n = 0;
        let (mut table, mut $n) = ([$value; $len], 0);
        while $n < $len {
            table[$n] = $value;
            $n += 1;
        }
        table
    }};
}

const SIDE: i32 = STAMP as i32;
/// Each lane's column and row in its stamp.
const POSITIONS: [[i32; LANES]; 2] = table!(2, |axis| table!(LANES, |lane| lane_position(lane)[axis] as i32));
/// Each stamp's first pixel in its tile, as integers and as floats.
static CORNERS: [[i32; 2]; PLANE] =
    table!(PLANE, |stamp| [(stamp % STAMPS * STAMP) as i32, (stamp / STAMPS * STAMP) as i32]);
static OFFSETS: [[f32; 4]; PLANE] =
    table!(PLANE, |stamp| [CORNERS[stamp][0] as f32, CORNERS[stamp][1] as f32, 0.0, 0.0]);
/// The first pixel of each stamp of a row.
const COLUMNS: [i32; STAMPS] = table!(STAMPS, |stamp| (stamp * STAMP) as i32);

/// A triangle's three edge functions over one tile.
struct Edges<I: Isa, const SAMPLES: usize> {
    isa: I,
    /// The change of each for a step of a pixel to the right, and for one down, in every lane.
    slopes: [[I::Ints; 2]; 3],
    /// Each at each sample of the tile's first pixel.
    starts: [[I::Ints; 3]; SAMPLES],
}

impl<I: Isa, const SAMPLES: usize> Edges<I, SAMPLES> {
    #[inline(always)]
    fn new(isa: I, edges: &[Edge; 3], tile: [i32; 2], samples: &[[i32; 2]; SAMPLES]) -> Self {
        let mut starts = [[isa.splat(0); 3]; SAMPLES];
        for (start, &sample) in starts.iter_mut().zip(samples) {
            *start = unrolled!([0, 1, 2], |n| isa.splat(Self::start(edges[n], tile, sample)));
        }
        Self { isa, slopes: unrolled!([0, 1, 2], |n| [isa.splat(edges[n].a), isa.splat(edges[n].b)]), starts }
    }

    /// An edge at an offset in subpixels from the centre of the tile's first pixel.
    #[inline(always)]
    fn start(edge: Edge, tile: [i32; 2], [right, down]: [i32; 2]) -> i32 {
        (edge.at([pixel_centre(tile[0]) + right, pixel_centre(tile[1]) + down]) >> SUBPIXELS.ilog2())
            .clamp(-1 << 30, 1 << 30) as i32
    }

    /// Each edge's change from the tile's first pixel to the lanes' pixels.
    #[inline(always)]
    fn changes(&self, x: I::Ints, y: I::Ints) -> [I::Ints; 3] {
        unrolled!([0, 1, 2], |n| self.slopes[n][0] * x + self.slopes[n][1] * y)
    }

    /// The lanes in which no edge is negative.
    #[inline(always)]
    fn inside(&self, starts: &[I::Ints; 3], changes: &[I::Ints; 3]) -> u16 {
        !self.isa.sign_bits((starts[0] + changes[0]) | (starts[1] + changes[1]) | (starts[2] + changes[2]))
    }
}

impl<const SAMPLES: usize, const WHOLE: bool> Native for Fill<'_, SAMPLES, WHOLE> {
    type Output = Result<(), Location>;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) -> Self::Output {
        /// How many triangles ahead a record is asked for. A large frame's records are not in cache.
        const AHEAD: usize = 6;
        let Self { mut work, samples } = self;
        let Work { records, tile, scissored, bindings: Bindings { records: words, .. }, .. } = work;
        let reach = samples.as_flattened().iter().copied().fold(0, i32::max);
        let mut lengths = Lengths::default();
        for (index, &record) in records.iter().enumerate() {
            if let Some(&later) = records.get(index + AHEAD) {
                isa.prefetch(words.as_ptr().wrapping_add(later as usize));
                isa.prefetch(words.as_ptr().wrapping_add(later as usize + LANES));
            }
            let Header { positions, pixels } = Header::read(&words[record as usize..]);
            let first = unrolled!([0, 1], |axis| (i32::from(pixels[0][axis]) - tile[axis]).max(0));
            let last = unrolled!([0, 1], |axis| (i32::from(pixels[1][axis]) - tile[axis]).min(TILE as i32 - 1));
            let [[left, top], [right, bottom]] = unrolled!([first, last], |pixel| [pixel[0] >> 2, pixel[1] >> 2]);
            let sides = Edge::of(positions);
            let edges = Edges::new(isa, &sides, tile, &samples);
            let [x, y] = offset_from(positions[0], tile);
            let offset = f32x4::from_array([x, y, 0.0, 0.0]);
            macro_rules! queue {
                ($stamp:expr, $coverage:expr, $any:expr) => {
                    let (tag, more) =
                        tag(offset + f32x4::from_array(OFFSETS[$stamp % PLANE]), $coverage, $stamp as u16, record);
                    match WHOLE {
                        true => work.workspace.batch.push_whole(&mut lengths, $any, tag, more),
                        false => work.workspace.batch.push_quads(&mut lengths, $any, tag, more),
                    }
                    if lengths.is_full() {
                        work.flush(std::mem::take(&mut lengths))?;
                    }
                };
            }

            macro_rules! test {
                ($stamp:expr) => {
                    let [x, y] =
                        unrolled!([0, 1], |axis| isa.splat(CORNERS[$stamp % PLANE][axis]) + isa.ints(POSITIONS[axis]));
                    let (changes, mut coverage, mut any) = (edges.changes(x, y), [0; SAMPLES], 0);
                    let allowed = if scissored { within(isa, [x, y], first, last) } else { u16::MAX };
                    for (coverage, starts) in coverage.iter_mut().zip(&edges.starts) {
                        *coverage = allowed & edges.inside(starts, &changes);
                        any |= *coverage;
                    }
                    queue!($stamp, coverage, any);
                };
            }

            // Sets of stamps are bits, for four rows of the tile at a time.
            let columns = ((2u64 << right) - (1 << left)) * 0x0001_0001_0001_0001;
            let in_box =
                |row: i32| Stamps { bits: columns & (u64::MAX >> (STAMPS as i32 * (3 - (bottom - row).min(3)))), row };
            if ((right - left + 1) * (bottom - top + 1) <= 4) & (bottom - top < 4) {
                // For a small box, sorting its stamps would cost more than testing each.
                for stamp in in_box(top) {
                    test!(stamp);
                }
                continue;
            }
            // Each edge where it is greatest in the first stamp, and where it is least.
            let [most, least] = unrolled!([1, -1], |sign| unrolled!([0, 1, 2], |n| {
                let corner = unrolled!([sides[n].a, sides[n].b], |slope| if slope * sign > 0 {
                    (SIDE - 1) * SUBPIXELS + reach
                } else {
                    -reach
                });
                isa.splat(Edges::<I, SAMPLES>::start(sides[n], tile, corner))
            }));
            let mut row = top;
            while row <= bottom {
                let (mut touched, mut full) = (0, 0);
                for step in 0..4 {
                    let changes = edges.changes(isa.ints(COLUMNS), isa.splat((row + step) * SIDE));
                    touched |= u64::from(edges.inside(&most, &changes)) << (STAMPS as i32 * step);
                    full |= u64::from(edges.inside(&least, &changes) & if scissored { 0 } else { u16::MAX })
                        << (STAMPS as i32 * step);
                }
                let bits = in_box(row).bits;
                for stamp in (Stamps { bits: bits & touched & !full, row }) {
                    test!(stamp);
                }
                for stamp in (Stamps { bits: bits & full, row }) {
                    queue!(stamp, [u16::MAX; SAMPLES], u16::MAX);
                }
                row += 4;
            }
        }
        work.flush(lengths)
    }
}

/// The lanes whose pixels are in `first..=last`.
#[inline(always)]
fn within<I: Isa>(isa: I, pixels: [I::Ints; 2], first: [i32; 2], last: [i32; 2]) -> u16 {
    let [x, y] = unrolled!([0, 1], |axis| (pixels[axis] + isa.splat(-first[axis]))
        | (pixels[axis] * isa.splat(-1) + isa.splat(last[axis])));
    !isa.sign_bits(x | y)
}

/// Some of the stamps in four rows of a tile.
struct Stamps {
    bits: u64,
    row: i32,
}

impl Iterator for Stamps {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let bit = std::num::NonZero::new(self.bits)?.trailing_zeros();
        self.bits &= self.bits - 1;
        Some(self.row as usize * STAMPS + bit as usize)
    }
}
