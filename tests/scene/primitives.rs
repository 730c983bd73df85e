//! The six built-in meshes have Unity's sizes and UVs.

use std::f32::consts::PI;

use ablate::glam::Vec2;
use ablate::model::Primitive;

use crate::*;

#[test]
fn sizes_and_volumes_are_unity_s() {
    let expected = [
        ([0.5, 0.5, 0.0], 0.0),
        ([5.0, 0.0, 5.0], 0.0),
        ([0.5, 0.5, 0.5], 1.0),
        ([0.5, 0.5, 0.5], PI / 6.0),
        ([0.5, 1.0, 0.5], PI / 2.0),
        ([0.5, 1.0, 0.5], PI / 6.0 + PI / 4.0),
    ];
    for ((name, primitive), (half, volume)) in Primitive::ALL.into_iter().zip(expected) {
        let mesh = primitive.mesh();
        assert_near(mesh.bounds()[1], half);
        assert_near(-mesh.bounds()[0], half);
        let points = stream(&mesh, Attribute::Position);
        let cone = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|vertex| points[vertex as usize]);
            a.dot(b.cross(c)) / 6.0
        };
        let found: f32 = mesh.triangles().iter().map(cone).sum();
        assert!((found - volume).abs() <= volume * 0.03, "{name}: {found}");
    }
}

#[test]
fn normals_face_the_front_and_tangents_follow_the_uvs() {
    for (name, primitive) in Primitive::ALL {
        let mesh = primitive.mesh();
        let [points, normals, uvs] =
            [Attribute::Position, Attribute::Normal, Attribute::TexCoord(0)].map(|attribute| stream(&mesh, attribute));
        for triangle in mesh.triangles() {
            let [a, b, c] = triangle.map(|vertex| vertex as usize);
            let (first, second, s, t) =
                (points[b] - points[a], points[c] - points[a], uvs[b] - uvs[a], uvs[c] - uvs[a]);
            let area = s.x * t.y - s.y * t.x;
            let (along_u, along_v) = ((first * t.y - second * s.y) / area, (second * s.x - first * t.x) / area);
            let [x, y, z, w] = mesh.attribute(Attribute::Tangent, a);
            assert!(first.cross(second).normalize().dot(normals[a]) > 0.9, "{name}");
            assert!(Vec3::new(x, y, z).dot(along_u.normalize()) > 0.9, "{name}");
            assert!((normals[a].cross(Vec3::new(x, y, z)) * w).dot(along_v.normalize()) > 0.9, "{name}");
        }
    }
}

#[test]
fn uvs_are_laid_out_as_in_unity() {
    let turns = |point: Vec3| point.z.atan2(point.x) / (2.0 * PI);
    for (name, primitive) in Primitive::ALL {
        let mesh = primitive.mesh();
        let [points, normals, uvs] =
            [Attribute::Position, Attribute::Normal, Attribute::TexCoord(0)].map(|attribute| stream(&mesh, attribute));
        for ((point @ Vec3 { x, y, z }, normal), uv) in points.into_iter().zip(normals).zip(uvs) {
            let expected = match (primitive, normal.round().as_ivec3().to_array()) {
                (Primitive::Quad, _) => [0.5 + x, 0.5 + y],
                (Primitive::Plane, _) => [0.5 - x / 10.0, 0.5 - z / 10.0],
                (Primitive::Cube, [0, 0, side]) => [0.5 - x, 0.5 + y * side as f32],
                (Primitive::Cube, [side, 0, 0]) => [0.5 + z * side as f32, 0.5 + y],
                (Primitive::Cube, [_, side, _]) => [0.5 - x, 0.5 - z * side as f32],
                (Primitive::Cylinder, [_, 0, _]) => [2.0 * turns(point), (y + 1.0) / 2.0],
                (Primitive::Cylinder, [_, side, _]) => [0.5 - x * side as f32, 0.5 - z],
                _ if x == 0.0 && z == 0.0 => continue,
                (Primitive::Sphere, _) => [0.5 + turns(point), 0.5 + (2.0 * y).asin() / PI],
                (Primitive::Capsule, _) => [turns(point), (y + 1.0) / 2.0],
            };
            let mut off = uv.truncate() - Vec2::from(expected);
            if !matches!(primitive, Primitive::Quad | Primitive::Plane | Primitive::Cube) {
                off.x -= off.x.round();
            }
            assert!(off.length() < 1e-4, "{name} has {uv} at {point}");
        }
    }
}
