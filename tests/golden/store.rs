//! The library's side of golden images, and the project's own.

use std::panic::catch_unwind;

use ablate::golden::{Outcome, Store, Suite};
use ablate::image::{DynamicImage, Rgba, Rgba32FImage, RgbaImage};
use ablate::scene::Scene;
use ablate::{Pixels, Renderer};

use crate::common::path;
use crate::folder::{Folder, RED, square};

/// After a change that is meant, look at the new pictures and accept them with `ABLATE_UPDATE=1`.
#[test]
fn the_projects_scenes_match_their_golden_images() {
    let (store, renderer) = (Store::new(path("reference_images")), Renderer::new());
    let files = walkdir::WalkDir::new(path("scenes")).into_iter().map(|entry| entry.unwrap().into_path());
    let files: Vec<_> = files.filter(|file| file.extension().is_some_and(|extension| extension == "toml")).collect();
    assert!(!files.is_empty());
    for file in files {
        let (scene, name) =
            (Scene::load(&file).unwrap(), file.strip_prefix(path("scenes")).unwrap().with_extension(""));
        for case in scene.cases() {
            let picture = renderer.render(&scene.case_frame(case).unwrap()).unwrap();
            store.assert(format!("{}{}", name.display(), case.suffix()), &picture);
        }
    }
}

fn bytes(changed: &[([u32; 2], [u8; 4])]) -> Pixels {
    let mut image = RgbaImage::from_pixel(4, 3, Rgba([10, 20, 30, 0]));
    changed.iter().for_each(|&([x, y], color)| image.put_pixel(x, y, Rgba(color)));
    Pixels::Rgba8(image)
}

fn store_with(folder: &Folder, name: &str, picture: &Pixels) -> Store {
    let store = Store::new(folder.path("")).updating(true);
    assert_eq!(store.check(name, picture).unwrap(), Outcome::Updated);
    store.updating(false)
}

#[test]
fn one_level_of_any_channel_differs_even_where_alpha_is_zero() {
    let folder = Folder::new();
    let store = store_with(&folder, "a/v1.5", &bytes(&[]));
    assert!(folder.path("a/v1.5.png").exists());
    assert_eq!(store.check("a/v1.5", &bytes(&[])).unwrap(), Outcome::Passed);
    for channel in 0..4 {
        let mut color = [10, 20, 30, 0];
        color[channel] += 1;
        let Outcome::Differs(found) = store.check("a/v1.5", &bytes(&[([3, 1], color)])).unwrap() else { panic!() };
        assert_eq!((found.pixels, found.alpha_only, found.worst), (1, u64::from(channel == 3), [3, 1]));
    }
    let outcome = store.check("a/v1.5", &bytes(&[([0, 0], [11, 20, 30, 0]), ([2, 2], [10, 20, 30, 7])])).unwrap();
    assert_eq!(outcome.to_string(), "2 pixels differ (1 in alpha alone), by up to 7/255 at (2, 2)");
    let turned = Pixels::Rgba8(RgbaImage::from_pixel(3, 4, Rgba([10, 20, 30, 0])));
    assert_eq!(store.check("a/v1.5", &turned).unwrap(), Outcome::Resized { expected: [4, 3], actual: [3, 4] });
}

#[test]
fn floats_are_kept_exactly() {
    let folder = Folder::new();
    let floats = |red: f32| Pixels::Float(Rgba32FImage::from_pixel(2, 2, Rgba([red, f32::NAN, f32::INFINITY, -2.0])));
    let store = store_with(&folder, "hdr", &floats(7.5));
    assert!(folder.path("hdr.exr").exists());
    assert_eq!(store.check("hdr", &floats(7.5)).unwrap(), Outcome::Passed);
    for other in [7.5f32.next_up(), f32::NAN] {
        assert_eq!(store.check("hdr", &floats(other)).unwrap().label(), "differs");
    }
}

#[test]
fn a_golden_image_that_another_tool_saved_again_still_passes() {
    let folder = Folder::new();
    let opaque = RgbaImage::from_fn(16, 16, |x, y| Rgba([(x + 16 * y) as u8, 1, 254, 255]));
    DynamicImage::from(opaque.clone()).into_rgb8().save(folder.path("rgb.PNG")).unwrap();
    DynamicImage::from(opaque.clone()).into_rgba16().save(folder.path("deep.png")).unwrap();
    let before = folder.snapshot("");
    for name in ["rgb", "deep"] {
        let outcome = Store::new(folder.path("")).updating(true).check(name, &Pixels::Rgba8(opaque.clone()));
        assert_eq!(outcome.unwrap(), Outcome::Passed);
    }
    assert_eq!(folder.snapshot(""), before);
}

#[test]
fn a_failed_assertion_names_a_report_and_changes_nothing() {
    let folder = Folder::new();
    let store = store_with(&folder, "a", &bytes(&[]));
    let before = folder.snapshot("");
    for (name, cause) in [("a", "1 pixel differs"), ("b", "no golden image")] {
        let panic = catch_unwind(|| store.assert(name, &bytes(&[([0, 0], [0; 4])]))).unwrap_err();
        let message = panic.downcast::<String>().unwrap();
        assert!(message.contains(cause) && message.contains("ABLATE_UPDATE=1"), "{message}");
        let report = std::path::Path::new(message.lines().find_map(|line| line.strip_prefix("  report: ")).unwrap());
        assert!(std::fs::read_to_string(report).unwrap().contains(cause));
        std::fs::remove_dir_all(report.parent().unwrap()).unwrap();
    }
    assert_eq!(folder.snapshot(""), before);
}

#[test]
fn shards_share_out_every_scene_once() {
    let folder = Folder::new();
    let names = ["a", "b/a", "b/b", "c", "d"];
    names.iter().for_each(|name| drop(folder.write(&format!("{name}.toml"), square(RED))));
    for count in [1, 2, 7] {
        let run = |number| {
            let suite = Suite::find(folder.path("")).unwrap().shard(format!("{number}/{count}").parse().unwrap());
            suite.run(&Store::new(folder.path("none")).updating(false), &Renderer::new(), |_| {}).unwrap().results
        };
        let shards: Vec<_> = (1..=count).map(run).collect();
        assert!(shards.iter().all(|shard| shard.len() <= names.len().div_ceil(count)));
        let mut seen: Vec<_> = shards.iter().flatten().map(|result| result.name.as_str()).collect();
        seen.sort();
        assert_eq!(seen, names);
    }
}
