//! Sorts triangles' records into tiles.

use super::layout::TILE;
use super::record::Header;
use super::triangle::{Edge, pixel_centre};
use super::unrolled::unrolled;

/// For each tile, the records of the triangles that may touch it, in order.
#[derive(Default)]
pub(super) struct Bins {
    columns: usize,
    lists: Vec<Vec<u32>>,
    /// The tiles whose lists are not empty.
    touched: Vec<u32>,
    /// How many entries large triangles have made since [`Self::take_spread`].
    spread: usize,
}

impl Bins {
    /// Empties the bins, and makes one for each tile of an image.
    pub fn reset(&mut self, [columns, rows]: [usize; 2]) {
        self.drain(|_, _| {});
        (self.columns, self.spread) = (columns, 0);
        self.lists.resize_with(self.lists.len().max(columns * rows), Vec::new);
    }

    /// How many entries the bins hold.
    pub fn len(&self) -> usize {
        self.touched.iter().map(|&tile| self.lists[tile as usize].len()).sum()
    }

    /// How many entries large triangles have made since the last call. Only those can outgrow the records.
    pub fn take_spread(&mut self) -> usize {
        std::mem::take(&mut self.spread)
    }

    /// Empties the bins, showing `take` each tile's index and list.
    pub fn drain(&mut self, mut take: impl FnMut(u32, &[u32])) {
        for tile in self.touched.drain(..) {
            take(tile, &self.lists[tile as usize]);
            self.lists[tile as usize].clear();
        }
    }

    /// Adds a record to the tiles that it may touch, where samples `reach` this far from their pixel's centre.
    #[inline(always)]
    pub fn add(&mut self, header: &Header, reach: i32, record: u32) {
        let [first, last] =
            unrolled!([0, 1], |end| unrolled!([0, 1], |axis| i32::from(header.pixels[end][axis]) >> TILE.ilog2()));
        if first == last {
            self.push(first, record);
        } else {
            self.add_large(header.positions, [first, last], reach, record);
        }
    }

    /// To those tiles of its box that are not wholly outside an edge.
    #[inline(never)]
    fn add_large(&mut self, positions: [[i32; 2]; 3], [first, last]: [[i32; 2]; 2], reach: i32, record: u32) {
        // A triangle that spans just two tiles is in both.
        if (last[0] - first[0]) + (last[1] - first[1]) == 1 {
            self.push(first, record);
            return self.push(last, record);
        }
        let edges = Edge::of(positions);
        let furthest = |tile: i32, slope: i32| match slope > 0 {
            true => pixel_centre((tile + 1) * TILE as i32 - 1) + reach,
            false => pixel_centre(tile * TILE as i32) - reach,
        };
        for row in first[1]..last[1] + 1 {
            for column in first[0]..last[0] + 1 {
                if edges.iter().all(|edge| edge.at([furthest(column, edge.a), furthest(row, edge.b)]) >= 0) {
                    self.push([column, row], record);
                    self.spread += 1;
                }
            }
        }
    }

    #[inline(always)]
    fn push(&mut self, [column, row]: [i32; 2], record: u32) {
        let tile = row as usize * self.columns + column as usize;
        if self.lists[tile].is_empty() {
            self.touched.push(tile as u32);
        }
        self.lists[tile].push(record);
    }
}
