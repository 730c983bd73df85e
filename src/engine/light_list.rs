//! A frame's lights as shaders see them, and which of them reach an object.

use glam::{Mat3, Mat4, Quat, Vec3, Vec4};

use super::camera::Camera;
use super::frame::Frame;
use super::light::{Light, LightKind};
use crate::pipeline::{Draw, Layer, RenderPipeline};

/// Rec. 709's weights of red, green and blue.
pub(super) const LUMINANCE: Vec3 = Vec3::new(0.212_672_9, 0.715_152_2, 0.072_175);

/// A light, with the colour that shaders get.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lamp {
    pub light: Light,
    /// Decoded, and times the intensity.
    pub color: Vec3,
}

impl Lamp {
    /// The direction in which its light travels, of length 1.
    pub fn forward(&self) -> Vec3 {
        self.light.direction.normalize_or_zero()
    }

    /// From its own space, which looks along +Z, to the world.
    pub fn rotation(&self) -> Quat {
        Camera::default().looking_at(self.light.direction).rotation
    }

    /// Its position with w = 1, or the direction toward it with w = 0.
    pub fn position(&self) -> Vec4 {
        self.light.reach().map_or((-self.forward()).extend(0.0), |(position, _)| position.extend(1.0))
    }

    /// The built-in pipeline's light falls off as `1 / (1 + this * distance²)`.
    pub fn falloff(&self) -> f32 {
        self.light.reach().map_or(0.0, |(_, range)| 25.0 / (range * range))
    }

    /// The direction toward it from `point`, and the light that arrives there.
    pub fn seen_from(&self, point: Vec3) -> (Vec3, Vec3) {
        let position = self.position();
        let toward = position.truncate() - point * position.w;
        (toward.normalize_or_zero(), self.color / (1.0 + self.falloff() * toward.length_squared()))
    }

    /// Whether it is set to light the layer of `draw`.
    pub fn lights(&self, draw: &Draw) -> bool {
        draw.is_in(self.light.culling_mask)
    }

    /// Whether its light may get to a box.
    pub fn reaches(&self, bounds: Bounds) -> bool {
        let Some((position, range)) = self.light.reach() else { return true };
        let toward = bounds.centre - position;
        let in_cone = |angle: f32| {
            let (sin, cos) = libm::sincosf(angle.to_radians() / 2.0);
            let along = toward.dot(self.forward());
            (toward - along * self.forward()).length() * cos - along * sin <= bounds.extents.length()
        };
        (toward.abs() - bounds.extents).max(Vec3::ZERO).length() <= range
            && !matches!(self.light.kind, LightKind::Spot { angle, .. } if !in_cone(angle))
    }

    /// The uniforms by which either pipeline knows the light of a pass.
    pub fn uniforms(&self, layer: &mut Layer) {
        for name in ["_WorldSpaceLightPos0", "_MainLightPosition"] {
            layer.set(name, self.position());
        }
        for name in ["_LightColor0", "_MainLightColor"] {
            layer.set(name, self.color.extend(1.0));
        }
    }
}

/// A box along the axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub centre: Vec3,
    /// Half its size.
    pub extents: Vec3,
}

impl Bounds {
    /// The box around a draw, in the space that `world_to_space` leads to.
    pub fn of(draw: &Draw, world_to_space: Mat4) -> Self {
        Self::around(draw.mesh.bounds(), world_to_space * draw.transform)
    }

    /// The box around another, once `matrix` has moved that.
    pub fn around([low, high]: [Vec3; 2], matrix: Mat4) -> Self {
        let extents = Mat3::from_mat4(matrix).abs() * ((high - low) / 2.0);
        Self { centre: matrix.transform_point3(low.midpoint(high)), extents }
    }
}

/// A frame's lights.
#[derive(Debug)]
pub(super) struct LightList {
    /// Directional. It is black if the frame has none.
    pub main: Lamp,
    /// The others that are not black.
    pub additional: Vec<Lamp>,
}

impl LightList {
    pub fn new(frame: &Frame, pipeline: RenderPipeline) -> Self {
        let decode = |color: Vec3| frame.target.color_space.decode(color.extend(1.0)).truncate();
        let is_linear = frame.settings.linear_intensity.unwrap_or(pipeline == RenderPipeline::Urp);
        let lamp = |&light: &Light| Lamp {
            light,
            color: if is_linear {
                decode(light.color) * light.intensity
            } else {
                decode(light.color * light.intensity)
            },
        };
        let (main, first) = match frame.light.kind {
            LightKind::Directional => (frame.light, None),
            _ => (Light { intensity: 0.0, ..Light::default() }, Some(&frame.light)),
        };
        let additional = first.into_iter().chain(&frame.lights).map(lamp).filter(|lamp| lamp.color != Vec3::ZERO);
        Self { main: lamp(&main), additional: additional.collect() }
    }

    /// The indices of the additional lights that reach a draw: the important ones, and then the brightest, first.
    pub fn reaching(&self, draw: &Draw) -> Vec<usize> {
        if self.additional.is_empty() {
            return Vec::new();
        }
        let bounds = Bounds::of(draw, Mat4::IDENTITY);
        let rank = |lamp: &Lamp| (lamp.light.importance, -lamp.seen_from(bounds.centre).1.dot(LUMINANCE));
        let mut ranked: Vec<_> = (self.additional.iter().enumerate())
            .filter(|(_, lamp)| lamp.lights(draw) && lamp.reaches(bounds))
            .map(|(index, lamp)| (rank(lamp), index))
            .collect();
        ranked.sort_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        ranked.into_iter().map(|(_, index)| index).collect()
    }
}
