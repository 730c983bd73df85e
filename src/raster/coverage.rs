//! Finds which samples of a tile each triangle covers, a stamp at a time, and runs the routine on them.
//!
//! Edge functions are exact. At a sample, an edge's value is `a·x + b·y + c` in subpixels; from
//! pixel to pixel it steps by multiples of 256, so its low 8 bits never change its sign and are
//! shifted off. Slopes are below 2^23, so over a tile it then changes by less than 2^30. Clamping
//! its start to ±2^30 keeps every sign, and all that follows fits 32 bits.

use super::clip::SUBPIXELS;
use super::fragment::{lane_position, tag};
use super::record::Header;
use super::tile::{STAMP, TILE, Workspace, stamp_index};
use super::triangle::{Edge, offset_from, pixel_centre};
use super::unrolled;
use crate::ir::Location;
use crate::simd::{Bindings, Isa, LANES, Lengths, Native, Routine};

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

/// Each lane's column and row in its stamp.
const POSITIONS: [[i32; LANES]; 2] = {
    let (mut positions, mut lane) = ([[0; LANES]; 2], 0);
    while lane < LANES {
        let [column, row] = lane_position(lane);
        (positions[0][lane], positions[1][lane]) = (column as i32, row as i32);
        lane += 1;
    }
    positions
};

/// The 16 lanes of an expression, in a form that the compiler turns into vector instructions.
macro_rules! lanes {
    (|$lane:ident| $value:expr) => {{
        let mut words = [0; LANES];
        for ($lane, word) in words.iter_mut().enumerate() {
            *word = $value;
        }
        words
    }};
}

impl<const SAMPLES: usize, const WHOLE: bool> Native for Fill<'_, SAMPLES, WHOLE> {
    type Output = Result<(), Location>;

    #[inline(always)]
    fn run(self, isa: impl Isa) -> Self::Output {
        const SIDE: i32 = STAMP as i32;
        let Self { mut work, samples } = self;
        let (tile, scissored) = (work.tile, work.scissored);
        let mut lengths = Lengths::default();
        for &record in work.records {
            let Header { positions, pixels } = Header::read(&work.bindings.records[record as usize..]);
            let first = unrolled!([0, 1], |axis| i32::from(pixels[0][axis]).max(tile[axis]));
            let last = unrolled!([0, 1], |axis| i32::from(pixels[1][axis]).min(tile[axis] + TILE as i32 - 1));
            let origin = unrolled!([0, 1], |axis| first[axis] & -SIDE);
            // In a small box, skipping an empty stamp costs more in mispredictions than it saves.
            let small = (last[0] - origin[0]) | (last[1] - origin[1]) < 2 * SIDE;

            let edges = Edge::of(positions);
            let mut starts = [[0; 3]; SAMPLES];
            for (start, [right, down]) in starts.iter_mut().zip(samples) {
                let point = [pixel_centre(origin[0]) + right, pixel_centre(origin[1]) + down];
                *start =
                    unrolled!([0, 1, 2], |n| (edges[n].at(point) >> SUBPIXELS.ilog2()).clamp(-1 << 30, 1 << 30) as i32);
            }
            // Each edge's change since the first pixel of the first stamp.
            let mut row = unrolled!([0, 1, 2], |n| lanes!(
                |lane| edges[n].a * POSITIONS[0][lane] + edges[n].b * POSITIONS[1][lane]
            ));
            let mut offset = offset_from(positions[0], origin);
            let (left, mut y) = (offset[0], origin[1]);
            loop {
                let (mut moved, mut x) = (row, origin[0]);
                loop {
                    let (mut coverage, mut any) = ([0; SAMPLES], 0);
                    let inside = if scissored { inside(isa, [x, y], first, last) } else { u16::MAX };
                    for (coverage, [a, b, c]) in coverage.iter_mut().zip(starts) {
                        *coverage = inside
                            & !isa.sign_bits(lanes!(|lane| (moved[0][lane] + a)
                                | (moved[1][lane] + b)
                                | (moved[2][lane] + c)));
                        any |= *coverage;
                    }
                    if WHOLE | small | (any != 0) {
                        let (tag, more) = tag(offset, coverage, stamp_index([x as usize, y as usize]) as u16, record);
                        match WHOLE {
                            true => work.workspace.batch.push_whole(&mut lengths, any, tag, more),
                            false => work.workspace.batch.push_quads(&mut lengths, any, tag, more),
                        }
                        if lengths.is_full() {
                            work.flush(std::mem::take(&mut lengths))?;
                        }
                    }
                    (x, offset[0]) = (x + SIDE, offset[0] + SIDE as f32);
                    if x > last[0] {
                        break;
                    }
                    moved = unrolled!([0, 1, 2], |n| lanes!(|lane| moved[n][lane] + edges[n].a * SIDE));
                }
                (y, offset) = (y + SIDE, [left, offset[1] + SIDE as f32]);
                if y > last[1] {
                    break;
                }
                row = unrolled!([0, 1, 2], |n| lanes!(|lane| row[n][lane] + edges[n].b * SIDE));
            }
        }
        work.flush(lengths)
    }
}

/// The lanes of a stamp that are in `first..=last`.
#[inline(always)]
fn inside(isa: impl Isa, stamp: [i32; 2], first: [i32; 2], last: [i32; 2]) -> u16 {
    let [columns, rows] =
        unrolled!([0, 1], |axis| lanes!(|lane| (stamp[axis] + POSITIONS[axis][lane] - first[axis])
            | (last[axis] - stamp[axis] - POSITIONS[axis][lane])));
    !isa.sign_bits(lanes!(|lane| columns[lane] | rows[lane]))
}
