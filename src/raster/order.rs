//! Draws a tile's opaque triangles nearer first, so that the depth test spares the kernel more of the others.
//!
//! Opaque fragments leave the same pixel in any order, unless two have the same depth: then the later must win.
//! A full sort would cost more than it saves, and scatter texture reads. So there are two cheap steps:
//!
//! - A draw of a few large triangles, such as a leaf, goes ahead of those that are wholly behind it. They cannot tie.
//! - A two-sided mesh draws its front faces first. They can tie with back faces, so its routine keeps the
//!   record that drew each pixel, and lets no earlier one win a tie.

use arrayvec::ArrayVec;

use super::layout::TILE;
use super::occlusion::Depths;
use super::record::{self, Header};

/// How many draws are sorted together.
const WINDOW: usize = 64;
/// A draw is only moved if it has at most this many triangles in the tile, each with a box of this many pixels.
const MOST_TRIANGLES: usize = 8;
const LEAST_PIXELS: usize = TILE * TILE / 4;

/// The depths of `records` in the tile whose first pixel is `tile`, if they are few and large enough to be worth moving.
pub(super) fn depths(words: &[u32], records: &[u32], tile: [i32; 2]) -> Option<Depths> {
    let records = records.iter().map(|&record| &words[record as usize..]);
    let is_large = |record| {
        let [first, last] = Header::read(record).pixels;
        usize::from(last[0] - first[0] + 1) * usize::from(last[1] - first[1] + 1) >= LEAST_PIXELS
    };
    if records.len() > MOST_TRIANGLES || !records.clone().all(is_large) {
        return None;
    }
    let both =
        |a: Depths, b: Depths| Depths { farthest: a.farthest.min(b.farthest), nearest: a.nearest.max(b.nearest) };
    records.map(|record| Depths::of(record, tile, [TILE; 2])).reduce(both)
}

/// Gives each of `draws` to `fill`. One that has `depths` may overtake others that have.
pub(super) fn nearer_first<T, E>(
    draws: impl Iterator<Item = T>,
    depths: impl Fn(&T) -> Option<Depths>,
    mut fill: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let mut waiting = ArrayVec::<(Depths, T), WINDOW>::new();
    for draw in draws {
        let depths = depths(&draw);
        if depths.is_none() || waiting.is_full() {
            waiting.drain(..).try_for_each(|(_, draw)| fill(draw))?;
        }
        match depths {
            Some(depths) => {
                let behind = waiting.iter().rev().take_while(|(other, _)| other.nearest < depths.farthest).count();
                waiting.insert(waiting.len() - behind, (depths, draw));
            }
            None => fill(draw)?,
        }
    }
    waiting.into_iter().try_for_each(|(_, draw)| fill(draw))
}

/// Sorts `records` into front faces and back faces, each in order. `sides` is the memory for that.
pub(super) fn by_face<'a>(words: &[u32], records: &[u32], sides: &'a mut [Vec<u32>; 2]) -> [&'a [u32]; 2] {
    sides.iter_mut().for_each(|side| side.resize(side.len().max(records.len()), 0));
    // Which way a small triangle faces is hard to predict, so each is written to both lists.
    let ([fronts, backs], mut back_count) = (sides, 0);
    for (n, &record) in records.iter().enumerate() {
        (fronts[n - back_count], backs[back_count]) = (record, record);
        back_count += usize::from(record::is_back(&words[record as usize..]));
    }
    [&fronts[..records.len() - back_count], &backs[..back_count]]
}
