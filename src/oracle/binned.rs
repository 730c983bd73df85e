//! A frame with its vertices shaded and its triangles sorted into tiles.

use std::sync::LazyLock;

use glam::{DVec2, Vec3};
use rayon::prelude::*;

use super::cause::Cause;
use super::color::Color;
use super::outline::{Placement, Screen};
use super::span::{Span, ULP};
use super::target::Storage;
use super::tile::Tile;
use super::vertex::{Prepared, prepare};
use super::{Allowed, Profile};
use crate::ir::Interpolation;
use crate::pipeline::{Binder, Call, DrawnTextures, Encoding, RenderGraph, RenderPass, Samples};
use crate::{Error, Format, Frame, Rect, Result, Target};

/// The side of a tile, in pixels.
const TILE: u32 = 64;
/// How many triangles one job places.
const CHUNK: usize = 4096;

/// A triangle of a call.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub call: u32,
    pub triangle: u32,
}

pub(super) struct Binned<'a> {
    pub screen: Screen<'a>,
    pub storage: Storage<'a>,
    /// Each sample's place, from the pixel's centre.
    pub offsets: Vec<DVec2>,
    /// As stored.
    pub background: Color,
    pub calls: Vec<Prepared<'a>>,
    /// What a float target is converted to before it is shown, if anything.
    display: Option<Storage<'a>>,
    size: [u32; 2],
    /// For each tile, row by row, its triangles in the order of drawing.
    bins: Vec<Vec<Item>>,
}

/// All that the oracle knows of one pixel.
pub(super) struct Finding {
    pub allowed: Vec<Allowed>,
    pub objects: Vec<String>,
    pub cause: Option<Cause>,
}

/// The calls of a frame that the oracle can judge. Any other is refused.
pub(super) fn calls<'a>(graph: &'a RenderGraph) -> Result<Vec<Call<'a>>> {
    static NONE: LazyLock<DrawnTextures> = LazyLock::new(DrawnTextures::default);
    let refuse = |what: &str| Err(Error::unsupported(format!("judging {what}")));
    let pass = match &graph.schedule()[..] {
        [only] => only.pass,
        steps => {
            let labels: Vec<_> = steps.iter().map(|step| &*step.pass.label).collect();
            return refuse(&format!("a frame of several render passes ({})", labels.join(", ")));
        }
    };
    let calls = Binder::new(pass, &NONE).calls()?;
    let any = |has: fn(&Call) -> bool| calls.iter().any(has);
    match pass.encoding() {
        Some(Encoding::R11g11b10) => refuse("an R11G11B10 target"),
        _ if any(|call| call.state.alpha_to_mask) => refuse("AlphaToMask"),
        _ if any(|call| !call.state.zclip) => refuse("ZClip Off"),
        _ if any(|call| call.program.fragment_outputs().depth.is_some()) => refuse("depth output"),
        _ if pass.samples == Samples::Four && any(|call| call.program.varyings.contains(&Interpolation::Centroid)) => {
            refuse("`centroid` interpolation with four samples")
        }
        _ => calls.iter().try_for_each(super::texture::check_reads).map(|()| calls),
    }
}

impl<'a> Binned<'a> {
    /// `calls` are those of `frame`. Positions are as `pass` rasterizes them.
    pub fn new(frame: &Frame, pass: &RenderPass, calls: &'a [Call<'a>], profile: &'a Profile) -> Result<Self> {
        let target = &frame.target;
        let storage = Storage { profile, encoding: Encoding::of(target) };
        let is_axial = (frame.camera.rotation * Vec3::Z).abs().element_sum() < 1.0 + 8.0 * ULP;
        let background = target.color_space.decode(target.background).to_array();
        let mut binned = Self {
            screen: Screen { profile, viewport: pass.rasterized(frame.viewport_rect()), is_axial },
            storage,
            offsets: target.samples.offsets().iter().map(|offset| DVec2::from(offset.map(f64::from)) / 256.0).collect(),
            background: storage
                .encode(storage.source(background.map(|channel| Span::point(channel).scaled_out(4.0 * ULP).into()))),
            calls: prepare(frame, calls, profile)?,
            display: None,
            size: target.size,
            bins: vec![Vec::new(); target.size.iter().map(|side| side.div_ceil(TILE) as usize).product()],
        };
        let chunks = calls.iter().enumerate().flat_map(|(index, call)| {
            let count = call.triangles.len();
            (0..count).step_by(CHUNK).map(move |start| (index, start..count.min(start + CHUNK)))
        });
        let placed: Vec<_> =
            chunks.collect::<Vec<_>>().into_par_iter().map(|(call, triangles)| binned.place(call, triangles)).collect();
        for (tile, item) in placed.into_iter().flatten() {
            binned.bins[tile as usize].push(item);
        }
        Ok(binned)
    }

    /// The tiles that each of a call's `triangles` may touch.
    fn place(&self, call: usize, triangles: std::ops::Range<usize>) -> Vec<(u32, Item)> {
        let (prepared, mut placed) = (&self.calls[call], Vec::new());
        let mut covered = None;
        for triangle in triangles {
            let placement = self.screen.place(prepared.call, prepared.corners(triangle));
            let (bounds, outline) = match &placement {
                Placement::Nowhere => continue,
                // A mesh that may be anywhere needs only one of its triangles to say so.
                Placement::Vague(bounds) if covered.is_some_and(|covered| bounds.intersect(covered) == *bounds) => {
                    continue;
                }
                Placement::Vague(bounds) => (*covered.insert(*bounds), None),
                Placement::At(outline) => (outline.bounds, Some(outline)),
            };
            let [columns, rows] = [0, 1].map(|axis| bounds.origin[axis] / TILE..bounds.end()[axis].div_ceil(TILE));
            for (column, row) in rows.flat_map(|row| columns.clone().map(move |column| (column, row))) {
                let half = f64::from(TILE / 2);
                let centre = DVec2::new(column.into(), row.into()) * f64::from(TILE) + half;
                if outline.is_none_or(|outline| outline.covers(centre, half)[1]) {
                    placed.push((row * self.columns() + column, Item { call: call as u32, triangle: triangle as u32 }));
                }
            }
        }
        placed
    }

    /// Makes [`Self::shown`] give 8-bit codes, even for a float target.
    pub fn show_in_bytes(&mut self, target: &Target) {
        let encoding = Encoding::of(&Target { format: Format::Rgba8, ..*target });
        self.display = (encoding != self.storage.encoding).then_some(Storage { encoding, ..self.storage });
    }

    /// What the image may hold for a resolved colour.
    #[inline]
    pub fn shown(&self, stored: Color) -> Color {
        self.display.map_or(stored, |display| display.encode(stored))
    }

    fn columns(&self) -> u32 {
        self.size[0].div_ceil(TILE)
    }

    /// Draws every tile, in parallel, and lists what `judge` makes of each.
    pub fn tiles<T: Send>(&'a self, judge: impl Fn(Rect, &Tile) -> T + Sync) -> Result<Vec<T>> {
        let tiles = self.bins.par_iter().enumerate().map_init(
            || Tile::new(self),
            |tile, (index, items)| {
                let origin = [index as u32 % self.columns() * TILE, index as u32 / self.columns() * TILE];
                let rect = Rect { origin, size: [TILE; 2] }.intersect(Rect { origin: [0, 0], size: self.size });
                tile.draw(rect, items).map(|()| judge(rect, tile))
            },
        );
        tiles.collect()
    }

    /// Draws one pixel again, and follows what happens to it.
    pub fn follow(&'a self, [x, y]: [u32; 2]) -> Result<Finding> {
        let mut tile = Tile::new(self);
        tile.trail = Some(Default::default());
        tile.draw(Rect { origin: [x, y], size: [1, 1] }, &self.bins[(y / TILE * self.columns() + x / TILE) as usize])?;
        let mut colors = Vec::new();
        tile.merger.resolve(&tile.pixels()[0], &mut colors);
        let mut allowed: Vec<Allowed> = Vec::new();
        for color in colors.into_iter().map(|color| self.shown(color)) {
            crate::ir::intern(&mut allowed, Allowed { low: color.lo.to_array(), high: color.hi.to_array() });
        }
        let trail = tile.trail.unwrap_or_default();
        Ok(Finding { allowed, objects: trail.objects, cause: trail.cause })
    }
}
