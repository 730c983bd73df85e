//! A suite is green only if it has tested something, and each case against an image of its own.

use std::fs;

use crate::folder::{Folder, RED, square, suite};

#[test]
fn a_scene_that_never_reaches_the_screen_fails_with_the_likely_cause() {
    for (camera, object, cause) in [
        ("rotation = [0, 180, 0]", "mesh = 'sphere'", "behind the camera"),
        ("rotation = [0, 80, 0]", "mesh = 'sphere'", "outside the camera's view"),
        ("far = 1", "mesh = 'sphere'", "`far`"),
        ("near = 5", "mesh = 'sphere'", "`near`"),
        ("fov = 60", "mesh = 'sphere', scale = 0.01", "too small"),
        ("fov = 60", "mesh = 'sphere', scale = 100", "so large"),
        ("fov = 60", "mesh = 'quad', rotation = [0, 180, 0]", "their backs"),
    ] {
        let folder = Folder::new();
        let scene = format!(
            "image.size = [32, 32]\ncamera = {{ position = [0, 0, -2], {camera} }}\ntest.times = [0, 1]\n\
             materials.m.shader = 'unlit-custom'\nobjects = [{{ material = 'm', {object} }}]"
        );
        folder.write("scenes/a.toml", scene);
        let run = folder.ablate(1, "test --update");
        assert!(run.stdout.contains(cause) && !folder.path("reference_images").exists(), "{run:?}");
    }
}

#[test]
fn a_dissolve_that_has_ended_and_an_object_that_comes_later_are_good() {
    let folder = Folder::new();
    let scene = |material: &str, object: &str| {
        format!(
            "image.size = [32, 32]\ncamera.position = [0, 0, -2]\nmaterials.m = {{ {material} }}\nobjects = [{{ material = 'm', mesh = 'quad', {object} }}]\n"
        )
    };
    let ended = "shader = 'dissolve', properties._Amount = 1";
    folder.write("scenes/ended.toml", scene(ended, "scale = 1"));
    folder.write("scenes/ended-from-behind.toml", scene(ended, "rotation = [0, 180, 0]"));
    let moving = "position = { keys = [[0, [50, 0, 0]], [1, [0, 0, 0]]] }";
    folder.write("scenes/later.toml", scene("shader = 'unlit-custom'", moving) + "test.times = [0, 1]");
    folder.ablate(0, "test --update --case later@time=0");
    assert_eq!(folder.ablate(0, "test --update --json").json()["updated"], 3);
}

#[test]
fn a_golden_image_whose_scene_has_gone_fails_everywhere() {
    let folder = suite(&["a.toml", "b.toml"]);
    fs::rename(folder.path("scenes/b.toml"), folder.path("scenes/b.tml")).unwrap();
    for options in ["", " --update", " --shard 2/2"] {
        let run = folder.ablate(1, &format!("test --junit junit.xml --report out{options}"));
        assert!(run.stdout.contains("FAILED  b: no scene gives"), "{run:?}");
        assert!(
            folder.read("junit.xml").contains("failures=\"1\"") && folder.read("out/index.html").contains("1 failed")
        );
    }
}

#[test]
fn two_cases_cannot_share_a_golden_image() {
    for twin in ["a@time=1.toml", "A@TIME=1.toml", "A.toml"] {
        let folder = Folder::new();
        folder.write(&format!("scenes/{twin}"), square(RED));
        folder.write("scenes/a.toml", square(RED) + "test.times = [0, 1]");
        // A file system that ignores letter case has made one scene of the last two.
        if folder.names("scenes").len() == 2 {
            assert!(folder.ablate(2, "test --update").stderr.contains("would share"));
            assert!(!folder.path("reference_images").exists());
        }
    }
}

#[test]
fn a_benchmark_does_not_save_the_time_that_it_failed() {
    let folder = suite(&["a.toml"]);
    folder.ablate(0, "bench scenes/a.toml --frames 1 --save-baseline b");
    let mut saved: serde_json::Value = serde_json::from_str(&folder.read("b")).unwrap();
    saved["scenes"]["scenes/a.toml"]["best_ms"] = 1e-12.into();
    folder.write("b", saved.to_string());
    folder.ablate(1, "bench scenes/a.toml --frames 1 --baseline b --save-baseline b");
    assert_eq!(folder.read("b"), saved.to_string());
}
