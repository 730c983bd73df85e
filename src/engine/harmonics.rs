//! Ambient light as spherical harmonics, in Unity's form.
//!
//! Unity folds the basis's constants and Lambert's cosine into the nine coefficients, so the light on a
//! surface is a plain polynomial of its normal (Sloan, "Stupid Spherical Harmonics Tricks", appendix 10).

use std::f32::consts::PI;

use glam::{Vec3, Vec4};

/// What a surface receives from all around, in linear light.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Harmonics(pub [Vec3; 9]);

/// The polynomial's terms.
fn terms(Vec3 { x, y, z }: Vec3) -> [f32; 9] {
    [1.0, y, z, x, x * y, y * z, 3.0 * z * z - 1.0, x * z, x * x - y * y]
}

/// For each term, 4π times its squared normalisation, times the 1, 2/3 or 1/4 that the cosine leaves of its band.
const WEIGHTS: [f32; 9] = [1.0, 2.0, 2.0, 2.0, 3.75, 3.75, 0.3125, 3.75, 0.9375];

impl Harmonics {
    pub fn flat(color: Vec3) -> Self {
        let mut harmonics = Self::default();
        harmonics.0[0] = color;
        harmonics
    }

    pub fn gradient(sky: Vec3, equator: Vec3, ground: Vec3) -> Self {
        let mut harmonics = Self::flat(equator);
        harmonics.add_light(Vec3::Y, sky - equator);
        harmonics.add_light(Vec3::NEG_Y, ground - equator);
        harmonics
    }

    /// Adds the `radiance` that comes from a small patch of the sphere around `direction`.
    pub fn add_patch(&mut self, direction: Vec3, solid_angle: f32, radiance: Vec3) {
        for ((coefficient, term), weight) in self.0.iter_mut().zip(terms(direction)).zip(WEIGHTS) {
            *coefficient += radiance * (term * weight * solid_angle / (4.0 * PI));
        }
    }

    /// Adds a distant light, so that a surface which faces it receives just `color`.
    pub fn add_light(&mut self, direction: Vec3, color: Vec3) {
        self.add_patch(direction, 16.0 * PI / 17.0, color);
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self(self.0.map(|coefficient| coefficient * factor))
    }

    /// The mean over all normals.
    pub fn mean(&self) -> Vec3 {
        self.0[0]
    }

    /// `unity_SHAr` and the rest.
    pub fn uniforms(&self) -> [(&'static str, Vec4); 7] {
        let [constant, y, z, x, xy, yz, zz, xz, xx] = self.0;
        let linear = |channel: usize| Vec4::new(x[channel], y[channel], z[channel], constant[channel] - zz[channel]);
        let square = |channel: usize| Vec4::new(xy[channel], yz[channel], 3.0 * zz[channel], xz[channel]);
        [
            ("unity_SHAr", linear(0)),
            ("unity_SHAg", linear(1)),
            ("unity_SHAb", linear(2)),
            ("unity_SHBr", square(0)),
            ("unity_SHBg", square(1)),
            ("unity_SHBb", square(2)),
            ("unity_SHC", xx.extend(1.0)),
        ]
    }
}
