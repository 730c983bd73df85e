//! The image, the camera and the light.

use glam::{Vec3, Vec4};

use super::Options;
use super::read::{Table, Value};
use super::track::Track;
use crate::limits::check_size;
use crate::{
    Camera, ColorSpace, Error, Format, Frame, Light, MAX_IMAGE_SIZE, Projection, Rect, Result, Samples, Target, euler,
};

/// All of a frame but its draws and globals.
#[derive(Debug)]
pub(super) struct View {
    pub target: Target,
    pub time: f32,
    /// The size that the file gives, which its rectangles are counted in.
    written_size: [u32; 2],
    viewport: Option<Rect>,
    camera: KeyedCamera,
    light: KeyedLight,
}

impl View {
    pub fn read(scene: Table, options: &Options) -> Result<Self> {
        let image = scene.section("image", "size background time color_space samples format viewport")?;
        let usual = Target::default();
        let side = |side: Value| side.whole(1..=MAX_IMAGE_SIZE.into());
        let written_size = image.or("size", usual.size, |value| {
            let size = value.array("[width, height]", side)?;
            check_size("an image", size).map(|()| size).map_err(|error| value.blame(error))
        })?;
        let target = Target {
            size: options.size.unwrap_or(written_size),
            background: image.or("background", usual.background, Value::color)?,
            color_space: image.or("color_space", usual.color_space, |name| {
                name.choice(&[("gamma", ColorSpace::Gamma), ("linear", ColorSpace::Linear)])
            })?,
            format: image.or("format", usual.format, |name| {
                name.choice(&[("rgba8", Format::Rgba8), ("rgba16f", Format::Rgba16f), ("rgba32f", Format::Rgba32f)])
            })?,
            samples: image.or("samples", usual.samples, |count| match count.whole(1..=4) {
                Ok(1) => Ok(Samples::One),
                Ok(4) => Ok(Samples::Four),
                _ => Err(count.expected("1 or 4")),
            })?,
        };
        target.validate()?;
        let time = options.time.unwrap_or(image.or("time", 0.0, Value::float)?);
        let (camera, light) = (KeyedCamera::read(scene)?, KeyedLight::read(scene)?);
        let mut view = Self { target, time, written_size, viewport: None, camera, light };
        if let Some(value) = image.get("viewport") {
            view.viewport = Some(view.rect(value)?);
            view.frame(time).validate().map_err(|error| value.blame(error))?;
        }
        Ok(view)
    }

    /// Reads `[x, y, width, height]`, which keeps its place in the picture if the size was changed.
    pub fn rect(&self, value: Value) -> Result<Rect> {
        let [x, y, width, height]: [u64; 4] =
            value.array("[x, y, width, height]", |number| number.whole(0..=MAX_IMAGE_SIZE.into()))?;
        let scaled = |corner: [u64; 2]| {
            [0, 1].map(|axis| {
                let [new, old] = [self.target.size[axis], self.written_size[axis]].map(u64::from);
                ((corner[axis] * new + old / 2) / old) as u32
            })
        };
        let (origin, end) = (scaled([x, y]), scaled([x + width, y + height]));
        Ok(Rect { origin, size: [end[0] - origin[0], end[1] - origin[1]] })
    }

    pub fn frame(&self, time: f32) -> Frame {
        let Self { target, viewport, .. } = *self;
        Frame { target, viewport, time, camera: self.camera.at(time), light: self.light.at(time), ..Frame::default() }
    }
}

#[derive(Debug)]
struct KeyedCamera {
    position: Track<Vec3>,
    rotation: Track<Vec3>,
    look_at: Option<Track<Vec3>>,
    fov: Track<f32>,
    orthographic_size: Option<Track<f32>>,
    near: f32,
    far: f32,
}

impl KeyedCamera {
    fn read(scene: Table) -> Result<Self> {
        let table = scene.section("camera", "position rotation look_at fov orthographic_size near far")?;
        table.exclusive("rotation", "look_at")?;
        table.exclusive("fov", "orthographic_size")?;
        let usual = Camera::default();
        let lens = |value: Value, projection: fn(f32) -> Projection| {
            Track::read(value, |value| {
                let number = value.float()?;
                Camera { projection: projection(number), ..usual }.validate().map_err(|error| value.blame(error))?;
                Ok(number)
            })
        };
        let camera = Self {
            position: table.track("position", Vec3::ZERO, Value::vec3)?,
            rotation: table.track("rotation", Vec3::ZERO, Value::vec3)?,
            look_at: table.optional("look_at", |value| Track::read(value, Value::vec3))?,
            fov: table.or("fov", Track::Constant(60.0), |value| lens(value, |fov| Projection::Perspective { fov }))?,
            orthographic_size: table
                .optional("orthographic_size", |value| lens(value, |size| Projection::Orthographic { size }))?,
            near: table.or("near", usual.near, Value::float)?,
            far: table.or("far", usual.far, Value::float)?,
        };
        if let (Some(Track::Constant(target)), Track::Constant(position)) = (&camera.look_at, &camera.position)
            && target == position
        {
            return Err(table.required("look_at")?.fault("the camera cannot look at its own position"));
        }
        let planes = table.get("near").or(table.get("far")).unwrap_or(table.value);
        camera.at(0.0).validate().map_err(|error: Error| planes.blame(error))?;
        Ok(camera)
    }

    fn at(&self, time: f32) -> Camera {
        let projection = match &self.orthographic_size {
            Some(size) => Projection::Orthographic { size: size.at(time) },
            None => Projection::Perspective { fov: self.fov.at(time) },
        };
        let (position, rotation) = (self.position.at(time), euler(self.rotation.at(time)));
        let camera = Camera { position, rotation, projection, near: self.near, far: self.far };
        self.look_at.as_ref().map_or(camera, |target| camera.looking_at(target.at(time)))
    }
}

#[derive(Debug)]
struct KeyedLight {
    direction: Track<Vec3>,
    rotation: Option<Track<Vec3>>,
    color: Track<Vec4>,
    intensity: Track<f32>,
    ambient: Track<Vec4>,
}

impl KeyedLight {
    fn read(scene: Table) -> Result<Self> {
        let table = scene.section("light", "direction rotation color intensity ambient")?;
        table.exclusive("direction", "rotation")?;
        let usual = Light::default();
        Ok(Self {
            direction: table.track("direction", usual.direction, Value::direction)?,
            rotation: table.optional("rotation", |value| Track::read(value, Value::vec3))?,
            color: table.track("color", usual.color.extend(1.0), Value::color)?,
            intensity: table.track("intensity", usual.intensity, Value::float)?,
            ambient: table.track("ambient", usual.ambient.extend(1.0), Value::color)?,
        })
    }

    fn at(&self, time: f32) -> Light {
        Light {
            direction: match &self.rotation {
                Some(rotation) => euler(rotation.at(time)) * Vec3::Z,
                None => self.direction.at(time),
            },
            color: self.color.at(time).truncate(),
            intensity: self.intensity.at(time),
            ambient: self.ambient.at(time).truncate(),
        }
    }
}
