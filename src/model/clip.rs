//! Animation clips.

use std::collections::BTreeMap;

use glam::{Quat, Vec4};

use super::Transform;

/// How a curve runs between its keys, with glTF's names.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Interpolation {
    Step,
    #[default]
    Linear,
    /// Each key has three values: the slope before it, its own, and the slope after it.
    CubicSpline,
}

/// What a curve moves in a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Channel {
    Position,
    Rotation,
    Scale,
    /// The weight of one of its mesh's blend shapes.
    Weight(usize),
}

/// At least one key, at times that do not fall.
#[derive(Debug)]
pub(super) struct Curve {
    pub times: Vec<f32>,
    pub values: Vec<Vec4>,
    pub interpolation: Interpolation,
}

impl Curve {
    fn at(&self, time: f32, mix: impl Fn(Vec4, Vec4, f32) -> Vec4) -> Vec4 {
        let cubic = self.interpolation == Interpolation::CubicSpline;
        let value = |key: usize| self.values[if cubic { 3 * key + 1 } else { key }];
        let next = self.times.partition_point(|&key| key <= time);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return value(next.saturating_sub(1));
        }
        let span = self.times[next] - self.times[next - 1];
        let t = (time - self.times[next - 1]) / span;
        if !cubic {
            return mix(value(next - 1), value(next), t);
        }
        // Hermite's spline (glTF 2.0, appendix C.5).
        let slopes = self.values[3 * next - 1] * (1.0 - t) - self.values[3 * next] * t;
        value(next - 1).lerp(value(next), t * t * (3.0 - 2.0 * t)) + slopes * (span * t * (1.0 - t))
    }
}

/// Curves for some of a model's nodes, from time 0.
#[derive(Debug)]
pub(crate) struct Clip {
    pub name: String,
    /// In seconds.
    pub duration: f32,
    pub(super) curves: BTreeMap<(usize, Channel), Curve>,
}

impl Clip {
    /// A node's transform, which is `rest` in what the clip does not move.
    pub fn transform(&self, node: usize, rest: Transform, time: f32) -> Transform {
        let quat = |value: Vec4| Quat::from_vec4(value.normalize_or(Vec4::W));
        let mut transform = rest;
        for (&(_, channel), curve) in self.curves.range((node, Channel::Position)..=(node, Channel::Scale)) {
            match channel {
                Channel::Position => transform.position = curve.at(time, Vec4::lerp).truncate(),
                Channel::Rotation => {
                    transform.rotation = quat(curve.at(time, |a, b, t| quat(a).slerp(quat(b), t).into()))
                }
                _ => transform.scale = curve.at(time, Vec4::lerp).truncate(),
            }
        }
        transform
    }

    /// The weight of a blend shape of a node's mesh, if the clip moves it.
    pub fn weight(&self, node: usize, shape: usize, time: f32) -> Option<f32> {
        Some(self.curves.get(&(node, Channel::Weight(shape)))?.at(time, Vec4::lerp).x)
    }

    pub(super) fn bytes(&self) -> usize {
        self.curves.values().map(|curve| curve.values.len() * 20).sum()
    }
}
