//! Finds the scene that tests nothing, because none of its objects reaches the screen.
//!
//! A blank picture is no proof of that, since a dissolve that has ended leaves one too. So the triangles are
//! looked at, which also gives the likely cause. Only if they all miss is the frame drawn, as its vertex
//! shaders may put them elsewhere.

use std::fmt;

use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};

use crate::engine::{Frame, Projection};
use crate::error::Result;
use crate::ir::Attribute;
use crate::oracle::{self, Profile};
use crate::raster::Pixels;
use crate::renderer::Renderer;
use crate::scene::Scene;

/// Triangles with this area between them, in pixels, are taken to cover a pixel's centre.
const ENOUGH: f32 = 4.0;

/// The likely reason why no object of a scene reaches the screen. The later ones come nearer to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Unseen {
    /// They are behind the camera.
    Behind,
    /// They are beside its view.
    Aside,
    /// They are nearer than its near plane.
    TooNear,
    /// They are beyond its far plane.
    TooFar,
    /// It sees only their backs.
    BackFaces,
    /// They fall between the pixels' centres.
    TooSmall,
    /// The picture of a Unity asset shows nothing.
    Invisible,
}

impl fmt::Display for Unseen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Behind => "they are behind the camera, which faces away; check its `position` and `rotation`",
            Self::Aside => "they are outside the camera's view; check their `position`, and where the camera points",
            Self::TooNear => "they are nearer than the camera's `near`; move it back, or check their `scale`",
            Self::TooFar => "they are beyond the camera's `far`; check it, and their `position` and `scale`",
            Self::BackFaces => "the camera sees only their backs; they face away, or are so large that it is inside",
            Self::TooSmall => "they are too small to cover a pixel; check their `scale`, and the model's units",
            Self::Invisible => "as it is saved, it shows nothing but a background",
        })
    }
}

/// Why no object reaches the screen in any case of `scene`, if it has objects and none does.
pub(super) fn unseen(scene: &Scene, renderer: &Renderer) -> Result<Option<Unseen>> {
    let mut nearest = None;
    for case in scene.cases() {
        let frame = scene.case_frame(case)?;
        if frame.draws.is_empty() {
            continue;
        }
        match miss(&frame) {
            Some(cause) if !is_rasterized(&frame, renderer)? => nearest = nearest.max(Some(cause)),
            _ => return Ok(None),
        }
    }
    Ok(nearest)
}

/// Whether `picture` is all of one colour.
pub(super) fn is_flat(picture: &Pixels) -> bool {
    matches!(picture, Pixels::Rgba8(image) if image.pixels().all(|pixel| pixel == image.get_pixel(0, 0)))
}

/// Whether any fragment is drawn or discarded.
fn is_rasterized(frame: &Frame, renderer: &Renderer) -> Result<bool> {
    let picture = renderer.render(frame)?;
    Ok(picture != renderer.render(&Frame { draws: Vec::new(), ..frame.clone() })?
        || oracle::check(frame, picture, &Profile::DESKTOP)?.drawn_pixels > 0)
}

/// How near to the screen the meshes come as they are, unless they reach it.
pub(super) fn miss(frame: &Frame) -> Option<Unseen> {
    let (camera, half) = (&frame.camera, Vec2::from(frame.viewport_rect().size.map(|side| side as f32)) / 2.0);
    let to_camera = Mat4::from_rotation_translation(camera.rotation, camera.position).inverse();
    // Half the view's height at the depth z is `base + slope * z`.
    let (base, slope) = match camera.projection {
        Projection::Perspective { fov } => (0.0, libm::tanf(fov.to_radians() / 2.0)),
        Projection::Orthographic { size } => (size, 0.0),
    };
    let extent = |point: Vec3| half / half.y * (base + slope * point.z);
    let (mut nearest, mut area) = (Unseen::Behind, 0.0);
    for draw in &frame.draws {
        let transform = to_camera * draw.transform;
        let corner = |vertex| {
            transform.transform_point3(Vec3::from_slice(&draw.mesh.attribute(Attribute::Position, vertex as usize)))
        };
        for corners in draw.triangles().unwrap_or_default().iter().map(|triangle| triangle.map(corner)) {
            let all = |test: &dyn Fn(Vec3) -> bool| corners.into_iter().all(test);
            let is_aside = |side: Vec2| all(&|point| side.dot(point.xy()) > side.abs().dot(extent(point)));
            let [a, b, c] = corners.map(|point| point.xy() / extent(point.with_z(point.z.max(camera.near))) * half);
            // Front faces run clockwise, unless the transform mirrors.
            let front = (c - a).perp_dot(b - a) / 2.0 * transform.determinant().signum();
            nearest = nearest.max(match () {
                () if all(&|point| point.z < camera.near.min(0.0)) => Unseen::Behind,
                () if [Vec2::X, -Vec2::X, Vec2::Y, -Vec2::Y].into_iter().any(is_aside) => Unseen::Aside,
                () if all(&|point| point.z < camera.near) => Unseen::TooNear,
                () if all(&|point| point.z > camera.far) => Unseen::TooFar,
                () if front < 0.0 => Unseen::BackFaces,
                () => {
                    area += front;
                    Unseen::TooSmall
                }
            });
            if area >= ENOUGH {
                return None;
            }
        }
    }
    Some(nearest)
}
