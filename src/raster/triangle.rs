//! Triangle setup: facing, edge functions, and the planes that attributes are read from.

use super::clip::{Corner, SUBPIXELS};
use super::unrolled::unrolled;
use crate::math::{Bool, Domain, Float, Int, Select};
use crate::pipeline::{CullMode, Face};

/// Twice the area in square subpixels; positive if the vertices run clockwise on the screen.
///
/// The sides are exact as floats, and Kahan's determinant is good to two rounding steps, so the sign is exact.
pub(crate) fn signed_area<D: Domain>([a, b, c]: [[Int<D>; 2]; 3]) -> Float<D> {
    let [ab, ac] = [b, c].map(|to| side(a, to));
    let rounded = -ac[0] * ab[1];
    ab[0].mul_add(ac[1], rounded) - ac[0].mul_add(ab[1], rounded)
}

fn side<D: Domain>(from: [Int<D>; 2], to: [Int<D>; 2]) -> [Float<D>; 2] {
    [0, 1].map(|axis| (to[axis] - from[axis]).to_float())
}

/// Which side of a triangle is seen.
pub(crate) fn face(is_clockwise: bool, mirrored: bool) -> Face {
    if is_clockwise != mirrored { Face::Front } else { Face::Back }
}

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
pub(crate) struct Triangle<D> {
    pub order: Order<D>,
    /// Clockwise, from the anchor that [`Planes`] measure from.
    pub positions: [[Int<D>; 2]; 3],
    pub planes: Planes<Float<D>>,
    /// The slopes of the second and the third vertex's barycentric weights, over w.
    weights: [[Float<D>; 2]; 2],
}

/// How a triangle's corners are put in order.
#[derive(Clone, Copy)]
pub(crate) struct Order<D> {
    /// Whether the second is farther than the first, and whether the third is the farthest.
    farther: [Bool<D>; 2],
    is_clockwise: Bool<D>,
}

impl<D: Domain> Order<D> {
    /// What belongs to the corners as they were given, clockwise from the anchor.
    pub fn of<T: Select<D> + Copy>(self, given: [T; 3]) -> [T; 3] {
        let [second, third] = self.farther;
        let [a, b, c] =
            [0, 1, 2].map(|n| third.select(given[(n + 2) % 3], second.select(given[(n + 1) % 3], given[n])));
        [a, self.is_clockwise.select(b, c), self.is_clockwise.select(c, b)]
    }
}

/// Linear functions of a pixel's offset from the anchor, as the value there and the slopes in x and y.
#[derive(Clone, Copy)]
pub(crate) struct Planes<T> {
    pub depth: [T; 3],
    pub inverse_w: [T; 3],
}

impl<D: Domain> Triangle<D> {
    /// The corners must have an area. `offset` is the factor and the units of `Offset`.
    pub fn new(corners: [Corner<D>; 3], is_clockwise: Bool<D>, offset: [Float<D>; 2]) -> Self {
        // With the farthest vertex as the anchor, 1/w is a sum of positive terms, and stays precise
        // on a floor that runs from the near plane to the horizon.
        let given = corners.map(|corner| corner.inverse_w);
        let order = Order { farther: [given[1].lt(given[0]), given[2].lt(given[0].lesser(given[1]))], is_clockwise };
        let (depths, inverse_w) = (order.of(corners.map(|corner| corner.depth)), order.of(given));
        let [x, y] = [0, 1].map(|axis| order.of(corners.map(|corner| corner.position[axis])));
        let positions = [0, 1, 2].map(|n| [x[n], y[n]]);

        let scale = SUBPIXELS as f32 / signed_area(positions);
        let [ab, ac] = [1, 2].map(|to| side(positions[0], positions[to]).map(|length| length * scale));
        let slopes = [[ac[1], -ac[0]], [-ab[1], ab[0]]];
        let mut depth = plane(depths, slopes);
        depth[0] = depth[0] - depth_offset(offset, depth, depths);
        let weights = [0, 1].map(|n| slopes[n].map(|slope| slope * inverse_w[n + 1]));
        Self { order, positions, planes: Planes { depth, inverse_w: plane(inverse_w, slopes) }, weights }
    }

    /// What [`Planes::varying`] needs of a varying with these values, which are in [`Order`]: its value
    /// at the anchor, and the slopes of its change since, over w.
    pub fn varying(&self, values: [Float<D>; 3]) -> [Float<D>; 3] {
        plane(values, self.weights)
    }
}

/// The plane through three values, given the slopes of the last two's weights.
fn plane<D: Domain>([a, b, c]: [Float<D>; 3], [of_b, of_c]: [[Float<D>; 2]; 2]) -> [Float<D>; 3] {
    let [dx, dy] = [0, 1].map(|axis| (b - a).mul_add(of_b[axis], (c - a) * of_c[axis]));
    [a, dx, dy]
}

/// How far `Offset` moves a triangle away from the camera (Direct3D 11, 15.10, for float depth).
fn depth_offset<D: Domain>(
    [factor, units]: [Float<D>; 2],
    [_, dx, dy]: [Float<D>; 3],
    [a, b, c]: [Float<D>; 3],
) -> Float<D> {
    let step = (a.greater(b).greater(c).bits() & 0x7f80_0000).asfloat() * f32::EPSILON;
    units.mul_add(step, factor * dx.abs().greater(dy.abs()))
}

/// The offset in pixels, which is exact, of a pixel's centre from a triangle's anchor.
#[inline(always)]
pub(crate) fn offset_from(anchor: [i32; 2], pixel: [i32; 2]) -> [f32; 2] {
    unrolled!([0, 1], |axis| (pixel_centre(pixel[axis]) - anchor[axis]) as f32 / SUBPIXELS as f32)
}

/// Where `centroid` varyings are read, for a pixel's centre at `offset`: there, unless only some of its `samples` are
/// `covered`, and then at the first of those.
pub(crate) fn centroid<D: Domain>(
    offset: [Float<D>; 2],
    samples: &[[i32; 2]],
    covered: impl Fn(usize) -> Bool<D>,
) -> [Float<D>; 2] {
    let all = (0..samples.len()).fold(Bool::from(true), |all, sample| all & covered(sample));
    [0, 1].map(|axis| {
        let first = samples.iter().enumerate().rfold(Float::from(0.0), |later, (sample, place)| {
            covered(sample).select((place[axis] as f32 / SUBPIXELS as f32).into(), later)
        });
        all.select(offset[axis], offset[axis] + first)
    })
}

/// Everything is computed from the pixel's position, never stepped, so that a pixel's bits do not
/// depend on the block that it was drawn in.
impl<D: Domain> Planes<Float<D>> {
    /// The depth at `sample`, an offset in subpixels from the centre at `offset`.
    pub fn depth(&self, [x, y]: [Float<D>; 2], sample: [i32; 2]) -> Float<D> {
        let [start, dx, dy] = self.depth;
        let centre = dx.mul_add(x, dy.mul_add(y, start));
        let [right, down] = sample.map(|subpixels| subpixels as f32 / SUBPIXELS as f32);
        if sample == [0, 0] { centre } else { dx.mul_add(right, dy.mul_add(down, centre)) }.saturate()
    }

    /// Clip w at the centre at `offset`.
    pub fn w(&self, [x, y]: [Float<D>; 2]) -> Float<D> {
        let [start, dx, dy] = self.inverse_w;
        1.0 / dx.mul_add(x, dy.mul_add(y, start))
    }

    /// A varying there, with perspective. One that is equal at all vertices stays exact.
    pub fn varying(&self, offset @ [x, y]: [Float<D>; 2], [start, dx, dy]: [Float<D>; 3]) -> Float<D> {
        dx.mul_add(x, dy * y).mul_add(self.w(offset), start)
    }
}

impl<T: Copy> Planes<T> {
    pub fn map<U>(self, f: impl Fn(T) -> U) -> Planes<U> {
        Planes { depth: self.depth.map(&f), inverse_w: self.inverse_w.map(&f) }
    }
}
