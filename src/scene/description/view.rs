//! The image, the camera and the light.

use glam::{Vec3, Vec4};

use crate::origin::Located;
use crate::scene::track::Track;
use crate::{Camera, Frame, Light, Projection, Rect, Target, euler};

/// All of a frame but its draws and globals.
#[derive(Clone, Debug, Default)]
pub struct View {
    pub target: Target,
    pub time: f32,
    pub viewport: Option<Located<Rect>>,
    pub camera: KeyedCamera,
    pub light: KeyedLight,
}

impl View {
    pub fn frame(&self, time: f32) -> Frame {
        let (target, viewport) = (self.target, self.viewport.as_deref().copied());
        Frame { target, viewport, time, camera: self.camera.at(time), light: self.light.at(time), ..Frame::default() }
    }
}

/// Which way something points.
#[derive(Clone, Debug)]
pub enum Aim {
    /// Euler angles in degrees.
    Rotation(Track<Vec3>),
    /// At a point, for a camera, or in a direction, for a light.
    Toward(Track<Vec3>),
}

#[derive(Clone, Debug)]
pub enum Lens {
    /// The vertical field of view.
    Perspective(Track<f32>),
    /// Half the height of the view.
    Orthographic(Track<f32>),
}

#[derive(Clone, Debug)]
pub struct KeyedCamera {
    pub position: Track<Vec3>,
    pub aim: Aim,
    pub lens: Lens,
    pub near: f32,
    pub far: f32,
}

impl Default for KeyedCamera {
    fn default() -> Self {
        let Camera { near, far, .. } = Camera::default();
        let (aim, lens) = (Aim::Rotation(Vec3::ZERO.into()), Lens::Perspective(60.0.into()));
        Self { position: Vec3::ZERO.into(), aim, lens, near, far }
    }
}

impl KeyedCamera {
    pub fn at(&self, time: f32) -> Camera {
        let projection = match &self.lens {
            Lens::Perspective(fov) => Projection::Perspective { fov: fov.at(time) },
            Lens::Orthographic(size) => Projection::Orthographic { size: size.at(time) },
        };
        let position = self.position.at(time);
        let camera = Camera { position, projection, near: self.near, far: self.far, ..Camera::default() };
        match &self.aim {
            Aim::Rotation(angles) => Camera { rotation: euler(angles.at(time)), ..camera },
            Aim::Toward(target) => camera.looking_at(target.at(time)),
        }
    }
}

#[derive(Clone, Debug)]
pub struct KeyedLight {
    pub aim: Aim,
    pub color: Track<Vec4>,
    pub intensity: Track<f32>,
    pub ambient: Track<Vec4>,
}

impl Default for KeyedLight {
    fn default() -> Self {
        let usual = Light::default();
        Self {
            aim: Aim::Toward(usual.direction.into()),
            color: usual.color.extend(1.0).into(),
            intensity: usual.intensity.into(),
            ambient: usual.ambient.extend(1.0).into(),
        }
    }
}

impl KeyedLight {
    fn at(&self, time: f32) -> Light {
        Light {
            direction: match &self.aim {
                Aim::Rotation(angles) => euler(angles.at(time)) * Vec3::Z,
                Aim::Toward(direction) => direction.at(time),
            },
            color: self.color.at(time).truncate(),
            intensity: self.intensity.at(time),
            ambient: self.ambient.at(time).truncate(),
            ..Light::default()
        }
    }
}
