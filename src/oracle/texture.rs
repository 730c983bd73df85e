//! All that a texture read may give: over the legal coordinates, levels of detail and rounding.

use std::sync::{Arc, OnceLock};

use wide::{f32x4, i32x4};

use super::color::{Color, rgb};
use super::lanes::{Lanes, Mask};
use super::span::{Span, ULP};
use super::{Profile, srgb};
use crate::bits::Bits;
use crate::ir::{Axis, Input};
use crate::pipeline::{BoundTexture, Call};
use crate::texture::{Dimension, Filter, Lod, Operation, Read, SamplerState, TexelFormat, View, Wrap};
use crate::{Error, Result};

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

/// Fails if `call` reads a texture in a way that is not judged.
pub(super) fn check_reads(call: &Call) -> Result<()> {
    for input in call.program.vertex.accesses().chain(call.program.fragment.accesses()) {
        let Input::Sample { texture: slot, read } = input else { continue };
        let (name, texture) =
            (&call.program.textures[usize::from(slot)].name, &call.textures[usize::from(slot)].texture);
        let what = match read.operation {
            Operation::Size => continue,
            Operation::Filter if read.dimension == Dimension::D2 || texture.is_one_texel() => continue,
            Operation::Filter => format!("a read of a {}", read.dimension),
            Operation::Compare | Operation::GatherCompare => "a comparison with a texture".into(),
            Operation::Gather(_) => "`Gather`".into(),
            Operation::LevelOfDetail => "`CalculateLevelOfDetail`".into(),
        };
        return Err(Error::unsupported(format_args!("judging {what} (`{name}`)")));
    }
    Ok(())
}

/// A texture as one call reads it.
#[derive(Clone)]
pub(super) struct Lookup<'a> {
    profile: &'a Profile,
    levels: Arc<[View<'a>]>,
    layers: u32,
    sampler: SamplerState,
    srgb: bool,
    /// The range of all its texels, found on first use and shared between calls.
    whole: Arc<OnceLock<Color>>,
}

/// How much of a texture a pixel covers.
#[derive(Clone, Copy)]
struct Footprint {
    lod: Span,
    /// How far the taps of an anisotropic read may lie from its centre, in u and in v.
    reach: [f32; 2],
}

impl Footprint {
    fn at(lod: Span) -> Self {
        Self { lod, reach: [0.0; 2] }
    }
}

/// Where a read may be, and its offset in texels.
#[derive(Clone, Copy)]
struct Place {
    uv: [Span; 2],
    offset: [i8; 3],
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
        Self { profile, levels, layers: store.shape.layers, sampler: *sampler, srgb: *srgb, whole }
    }

    /// Carries out a read that [`check_reads`] allows, in each of `lanes`.
    #[inline]
    pub fn read(&self, read: Read, args: &[&Lanes], lanes: Mask, mut store: impl FnMut(usize, Color)) {
        if read.operation == Operation::Size {
            let counts = [self.levels[0].size[0], self.levels[0].size[1], self.layers, self.levels.len() as u32];
            return Bits(lanes).for_each(|lane| store(lane, Color::point(counts.map(|count| count as f32).into())));
        }
        let mut of_quad = (usize::MAX, Footprint::at(Span::ALL));
        for lane in Bits(lanes) {
            let arg = |n: usize| args[n].bounds(lane);
            let Footprint { mut lod, reach } = match read.lod {
                _ if self.levels.len() == 1 => Footprint::at(Span::point(0.0)),
                Lod::Level => Footprint::at(arg(2).widened(1.0 / 64.0)),
                Lod::Gradient => self.footprint([[arg(2), arg(3)], [arg(4), arg(5)]]),
                Lod::Implicit | Lod::Bias => {
                    if of_quad.0 != lane / 4 {
                        let step = |axis, n: usize| {
                            let [near, far] = steps(args[n], lane, axis);
                            near.hull(far)
                        };
                        let along = |axis| [step(axis, 0), step(axis, 1)];
                        of_quad = (lane / 4, self.footprint([along(Axis::X), along(Axis::Y)]));
                    }
                    // A quad may share the bias of any of its pixels.
                    let bias = || (0..4).fold(Span::EMPTY, |all, n| all.hull(args[2].bounds(lane & !3 | n)));
                    Footprint {
                        lod: if read.lod == Lod::Bias { of_quad.1.lod + bias() } else { of_quad.1.lod },
                        ..of_quad.1
                    }
                }
            };
            if self.sampler.mip_bias() != 0.0 {
                lod = lod + Span::point(self.sampler.mip_bias());
            }
            let uv = [0, 1].map(|axis| if reach[axis] > 0.0 { arg(axis).widened(reach[axis]) } else { arg(axis) });
            store(lane, self.range(Place { uv, offset: read.offset }, lod));
        }
    }

    /// From the steps of (u, v) in x and in y. OpenGL and Vulkan allow a level for as little as the
    /// longest component, and Direct3D's ideal is the major axis of the pixel's ellipse.
    fn footprint(&self, steps: [[Span; 2]; 2]) -> Footprint {
        let taps = f32::from(self.sampler.anisotropy);
        if !steps.as_flattened().iter().all(|step| step.magnitude() < 1e12) {
            return Footprint { lod: Span::ALL, reach: [if taps > 1.0 { 1e12 } else { 0.0 }; 2] };
        }
        let ([width, height], [[a, b], [c, d]]) = (self.levels[0].size, steps);
        let length = |x: Span, y: Span| (x.magnitude().powi(2) + y.magnitude().powi(2)).sqrt();
        let extent = [length(a, c), length(b, d)];
        let times = |step: Span, side: u32| Span::new(step.lo * side as f32, step.hi * side as f32);
        let [a, b, c, d] = [times(a, width), times(b, height), times(c, width), times(d, height)];
        let mut least = a.abs().max(b.abs()).max(c.abs().max(d.abs())).lo;
        let major = (length(a + d, b - c) + length(a - d, b + c)) / 2.0;
        let mut reach = [0.0; 2];
        // No rule says where anisotropic taps lie. They are taken to be inside the ellipse, and at most twice as many as it needs.
        if taps > 1.0 {
            let minor = (a * d - b * c).abs().lo / major;
            let taps = (2.0 * major / minor).min(taps);
            (least, reach) = (least / taps, extent.map(|extent| 0.5 * extent));
        }
        let level = |texels: f32| libm::log2f(texels.max(1e-6));
        Footprint {
            lod: Span::new(level(least) - self.profile.lod_below, level(major) + self.profile.lod_above),
            reach,
        }
    }

    /// The colours at any place and level of detail.
    fn range(&self, at: Place, lod: Span) -> Color {
        let last = (self.levels.len() - 1) as f32;
        let Span { lo, hi } = lod.max(Span::point(0.0)).min(Span::point(last));
        let mixes = self.sampler.filter == Filter::Trilinear && hi > 0.0;
        let reading = if mixes {
            let first = lo as usize;
            let mut near = self.at_level(first, at);
            let mut all = Reading { value: if lo == hi { near.value } else { Color::EMPTY }, ..near };
            for level in (first..).take_while(|&level| (level as f32) < hi) {
                let far = self.at_level(level + 1, at);
                let share = Color::splat(Span::new(lo - level as f32, hi - level as f32).saturate());
                all = all.hull(Reading { value: near.value.lerp(far.value, share), ..far });
                near = far;
            }
            all
        } else {
            let first = (lo + 0.5) as usize;
            let others = first + 1..=(hi + 0.5) as usize;
            others.fold(self.at_level(first, at), |all, level| all.hull(self.at_level(level, at)))
        };
        let color = self.rounded(reading, mixes);
        if self.profile.half_precision { color.or_half() } else { color }
    }

    #[inline(always)]
    fn rounded(&self, Reading { value, texels }: Reading, mixes: bool) -> Color {
        let Profile { weights, bilinear, trilinear, srgb_decode, .. } = *self.profile;
        let weighted =
            value.widened((texels.hi - texels.lo) * if self.sampler.filter == Filter::Point { 0.0 } else { weights });
        let code = match self.levels[0].format {
            TexelFormat::Rgba8 => 1.0 / 255.0,
            TexelFormat::Rgba16 => 1.0 / 65535.0,
            // An infinite texel makes the bounds NaN, which stands for anything.
            TexelFormat::Rgba32f | TexelFormat::R32f => return weighted.widened(texels.magnitude() * (8.0 * ULP)),
        };
        // Or the filter works in the texels' own precision, which decoded ones do not have.
        let [down, up] = [0, 1].map(|n| (bilinear[n] + if mixes { trilinear[n] } else { 0.0 }) * code);
        let coarse = weighted.hull((value + Color::splat(Span::new(-down, up))).within(texels));
        let filtered = match self.sampler.filter {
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

    fn at_level(&self, level: usize, Place { uv, offset }: Place) -> Reading {
        let level = &self.levels[level];
        let uv = [0, 1].map(|axis| match offset[axis] {
            0 => uv[axis],
            texels => uv[axis] + Span::point(f32::from(texels) / level.size[axis] as f32),
        });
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
        let point = self.sampler.filter == Filter::Point;
        let (x, y) = (self.texel_coordinate(uv[0], level.size[0], 0), self.texel_coordinate(uv[1], level.size[1], 1));
        if !(x.hi - x.lo < MAX_REACH && y.hi - y.lo < MAX_REACH) {
            let whole = self.whole();
            return Reading { value: whole, texels: whole };
        }
        let place = |n: i32, axis: usize| wrapped(n, level.size[axis] as i32, self.sampler.wrap[axis]);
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
        let t = match self.sampler.wrap[axis] {
            Wrap::Clamp | Wrap::MirrorOnce => t.max(Span::point(-2.0)).min(Span::point(2.0)),
            Wrap::Repeat | Wrap::Mirror => t,
        };
        let (side, start) = (side as f32, if self.sampler.filter == Filter::Point { 0.0 } else { 0.5 });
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
