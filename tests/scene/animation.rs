//! Keys, parents, and frames as a pure function of the time.

use crate::*;

fn object(keys: &str) -> String {
    format!("{FLAT}[[objects]]\nmesh = 'quad'\nmaterial = 'm'\n{keys}\n")
}

fn origin(frame: &Frame, draw: usize) -> Vec3 {
    frame.draws[draw].transform.w_axis.truncate()
}

#[test]
fn each_ease_has_its_curve_and_the_ends_hold() {
    for (ease, quarter) in [("linear", 2.0), ("smooth", 1.25), ("in", 0.5), ("out", 3.5), ("step", 0.0)] {
        let text = object(&format!("position = {{ keys = [[1, [0, 0, 0]], [5, [8, 0, 0]]], ease = '{ease}' }}"));
        assert_eq!(
            [-9.0, 1.0, 2.0, 5.0, 9.0].map(|time| origin(&frame(&text, time), 0).x),
            [0.0, 0.0, quarter, 8.0, 8.0]
        );
    }
}

#[test]
fn keys_loop_and_a_key_may_have_its_own_ease() {
    let text = object("properties._StencilRef = { keys = [[0, 0], [1, 8], [2, 4, 'step'], [3, 0]], loop = true }");
    let values = [0.5, 1.5, 2.5, 3.5, -0.5].map(|time| number(&frame(&text, time).draws[0], "_StencilRef"));
    assert_eq!(values, [4.0, 8.0, 2.0, 4.0, 2.0]);
}

#[test]
fn a_fixed_value_on_an_object_replaces_its_material_s_keys() {
    let text = format!("{FLAT}properties._StencilRef = {{ keys = [[0, 0], [1, 8]] }}\n")
        + "[[objects]]\nmesh = 'quad'\nmaterial = 'm'\nproperties._StencilRef = 1\n"
        + "[[objects]]\nmesh = 'quad'\nmaterial = 'm'\nproperties._ZTest = 1\n";
    assert_eq!(frame(&text, 0.5).draws.iter().map(|draw| number(draw, "_StencilRef")).collect::<Vec<_>>(), [1.0, 4.0]);
}

#[test]
fn a_child_moves_with_parents_that_come_later_in_the_file() {
    let text = object("parent = 'arm'\nposition = [0, 0, 1]")
        + "[[objects]]\nname = 'arm'\nparent = 'body'\nscale = 2\nrotation = { keys = [[0, [0, 0, 0]], [4, [0, 360, 0]]] }\n"
        + "[[objects]]\nname = 'body'\nposition = [0, 5, 0]";
    assert_near(origin(&frame(&text, 0.0), 0), [0.0, 5.0, 2.0]);
    assert_near(origin(&frame(&text, 1.0), 0), [2.0, 5.0, 0.0]);
}

#[test]
fn an_object_is_visible_from_its_first_time_until_its_second() {
    let text = object("visible = [1, 2]");
    assert_eq!([0.9, 1.0, 1.9, 2.0].map(|time| frame(&text, time).draws.len()), [0, 1, 1, 0]);
}

#[test]
fn a_frame_depends_on_no_other_and_on_no_thread_count() {
    let options = Options { size: Some([160, 90]), ..Options::default() };
    for name in ["crack", "burn", "bullet-trail"] {
        let load = || Scene::load_with(common::path(&format!("scenes/{name}.toml")), &options, &Assets::new()).unwrap();
        let alone = Renderer::new().with_threads(1).unwrap().install(|| draw(&load().frame(1.1).unwrap()));
        let scene = load();
        let after = |time| Renderer::new().with_threads(5).unwrap().install(|| draw(&scene.frame(time).unwrap()));
        let pictures = [3.0, 0.2, 1.1].map(after);
        assert!(pictures[2] == alone && pictures[1] != alone, "{name}");
    }
}
