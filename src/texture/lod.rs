//! The level of detail, from how far a step on the screen moves in the texture (Direct3D 11 functional spec, 7.18.11).

use super::settings::Dimension;
use super::shape::Shape;
use crate::math::{Domain, Float, WHOLE, polynomial};

/// Applies a measure to the change of the coordinates for a step in x, and to that for a step in y, in
/// either order. The measure must be the same all over a quad, since its lanes share the work.
pub(crate) type Steps<'a, D> = &'a dyn Fn(&dyn Fn([Float<D>; 3]) -> Float<D>) -> [Float<D>; 2];

/// The two steps themselves, in either order.
pub(super) fn both<D: Domain>(steps: Steps<D>) -> [[Float<D>; 3]; 2] {
    let by_axis = [0, 1, 2].map(|axis| steps(&|step| step[axis]));
    [0, 1].map(|n| by_axis.map(|pair| pair[n]))
}

/// The squared length, in texels, of the longer of the two steps; about `least` if that is more. NaN is short.
pub(super) fn longest_squared<D: Domain>(steps: Steps<D>, shape: Shape, least: f32) -> Float<D> {
    let [width, height] = shape.size.map(|side| side as f32);
    let [x, y] = steps(&|[du, dv, dw]| {
        let [dv, dw] = [dv * (height / width), dw * (shape.layers as f32 / width)];
        let flat = du.mul_add(du, dv * dv);
        if shape.dimension == Dimension::D3 { dw.mul_add(dw, flat) } else { flat }.greater(least / (width * width))
    });
    x.bits().max(y.bits()).asfloat() * (width * width)
}

/// Good to 1e-4, where a GPU keeps 8 fraction bits; exact at powers of two.
pub(super) fn rough_log2_of_root<D: Domain>(x: Float<D>) -> Float<D> {
    // log2(1 + m) / m on 0..1.
    const FIT: [f32; 4] = [1.4390355, -0.68005455, 0.3257714, -0.084855236];
    // Scaled for m in units of the mantissa's last bit.
    let fit: [f32; 4] = std::array::from_fn(|power| (0..=power).fold(FIT[power] / 2.0, |term, _| term / WHOLE));
    let m = (x.bits() & 0x7f_ffff).to_float();
    polynomial(m, &fit).mul_add(m, (x.bits() >> 23).to_float().mul_add(0.5, -63.5))
}

/// The taps of an anisotropic read. A pixel covers an ellipse of the texture: the taps are as wide as
/// its minor axis, and lie evenly along its major one.
pub(super) struct Taps<D> {
    pub lod: Float<D>,
    /// A whole number from 1 to the anisotropy.
    pub count: Float<D>,
    /// The change of (u, v) from the first to the last. It shrinks to nothing as the ellipse becomes a circle.
    pub line: [Float<D>; 2],
}

impl<D: Domain> Taps<D> {
    pub fn new(steps: Steps<D>, shape: Shape, anisotropy: u8) -> Self {
        let ([width, height], most) = (shape.size.map(|side| side as f32), f32::from(anisotropy));
        let sum = |measure: &dyn Fn([Float<D>; 2]) -> Float<D>| {
            let [x, y] = steps(&|[du, dv, _]| measure([du * width, dv * height]));
            x + y
        };
        // The squared axes are the eigenvalues of the matrix [uu uv; uv vv].
        let [uu, uv, vv] = [[0, 0], [0, 1], [1, 1]].map(|[a, b]| sum(&|step| step[a] * step[b]));
        let (mean, skew) = ((uu + vv) * 0.5, (uu - vv) * 0.5);
        let radius = skew.mul_add(skew, uv * uv).sqrt();
        let major = (mean + radius).greater(0.0);
        let minor = (mean - radius).greater(major * (1.0 / (most * most)));
        // No tap is narrower than a texel. The margin keeps rounding from adding a tap to a whole ratio.
        let ratio = (major / minor.greater(1.0)).sqrt().greater(1.0).lesser(most);
        let count = (ratio - 1.0 / 64.0).ceil();
        let is_across = skew.ge(0.0);
        let axis = [is_across.select(radius + skew, uv), is_across.select(uv, radius - skew)];
        let length = (major / axis[0].mul_add(axis[0], axis[1] * axis[1])).sqrt() * (1.0 - 1.0 / ratio);
        let line = [(axis[0], width), (axis[1], height)]
            .map(|(along, side)| count.gt(1.0).select(along * length * (1.0 / side), 0.0.into()));
        Self { lod: rough_log2_of_root(minor), count, line }
    }
}
