//! What a model's `.meta` file makes of it, and clips from other files.

use crate::*;

/// Two squares that meet along Z, and fold by 53 degrees. The second is four times as large, and its UVs are mirrored.
const FOLD: &str = "v 0 0 0\nv 0 0 1\nv 1 0 0\nv 1 0 1\nv -2.4 -3.2 0\nv -2.4 -3.2 1
vt 0 0\nvt 0 1\nvt 1 0\nvt 1 1\n$A\nf 1/1 2/2 4/4 3/3\n$B\nf 1/1 5/3 6/4 2/2\n";

/// The draws of a model file whose importer has `keys`, for an object with the keys `object`.
fn draws(folder: &Folder, name: &str, keys: &str, object: &str, time: f32) -> Result<Vec<Draw>> {
    folder.write(&format!("{name}.meta"), format!("guid: 0\nModelImporter: {{{keys}}}"));
    Ok(folder.load(&format!("{FLAT}[[objects]]\nmesh = '{name}'\nmaterial = 'm'\n{object}"))?.frame(time)?.draws)
}

fn fold(groups: [&str; 2], keys: &str) -> Result<Draw> {
    let folder = Folder::new();
    folder.write("fold.obj", FOLD.replace("$A", groups[0]).replace("$B", groups[1]));
    Ok(draws(&folder, "fold.obj", keys, "", 0.0)?.remove(0))
}

#[test]
fn the_scale_factor_goes_into_the_vertices() {
    assert_near(fold([""; 2], "meshes: {globalScale: 0.1}").unwrap().mesh.bounds()[1], [0.24, 0.0, 0.1]);
    assert_refused(fold([""; 2], "globalScale: 0"), "above 0");
}

#[test]
fn calculated_normals_follow_the_angle_the_groups_and_the_weights() {
    let (flat, slope) = (Vec3::Y, Vec3::new(0.8, 0.6, 0.0));
    for (groups, keys, expected) in [
        ([""; 2], "normalSmoothAngle: 50", flat),
        ([""; 2], "normalSmoothAngle: 60, normalCalculationMode: 3", flat + slope),
        ([""; 2], "normalSmoothAngle: 60, normalCalculationMode: 4", flat + slope * 4.0),
        (["s 1", "s 2"], "normalSmoothAngle: 60", flat),
        (["s off", ""], "normalSmoothAngle: 60", flat),
        (["s 1", ""], "normalSmoothAngle: 0", flat + slope * 4.0),
        (["s 1", "s 2"], "normalSmoothingSource: 2", flat + slope * 4.0),
        (["vn 1 0 0", ""], "normalImportMode: 1, normalSmoothAngle: 0", flat),
    ] {
        assert_near(stream(&fold(groups, keys).unwrap().mesh, Attribute::Normal)[0], expected.normalize());
    }
    assert!(!fold([""; 2], "normalImportMode: 2").unwrap().mesh.has(Attribute::Normal));
}

#[test]
fn mikktspace_splits_a_mirrored_seam() {
    let [mikk, legacy] = [3, 1].map(|mode| fold([""; 2], &format!("tangentImportMode: {mode}")).unwrap().mesh);
    assert_eq!([mikk.vertex_count(), legacy.vertex_count()], [8, 6]);
    for &vertex in mikk.triangles().as_flattened() {
        let [normal, tangent] = [Attribute::Normal, Attribute::Tangent].map(|of| mikk.attribute(of, vertex as usize));
        assert_near(Vec3::from_slice(&normal).cross(Vec3::from_slice(&tangent)) * tangent[3], Vec3::Z);
    }
}

#[cfg(feature = "fbx")]
mod fbx {
    use super::*;

    const ARM: &str = include_str!("arm.fbx");

    /// The arm's tip, and its draw.
    fn tip(folder: &Folder, keys: &str, object: &str, time: f32) -> Result<(Vec3, Draw)> {
        let draw = draws(folder, "arm.fbx", keys, object, time)?.remove(0);
        Ok((points(&draw)[4], draw))
    }

    fn arm() -> Folder {
        let folder = Folder::new();
        folder.write("arm.fbx", ARM);
        folder
    }

    #[test]
    fn units_scale_and_axes_reach_bones_and_clips() {
        for (keys, expected) in [
            ("", [-1.0, 0.0, -1.0]),
            ("globalScale: 3", [-3.0, 0.0, -3.0]),
            ("globalScale: 0.02, useFileScale: 0", [-2.0, 0.0, -2.0]),
            ("serializedVersion: 10, globalScale: 0.01", [-1.0, 0.0, -1.0]),
            ("bakeAxisConversion: 1", [1.0, 0.0, 1.0]),
        ] {
            assert_near(tip(&arm(), keys, "clip = 'Bend'", 2.0).unwrap().0, expected);
        }
    }

    #[test]
    fn a_skinned_mesh_is_in_its_root_bones_space() {
        let (tip, draw) = tip(&arm(), "", "clip = 'Bend'\nbones.Elbow.scale = 2", 2.0).unwrap();
        assert_near(tip, [-1.0, 0.0, -2.0]);
        assert_near(draw.transform.w_axis.truncate(), [-1.0, 0.0, 0.0]);
        assert_near(stream(&draw.mesh, Attribute::Position)[4], [-2.0, 0.0, 0.0]);
    }

    #[test]
    fn the_importer_cuts_clips_from_takes() {
        // At 24 frames a second, this is the second half of the bend.
        let keys = "clipAnimations: [{name: End, takeName: Bend, firstFrame: 48, lastFrame: 72}]";
        let at = |clip: &str, time| tip(&arm(), keys, &format!("clip = '{clip}'"), time).unwrap().0;
        assert_near(at("End", 0.0), at("Bend", 1.0));
        assert_near(at("End", 1.0), at("Bend", 2.0));
    }

    #[test]
    fn a_clip_may_be_in_a_file_of_its_own() {
        let folder = arm();
        let animation = ARM.replace("C: \"OO\",1,2", "").replace("a: 0,90", "a: 0,-90");
        folder.write("Arm@wave.FBX", &animation);
        folder.write("leg.fbx", animation.replace("Elbow", "Knee"));
        for clip in ["'wave'", "{ file = 'Arm@wave.FBX' }", "{ file = 'Arm@wave.FBX', name = 'Bend' }"] {
            assert_near(tip(&folder, "", &format!("clip = {clip}"), 2.0).unwrap().0, [-1.0, 0.0, 1.0]);
        }
        assert_refused(tip(&folder, "", "clip = 'wav'", 0.0), "did you mean `wave`");
        assert_refused(tip(&folder, "", "clip.file = 'leg.fbx'", 0.0), "moves no bone");
        assert_refused(draws(&folder, "leg.fbx", "", "", 0.0), "only animation");
    }
}
