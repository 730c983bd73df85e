//! Wavefront OBJ.

use std::sync::Arc;

use ablate::Mesh;
use ablate::model::Model;
use proptest::prelude::*;

use crate::*;

fn mesh(bytes: impl AsRef<[u8]>) -> Result<Arc<Mesh>> {
    Ok(Model::open(Folder::new().write("model.obj", bytes))?.meshes().remove(0).0)
}

/// Each triangle's corners, as position, UV and normal.
fn corners(mesh: &Mesh) -> Vec<[[Vec3; 3]; 3]> {
    let streams =
        [Attribute::Position, Attribute::TexCoord(0), Attribute::Normal].map(|attribute| stream(mesh, attribute));
    let corner = |vertex: u32| [0, 1, 2].map(|stream| streams[stream][vertex as usize]);
    mesh.triangles().iter().map(|triangle| triangle.map(corner)).collect()
}

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvn 0 0 1\n";

#[test]
fn x_is_mirrored_and_the_winding_reversed() {
    let mesh = mesh("v 1 2 3\nv 4 5 6\nv 7 8 0\nvt 0.25 0.75\nvn 0.6 0.8 0\nf 1/1/1 2/1/1 3/1/1").unwrap();
    let [[first, uv, normal], [second, ..], [third, ..]] = corners(&mesh)[0].map(|corner| corner.map(|v| v.to_array()));
    assert_eq!([first, second, third], [[-1.0, 2.0, 3.0], [-7.0, 8.0, 0.0], [-4.0, 5.0, 6.0]]);
    assert_eq!([uv, normal], [[0.25, 0.75, 0.0], [-0.6, 0.8, 0.0]]);
}

#[test]
fn every_spelling_of_a_square_is_the_same_mesh() {
    let clean = format!("{SQUARE}f 1/1/1 2/2/1 3/3/1\nf 1/1/1 3/3/1 4/4/1\n");
    let spellings = [
        format!("{SQUARE}f 1/1/1 2/2/1 3/3/1 4/4/1"),
        format!("{SQUARE}f -4/-4/-1 -3/-3/-1 -2/-2/-1 -1/-1/-1"),
        format!("{SQUARE}f 1/1 2/2 3/3 4/4"),
        format!(
            "mtllib missing.mtl\no 方\n{SQUARE}usemtl a b\ns off\nl 1 2\n\tf  1/1/1 2/2/1 \\\n 3/3/1 4/4/1 # done\n"
        ),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.replace("vt 1 1", "vt 1e0 +1. 0").replace("v 1 1 0", "v 1 1 0 1.0"),
    ];
    let utf16: Vec<_> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in spellings.map(Vec::from).into_iter().chain([utf16]) {
        assert_eq!(corners(&mesh(&bytes).unwrap()), corners(&mesh(&clean).unwrap()), "{}", bytes.escape_ascii());
    }
}

#[test]
fn vertex_colours_are_kept_and_missing_uvs_are_zero() {
    let mesh = mesh("v 0 0 0\nv 1 0 0 1 0.5 0\nv 0 1 0\nf 1 2 3").unwrap();
    assert_eq!(stream(&mesh, Attribute::Color), [Vec3::ONE, Vec3::new(1.0, 0.5, 0.0), Vec3::ONE]);
    assert_eq!(stream(&mesh, Attribute::TexCoord(0)), [Vec3::ZERO; 3]);
}

#[test]
fn each_material_is_a_submesh_with_its_own_queue() {
    let folder = Folder::new();
    folder.write(
        "a.obj",
        format!("{SQUARE}usemtl Unused\nusemtl Rim\nf 1 2 3\nusemtl Hub\nf 1 3 4\nusemtl Rim\nf 2 3 4"),
    );
    let start = format!("{FLAT}queue = 7\n[materials.n]\nshader = 'dissolve-timed'\n[[objects]]\nmesh = 'a.obj'\n");
    for materials in
        ["materials = ['m', 'n']", "materials = { Hub = 'n', Rim = 'm' }", "material = 'm'\nmaterials.Hub = 'n'"]
    {
        let text = format!("{start}{materials}\nproperties = {{ _ZTest = 1, _EdgeWidth = 2 }}");
        let draws = folder.load(&text).unwrap().frame(0.0).unwrap().draws;
        let describe = |draw: &Draw| (draw.mesh.submeshes()[draw.submesh.unwrap()].len(), draw.material.queue.0);
        assert_eq!(draws.iter().map(describe).collect::<Vec<_>>(), [(2, 7), (1, 2000)]);
        assert_eq!([number(&draws[0], "_ZTest"), number(&draws[1], "_EdgeWidth")], [1.0, 2.0]);
    }
    assert_refused(folder.load(&format!("{start}materials = ['m', 'n']\nproperties._None = 1")), "no property `_None`");
}

#[test]
fn faults_have_their_lines() {
    let many = format!("f{}", " 1".repeat(4097));
    let faults = [
        ("f 1 2 5", "index 5 is out of range"),
        ("f 1 2 0", "index 0 is out of range"),
        ("f 1 2 -5", "index -5 is out of range"),
        ("f 1/1/2 2 3", "1 normals"),
        ("f 1 2 99999999999999999999999", "out of range"),
        ("f 1 2 x", "not a corner"),
        ("f 1 2", "three corners"),
        ("v 1 2", "needs 3 numbers"),
        ("v 1,5 2 3", "`1,5` is not a number"),
        ("surf 0 1 0 1 1 2 3 4", "not supported"),
        (&many, "4096 corners"),
    ];
    for (line, cause) in faults {
        let result = mesh(format!("{SQUARE}{line}"));
        assert_eq!(result.as_ref().unwrap_err().location().unwrap().1, 10);
        assert_refused(result, cause);
    }
    assert_refused(mesh(SQUARE), "no faces");
}

#[test]
fn a_long_file_is_read_whole_and_its_lines_are_counted() {
    let text = format!("{SQUARE}{}", "f 1 \\\r\n 2 3 # 面\n".repeat(20_000));
    assert_eq!(mesh(&text).unwrap().triangles().len(), 20_000);
    assert_eq!(mesh(text + "f 1 2 9").unwrap_err().location().unwrap().1, 40_010);
}

proptest! {
    #![proptest_config(common::seeded(64))]

    /// A fan over a concave polygon would have triangles that face the other way.
    #[test]
    fn a_concave_polygon_is_covered_exactly(radii in prop::collection::vec(0.1f32..1.0, 4..40)) {
        let turn = std::f32::consts::TAU / radii.len() as f32;
        let vertices = radii.iter().zip(0u8..).map(|(radius, n)| {
            let (sin, cos) = (f32::from(n) * turn).sin_cos();
            format!("v {} {} 0\n", cos * radius, sin * radius)
        });
        let face: String = (1..=radii.len()).map(|n| format!(" {n}")).collect();
        let mesh = mesh(vertices.collect::<String>() + "f" + &face).unwrap();
        let areas = corners(&mesh).into_iter().map(|[[a, ..], [b, ..], [c, ..]]| (b - a).cross(c - a).length() / 2.0);
        let expected: f32 = radii.iter().zip(radii.iter().cycle().skip(1)).map(|(a, b)| a * b * turn.sin() / 2.0).sum();
        prop_assert!((areas.sum::<f32>() - expected).abs() < 1e-4);
    }
}
