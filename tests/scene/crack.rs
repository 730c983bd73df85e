//! The crack works for the reasons given: each change to its queues or its depth writes spoils it in its own way.

use std::sync::Arc;

use ablate::{Material, Queue};

use crate::*;

const CLEAR: [u8; 4] = [255, 0, 255, 255];
const FLOOR: [u8; 4] = [0, 0, 255, 255];
const WALL: [u8; 4] = [255, 255, 0, 255];
const KNIGHT: [u8; 4] = [0, 255, 0, 255];
/// Indices of the draws that [`stage`] keeps.
const RUINS: usize = 0;
const SHELL: usize = 1;
const GROOVE_FLOOR: usize = 3;
const FIGURE: usize = 4;

/// The shipped scene in flat colours and with no fire, after replacing some of its text.
fn stage(time: f32, replace: &[(&str, &str)]) -> Frame {
    let mut text = std::fs::read_to_string(common::path("scenes/crack.toml")).unwrap();
    for (old, new) in [("samples = 4", "samples = 1"), ("[480, 270]", "[240, 135]")].iter().chain(replace) {
        assert!(text.contains(old), "the scene has no `{old}`");
        text = text.replace(old, new);
    }
    let set = ["floor._Color=[0,0,1]", "walls._Color=[1,1,0]", "knight._Color=[0,1,0]", "knight._MainTex=white"];
    let scene = Scene::parse(common::path("scenes/crack.toml"), &text, &settings(&set), &Assets::new()).unwrap();
    let mut frame = scene.frame(time).unwrap();
    frame.target.background = CLEAR.map(|code| f32::from(code) / 255.0).into();
    frame.draws.retain(|draw| matches!(draw.name.as_deref(), Some("models/ruins.obj" | "box" | "knight")));
    frame
}

/// The crack is a slit, and the knight behind it is wider.
fn slit() -> Frame {
    stage(0.8, &[])
}

fn changed(mut frame: Frame, index: usize, change: impl Fn(&mut Material)) -> Vec<[u8; 4]> {
    change(Arc::make_mut(&mut frame.draws[index].material));
    pixels(&frame)
}

fn pixels(frame: &Frame) -> Vec<[u8; 4]> {
    draw(frame).as_chunks().0.to_vec()
}

fn only(frame: &Frame, kept: &[usize]) -> Frame {
    Frame { draws: kept.iter().map(|&index| frame.draws[index].clone()).collect(), ..frame.clone() }
}

/// The pixels that are `color`.
fn mask(pixels: &[[u8; 4]], color: [u8; 4]) -> Vec<bool> {
    pixels.iter().map(|&pixel| pixel == color).collect()
}

/// Where the knight would be with no box, and where the groove's floor would be with no knight.
fn knight_and_opening(frame: &Frame) -> Vec<(bool, bool)> {
    let [knight, opening] = [(&[RUINS, FIGURE][..], KNIGHT), (&[0, 1, 2, 3], FLOOR)]
        .map(|(kept, color)| mask(&pixels(&only(frame, kept)), color));
    knight.into_iter().zip(opening).collect()
}

/// Asserts that the knight is seen exactly where `rule` says, given the two masks above.
#[track_caller]
fn assert_knight(picture: &[[u8; 4]], rule: impl Fn(bool, bool) -> bool) {
    let masks = knight_and_opening(&slit());
    for kind in [(true, true), (true, false), (false, true)] {
        assert!(masks.iter().filter(|&&found| found == kind).count() > 50, "too few pixels are {kind:?}");
    }
    let seen = mask(picture, KNIGHT).into_iter().zip(masks).zip(pixels(&slit()));
    let wrong = seen.filter(|&((seen, (knight, opening)), usual)| usual != WALL && seen != rule(knight, opening));
    assert_eq!(wrong.count(), 0);
}

#[test]
fn the_box_has_the_queues_of_the_recipe() {
    assert_eq!(
        slit().draws.iter().map(|draw| draw.material.queue.0).collect::<Vec<_>>(),
        [2000, 2451, 2452, 2452, 2453]
    );
}

#[test]
fn the_knight_is_seen_only_through_the_opening_and_the_box_not_at_all() {
    let picture = pixels(&slit());
    assert_knight(&picture, |knight, opening| knight && opening);
    let ruins = pixels(&only(&slit(), &[RUINS]));
    assert!(picture.iter().zip(ruins).all(|(pixel, ruins)| *pixel == ruins || [FLOOR, WALL, KNIGHT].contains(pixel)));
}

#[test]
fn once_he_has_stepped_out_he_is_whole() {
    let frame = stage(4.0, &[]);
    let alone = mask(&pixels(&only(&frame, &[RUINS, FIGURE])), KNIGHT);
    assert!(mask(&pixels(&frame), KNIGHT) == alone && alone.contains(&true));
}

#[test]
fn a_shell_before_the_scene_leaves_a_box_shaped_hole() {
    let picture = changed(slit(), SHELL, |shell| shell.queue = Queue(1999));
    let painted = changed(only(&slit(), &[RUINS, SHELL]), SHELL, |shell| {
        shell.set("_ColorWriteMask", 15.0).and(shell.set("_Color", [0.0, 1.0, 0.0, 1.0])).unwrap();
    });
    let behind_shell: Vec<_> = picture.iter().zip(mask(&painted, KNIGHT)).filter(|&(_, shell)| shell).collect();
    assert!(behind_shell.len() > 10_000 && behind_shell.iter().all(|(pixel, _)| **pixel == CLEAR));
}

#[test]
fn a_shell_that_writes_no_depth_shows_him_everywhere() {
    assert_knight(&changed(slit(), SHELL, |shell| shell.set("_ZWrite", 0.0).unwrap()), |knight, _| knight);
}

#[test]
fn a_floor_that_writes_depth_or_comes_later_hides_him() {
    assert_knight(&changed(slit(), GROOVE_FLOOR, |floor| floor.set("_ZWrite", 1.0).unwrap()), |_, _| false);
    assert_knight(&changed(slit(), GROOVE_FLOOR, |floor| floor.queue = Queue(2454)), |_, _| false);
}

#[test]
fn at_queue_2000_he_shows_through_the_shell_and_is_covered_in_the_crack() {
    assert_knight(&changed(slit(), FIGURE, |knight| knight.queue = Queue(2000)), |knight, opening| knight && !opening);
}

#[test]
fn from_the_side_he_sticks_out_of_a_box_that_is_too_shallow() {
    let is_seen = |depth| {
        let mut frame = stage(0.8, &[("[0.4, [0, 0, 6]]", depth)]);
        frame.camera.position = Vec3::new(9.0, 1.0, 0.5);
        frame.camera = frame.camera.looking_at(Vec3::new(0.0, 1.0, 2.0));
        frame.draws.remove(RUINS);
        pixels(&frame).contains(&KNIGHT)
    };
    assert_eq!([is_seen("[0.4, [0, 0, 6]]"), is_seen("[0.4, [0, 0, 1]]")], [false, true]);
}
