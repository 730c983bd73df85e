//! Where a uniform's value comes from, and the values of those that Unity sets.

use glam::{DMat4, DVec3, DVec4, Mat4, Vec3, Vec4};

use super::{CompareFunction, Frame, Projection, Property, PropertyKind};

/// A uniform that the engine sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Builtin {
    ObjectToWorld,
    WorldToObject,
    WorldTransformParams,
    /// An index into [`PER_FRAME`].
    PerFrame(usize),
}

impl Builtin {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "unity_ObjectToWorld" => Some(Self::ObjectToWorld),
            "unity_WorldToObject" => Some(Self::WorldToObject),
            "unity_WorldTransformParams" => Some(Self::WorldTransformParams),
            _ => PER_FRAME.iter().position(|(known, _)| *known == name).map(Self::PerFrame),
        }
    }
}

/// What a name in a shader refers to. Indices are those of the shader's properties.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Property(usize),
    /// `NAME_ST`.
    ScaleOffset(usize),
    /// `NAME_TexelSize`.
    TexelSize(usize),
    Builtin(Builtin),
    Global(String),
}

impl Source {
    pub fn of(name: &str, properties: &[Property]) -> Self {
        let property = |name: &str| properties.iter().position(|property| property.name == name);
        let texture = |suffix| {
            property(name.strip_suffix(suffix)?).filter(|&index| properties[index].kind == PropertyKind::Texture)
        };
        (property(name).map(Self::Property))
            .or_else(|| texture("_ST").map(Self::ScaleOffset))
            .or_else(|| texture("_TexelSize").map(Self::TexelSize))
            .or_else(|| Builtin::named(name).map(Self::Builtin))
            .unwrap_or_else(|| Self::Global(name.to_owned()))
    }
}

/// A matrix by rows, or a vector and zeros.
pub(super) type Floats = [f32; 16];

pub(super) fn rows(matrix: Mat4) -> Floats {
    matrix.transpose().to_cols_array()
}

pub(super) fn padded(vector: impl Into<Vec4>) -> Floats {
    Mat4::from_cols(vector.into(), Vec4::ZERO, Vec4::ZERO, Vec4::ZERO).to_cols_array()
}

/// A global that the frame does not set is zero, unless Unity's sprite and UI renderers would set it.
pub(super) fn unset_global(name: &str) -> Floats {
    padded(match name {
        "_RendererColor" | "_Flip" | "unity_SpriteColor" => [1.0; 4],
        "unity_SpriteProps" => [1.0, 1.0, 0.0, 0.0],
        "_ClipRect" => [-32767.0, -32767.0, 32767.0, 32767.0],
        // How to decode a texture that is not HDR.
        _ if name.ends_with("_HDR") => [1.0, 1.0, 0.0, 0.0],
        _ => [0.0; 4],
    })
}

fn matrix(matrix: DMat4) -> Floats {
    rows(matrix.as_mat4())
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

fn light(frame: &Frame, color: Vec3) -> Floats {
    padded(frame.target.color_space.decode(color.extend(1.0)))
}

fn time_wave(frame: &Frame, wave: fn(f64) -> f64) -> Floats {
    padded([0.125, 0.25, 0.5, 1.0].map(|rate| wave(f64::from(frame.time) * rate) as f32))
}

type Compute = fn(&Frame) -> Floats;

/// The uniforms that are the same for every draw. The stand-in includes derive the rest from them.
pub(super) const PER_FRAME: &[(&str, Compute)] = &[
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
    ("_WorldSpaceCameraPos", |frame| padded(frame.camera.position.extend(0.0))),
    ("_ProjectionParams", |Frame { camera, .. }| padded([1.0, camera.near, camera.far, 1.0 / camera.far])),
    ("_ScreenParams", |frame| {
        let [width, height] = viewport_size(frame);
        padded([width, height, 1.0 + 1.0 / width, 1.0 + 1.0 / height])
    }),
    ("_ZBufferParams", |Frame { camera, .. }| {
        let x = camera.far / camera.near - 1.0;
        padded([x, 1.0, x / camera.far, 1.0 / camera.far])
    }),
    ("unity_OrthoParams", |frame| {
        // A perspective camera still has Unity's default size.
        let (size, orthographic) = match frame.camera.projection {
            Projection::Orthographic { size } => (size, 1.0),
            Projection::Perspective { .. } => (5.0, 0.0),
        };
        padded([size * aspect(frame) as f32, size, 0.0, orthographic])
    }),
    ("_Time", |&Frame { time, .. }| padded([time / 20.0, time, time * 2.0, time * 3.0])),
    ("_SinTime", |frame| time_wave(frame, libm::sin)),
    ("_CosTime", |frame| time_wave(frame, libm::cos)),
    // A frame stands alone, so the step before it is taken to be that of 60 frames a second.
    ("unity_DeltaTime", |_| padded([1.0 / 60.0, 60.0, 1.0 / 60.0, 60.0])),
    ("_WorldSpaceLightPos0", |frame| padded((-frame.light.direction.normalize_or_zero()).extend(0.0))),
    ("_LightColor0", |frame| light(frame, frame.light.color * frame.light.intensity)),
    ("unity_AmbientSky", |frame| light(frame, frame.light.ambient)),
    ("unity_GUIZTestMode", |_| padded([f32::from(CompareFunction::LEqual as u8), 0.0, 0.0, 0.0])),
    // 1 in linear colour space.
    ("ablate_Linear", |frame| padded([f32::from(frame.target.color_space as u8), 0.0, 0.0, 0.0])),
];
