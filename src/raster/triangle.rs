//! Triangle setup: facing, edge functions, and the planes that attributes are read from.

use super::clip::{Corner, SUBPIXELS};
use super::unrolled;
use crate::math::{Domain, Float};
use crate::{CullMode, Face, RenderState};

/// Twice the area in square subpixels; positive if the vertices run clockwise on the screen.
#[inline(always)]
pub(crate) fn signed_area([a, b, c]: [[i32; 2]; 3]) -> i64 {
    i64::from(b[0] - a[0]) * i64::from(c[1] - a[1]) - i64::from(c[0] - a[0]) * i64::from(b[1] - a[1])
}

/// Which side of a triangle with this [`signed_area`] is seen.
#[inline(always)]
pub(crate) fn face(area: i64, mirrored: bool) -> Face {
    if (area > 0) != mirrored { Face::Front } else { Face::Back }
}

#[inline(always)]
pub(crate) fn is_culled(face: Face, cull: CullMode) -> bool {
    matches!((face, cull), (Face::Front, CullMode::Front) | (Face::Back, CullMode::Back))
}

/// `a·x + b·y + c`, of a point in subpixels from the edge's start. A triangle covers the points where
/// it is at least 0 for all three edges; `c` is the top-left rule.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    from: [i32; 2],
    pub a: i32,
    pub b: i32,
    c: i64,
}

impl Edge {
    /// The edges of a clockwise triangle.
    #[inline(always)]
    pub fn of(positions: [[i32; 2]; 3]) -> [Self; 3] {
        unrolled!([0, 1, 2], |n| {
            let (from, to) = (positions[n], positions[(n + 1) % 3]);
            let (a, b) = (from[1] - to[1], to[0] - from[0]);
            // A left edge has a > 0, and a top edge a = 0 and b > 0. Any other gets -1.
            Self { from, a, b, c: ((i64::from(a) << 32) + i64::from(b)) >> 63 }
        })
    }

    #[inline(always)]
    pub fn at(self, [x, y]: [i32; 2]) -> i64 {
        i64::from(self.a) * i64::from(x - self.from[0]) + i64::from(self.b) * i64::from(y - self.from[1]) + self.c
    }
}

/// The centre of a pixel along one axis, in subpixels.
#[inline(always)]
pub(crate) fn pixel_centre(pixel: i32) -> i32 {
    pixel * SUBPIXELS + SUBPIXELS / 2
}

/// A triangle that is ready to be filled.
pub(crate) struct Triangle {
    /// Which of the given corners is at each of `positions`.
    order: [usize; 3],
    /// Clockwise, from the anchor that [`Planes`] measure from.
    pub positions: [[i32; 2]; 3],
    pub planes: Planes<f32>,
    /// The slopes of the second and the third vertex's barycentric weights, over w.
    weights: [[f32; 2]; 2],
}

/// Linear functions of a pixel's offset from the anchor, as the value there and the slopes in x and y.
#[derive(Clone, Copy)]
pub(crate) struct Planes<T> {
    pub depth: [T; 3],
    pub inverse_w: [T; 3],
}

impl Triangle {
    /// `area` is the corners' [`signed_area`], and not 0.
    #[inline(always)]
    pub fn new(corners: [Corner; 3], area: i64, state: &RenderState) -> Self {
        // With the farthest vertex as the anchor, 1/w is a sum of positive terms, and stays precise
        // on a floor that runs from the near plane to the horizon.
        let nearer = |a: usize, b: usize| corners[a].inverse_w > corners[b].inverse_w;
        let anchor = usize::from(nearer(0, 1));
        let anchor = if nearer(anchor, 2) { 2 } else { anchor };
        static ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 2, 0], [1, 0, 2], [2, 0, 1], [2, 1, 0]];
        let order = ORDERS[2 * anchor + usize::from(area < 0)];
        let [a, b, c] = unrolled!([0, 1, 2], |n| corners[order[n]]);

        let scale = SUBPIXELS as f32 / area.abs() as f32;
        let [ab, ac] =
            unrolled!([b, c], |to| unrolled!([0, 1], |axis| (to.position[axis] - a.position[axis]) as f32 * scale));
        let (of_b, of_c) = ([ac[1], -ac[0]], [-ab[1], ab[0]]);
        let plane =
            |[a, b, c]: [f32; 3]| [a, (b - a) * of_b[0] + (c - a) * of_c[0], (b - a) * of_b[1] + (c - a) * of_c[1]];
        let mut depth = plane([a.depth, b.depth, c.depth]);
        if state.offset_factor != 0.0 || state.offset_units != 0.0 {
            depth[0] -= depth_offset(state, depth[1].abs().max(depth[2].abs()), a.depth.max(b.depth).max(c.depth));
        }
        let planes = Planes { depth, inverse_w: plane([a.inverse_w, b.inverse_w, c.inverse_w]) };
        let weights = [[of_b[0] * b.inverse_w, of_b[1] * b.inverse_w], [of_c[0] * c.inverse_w, of_c[1] * c.inverse_w]];
        Self { order, positions: [a.position, b.position, c.position], planes, weights }
    }

    /// What [`Planes::varying`] needs of a varying with this `value` at each of the given corners: its
    /// value at the anchor, and the slopes of its change since, over w.
    #[inline(always)]
    pub fn varying(&self, value: impl Fn(usize) -> f32) -> [f32; 3] {
        let ([a, b, c], [of_b, of_c]) = (unrolled!([0, 1, 2], |n| value(self.order[n])), self.weights);
        [a, (b - a) * of_b[0] + (c - a) * of_c[0], (b - a) * of_b[1] + (c - a) * of_c[1]]
    }
}

/// How far `Offset` moves a triangle away from the camera (Direct3D 11, 15.10, for float depth).
pub(crate) fn depth_offset(state: &RenderState, slope: f32, largest_depth: f32) -> f32 {
    let step = f32::from_bits(largest_depth.to_bits() & 0x7f80_0000) * f32::EPSILON;
    state.offset_units * step + state.offset_factor * slope
}

/// The offset in pixels, which is exact, of a pixel's centre from a triangle's anchor.
#[inline(always)]
pub(crate) fn offset_from(anchor: [i32; 2], pixel: [i32; 2]) -> [f32; 2] {
    unrolled!([0, 1], |axis| (pixel_centre(pixel[axis]) - anchor[axis]) as f32 / SUBPIXELS as f32)
}

/// Everything is computed from the pixel's position, never stepped, so that a pixel's bits do not
/// depend on the block that it was drawn in.
impl<D: Domain> Planes<Float<D>> {
    /// The depth at `sample`, an offset in subpixels from the centre at `offset`.
    pub fn depth(&self, [x, y]: [Float<D>; 2], sample: [i32; 2]) -> Float<D> {
        let [start, dx, dy] = self.depth;
        let centre = start + (dx * x + dy * y);
        let [right, down] = sample.map(|subpixels| subpixels as f32 / SUBPIXELS as f32);
        if sample == [0, 0] { centre } else { centre + (dx * right + dy * down) }.saturate()
    }

    /// Clip w at the centre at `offset`.
    pub fn w(&self, [x, y]: [Float<D>; 2]) -> Float<D> {
        let [start, dx, dy] = self.inverse_w;
        1.0 / (start + (dx * x + dy * y))
    }

    /// A varying there, with perspective. One that is equal at all vertices stays exact.
    pub fn varying(&self, offset @ [x, y]: [Float<D>; 2], [start, dx, dy]: [Float<D>; 3]) -> Float<D> {
        start + (dx * x + dy * y) * self.w(offset)
    }
}

impl<T: Copy> Planes<T> {
    pub fn map<U>(self, f: impl Fn(T) -> U) -> Planes<U> {
        Planes { depth: self.depth.map(&f), inverse_w: self.inverse_w.map(&f) }
    }
}
