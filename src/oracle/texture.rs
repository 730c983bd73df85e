//! All that a texture read may give: over the legal coordinates, levels of detail and rounding.

use std::sync::{Arc, OnceLock};

use wide::{f32x4, i32x4};

use super::color::{Color, rgb};
use super::lanes::{Lanes, Mask};
use super::span::{Span, ULP};
use super::{Profile, srgb};
use crate::bits::Bits;
use crate::ir::{Axis, Lod};
use crate::pipeline::BoundTexture;
use crate::texture::{Filter, TexelFormat, View, Wrap};

/// The most texels a side that a read is followed over. A vaguer one may give any of the texture's colours.
const MAX_REACH: f32 = 8.0;
/// The precision of a texel's value, and of the filter's output, for fixed-point formats.
const TEXEL_ERROR: f32 = 1.0 / 4096.0;
/// Decoded texels that are filtered together may be cut to 8 bits of the brightest, as on an H100.
const DECODED_ERROR: f32 = 1.0 / 256.0;

/// The differences across the quad of `lane`: in its first row or column, then in its second.
#[inline(always)]
pub(super) fn steps(values: &Lanes, lane: usize, axis: Axis) -> [Span; 2] {
    let (quad, along, across) = if axis == Axis::X { (lane & !3, 1, 2) } else { (lane & !3, 2, 1) };
    let step = |from: usize| {
        let (from, to) = (values.bounds(from), values.bounds(from + along));
        if from.is_finite() && to.is_finite() { to - from } else { Span::ALL }
    };
    [step(quad), step(quad + across)]
}

/// A texture as one call reads it.
#[derive(Clone)]
pub(super) struct Lookup<'a> {
    profile: &'a Profile,
    levels: Arc<[View<'a>]>,
    filter: Filter,
    wrap: [Wrap; 2],
    srgb: bool,
    /// The range of all its texels, found on first use and shared between calls.
    whole: Arc<OnceLock<Color>>,
}

/// What the texels that a read may touch come to.
#[derive(Clone, Copy)]
struct Reading {
    /// The exact results.
    value: Color,
    /// The texels' own range.
    texels: Color,
}

impl Reading {
    fn hull(self, other: Self) -> Self {
        Self { value: self.value.hull(other.value), texels: self.texels.hull(other.texels) }
    }
}

impl<'a> Lookup<'a> {
    pub fn new(bound: &'a BoundTexture, profile: &'a Profile, whole: Arc<OnceLock<Color>>) -> Self {
        let (BoundTexture { sampler, srgb, .. }, store) = (bound, bound.store());
        let levels = (0..store.shape.levels).map(|level| store.view(level, 0)).collect();
        Self { profile, levels, filter: sampler.filter, wrap: [sampler.wrap[0], sampler.wrap[1]], srgb: *srgb, whole }
    }

    /// Reads in each of `lanes`, with the arguments of [`crate::ir::Input::Sample`].
    #[inline]
    pub fn read(&self, lod: Lod, args: &[&Lanes], lanes: Mask, mut store: impl FnMut(usize, Color)) {
        let mut of_quad = (usize::MAX, Span::ALL);
        for lane in Bits(lanes) {
            let arg = |n: usize| args[n].bounds(lane);
            let level = match lod {
                _ if self.levels.len() == 1 => Span::point(0.0),
                Lod::Level => arg(2).widened(1.0 / 64.0),
                Lod::Gradient => self.level_of_detail([[arg(2), arg(3)], [arg(4), arg(5)]]),
                Lod::Implicit | Lod::Bias => {
                    if of_quad.0 != lane / 4 {
                        let step = |axis, n: usize| {
                            let [near, far] = steps(args[n], lane, axis);
                            near.hull(far)
                        };
                        let along = |axis| [step(axis, 0), step(axis, 1)];
                        of_quad = (lane / 4, self.level_of_detail([along(Axis::X), along(Axis::Y)]));
                    }
                    // A quad may share the bias of any of its pixels.
                    let bias = || (0..4).fold(Span::EMPTY, |all, n| all.hull(args[2].bounds(lane & !3 | n)));
                    if lod == Lod::Bias { of_quad.1 + bias() } else { of_quad.1 }
                }
            };
            store(lane, self.range([arg(0), arg(1)], level));
        }
    }

    /// From the steps of (u, v) in x and in y. OpenGL and Vulkan allow as little as the longest
    /// component, and Direct3D's ideal is the major axis of the pixel's footprint.
    fn level_of_detail(&self, steps: [[Span; 2]; 2]) -> Span {
        if !steps.as_flattened().iter().all(|step| step.magnitude() < 1e12) {
            return Span::ALL;
        }
        let ([width, height], [[a, b], [c, d]]) = (self.levels[0].size, steps);
        let times = |step: Span, side: u32| Span::new(step.lo * side as f32, step.hi * side as f32);
        let [a, b, c, d] = [times(a, width), times(b, height), times(c, width), times(d, height)];
        let least = a.abs().max(b.abs()).max(c.abs().max(d.abs())).lo;
        let length = |x: Span, y: Span| (x.magnitude().powi(2) + y.magnitude().powi(2)).sqrt();
        let major = (length(a + d, b - c) + length(a - d, b + c)) / 2.0;
        let level = |texels: f32| libm::log2f(texels.max(1e-6));
        Span::new(level(least) - self.profile.lod_below, level(major) + self.profile.lod_above)
    }

    /// The colours at any `uv` and level of detail.
    fn range(&self, uv: [Span; 2], lod: Span) -> Color {
        let last = (self.levels.len() - 1) as f32;
        let Span { lo, hi } = lod.max(Span::point(0.0)).min(Span::point(last));
        let mixes = self.filter == Filter::Trilinear && hi > 0.0;
        let reading = if mixes {
            let first = lo as usize;
            let mut near = self.at_level(first, uv);
            let mut all = Reading { value: if lo == hi { near.value } else { Color::EMPTY }, ..near };
            for level in (first..).take_while(|&level| (level as f32) < hi) {
                let far = self.at_level(level + 1, uv);
                let share = Color::splat(Span::new(lo - level as f32, hi - level as f32).saturate());
                all = all.hull(Reading { value: near.value.lerp(far.value, share), ..far });
                near = far;
            }
            all
        } else {
            let first = (lo + 0.5) as usize;
            let others = first + 1..=(hi + 0.5) as usize;
            others.fold(self.at_level(first, uv), |all, level| all.hull(self.at_level(level, uv)))
        };
        let color = self.rounded(reading, mixes);
        if self.profile.half_precision { color.or_half() } else { color }
    }

    #[inline(always)]
    fn rounded(&self, Reading { value, texels }: Reading, mixes: bool) -> Color {
        let Profile { weights, bilinear, trilinear, srgb_decode, .. } = *self.profile;
        let weighted =
            value.widened((texels.hi - texels.lo) * if self.filter == Filter::Point { 0.0 } else { weights });
        let code = match self.levels[0].format {
            TexelFormat::Rgba8 => 1.0 / 255.0,
            TexelFormat::Rgba16 => 1.0 / 65535.0,
            // An infinite texel makes the bounds NaN, which stands for anything.
            TexelFormat::Rgba32f | TexelFormat::R32f => return weighted.widened(texels.magnitude() * (8.0 * ULP)),
        };
        // Or the filter works in the texels' own precision, which decoded ones do not have.
        let [down, up] = [0, 1].map(|n| (bilinear[n] + if mixes { trilinear[n] } else { 0.0 }) * code);
        let coarse = weighted.hull((value + Color::splat(Span::new(-down, up))).within(texels));
        let filtered = match self.filter {
            Filter::Point => value,
            _ if self.srgb => {
                let cut = (texels.hi * DECODED_ERROR) & texels.lo.simd_lt(texels.hi);
                coarse.with(rgb(), Color { lo: weighted.lo - cut, ..weighted })
            }
            _ => coarse,
        };
        // 0 and 1 are exact.
        let inexact = !(filtered.is(0.0) | filtered.is(1.0));
        let stored = filtered.widened(f32x4::splat(TEXEL_ERROR) & inexact).saturate();
        if self.srgb { srgb::widened(stored, srgb_decode) } else { stored }
    }

    fn at_level(&self, level: usize, uv: [Span; 2]) -> Reading {
        let level = &self.levels[level];
        let bytes = |x: usize, y: usize| level.bytes[y * level.pitch..].as_chunks::<4>().0[x];
        match level.format {
            TexelFormat::Rgba8 if self.srgb => {
                let light = &*srgb::LIGHT;
                self.filtered(level, uv, |x, y| {
                    let [r, g, b, a] = bytes(x, y);
                    f32x4::from_array([
                        light[usize::from(r)],
                        light[usize::from(g)],
                        light[usize::from(b)],
                        f32::from(a) / 255.0,
                    ])
                })
            }
            TexelFormat::Rgba8 => self.filtered(level, uv, |x, y| {
                i32x4::from_array(bytes(x, y).map(i32::from)).round_float() * (1.0 / 255.0)
            }),
            _ => self.filtered(level, uv, |x, y| level.texel(x as u32, y as u32, self.srgb).into()),
        }
    }

    /// Filters one level, whose texels `fetch` gives by their column and row.
    #[inline(always)]
    fn filtered(&self, level: &View, uv: [Span; 2], fetch: impl Fn(usize, usize) -> f32x4) -> Reading {
        let point = self.filter == Filter::Point;
        let (x, y) = (self.texel_coordinate(uv[0], level.size[0], 0), self.texel_coordinate(uv[1], level.size[1], 1));
        if !(x.hi - x.lo < MAX_REACH && y.hi - y.lo < MAX_REACH) {
            let whole = self.whole();
            return Reading { value: whole, texels: whole };
        }
        let place = |n: i32, axis: usize| wrapped(n, level.size[axis] as i32, self.wrap[axis]);
        // A coordinate too large for this has too wide a margin to get here.
        let ends = f32x4::from_array([x.lo, x.hi, y.lo, y.hi]);
        let whole = ends.fast_trunc_int();
        let [left, right, bottom, top] =
            (whole + bytemuck::cast::<_, i32x4>(whole.round_float().simd_gt(ends))).to_array();
        let mut all = Reading { value: Color::EMPTY, texels: Color::EMPTY };
        for row in bottom..top + 1 {
            let lower = place(row, 1);
            for column in left..right + 1 {
                let near = place(column, 0);
                if point {
                    let texel = Color::point(fetch(near, lower));
                    all = all.hull(Reading { value: texel, texels: texel });
                    continue;
                }
                // Between four texels the value is linear in each weight, so its extremes are at the corners.
                let (far, upper) = (place(column + 1, 0), place(row + 1, 1));
                let [a, b, c, d] = [fetch(near, lower), fetch(far, lower), fetch(near, upper), fetch(far, upper)];
                let weights = |t: Span, from: i32| Span::new(t.lo - from as f32, t.hi - from as f32).saturate();
                let (across, up) = (weights(x, column), Color::splat(weights(y, row)));
                let side = |t: f32| Color::point(a + (b - a) * t).lerp(Color::point(c + (d - c) * t), up);
                let texels = Color::point(a).hull(Color::point(b)).hull(Color::point(c).hull(Color::point(d)));
                all = all.hull(Reading { value: side(across.lo).hull(side(across.hi)), texels });
            }
        }
        all
    }

    /// In texels: from the first one's edge for a point read, and otherwise from its centre.
    #[inline(always)]
    fn texel_coordinate(&self, t: Span, side: u32, axis: usize) -> Span {
        let t = match self.wrap[axis] {
            Wrap::Clamp | Wrap::MirrorOnce => t.max(Span::point(-2.0)).min(Span::point(2.0)),
            Wrap::Repeat | Wrap::Mirror => t,
        };
        let (side, start) = (side as f32, if self.filter == Filter::Point { 0.0 } else { 0.5 });
        Span::new(t.lo * side - start, t.hi * side - start)
            .widened(self.profile.subtexel + t.magnitude() * side * (2.0 * ULP))
    }

    #[cold]
    fn whole(&self) -> Color {
        *self.whole.get_or_init(|| {
            // Mips that were given, or compressed, may leave the top level's range.
            let rows = self.levels.iter().flat_map(|level| (0..level.size[1]).map(move |y| (level, y)));
            let texels = rows.flat_map(|(level, y)| (0..level.size[0]).map(move |x| level.texel(x, y, self.srgb)));
            texels.fold(Color::EMPTY, |all, texel| all.hull(Color::point(texel.into())))
        })
    }
}

/// The texel that place `n` of an endless row shows.
#[inline(always)]
fn wrapped(n: i32, side: i32, wrap: Wrap) -> usize {
    let mirrored = |n: i32| if n < 0 { !n } else { n };
    (match wrap {
        _ if (0..side).contains(&n) => n,
        Wrap::Repeat => n.rem_euclid(side),
        Wrap::Clamp => n.clamp(0, side - 1),
        Wrap::Mirror => mirrored((n + side).rem_euclid(2 * side) - side),
        Wrap::MirrorOnce => mirrored(n).min(side - 1),
    }) as usize
}
