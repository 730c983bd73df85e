//! The values of the uniforms that Unity sets.

use std::sync::Arc;

use glam::{DMat4, DVec3, DVec4, Mat4, Vec3, Vec4};

use super::camera::Projection;
use super::frame::Frame;
use crate::pipeline::{CompareFunction, Layer, Value, mirrors};

/// Whether the engine sets the uniform of this name.
pub(crate) fn is_builtin(name: &str) -> bool {
    PER_OBJECT
        .iter()
        .map(|(known, _)| known)
        .chain(PER_FRAME.iter().map(|(known, _)| known))
        .any(|known| *known == name)
}

/// Unity's own uniforms, then the frame's globals, then what is left unset.
pub(super) fn layers(frame: &Frame) -> Vec<Arc<Layer>> {
    let (mut builtin, mut globals) = (Layer::default(), Layer::default());
    PER_OBJECT.iter().for_each(|&(name, compute)| builtin.set(name, Value::OfTransform(compute)));
    PER_FRAME.iter().for_each(|&(name, compute)| builtin.set(name, compute(frame)));
    frame.globals.iter().for_each(|(name, value)| globals.set(name.clone(), value.clone()));
    [builtin, globals, Layer::of_every_name(unset_global)].map(Arc::new).into()
}

/// A global that the frame does not set is zero, unless Unity's sprite and UI renderers would set it.
fn unset_global(name: &str) -> Vec4 {
    Vec4::from_array(match name {
        "_RendererColor" | "_Flip" | "unity_SpriteColor" => [1.0; 4],
        "unity_SpriteProps" => [1.0, 1.0, 0.0, 0.0],
        "_ClipRect" => [-32767.0, -32767.0, 32767.0, 32767.0],
        // How to decode a texture that is not HDR.
        _ if name.ends_with("_HDR") => [1.0, 1.0, 0.0, 0.0],
        _ => [0.0; 4],
    })
}

fn rows(matrix: Mat4) -> [f32; 16] {
    matrix.transpose().to_cols_array()
}

type OfTransform = fn(&Mat4) -> [f32; 16];

/// The uniforms that follow from a draw's transform.
const PER_OBJECT: &[(&str, OfTransform)] = &[
    ("unity_ObjectToWorld", |transform| rows(*transform)),
    ("unity_WorldToObject", |transform| rows(transform.as_dmat4().inverse().as_mat4())),
    ("unity_WorldTransformParams", |transform| {
        let mut floats = [0.0; 16];
        floats[3] = if mirrors(transform) { -1.0 } else { 1.0 };
        floats
    }),
];

fn vector(vector: impl Into<Vec4>) -> Value {
    vector.into().into()
}

fn matrix(matrix: DMat4) -> Value {
    matrix.as_mat4().into()
}

fn viewport_size(frame: &Frame) -> [f32; 2] {
    frame.viewport_rect().size.map(|side| side as f32)
}

fn aspect(frame: &Frame) -> f64 {
    let [width, height] = viewport_size(frame);
    f64::from(width) / f64::from(height)
}

fn projection(frame: &Frame) -> DMat4 {
    frame.camera.projection_matrix(aspect(frame))
}

/// `unity_CameraProjection` keeps OpenGL's depth, from -1 at the near plane to 1 at the far one.
fn gl_projection(frame: &Frame) -> DMat4 {
    DMat4::from_translation(DVec3::Z) * DMat4::from_diagonal(DVec4::new(1.0, 1.0, -2.0, 1.0)) * projection(frame)
}

fn light(frame: &Frame, color: Vec3) -> Value {
    vector(frame.target.color_space.decode(color.extend(1.0)))
}

fn time_wave(frame: &Frame, wave: fn(f64) -> f64) -> Value {
    vector([0.125, 0.25, 0.5, 1.0].map(|rate| wave(f64::from(frame.time) * rate) as f32))
}

type Compute = fn(&Frame) -> Value;

/// The uniforms that are the same for every draw. The stand-in includes derive the rest from them.
const PER_FRAME: &[(&str, Compute)] = &[
    ("unity_MatrixVP", |frame| matrix(projection(frame) * frame.camera.view())),
    ("unity_MatrixInvVP", |frame| matrix((projection(frame) * frame.camera.view()).inverse())),
    ("unity_MatrixV", |frame| matrix(frame.camera.view())),
    ("unity_MatrixInvV", |frame| matrix(frame.camera.view().inverse())),
    ("glstate_matrix_projection", |frame| matrix(projection(frame))),
    ("unity_MatrixInvP", |frame| matrix(projection(frame).inverse())),
    ("unity_CameraProjection", |frame| matrix(gl_projection(frame))),
    ("unity_CameraInvProjection", |frame| matrix(gl_projection(frame).inverse())),
    ("unity_CameraToWorld", |frame| matrix(frame.camera.camera_to_world())),
    ("unity_WorldToCamera", |frame| matrix(frame.camera.camera_to_world().inverse())),
    ("_WorldSpaceCameraPos", |frame| vector(frame.camera.position.extend(0.0))),
    ("_ProjectionParams", |Frame { camera, .. }| vector([1.0, camera.near, camera.far, 1.0 / camera.far])),
    ("_ScreenParams", |frame| {
        let [width, height] = viewport_size(frame);
        vector([width, height, 1.0 + 1.0 / width, 1.0 + 1.0 / height])
    }),
    ("_ZBufferParams", |Frame { camera, .. }| {
        let x = camera.far / camera.near - 1.0;
        vector([x, 1.0, x / camera.far, 1.0 / camera.far])
    }),
    ("unity_OrthoParams", |frame| {
        // A perspective camera still has Unity's default size.
        let (size, orthographic) = match frame.camera.projection {
            Projection::Orthographic { size } => (size, 1.0),
            Projection::Perspective { .. } => (5.0, 0.0),
        };
        vector([size * aspect(frame) as f32, size, 0.0, orthographic])
    }),
    ("_Time", |&Frame { time, .. }| vector([time / 20.0, time, time * 2.0, time * 3.0])),
    ("_SinTime", |frame| time_wave(frame, libm::sin)),
    ("_CosTime", |frame| time_wave(frame, libm::cos)),
    // A frame stands alone, so the step before it is taken to be that of 60 frames a second.
    ("unity_DeltaTime", |_| vector([1.0 / 60.0, 60.0, 1.0 / 60.0, 60.0])),
    ("_WorldSpaceLightPos0", |frame| vector((-frame.light.direction.normalize_or_zero()).extend(0.0))),
    ("_LightColor0", |frame| light(frame, frame.light.color * frame.light.intensity)),
    ("unity_AmbientSky", |frame| light(frame, frame.light.ambient)),
    ("unity_GUIZTestMode", |_| vector([f32::from(CompareFunction::LEqual as u8), 0.0, 0.0, 0.0])),
    // 1 in linear colour space.
    ("ablate_Linear", |frame| vector([f32::from(frame.target.color_space as u8), 0.0, 0.0, 0.0])),
];
