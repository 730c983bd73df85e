//! Which face of a cube a direction meets, and where (Direct3D 11 functional spec, 7.18.11).

use crate::math::{Bool, Domain, Float, Int, Scalar};

/// The face that a direction meets.
#[derive(Clone, Copy)]
pub(super) struct Face<D> {
    is_z: Bool<D>,
    /// Counts only where `is_z` does not hold.
    is_y: Bool<D>,
    is_negative: Bool<D>,
    /// The point on it, in -1..=1.
    point: [Float<D>; 2],
    /// One over the direction's length along the face's normal.
    scale: Float<D>,
}

impl<D: Domain> Face<D> {
    /// A tie goes to z, and then to y.
    pub fn of(direction @ [x, y, z]: [Float<D>; 3]) -> Self {
        let (is_z, is_y) = (z.abs().ge(x.abs().greater(y.abs())), y.abs().ge(x.abs()));
        let is_negative = is_z.select(z, is_y.select(y, x)).lt(0.0);
        let face = Self { is_z, is_y, is_negative, point: [x, y], scale: z };
        let [across, down, out] = face.rotate(direction);
        let scale = 1.0 / out;
        Self { point: [across * scale, down * scale], scale, ..face }
    }

    /// A vector along the face's u, its v and its normal.
    fn rotate(self, [x, y, z]: [Float<D>; 3]) -> [Float<D>; 3] {
        let signed = |value: Float<D>| self.is_negative.select(-value, value);
        let pick = |of_x, of_y, of_z| self.is_z.select(of_z, self.is_y.select(of_y, of_x));
        [pick(-signed(z), x, signed(x)), pick(-y, signed(z), -y), signed(pick(x, y, z))]
    }

    pub fn layer(self) -> Int<D> {
        let number = |condition: Bool<D>, then: i32, otherwise| condition.select(Int::from(then), otherwise);
        number(self.is_z, 4, number(self.is_y, 2, 0.into())) + number(self.is_negative, 1, 0.into())
    }

    pub fn uv(self) -> [Float<D>; 2] {
        self.point.map(|t| t.mul_add(0.5, 0.5))
    }

    /// How far a small change of direction moves [`Self::uv`].
    pub fn step(self, change: [Float<D>; 3]) -> [Float<D>; 2] {
        let [across, down, out] = self.rotate(change);
        [(across, self.point[0]), (down, self.point[1])].map(|(along, t)| (along - t * out) * (self.scale * 0.5))
    }
}

/// The direction of the point (s, t) of a face, each in -1..=1.
fn direction(face: u32, [s, t]: [f32; 2]) -> [f32; 3] {
    [[1.0, -t, -s], [-1.0, -t, s], [s, 1.0, t], [s, -1.0, -t], [s, -t, 1.0], [-s, -t, -1.0]][face as usize]
}

/// The face and the texel that touch `face` at `place`, which is one past one of its edges.
pub(super) fn neighbour(face: u32, place: [i32; 2], side: i32) -> (u32, [i32; 2]) {
    /// So little past an edge that the place along it stays in its texel, on the largest face.
    const PAST: f32 = 1.00001;
    let point = place.map(|n| ((2 * n + 1) as f32 / side as f32 - 1.0).clamp(-PAST, PAST));
    let other = Face::<Scalar>::of(direction(face, point).map(Float::from));
    (other.layer().get() as u32, other.uv().map(|t| ((t.get() * side as f32) as i32).min(side - 1)))
}
