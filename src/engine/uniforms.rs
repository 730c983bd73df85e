//! The uniforms that Unity sets for a camera, for a point of view and for an object.

use glam::{DMat4, DVec3, DVec4, Mat4, Vec3, Vec4};

use super::camera::Projection;
use super::frame::Frame;
use super::light_list::Bounds;
use crate::pipeline::{CompareFunction, Layer, Value, mirrors};

/// The matrices that place vertices: the camera's, or in a shadow map a light's.
pub(super) fn view(view: DMat4, projection: DMat4) -> Layer {
    let mut layer = Layer::default();
    for (name, inverse, matrix) in [
        ("unity_MatrixV", "unity_MatrixInvV", view),
        ("glstate_matrix_projection", "unity_MatrixInvP", projection),
        ("unity_MatrixVP", "unity_MatrixInvVP", projection * view),
    ] {
        layer.set(name, matrix.as_mat4());
        layer.set(inverse, matrix.inverse().as_mat4());
    }
    layer
}

/// The same for the frame's camera, which draws upside down if it is `flipped`.
pub(super) fn camera_view(frame: &Frame, projection: DMat4, flipped: bool) -> Layer {
    let (camera, sign) = (&frame.camera, if flipped { -1.0 } else { 1.0 });
    let mut layer = view(camera.view(), DMat4::from_scale(DVec3::new(1.0, sign.into(), 1.0)) * projection);
    layer.set("_ProjectionParams", [sign, camera.near, camera.far, 1.0 / camera.far]);
    layer.set("_ScaleBiasRt", if flipped { [-1.0, 1.0, -1.0, 1.0] } else { [1.0, 0.0, 1.0, 1.0] });
    layer
}

/// What stays the same through all of a frame's passes, and what follows from a draw's transform.
pub(super) fn per_frame(frame: &Frame) -> Layer {
    let Frame { camera, time, .. } = *frame;
    let mut layer = Layer::default();
    layer.set("unity_ObjectToWorld", Value::OfTransform(|transform, _| rows(*transform)));
    layer.set("unity_WorldToObject", Value::OfTransform(|transform, _| rows(transform.as_dmat4().inverse().as_mat4())));
    layer.set("unity_WorldTransformParams", Value::OfTransform(|transform, _| handedness(transform)));
    layer.set("unity_RendererBounds_Min", Value::OfTransform(|transform, bounds| corner(transform, bounds, -1.0)));
    layer.set("unity_RendererBounds_Max", Value::OfTransform(|transform, bounds| corner(transform, bounds, 1.0)));

    // This one keeps OpenGL's depth, from -1 at the near plane to 1 at the far one.
    let to_gl = DMat4::from_translation(DVec3::Z) * DMat4::from_diagonal(DVec4::new(1.0, 1.0, -2.0, 1.0));
    layer.set("unity_CameraProjection", (to_gl * frame.projection()).as_mat4());
    layer.set("unity_CameraInvProjection", (to_gl * frame.projection()).inverse().as_mat4());
    layer.set("unity_CameraToWorld", camera.camera_to_world().as_mat4());
    layer.set("unity_WorldToCamera", camera.camera_to_world().inverse().as_mat4());
    layer.set("_WorldSpaceCameraPos", camera.position.extend(0.0));
    layer.set("_ProjectionParams", [1.0, camera.near, camera.far, 1.0 / camera.far]);
    let ratio = camera.far / camera.near - 1.0;
    layer.set("_ZBufferParams", [ratio, 1.0, ratio / camera.far, 1.0 / camera.far]);
    // A perspective camera still has Unity's default size.
    let (size, orthographic) = match camera.projection {
        Projection::Orthographic { size } => (size, 1.0),
        Projection::Perspective { .. } => (5.0, 0.0),
    };
    layer.set("unity_OrthoParams", [size * frame.aspect() as f32, size, 0.0, orthographic]);

    let [width, height] = frame.viewport_rect().size.map(|side| side as f32);
    for name in ["_ScreenParams", "_ScaledScreenParams"] {
        layer.set(name, [width, height, 1.0 + 1.0 / width, 1.0 + 1.0 / height]);
    }
    layer.set("_ScreenSize", [width, height, 1.0 / width, 1.0 / height]);
    layer.set("_RTHandleScale", Vec4::ONE);
    layer.set("_GlobalMipBias", [0.0, 1.0, 0.0, 0.0]);

    let wave = |wave: fn(f64) -> f64| [0.125, 0.25, 0.5, 1.0].map(|rate| wave(f64::from(time) * rate) as f32);
    layer.set("_Time", [time / 20.0, time, time * 2.0, time * 3.0]);
    layer.set("_SinTime", wave(libm::sin));
    layer.set("_CosTime", wave(libm::cos));
    layer.set("_TimeParameters", [time, wave(libm::sin)[3], wave(libm::cos)[3], 0.0]);
    // A frame stands alone, so the step before it is taken to be that of 60 frames a second.
    layer.set("unity_DeltaTime", [1.0 / 60.0, 60.0, 1.0 / 60.0, 60.0]);

    layer.set("unity_GUIZTestMode", f32::from(CompareFunction::LEqual as u8));
    // 1 in linear colour space.
    layer.set("ablate_Linear", f32::from(frame.target.color_space as u8));
    layer
}

/// A global that the frame does not set is zero, unless Unity's sprite and UI renderers would set it.
pub(super) fn unset_global(name: &str) -> Vec4 {
    Vec4::from_array(match name {
        "_RendererColor" | "_Flip" | "unity_SpriteColor" => [1.0; 4],
        "unity_SpriteProps" => [1.0, 1.0, 0.0, 0.0],
        "_ClipRect" => [-32767.0, -32767.0, 32767.0, 32767.0],
        // How to decode a texture that is not HDR.
        _ if name.ends_with("_HDR") => [1.0, 1.0, 0.0, 0.0],
        _ => [0.0; 4],
    })
}

/// An array of vectors, or of matrices by rows.
pub(super) fn array<const N: usize>(elements: impl IntoIterator<Item = [f32; N]>) -> Value {
    crate::pipeline::PropertyValue::Floats(elements.into_iter().flatten().collect()).into()
}

pub(super) fn rows(matrix: Mat4) -> [f32; 16] {
    matrix.transpose().to_cols_array()
}

/// The least corner of the box in the world round a mesh's own box, or with a `side` of 1 the greatest.
fn corner(transform: &Mat4, bounds: [Vec3; 2], side: f32) -> [f32; 16] {
    let (Bounds { centre, extents }, mut floats) = (Bounds::around(bounds, *transform), [0.0; 16]);
    (centre + extents * side).write_to_slice(&mut floats);
    floats
}

fn handedness(transform: &Mat4) -> [f32; 16] {
    let mut floats = [0.0; 16];
    floats[3] = if mirrors(transform) { -1.0 } else { 1.0 };
    floats
}
