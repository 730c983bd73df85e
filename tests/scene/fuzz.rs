//! Damaged scenes and models are drawn or refused, and never panic.
//!
//! `PROPTEST_CASES=100000 cargo test --test scene fuzz` runs longer.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;

use crate::*;

const WORDS: &[&str] = &[
    "0",
    "1",
    "-1",
    "2",
    "3",
    "7",
    "0.5",
    "-0.0",
    "1e-30",
    "1e30",
    "-3e38",
    "1e-45",
    "nan",
    "inf",
    "255",
    "4294967295",
    "18446744073709551615",
    "true",
    "null",
    "[]",
    "{}",
    "\"\"",
    "[0, 0, 0]",
    "[[1]]",
    "{ keys = [[0, 1], [3e38, -3e38]] }",
    "{ keys = [[-3e38, [3e38, 0, 0]], [3e38, [-3e38, 0, 0]]], loop = true }",
    "\"knight\"",
    "溶",
    "\\",
    "\n",
    "/",
    "",
];

/// The place of a word, what goes there, and the place of another word that is used for one choice in four.
type Damage = Vec<(Index, Index, Index)>;

fn damaged(text: &str, damage: &Damage) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || "._-".contains(letter);
    let letters: Vec<_> =
        text.lines().filter(|line| !line.starts_with('#')).flat_map(|line| line.chars().chain(['\n'])).collect();
    let mut pieces: Vec<String> = letters.chunk_by(|&a, &b| is_word(a) == is_word(b)).map(String::from_iter).collect();
    let starting =
        |test: &dyn Fn(char) -> bool| (0..pieces.len()).filter(|&n| pieces[n].starts_with(test)).collect::<Vec<_>>();
    let (words, numbers) = (starting(&is_word), starting(&|letter| letter.is_ascii_digit()));
    for (place, word, other) in damage {
        match other.index(4) {
            0 => pieces[*place.get(&words)] = pieces[*word.get(&words)].clone(),
            _ => pieces[*place.get(&numbers)] = word.get(WORDS).to_string(),
        }
    }
    pieces.concat()
}

/// Refusals are fine, but must print.
fn survive(scene: Result<Scene>, time: f32) {
    static RENDERER: LazyLock<Renderer> = LazyLock::new(Renderer::new);
    let drawn = scene.and_then(|scene| {
        scene.case_frame(&scene.cases()[0])?;
        RENDERER.render(&scene.frame(time)?)
    });
    match drawn {
        Ok(pixels) => assert_eq!(pixels.size(), [16, 16]),
        Err(error) => assert!(error.to_string().starts_with("error: ")),
    }
}

fn small() -> Options {
    Options { size: Some([16, 16]), ..Options::default() }
}

fn survive_model(name: &str, bytes: impl AsRef<[u8]>, clip: &str) {
    let folder = Folder::new();
    folder.write(name, bytes);
    let text = format!(
        "materials.m.shader = 'dissolve'\n[[objects]]\nmesh = '{name}'\nmaterial = 'm'\nposition = [0, 0, 3]\n{clip}"
    );
    survive(folder.load_with(&text, &small()), 0.7);
}

fn config() -> ProptestConfig {
    common::seeded(std::env::var("PROPTEST_CASES").map_or(150, |cases| cases.parse().unwrap()))
}

fn damage() -> impl Strategy<Value = Damage> {
    prop::collection::vec(any::<(Index, Index, Index)>(), 1..4)
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn scenes(name: Index, damage in damage(), time in prop_oneof![0f32..4.0, any::<f32>()]) {
        static ASSETS: LazyLock<Assets> = LazyLock::new(Assets::new);
        let path = common::path(&format!("scenes/{}.toml", name.get(&["crack", "burn", "bullet-trail", "portal", "one-color"])));
        let text = damaged(&std::fs::read_to_string(&path).unwrap(), &damage);
        survive(Scene::parse(path, &text, &small(), &ASSETS), time);
    }

    #[test]
    fn obj(damage in damage()) {
        let text = "v 0 0 0 1 0 0\nv 2 0 0\nv 1 0.5 0\nv 2 2 1\nv 0 2 0\nvt 0 1\nvn 0 0 1\nf 1/1/1 2//1 3/1 4 5\nusemtl a\nf -1 -2 -3 1";
        survive_model("a.obj", damaged(text, &damage), "");
    }

    #[test]
    fn gltf(damage in damage(), clip in 0..4, bytes: Vec<(Index, u8)>) {
        let (document, mut binary) = gltf::arm();
        bytes.iter().take(3).for_each(|(place, byte)| *place.get_mut(&mut binary) = *byte);
        let document = serde_json::from_str(&damaged(&document.to_string(), &damage)).unwrap_or(document);
        survive_model("a.glb", gltf::glb(&document, &binary), &format!("clip = {clip}"));
    }

    #[test]
    fn fbx(damage in damage()) {
        survive_model("a.fbx", damaged(include_str!("arm.fbx"), &damage), "clip = 0");
    }
}
