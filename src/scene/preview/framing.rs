//! Where a preview's camera and light stand.

use glam::{Mat4, Vec3};

use crate::model::Primitive;
use crate::scene::description::Stage;
use crate::scene::description::view::{Aim, Lens, View};

/// Gives `view` a camera that holds all the `boxes`, each placed by its transform, and a light on their near
/// side. `size` is the image's.
pub(super) fn fit(
    view: &mut View,
    boxes: &[([Vec3; 2], Mat4)],
    primitive: Option<Primitive>,
    is_prefab: bool,
    size: Option<[u32; 2]>,
) -> Stage {
    let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    for &([least, most], transform) in boxes {
        for corner in 0..8 {
            let sides = glam::BVec3::new(corner & 1 > 0, corner & 2 > 0, corner & 4 > 0);
            let point = transform.transform_point3(Vec3::select(sides, least, most));
            (low, high) = (low.min(point), high.max(point));
        }
    }
    let (centre, half) = (low.midpoint(high), (high - low) / 2.0);
    let is_flat = half.z == 0.0;
    // A model faces +Z, so the camera and the light go round to its front. Unity's quads and sprites face -Z.
    let turn = if primitive.is_some() || is_flat && is_prefab { 0.0 } else { 180.0 };
    let toward_camera = crate::euler(Vec3::Y * turn)
        * match half {
            _ if is_flat => Vec3::NEG_Z,
            Vec3 { y: 0.0, .. } => Vec3::new(0.0, 1.0, -0.6),
            _ => Vec3::new(0.45, 0.35, -1.0),
        };
    let radius =
        if is_flat || primitive == Some(Primitive::Sphere) { half.max_element() } else { half.length() * 0.95 };
    let narrowness = size.map_or(1.0, |[width, height]| (height as f32 / width.max(1) as f32).max(1.0));
    // With a field of 30 degrees, a sphere fills the view from 3.86 radii away.
    let distance = radius.max(1e-6) * 4.4 * narrowness;
    let position = centre + toward_camera.normalize() * distance;
    let (near, far) = (distance / 20.0, distance * 100.0);
    let camera = &mut view.camera;
    (camera.position, camera.aim) = (position.into(), Aim::Toward(centre.into()));
    (camera.lens, camera.near, camera.far) = (Lens::Perspective(30.0.into()), near, far);
    if turn != 0.0 && view.light.parent.is_none() {
        view.light.aim = Aim::Rotation(Vec3::new(50.0, 150.0, 0.0).into());
    }
    Stage { centre, radius, may_be_sky: false }
}
