//! FBX: units, axes, materials, skins and clips.

use std::f32::consts::FRAC_1_SQRT_2 as ROOT;

use ablate::model::Model;

use crate::*;

const ARM: &str = include_str!("arm.fbx");

#[test]
fn a_model_arrives_in_metres_with_y_up_and_plays_its_clip() {
    let folder = Folder::new();
    folder.write("arm.FBX", ARM);
    let object = "[[objects]]\nmesh = 'arm.FBX'\nmaterials = { Glove = 'm', Sleeve = 'm' }\nclip = 'Bend'";
    let scene = folder.load(&format!("{FLAT}{object}")).unwrap();
    for (time, tip) in [(0.0, [-2.0, 0.0, 0.0]), (1.0, [-1.0 - ROOT, 0.0, -ROOT]), (2.0, [-1.0, 0.0, -1.0])] {
        let draws = scene.frame(time).unwrap().draws;
        assert_eq!((draws.len(), draws[0].mesh.submeshes()), (2, &[0..2, 2..3][..]));
        let points = points(&draws[0]);
        for expected in [[0.0, 0.0, 0.0], [-1.0, 0.0, 0.0], [-1.0, 1.0, 0.0], [0.0, 1.0, 0.0], tip] {
            assert!(
                points.iter().any(|point| point.abs_diff_eq(expected.into(), 1e-4)),
                "{expected:?} is not in {points:?}"
            );
        }
        let [a, b, c] = draws[0].mesh.triangles()[0].map(|vertex| points[vertex as usize]);
        assert_near((b - a).cross(c - a).normalize(), Vec3::Z);
    }
}

#[test]
fn a_corner_with_no_uv_reads_zero() {
    let uvs =
        "LayerElementUV: 0 {\nMappingInformationType: \"ByPolygonVertex\"\nReferenceInformationType: \"IndexToDirect\"
               UV: *2 { a: 0.5,0.5 }\nUVIndex: *7 { a: 0,-1,0,0,0,0,0 }\n}\nLayerElementMaterial: 0";
    let model = Model::open(Folder::new().write("arm.fbx", ARM.replace("LayerElementMaterial: 0", uvs))).unwrap();
    assert_eq!(stream(&model.meshes()[0].0, Attribute::TexCoord(0))[..2], [Vec3::new(0.5, 0.5, 0.0), Vec3::ZERO]);
}

#[test]
fn a_broken_file_is_refused() {
    let open = |text: &str| Model::open(Folder::new().write("arm.fbx", text));
    assert_refused(open(&ARM[..ARM.find("100,0,100").unwrap()]), "cut short");
    assert_refused(open(&ARM.replace("1,4,-3", "1,9,-3")), "not a valid FBX");
    assert_refused(open(&"solid cube\n".repeat(9)), "not a valid FBX");
}
