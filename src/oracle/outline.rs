//! Where a triangle may lie on the screen, and which samples it surely or possibly covers.
//!
//! A GPU may clip at any guard band, so the triangle is never cut up here. An edge between two
//! vertices in view runs between their legal snapped positions, and is exact when each has only one.
//! Any other edge is the line of the homogeneous vertices, with a margin for the vertices that
//! clipping would make. Screen positions are in pixels from the top left, in `f64`.

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3, DVec4, Vec3Swizzles, Vec4Swizzles};

use super::Profile;
use super::interval::Interval;
use super::span::{Span, ULP};
use crate::pipeline::Call;
use crate::{CullMode, Face, Rect};

/// Snapping steps to a pixel.
const STEPS: f64 = 256.0;
/// A triangle whose place is vaguer than this many pixels is not shaded: it may leave anything.
const MAX_DOUBT: f64 = 8.0;
/// A relative error of two units in the last place, for the GPU's fixed-function arithmetic.
pub(super) const ROUNDING: f64 = 2.0 * ULP as f64;

/// What all the triangles of a frame are drawn through.
#[derive(Clone, Copy)]
pub(super) struct Screen<'a> {
    pub profile: &'a Profile,
    pub viewport: Rect,
    /// Whether the camera looks along an axis of the world.
    pub is_axial: bool,
}

/// A vertex after the viewport transform, before the division by w.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub position: DVec4,
    /// How far it may be from there in clip space, with x and y scaled to pixels.
    error: DVec4,
    /// Its x and y in clip space, scaled likewise.
    centred: DVec2,
}

impl Corner {
    fn mix(self, other: Self, t: f64) -> Self {
        Self {
            position: self.position.lerp(other.position, t),
            error: self.error.lerp(other.error, t),
            centred: self.centred.lerp(other.centred, t),
        }
    }

    /// x, y and depth on the screen, and their errors.
    fn projected(self) -> [DVec3; 2] {
        let (w, centred) = (self.position.w, self.centred.extend(self.position.z));
        let error = (self.error.xyz() + centred.abs() * (self.error.w / w)) / (w - self.error.w).max(0.0);
        [self.position.xyz() / w, if w > self.error.w { error } else { DVec3::INFINITY }]
    }
}

/// `a x + b y + c` is above `doubt` where a sample is surely on the inner side, and at least
/// `-doubt` where it may be.
#[derive(Clone, Copy, Default)]
struct Edge {
    line: DVec3,
    doubt: f64,
}

/// The samples of a pixel that are covered, a bit each.
#[derive(Clone, Copy, Default)]
pub(super) struct Coverage {
    pub surely: u8,
    pub possibly: u8,
}

pub(super) enum Placement {
    /// It cannot be drawn.
    Nowhere,
    /// It is somewhere in these pixels.
    Vague(Rect),
    At(Outline),
}

pub(super) struct Outline {
    pub corners: [Corner; 3],
    /// The pixels that it may touch.
    pub bounds: Rect,
    /// The faces that it may show and that are not culled.
    pub faces: ArrayVec<Face, 2>,
    /// How far, on each axis, a point of it may be from its exact place.
    pub shift: f64,
    /// The error of the depth of its vertices.
    pub depth_error: f64,
    /// Whether the near or the far plane may cut it.
    pub is_depth_clipped: bool,
    /// Whether any plane may.
    pub is_clipped: bool,
    /// Whether it is sure to be drawn, and to show one known face.
    is_certain: bool,
    edges: [Edge; 3],
    extent: [DVec2; 2],
}

impl Screen<'_> {
    /// Places the triangle of `call` with these vertex outputs.
    pub fn place(&self, call: &Call, outputs: [&[Interval]; 3]) -> Placement {
        let spans = outputs.map(|outputs| [0, 1, 2, 3].map(|n| outputs[n].span()));
        let beyond = |n: usize| spans.iter().all(|v| v[n].lo > v[3].hi);
        let before = |n: usize| spans.iter().all(|v| v[n].hi < if n == 2 { 0.0 } else { -v[3].hi });
        let never_finite = |span: &Span| span.lo == f32::INFINITY || span.hi == f32::NEG_INFINITY;
        // A vertex at the eye leaves no area. Shaders use that to hide triangles.
        let at_eye = spans.iter().any(|&[x, y, _, w]| [x, y, w] == [Span::point(0.0); 3]);
        if at_eye || (0..3).any(|n| beyond(n) || before(n)) || spans.as_flattened().iter().any(never_finite) {
            return Placement::Nowhere;
        }
        if !spans.as_flattened().iter().all(|span| span.is_finite()) {
            return Placement::Vague(call.bounds);
        }
        let [low, high] = [self.viewport.origin, self.viewport.end()].map(|corner| DVec2::from(corner.map(f64::from)));
        let (middle, half) = (low.midpoint(high), (high - low) / 2.0);
        let in_depth = spans.map(|[_, _, z, w]| z.lo >= 0.0 && z.hi <= w.lo && w.lo > 0.0);
        let mut corners = spans.map(|spans| {
            let [centre, radius] = [spans.map(|span| span.centre()), spans.map(|span| span.radius())].map(DVec4::from);
            let centred = centre.xy() * half * DVec2::new(1.0, -1.0);
            let error = radius.xy() * half + high * (centre.w.abs() * ROUNDING / 2.0);
            let place = centred + middle * centre.w;
            Corner { position: (place, centre.zw()).into(), error: (error, radius.zw()).into(), centred }
        });
        let snaps = corners.map(|corner| self.snap(corner));
        let in_view = [0, 1, 2].map(|n| in_depth[n] && snaps[n][0].cmpge(low).all() && snaps[n][1].cmple(high).all());
        let is_clipped = in_view.contains(&false);
        let mut polygon: ArrayVec<Corner, 16> = corners.into_iter().collect();
        if is_clipped {
            for corner in &mut corners {
                corner.error += DVec4::from((corner.centred, corner.position.zw())).abs() * ROUNDING;
            }
            polygon = visible_part(corners, half + MAX_DOUBT);
        }
        let is_vague = |corner: &Corner| {
            corner.error.xy().max_element()
                > MAX_DOUBT * corner.position.w.abs() + corner.centred.abs().max_element() / 256.0
        };
        if polygon.is_empty() {
            return if corners.iter().any(is_vague) { Placement::Vague(call.bounds) } else { Placement::Nowhere };
        }
        let points: ArrayVec<_, 16> = polygon.iter().map(|corner| corner.projected()).collect();
        let error = points.iter().fold(DVec3::ZERO, |most, [_, error]| most.max(*error));
        // Clipping may snap a vertex that it made from snapped ones.
        let shift = error.xy().max_element() + self.profile.snap / STEPS * if is_clipped { 2.0 } else { 1.0 };
        if !shift.is_finite() {
            return Placement::Vague(call.bounds);
        }
        let places = points.iter().map(|[place, _]| place.xy());
        let extent = [
            places.clone().fold(DVec2::INFINITY, DVec2::min) - shift,
            places.clone().fold(DVec2::NEG_INFINITY, DVec2::max) + shift,
        ];
        let [from, to] = [extent[0].floor(), extent[1].floor() + 1.0].map(|corner| corner.clamp(low, high).as_uvec2());
        let bounds = call.bounds.intersect(Rect { origin: from.into(), size: (to - from).into() });
        if bounds.size.contains(&0) {
            return Placement::Nowhere;
        } else if shift > MAX_DOUBT {
            return Placement::Vague(bounds);
        }

        let homogeneous = corners.map(|corner| corner.position.xyw());
        let snapped = snaps.map(|[lo, hi]| [lo.midpoint(hi), (hi - lo) / 2.0]);
        let (area, is_sliver) = if is_clipped {
            let sides = places.clone().zip(places.cycle().skip(1));
            let (area, perimeter) =
                sides.fold((0.0, 0.0), |sum, (a, b)| (sum.0 + a.perp_dot(b), sum.1 + (b - a).abs().element_sum()));
            (homogeneous[0].dot(homogeneous[1].cross(homogeneous[2])), area.abs() <= 4.0 * shift * perimeter)
        } else {
            let [a, b, c] = snapped.map(|[centre, _]| centre);
            let (area, radius) =
                ((b - a).perp_dot(c - a), snapped.iter().fold(0f64, |most, [_, r]| most.max(r.max_element())));
            if area == 0.0 && radius == 0.0 {
                return Placement::Nowhere;
            }
            // Some GPUs find the face before they snap.
            let perimeter = ((b - a).abs() + (c - b).abs() + (a - c).abs()).element_sum();
            (area, area.abs() <= shift * (perimeter + 8.0 * shift))
        };
        let face = if (area > 0.0) != call.mirrored { Face::Front } else { Face::Back };
        let culled = [(Face::Front, CullMode::Front), (Face::Back, CullMode::Back)];
        let drawn = culled.into_iter().filter(|&(side, mode)| (is_sliver || side == face) && call.state.cull != mode);
        let faces: ArrayVec<_, 2> = drawn.map(|(side, _)| side).collect();
        if faces.is_empty() {
            return Placement::Nowhere;
        }

        let edges = [(1, 2), (2, 0), (0, 1)].map(|(from, to): (usize, usize)| {
            let (from, to) = if area > 0.0 { (from, to) } else { (to, from) };
            let ([a, a_radius], [b, b_radius]) = (snapped[from], snapped[to]);
            let radius = a_radius.max(b_radius);
            // Clipping leaves a level or upright edge where it is.
            let is_aligned = in_depth[from] && in_depth[to] && (a.cmpeq(b) & radius.cmpeq(DVec2::ZERO)).any();
            if (in_view[from] && in_view[to] || is_aligned) && !(is_sliver && is_clipped) {
                self.snapped_edge(a, b, if is_sliver { DVec2::splat(2.0 * shift) } else { radius })
            } else {
                let line = homogeneous[from].cross(homogeneous[to]);
                Edge { line, doubt: line.xy().abs().element_sum() * shift * if is_sliver { 2.0 } else { 1.0 } }
            }
        });
        Placement::At(Outline {
            corners,
            bounds,
            faces,
            shift,
            depth_error: error.z,
            is_depth_clipped: in_depth.contains(&false),
            is_clipped,
            is_certain: !is_sliver
                && !outputs.iter().any(|outputs| outputs[..4].iter().any(|value| value.may_be_nan())),
            edges,
            extent,
        })
    }

    /// The least and the greatest position that a vertex may be snapped to.
    fn snap(&self, corner: Corner) -> [DVec2; 2] {
        let [place, error] = corner.projected().map(|vector| vector.truncate() * STEPS);
        let reach = error + self.profile.snap;
        [(place - reach).ceil() / STEPS, (place + reach).floor() / STEPS]
    }

    /// The edge from `a` to `b`, each of which may be `radius` away. Its value at a sample is exact,
    /// and a multiple of 2^-17.
    fn snapped_edge(&self, a: DVec2, b: DVec2, radius: DVec2) -> Edge {
        const BELOW_ONE_UNIT: f64 = 1.0 / (1 << 20) as f64;
        let normal = (b - a).perp();
        let doubt = normal.abs().dot(radius);
        let tie = match doubt == 0.0 && self.profile.top_left_rule {
            true if normal.x > 0.0 || (normal.x == 0.0 && normal.y > 0.0) => BELOW_ONE_UNIT,
            true => -BELOW_ONE_UNIT,
            false => 0.0,
        };
        Edge { line: normal.extend(tie - normal.dot(a)), doubt }
    }
}

/// What is left of a triangle within `reach` pixels of the middle, and not well before the near plane.
fn visible_part(corners: [Corner; 3], reach: DVec2) -> ArrayVec<Corner, 16> {
    let mut polygon: ArrayVec<Corner, 16> = corners.into_iter().collect();
    for plane in 0..5 {
        let distance = |corner: &Corner| match (plane, corner.position.w) {
            (4, w) => w * 1.01 + corner.error.z + corner.error.w - corner.position.z,
            (_, w) => reach[plane / 2] * w + corner.centred[plane / 2] * [1.0, -1.0][plane % 2],
        };
        let mut kept = ArrayVec::new();
        for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (here, there) = (distance(from), distance(to));
            let crossing = ((here >= 0.0) != (there >= 0.0)).then(|| from.mix(*to, here / (here - there)));
            kept.extend((here >= 0.0).then_some(*from).into_iter().chain(crossing).take(kept.remaining_capacity()));
        }
        polygon = kept;
    }
    polygon
}

impl Outline {
    /// Whether it surely covers every point within `reach` of `centre` on each axis, and whether it
    /// possibly covers any.
    #[inline(always)]
    pub fn covers(&self, centre: DVec2, reach: f64) -> [bool; 2] {
        let mut answer =
            [self.is_certain, centre.cmpge(self.extent[0] - reach).all() & centre.cmple(self.extent[1] + reach).all()];
        for Edge { line, doubt } in self.edges {
            let (value, doubt) = (line.dot(centre.extend(1.0)), doubt + (line.x.abs() + line.y.abs()) * reach);
            answer = [answer[0] & (value > doubt), answer[1] & (value >= -doubt)];
        }
        answer
    }

    /// Its coverage of the samples at these `offsets` from a pixel's `centre`.
    #[inline(always)]
    pub fn coverage(&self, centre: DVec2, offsets: &[DVec2]) -> Coverage {
        offsets.iter().rev().fold(Coverage::default(), |later, &offset| {
            let [surely, possibly] = self.covers(centre + offset, 0.0);
            Coverage {
                surely: later.surely << 1 | u8::from(surely),
                possibly: later.possibly << 1 | u8::from(possibly),
            }
        })
    }
}
