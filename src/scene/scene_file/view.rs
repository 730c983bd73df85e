//! A scene file's `[image]`, `[camera]` and `[light]`.

use super::value::{Table, Value};
use crate::limits::check_size;
use crate::scene::description::Description;
use crate::scene::description::view::{Aim, KeyedCamera, KeyedLight, Lens};
use crate::scene::track::Track;
use crate::{Camera, ColorSpace, Format, MAX_IMAGE_SIZE, Projection, RenderPipeline, Result, Samples, Target};

/// Replaces what the file gives of `description`.
pub(super) fn read(scene: Table, description: &mut Description) -> Result<()> {
    let Description { color_space, pipeline, view, .. } = description;
    let image = scene.section("image", "size background time color_space samples format viewport")?;
    let spaces = [("gamma", ColorSpace::Gamma), ("linear", ColorSpace::Linear)];
    *color_space = image.optional("color_space", |name| name.choice(&spaces))?;
    let pipelines = [("built-in", RenderPipeline::BuiltIn), ("urp", RenderPipeline::Urp)];
    *pipeline = scene.section("render", "pipeline")?.optional("pipeline", |name| name.choice(&pipelines))?;
    view.target = target(image, view.target)?;
    view.time = image.or("time", view.time, Value::float)?;
    view.viewport = image.optional("viewport", |value| Ok(value.locate(value.rect()?)))?;
    view.camera = camera(scene, view.camera.clone())?;
    view.light = light(scene, view.light.clone())?;
    Ok(())
}

fn target(image: Table, usual: Target) -> Result<Target> {
    Ok(Target {
        size: image.or("size", usual.size, |value| {
            let size = value.array("[width, height]", |side| side.whole(1..=MAX_IMAGE_SIZE.into()))?;
            check_size("an image", size).map(|()| size).map_err(|error| value.blame(error))
        })?,
        background: image.or("background", usual.background, Value::color)?,
        color_space: usual.color_space,
        format: image.or("format", usual.format, |name| {
            name.choice(&[
                ("rgba8", Format::Rgba8),
                ("rgba16f", Format::Rgba16f),
                ("rgba32f", Format::Rgba32f),
                ("r11g11b10", Format::R11g11b10),
            ])
        })?,
        samples: image.or("samples", usual.samples, |count| match count.whole(1..=4) {
            Ok(1) => Ok(Samples::One),
            Ok(4) => Ok(Samples::Four),
            _ => Err(count.expected("1 or 4")),
        })?,
    })
}

fn camera(scene: Table, usual: KeyedCamera) -> Result<KeyedCamera> {
    let table = scene.section("camera", "position rotation look_at fov orthographic_size near far")?;
    table.exclusive("fov", "orthographic_size")?;
    let lens = |key, projection: fn(f32) -> Projection| {
        let number = |value: Value| {
            let number = value.float()?;
            let camera = Camera { projection: projection(number), ..Camera::default() };
            camera.validate().map(|()| number).map_err(|error| value.blame(error))
        };
        table.optional(key, |value| value.track(number))
    };
    let perspective = lens("fov", |fov| Projection::Perspective { fov })?.map(Lens::Perspective);
    let orthographic = lens("orthographic_size", |size| Projection::Orthographic { size })?.map(Lens::Orthographic);
    let camera = KeyedCamera {
        position: table.track("position", usual.position, Value::vec3)?,
        aim: aim(table, "look_at", Value::vec3)?.unwrap_or(usual.aim),
        lens: perspective.or(orthographic).unwrap_or(usual.lens),
        near: table.or("near", usual.near, Value::float)?,
        far: table.or("far", usual.far, Value::float)?,
    };
    if let (Aim::Toward(Track::Constant(target)), Track::Constant(position)) = (&camera.aim, &camera.position)
        && target == position
    {
        return Err(table.required("look_at")?.fault("the camera cannot look at its own position"));
    }
    let planes = table.get("near").or(table.get("far")).unwrap_or(table.value);
    camera.at(0.0).validate().map_err(|error| planes.blame(error))?;
    Ok(camera)
}

/// `rotation`, or else the vector under the key `toward`.
fn aim<'a>(table: Table<'a>, toward: &str, read: fn(Value<'a>) -> Result<glam::Vec3>) -> Result<Option<Aim>> {
    table.exclusive("rotation", toward)?;
    let rotation = table.optional("rotation", |value| value.track(Value::vec3))?.map(Aim::Rotation);
    Ok(rotation.or(table.optional(toward, |value| value.track(read))?.map(Aim::Toward)))
}

fn light(scene: Table, usual: KeyedLight) -> Result<KeyedLight> {
    let table = scene.section("light", "direction rotation color intensity ambient")?;
    Ok(KeyedLight {
        aim: aim(table, "direction", Value::direction)?.unwrap_or(usual.aim),
        color: table.track("color", usual.color, Value::color)?,
        intensity: table.track("intensity", usual.intensity, Value::float)?,
        ambient: table.track("ambient", usual.ambient, Value::color)?,
    })
}
