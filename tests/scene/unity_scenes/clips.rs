//! The clips that an Animator plays.

use super::*;

/// One curve of a list. Each key is a time, a value and the rest of its fields.
fn curve(keys: &[(f32, &str, &str)], binding: &str) -> String {
    let key = |(time, value, rest): &(f32, &str, &str)| {
        format!("\n    - time: {time}\n      value: {value}\n      {}", rest.replace('\n', "\n      "))
    };
    format!("- curve:\n    m_Curve:{}\n  {}\n", keys.iter().map(key).collect::<String>(), binding.replace('\n', "\n  "))
}

/// An object with an Animator whose default state has `state`, and plays `curves` in a loop of 2 s. A cube is under it.
fn play(curves: &str, state: &str) -> Result<Scene> {
    let folder = project();
    let clip = document(
        7400000,
        "AnimationClip",
        &format!("{curves}m_AnimationClipSettings:\n  m_StopTime: 2\n  m_LoopTime: 1"),
    );
    let clip = folder.asset("Clip.anim", "e1", format!("%YAML 1.1\n{clip}"), "");
    let controller = [
        document(9100000, "AnimatorController", "m_AnimatorLayers:\n- m_StateMachine: {fileID: 1}"),
        document(1, "AnimatorStateMachine", "m_DefaultState: {fileID: 2}"),
        document(2, "AnimatorState", &format!("m_Motion: {{fileID: 7400000, guid: {clip}, type: 2}}\n{state}")),
    ];
    let controller = folder.asset("Top.controller", "e2", format!("%YAML 1.1\n{}", controller.concat()), "");
    let animator =
        component(10, 12, "Animator", &format!("m_Controller: {{fileID: 9100000, guid: {controller}, type: 2}}"));
    folder.unity(&[object(10, "Top", 0, ""), animator, cube(20, "Box", 11, "")], Options::default())
}

fn amounts<const N: usize>(keys: &[(f32, &str, &str)], state: &str, times: [f32; N]) -> [f32; N] {
    let curves = format!("m_FloatCurves:\n{}", curve(keys, "attribute: material._Amount\npath: Box\nclassID: 23"));
    let scene = play(&curves, state).unwrap();
    times.map(|time| (number(&scene.frame(time).unwrap().draws[0], "_Amount") * 1e3).round() / 1e3)
}

#[test]
fn a_clip_keys_a_material_along_unitys_curves() {
    let eased = [(0.0, "0", ""), (2.0, "1", "")];
    assert_eq!(amounts(&eased, "", [0.0, 0.5, 1.0, 2.5]), [0.0, 0.156, 0.5, 0.156]);
    assert_eq!(amounts(&eased, "m_Speed: -2", [0.25]), [0.844]);
    assert_eq!(amounts(&eased, "m_CycleOffset: 0.25", [0.0]), [0.156]);
    assert_eq!(amounts(&[(0.0, "0", "outSlope: Infinity"), (1.001, "1", "")], "", [1.0, 1.001]), [0.0, 1.0]);
    // With no weight, the handles lie on the keys, and the curve is straight.
    let weighted = [(0.0, "0", "weightedMode: 2\noutWeight: 0"), (2.0, "1", "weightedMode: 1\ninWeight: 0")];
    assert_eq!(amounts(&weighted, "", [0.5]), [0.25]);
}

#[test]
fn a_clip_moves_and_turns_the_objects_at_its_paths() {
    let slide = curve(&[(0.0, "{x: 0, y: 0, z: 0}", ""), (2.0, "{x: 0, y: 0, z: 4}", "")], "path: Box");
    let turn = curve(&[(0.0, "{x: 0, y: 0, z: 0, w: 1}", ""), (2.0, "{x: 0, y: 1, z: 0, w: 0}", "")], "path: ");
    let missing = curve(&[(0.0, "{x: 9, y: 9, z: 9}", "")], "path: Nothing");
    let scene = play(&format!("m_PositionCurves:\n{slide}{missing}m_RotationCurves:\n{turn}"), "").unwrap();
    assert_near(placed(&scene.frame(1.0).unwrap())[0].1.into(), [2.0, 0.0, 0.0]);
}

#[test]
fn a_curve_that_would_show_and_cannot_play_is_refused() {
    let active = |last| {
        format!(
            "m_FloatCurves:\n{}",
            curve(&[(0.0, "1", ""), (1.0, last, "")], "attribute: m_IsActive\npath: Box\nclassID: 1")
        )
    };
    assert!(play(&active("1"), "").is_ok());
    assert!(assert_refused(play(&active("0"), ""), "`m_IsActive` of a GameObject").contains("`Top`"));
}
