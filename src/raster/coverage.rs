//! Which samples of a tile a triangle covers, a stamp at a time.
//!
//! Edge functions are exact. At a sample, an edge's value is `a·x + b·y + c` in subpixels; from
//! pixel to pixel it steps by multiples of 256, so its low 8 bits never change its sign and are
//! shifted off. Slopes are below 2^23, so over a tile it then changes by less than 2^30. Clamping
//! its start to ±2^30 keeps every sign, and all that follows fits 32 bits.

use wide::i32x4;

use super::clip::SUBPIXELS;
use super::fragment::lane_position;
use super::record::Header;
use super::tile::STAMP;
use super::triangle::{Edge, pixel_centre};
use crate::simd::LANES;

/// Calls `visit` with the first pixel and the coverage of the stamps of a tile that the triangle may
/// touch. Coverage has 16 bits for each of `samples`, in the order of lanes, and may be 0.
/// `tile` is the tile's first and last pixel. Unless `scissored`, the triangle's box only saves work.
#[inline(always)]
pub(super) fn stamps<const SAMPLES: usize, E>(
    header: &Header,
    tile: [[i32; 2]; 2],
    samples: &[[i32; 2]; SAMPLES],
    scissored: bool,
    mut visit: impl FnMut([i32; 2], u64) -> Result<(), E>,
) -> Result<(), E> {
    const SIDE: i32 = STAMP as i32;
    let first = [0, 1].map(|axis| i32::from(header.pixels[0][axis]).max(tile[0][axis]));
    let last = [0, 1].map(|axis| i32::from(header.pixels[1][axis]).min(tile[1][axis]));
    let origin = first.map(|pixel| pixel & !(SIDE - 1));

    let edges = Edge::of(header.positions);
    // One lane for each edge; the fourth is always inside.
    let lanes = |[a, b, c]: [i32; 3]| i32x4::from_array([a, b, c, 0]);
    let (a, b) = (lanes(edges.map(|edge| edge.a)), lanes(edges.map(|edge| edge.b)));
    let starts = samples.map(|[right, down]| {
        let point = [pixel_centre(origin[0]) + right, pixel_centre(origin[1]) + down];
        lanes(edges.map(|edge| (edge.at(point) >> SUBPIXELS.ilog2()).clamp(-1 << 30, 1 << 30) as i32))
    });
    // Each edge's change from a stamp's first pixel to each of its lanes, by quad.
    let steps = edges.map(|Edge { a, b, .. }| {
        let quad = i32x4::from_array([0, a, b, a + b]);
        [quad, quad + 2 * a, quad + 2 * b, quad + 2 * (a + b)]
    });
    let exact = |moved: i32x4| {
        starts.iter().rev().fold(0, |coverage, &start| {
            let values = (start + moved).to_array();
            let outside = |quad: usize| {
                ((steps[0][quad] + values[0]) | (steps[1][quad] + values[1]) | (steps[2][quad] + values[2]))
                    .to_bitmask()
            };
            coverage << LANES | u64::from((outside(0) | outside(1) << 4 | outside(2) << 8 | outside(3) << 12) ^ 0xffff)
        })
    };

    let (across, down): (i32x4, i32x4) = (a << 2, b << 2);
    if !scissored && (last[0] - origin[0]) | (last[1] - origin[1]) < 2 * SIDE {
        // For a small triangle, a test that would skip a stamp costs more in mispredictions than it saves.
        let mut row = i32x4::ZERO;
        for y in (origin[1]..=last[1]).step_by(STAMP) {
            visit([origin[0], y], exact(row))?;
            if origin[0] + SIDE <= last[0] {
                visit([origin[0] + SIDE, y], exact(row + across))?;
            }
            row += down;
        }
        return Ok(());
    }

    // The most and the least that each edge is at any sample of the first stamp.
    let (wide, tall) = (across - a, down - b);
    let most = starts.into_iter().fold(starts[0], i32x4::max) + wide.max(i32x4::ZERO) + tall.max(i32x4::ZERO);
    let least = starts.into_iter().fold(starts[0], i32x4::min) + wide.min(i32x4::ZERO) + tall.min(i32x4::ZERO);
    let all = u64::MAX >> (64 - LANES * SAMPLES);
    let mut row = i32x4::ZERO;
    for y in (origin[1]..last[1] + 1).step_by(STAMP) {
        let mut moved = row;
        for x in (origin[0]..last[0] + 1).step_by(STAMP) {
            if (most + moved).to_bitmask() == 0 {
                let coverage = if (least + moved).to_bitmask() == 0 { all } else { exact(moved) };
                let coverage = if scissored { coverage & inside([x, y], first, last) } else { coverage };
                if coverage != 0 {
                    visit([x, y], coverage)?;
                }
            }
            moved += across;
        }
        row += down;
    }
    Ok(())
}

/// The coverage of the part of a stamp that is in `first..=last`.
fn inside(stamp: [i32; 2], first: [i32; 2], last: [i32; 2]) -> u64 {
    let is_inside = |lane: usize| {
        (0..2).all(|axis| (first[axis]..=last[axis]).contains(&(stamp[axis] + lane_position(lane)[axis] as i32)))
    };
    (0..LANES).map(|lane| u64::from(is_inside(lane)) << lane).sum::<u64>() * 0x0001_0001_0001_0001
}
