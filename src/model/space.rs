//! From a model file's axes and units to Unity's.

use glam::{Affine3A, Mat3, Vec3, Vec4};

/// A change of axes and of scale. It only moves and negates components, so that with a scale of 1 it is exact.
#[derive(Clone, Copy, Debug)]
pub(super) struct Space {
    /// For each of Unity's axes: the file's axis that becomes it, and that axis's sign.
    pub axes: [(usize, f32); 3],
    /// Unity's length for a length of 1 in the file.
    pub scale: f32,
}

impl Space {
    /// What Unity does to a right-handed file with Y up.
    pub const MIRROR_X: Self = Self { axes: [(0, -1.0), (1, 1.0), (2, 1.0)], scale: 1.0 };

    pub fn direction(self, direction: Vec3) -> Vec3 {
        self.axes.map(|(axis, sign)| direction[axis] * sign).into()
    }

    pub fn point(self, point: Vec3) -> Vec3 {
        self.direction(point) * self.scale
    }

    /// Of a node's scale along each axis.
    #[cfg(feature = "fbx")]
    pub fn stretch(self, scale: Vec3) -> Vec3 {
        self.axes.map(|(axis, _)| scale[axis]).into()
    }

    /// Of a quaternion, or of its rate of change.
    pub fn rotation(self, rotation: Vec4) -> Vec4 {
        (self.direction(rotation.truncate()) * self.handedness()).extend(rotation.w)
    }

    pub fn matrix(self, matrix: Affine3A) -> Affine3A {
        let turned = Affine3A::from_mat3(self.basis()) * matrix * Affine3A::from_mat3(self.basis().transpose());
        Affine3A { translation: turned.translation * self.scale, ..turned }
    }

    /// -1 if it mirrors, and otherwise 1.
    pub fn handedness(self) -> f32 {
        self.basis().determinant()
    }

    fn basis(self) -> Mat3 {
        let row = |(axis, sign): (usize, f32)| std::array::from_fn(|n| if n == axis { sign } else { 0.0 });
        Mat3::from_cols_array_2d(&self.axes.map(row)).transpose()
    }
}
