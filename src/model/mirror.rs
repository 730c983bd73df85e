//! From a model file's right-handed space to Unity's, by negating X.

use glam::{Affine3A, Vec3, Vec4};

pub(super) fn vector(vector: Vec3) -> Vec3 {
    vector.with_x(-vector.x)
}

/// Of a quaternion, or of its rate of change.
pub(super) fn rotation(Vec4 { x, y, z, w }: Vec4) -> Vec4 {
    Vec4::new(x, -y, -z, w)
}

pub(super) fn matrix(matrix: Affine3A) -> Affine3A {
    let mirror = Affine3A::from_scale(vector(Vec3::ONE));
    mirror * matrix * mirror
}
