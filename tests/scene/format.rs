//! The scene format's defaults, options, cases and cache.

use std::sync::Arc;

use ablate::glam::Vec4;
use ablate::{Camera, ColorSpace, Format, Light, Projection, Rect, Samples, Target, TextureSettings};

use crate::*;

const QUAD: &str = "[[objects]]\nmesh = 'quad'\nmaterial = 'm'\n";

#[test]
fn an_empty_scene_has_the_defaults() {
    let frame = frame("", 0.0);
    assert_eq!((frame.target, frame.camera, frame.light), (Target::default(), Camera::default(), Light::default()));
    assert!(frame.draws.is_empty() && frame.viewport.is_none());
}

#[test]
fn the_image_the_camera_and_the_light_are_read() {
    let scene = load(
        "image = { size = [30, 20.0], background = [1, 0.5, 0], time = 2, color_space = 'linear', samples = 4, format = 'rgba16f' }
         camera = { position = [1, 2, 3], look_at = [5, 2, 3], orthographic_size = 2, near = -1, far = 9 }
         light = { rotation = [90, 0, 0], color = [1, 0, 0], intensity = 2, ambient = [0, 0, 1] }",
    )
    .unwrap();
    let Frame { target, camera, light, time, .. } = scene.frame(scene.time()).unwrap();
    let background = Vec4::new(1.0, 0.5, 0.0, 1.0);
    let (color_space, format, samples) = (ColorSpace::Linear, Format::Rgba16f, Samples::Four);
    assert_eq!((target, time), (Target { size: [30, 20], background, color_space, format, samples }, 2.0));
    assert_eq!((camera.projection, camera.near, camera.far), (Projection::Orthographic { size: 2.0 }, -1.0, 9.0));
    assert_near(camera.rotation * Vec3::Z, Vec3::X);
    assert_near(light.direction, Vec3::NEG_Y);
    assert_eq!((light.color, light.intensity, light.ambient), (Vec3::X, 2.0, Vec3::Z));
}

#[test]
fn viewport_and_scissor_limit_the_picture_and_follow_a_new_size() {
    let text = format!(
        "image = {{ size = [8, 8], viewport = [2, 0, 6, 4] }}\n{FLAT}properties._Color = [1, 1, 1]
         {QUAD}position = [0, 0, 1]\nscale = 9\nscissor = [0, 1, 4, 7]"
    );
    let image = draw(&frame(&text, 0.0));
    for (x, y, pixel) in image.enumerate_pixels() {
        assert_eq!(pixel[0] == 255, (2..4).contains(&x) && (1..4).contains(&y), "at {x}, {y}");
    }
    let larger = Folder::new().load_with(&text, &Options { size: Some([16, 24]), ..Options::default() }).unwrap();
    let frame = larger.frame(0.0).unwrap();
    assert_eq!(frame.viewport, Some(Rect { origin: [4, 0], size: [12, 12] }));
    assert_eq!(frame.draws[0].scissor, Some(Rect { origin: [0, 3], size: [8, 21] }));
}

#[test]
fn a_setting_beats_the_material_and_an_object_beats_both() {
    let text = format!(
        "{FLAT}properties._ZTest = 1\n[materials.'a.b']\nshader = 'unlit-custom'\nqueue = 2451
         {QUAD}{QUAD}properties._ZTest = 2\n[[objects]]\nmesh = 'quad'\nmaterial = 'a.b'"
    );
    let ztests = |set: &[&str]| {
        let frame = Folder::new().load_with(&text, &settings(set)).unwrap().frame(0.0).unwrap();
        assert_eq!(frame.draws[2].material.queue.0, 2451);
        frame.draws.iter().map(|draw| number(draw, "_ZTest")).collect::<Vec<_>>()
    };
    assert_eq!(ztests(&[]), [1.0, 2.0, 4.0]);
    assert_eq!(ztests(&["m._ZTest=3"]), [3.0, 2.0, 4.0]);
    assert_eq!(ztests(&["_ZTest = 5", "a.b._ZTest=6"]), [5.0, 2.0, 6.0]);
}

#[test]
fn cases_are_every_combination_of_times_and_values() {
    let test = "[test]\ntimes = [0, 1.50]\nset.m._ZTest = [1, 2]\nset.'m._Color' = [[1, 0, 0.5]]\n";
    let scene = load(&format!("{test}{FLAT}{QUAD}")).unwrap();
    let case = |case: &ablate::scene::Case| {
        let frame = scene.case_frame(case).unwrap();
        format!("{} {} {}", case.suffix(), frame.time, number(&frame.draws[0], "_ZTest"))
    };
    let expected = [
        "@time=0@m._ZTest=1@m._Color=1,0,0.5 0 1",
        "@time=0@m._ZTest=2@m._Color=1,0,0.5 0 2",
        "@time=1.5@m._ZTest=1@m._Color=1,0,0.5 1.5 1",
        "@time=1.5@m._ZTest=2@m._Color=1,0,0.5 1.5 2",
    ];
    assert_eq!(scene.cases().iter().map(case).collect::<Vec<_>>(), expected);

    let plain = load("image.time = 3").unwrap();
    assert!(matches!(plain.cases(), [case] if case.suffix().is_empty() && plain.case_frame(case).unwrap().time == 3.0));
    assert_eq!(load("test.set._Tex = ['../a/b.png']").unwrap().cases()[0].suffix(), "@_Tex=.._a_b.png");
}

#[test]
fn a_scene_reads_the_same_however_it_was_saved() {
    let folder = Folder::new();
    folder.write("My Models/三角.OBJ", "v -1 0 2\nv 1 0 2\nv 0 1 2\nf 1 3 2");
    let clean = format!("# 溶解\nimage.size = [9, 9]\n{FLAT}properties = {{ _Color = [1, 0, 0], _Cull = 0 }}\n")
        + "[[objects]]\nmesh = 'My Models/三角.OBJ'\nmaterial = 'm'\n";
    let windows = clean.replace('\n', "\r\n").replace('/', "\\");
    let utf16 = format!("\u{feff}{windows}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = [b"# caf\xe9\n", clean.as_bytes()].concat();
    let picture = |bytes: Vec<u8>| draw(&Scene::load(folder.write("A Scene.TOML", bytes)).unwrap().frame(0.0).unwrap());
    let expected = picture(clean.clone().into());
    assert!(expected.pixels().any(|pixel| pixel[0] == 255));
    for bytes in [format!("\u{feff}{clean}").into(), windows.into(), utf16, latin1] {
        assert_eq!(picture(bytes), expected);
    }
}

#[test]
fn assets_are_shared_between_threads_and_stay_within_their_budget() {
    use rayon::prelude::*;
    let assets = Assets::with_budget(3 << 20);
    let spellings = ["tests/cases/assets/noise256.png", "tests/cases/gpu/../assets/noise256.png"].map(common::path);
    let load = |n: usize| assets.texture(&spellings[n % 2], TextureSettings::default()).unwrap();
    let textures: Vec<_> = (0..16).into_par_iter().map(load).collect();
    assert!(textures.iter().all(|texture| Arc::ptr_eq(texture, &textures[0])));

    (0..24).into_par_iter().for_each(|seed| {
        let text = format!("textures.own = {{ generate = 'white', seed = {seed} }}");
        Scene::parse("scene.toml", &text, &Options::default(), &assets).unwrap();
    });
    assert!((1 << 20..=3 << 20).contains(&assets.bytes()));
    assert!(!Arc::ptr_eq(&load(0), &textures[0]), "the oldest was not dropped");
}
