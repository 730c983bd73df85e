//! Depth and varyings across a triangle.
//!
//! A GPU interpolates between vertices that it has moved a little. That is the same as taking the
//! exact function a little to one side, so the error is the function's slope times that distance.

use std::hash::{Hash, Hasher};

use glam::{DVec2, DVec3, Vec3Swizzles, Vec4Swizzles};
use rustc_hash::FxHasher;

use super::interval::Interval;
use super::outline::{Outline, ROUNDING, Screen};
use super::span::Span;
use crate::raster::merge::depth_passes;
use crate::{CompareFunction, RenderState, math::Float};

/// The depth of a triangle, or of the cleared buffer.
#[derive(Clone, Copy)]
pub(super) struct Surface {
    plane: DVec3,
    error: f64,
    bias: Span,
    /// Surfaces with the same one have exactly the same depth before their bias.
    identity: Option<u64>,
}

impl Surface {
    pub const CLEAR: Self = Self { plane: DVec3::ZERO, error: 0.0, bias: Span::point(0.0), identity: None };

    /// Any depth in `range`.
    pub fn anywhere_in(range: Span) -> Self {
        Self { bias: range, ..Self::CLEAR }
    }

    /// Before the bias, and before it is clamped.
    #[inline]
    pub fn unbiased(&self, at: DVec2) -> Span {
        Span::around(self.plane.dot(at.extend(1.0)), self.error)
    }

    #[inline]
    pub fn depth(&self, at: DVec2) -> Span {
        let depth = self.unbiased(at);
        Span::new(depth.lo + self.bias.lo, depth.hi + self.bias.hi).saturate()
    }

    /// Whether this passes `ztest` against `stored`, as a truth value.
    #[inline]
    pub fn passes(&self, ztest: CompareFunction, stored: &Self, at: DVec2) -> Span {
        let depths = [self, stored].map(|surface| surface.depth(at));
        // Most depths are well apart, and then only their order matters.
        let [new, old] = if depths[0].lo > depths[1].hi || depths[0].hi < depths[1].lo {
            return Span::point(
                depth_passes::<crate::math::Scalar>(ztest, depths[0].lo.into(), depths[1].lo.into()).get().into(),
            );
        } else if self.identity.is_none() || self.identity != stored.identity {
            depths
        } else if self.bias == stored.bias {
            [Span::point(0.0); 2]
        } else {
            [self.bias, stored.bias]
        };
        depth_passes(ztest, Float(Interval::from(new)), Float(Interval::from(old))).0.span()
    }
}

/// A triangle's barycentric weights over w, as functions of (x, y, 1).
pub(super) struct Planes {
    weights: [DVec3; 3],
    w: DVec3,
    /// How far aside a point inside the triangle may be taken. Infinite for a sliver, whose slopes
    /// the vertices' errors can change at will.
    shift: f64,
}

/// Where a pixel's centre lies in its triangle.
#[derive(Clone, Copy, Default)]
pub(super) struct Weights {
    /// Perspective-correct.
    weights: DVec3,
    /// Their slopes in x and in y, each times the distance by which the centre may be moved.
    drift: [DVec3; 2],
}

impl Planes {
    pub fn new(outline: &Outline, screen: &Screen) -> Self {
        let [a, b, c] = outline.corners.map(|corner| corner.position.xyw());
        let inverse = 1.0 / a.dot(b.cross(c));
        let weights = [b.cross(c), c.cross(a), a.cross(b)].map(|line| line * inverse);
        let w = DVec3::new(a.z, b.z, c.z);
        // A plane equation in floats, taken from the image's corner, rounds in proportion to its size.
        let shift = outline.shift + f64::from(screen.viewport.end().iter().sum::<u32>()) * ROUNDING;
        let steepness = DVec3::from(weights.map(|line| line.xy().abs().element_sum())).dot(w.abs());
        let slack = 1.0 - shift * steepness;
        Self { weights, w, shift: if slack > 0.0 { shift / slack } else { f64::INFINITY } }
    }

    /// The triangle's depth. Its vertices have these `outputs`.
    pub fn surface(
        &self,
        outline: &Outline,
        screen: &Screen,
        state: &RenderState,
        outputs: [&[Interval]; 3],
    ) -> Surface {
        // The same clip positions give the same depth, and so do all triangles that lie square to
        // the view at one distance, when no rounding can tilt them.
        let is_level = screen.is_axial && outputs.iter().all(|other| other[2..4] == outputs[0][2..4]);
        let mut hasher = FxHasher::default();
        for value in outputs.iter().flat_map(|outputs| &outputs[if is_level { 2 } else { 0 }..4]) {
            [value.span().lo, value.span().hi].map(f32::to_bits).hash(&mut hasher);
        }
        let depths = outline.corners.map(|corner| corner.position.z / corner.position.w);
        let plane: DVec3 =
            self.weights.iter().zip(&outline.corners).map(|(line, corner)| *line * corner.position.z).sum();
        let plane = if is_level { DVec3::Z * depths[0] } else { plane };
        let slopes = plane.xy().abs();
        let largest = depths.iter().fold(0f64, |most, depth| most.max(depth.abs())).min(1.0);
        let rounding = outline.depth_error + screen.profile.depth_step + 2.0 * ROUNDING * largest;
        let error = rounding + if is_level { 0.0 } else { slopes.element_sum() * self.shift };
        let identity = Some(hasher.finish());
        if !error.is_finite() {
            return Surface {
                plane: DVec3::Z / 2.0,
                error: 1.0,
                bias: Span::point(0.0),
                identity: identity.filter(|_| !is_biased(state)),
            };
        }
        let mut bias = Span::point(0.0);
        if is_biased(state) {
            // The slope is the larger one or the gradient's length. The unit is a step of a float
            // or of a 24-bit buffer, and Vulkan allows twice that.
            let steepness: f64 = self
                .weights
                .iter()
                .zip(self.w.to_array())
                .map(|(line, w)| line.xy().abs().element_sum() * w.abs())
                .sum();
            let doubt = if is_level { 0.0 } else { error * steepness };
            let slope = Span::new((slopes.max_element() - doubt).max(0.0) as f32, (slopes.length() + doubt) as f32);
            let least = if outline.is_clipped { 0.0 } else { largest * ROUNDING / 4.0 };
            let unit = Span::new(least as f32, (4.0 * screen.profile.depth_step) as f32);
            bias = -(slope * Span::point(state.offset_factor) + unit * Span::point(state.offset_units));
        }
        Surface { plane, error, bias: if bias.is_finite() { bias } else { Span::new(-1.0, 1.0) }, identity }
    }

    /// Outside the triangle, as in a helper lane, the vertices' errors are magnified.
    #[inline]
    pub fn at(&self, centre: DVec2) -> Weights {
        let over_w = DVec3::from(self.weights.map(|line| line.dot(centre.extend(1.0))));
        let shift = self.shift * (1.0 - 2.0 * over_w.min(DVec3::ZERO).dot(self.w.abs()));
        let slopes = [0, 1].map(|axis| DVec3::from(self.weights.map(|line| line[axis])));
        let (sum, sums) = (over_w.element_sum(), slopes.map(DVec3::element_sum));
        let weights = over_w / sum;
        let reach = shift / (sum.abs() - shift * (sums[0].abs() + sums[1].abs())).max(0.0);
        Weights { weights, drift: [0, 1].map(|axis| (slopes[axis] - weights * sums[axis]) * reach) }
    }
}

fn is_biased(state: &RenderState) -> bool {
    state.offset_factor != 0.0 || state.offset_units != 0.0
}

/// A varying at a triangle's vertices.
#[derive(Clone, Copy)]
pub(super) struct Varying {
    values: DVec3,
    errors: DVec3,
}

impl Varying {
    pub fn new(values: [Interval; 3]) -> Self {
        let spans = values.map(|value| value.finite().unwrap_or(Span::ALL));
        let values = DVec3::from(spans.map(Span::centre));
        Self { values, errors: DVec3::from(spans.map(Span::radius)) + values.abs().max_element() * (2.0 * ROUNDING) }
    }

    /// Not finite if it may be anything.
    #[inline(always)]
    pub fn at(&self, Weights { weights, drift }: &Weights) -> Span {
        let moved = drift[0].dot(self.values).abs() + drift[1].dot(self.values).abs();
        Span::around(weights.dot(self.values), moved + weights.abs().dot(self.errors))
    }
}
