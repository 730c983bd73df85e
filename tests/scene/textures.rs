//! Image files and generated textures, as a shader sees them.

use ablate::image::{DynamicImage, ImageBuffer, Luma, Rgba, Rgba32FImage};

use crate::*;

/// The texels of `[textures.t]`, drawn one to a pixel on a float target.
fn texels(folder: &Folder, keys: &str, side: u32) -> Result<Rgba32FImage> {
    let scene = folder.load(&format!(
        "image = {{ size = [{side}, {side}], format = 'rgba32f' }}\ncamera.orthographic_size = 0.5
         materials.m = {{ shader = 'dissolve-triggered', properties._MainTex = 't' }}
         objects = [{{ mesh = 'quad', material = 'm', position = [0, 0, 1] }}]
         [textures.t]\nfilter = 'point'\n{keys}"
    ))?;
    match Renderer::new().render(&scene.frame(0.0)?)? {
        Pixels::Float(image) => Ok(image),
        Pixels::Rgba8(_) => panic!("the target has bytes"),
    }
}

fn reds(keys: &str) -> Vec<f32> {
    texels(&Folder::new(), &format!("size = 128\n{keys}"), 128).unwrap().pixels().map(|texel| texel[0]).collect()
}

#[test]
fn every_format_keeps_its_precision_and_its_way_up() {
    let bytes = DynamicImage::from(RgbaImage::from_fn(2, 2, |x, y| Rgba([x as u8 * 200, y as u8 * 100, 7, 255])));
    let deep = DynamicImage::from(ImageBuffer::from_fn(2, 2, |x, y| Luma([30_000 + (x + 2 * y) as u16])));
    let floats =
        DynamicImage::from(Rgba32FImage::from_fn(2, 2, |x, y| Rgba([x as f32 * 900.5, y as f32 * 1e-5, 0.1, 1.0])));
    let grey = DynamicImage::from(bytes.to_luma_alpha8());
    let files = [(&bytes, "png tga bmp tiff"), (&grey, "png"), (&deep, "png tiff"), (&floats, "exr tiff")];
    let folder = Folder::new();
    for (image, extension) in files.iter().flat_map(|(image, all)| all.split(' ').map(move |one| (image, one))) {
        let name = format!("t.{}", extension.to_uppercase());
        image.save(folder.path().join(&name)).unwrap();
        let found = texels(&folder, &format!("file = '{name}'"), 2).unwrap();
        assert!(found.iter().zip(&*image.to_rgba32f()).all(|(a, b)| (a - b).abs() <= b * 3e-7), "{name}: {found:?}");
    }
}

#[test]
fn a_palette_png_under_the_wrong_extension_is_read() {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(&[0, 0, 0, 255, 0, 255]);
    encoder.set_trns(&[255, 0]);
    encoder.write_header().unwrap().write_image_data(&[1]).unwrap();
    let folder = Folder::new();
    folder.write("t.jpg", bytes);
    assert_eq!(texels(&folder, "file = 't.jpg'", 1).unwrap().as_raw(), &[1.0, 0.0, 1.0, 0.0]);
}

#[test]
fn cut_and_absurd_images_are_refused() {
    let folder = Folder::new();
    let whole = std::fs::read(common::path("tests/cases/assets/noise256.png")).unwrap();
    folder.write("cut.png", &whole[..whole.len() / 2]);
    assert_refused(texels(&folder, "file = 'cut.png'", 1), "cannot decode");
    folder.write("huge.tga", [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 32, 8]);
    assert_refused(texels(&folder, "file = 'huge.tga'", 1), "65535x65535");
}

#[test]
fn an_exr_holds_any_float_and_a_png_what_a_screen_shows() {
    let pixels = Pixels::Float(Rgba32FImage::from_pixel(1, 1, Rgba([40.5, 0.2159, -1.0, 0.2])));
    let folder = Folder::new();
    let saved = |name: &str, color_space| {
        pixels.save_shown(folder.path().join(name), color_space).unwrap();
        Pixels::open(folder.path().join(name)).unwrap()
    };
    assert_eq!(saved("a.exr", ablate::ColorSpace::Linear), pixels);
    let shown = |green| Pixels::Rgba8(RgbaImage::from_pixel(1, 1, Rgba([255, green, 0, 51])));
    assert_eq!(saved("a.png", ablate::ColorSpace::Linear), shown(128));
    assert_eq!(saved("a.png", ablate::ColorSpace::Gamma), shown(55));
}

#[test]
fn noise_is_even_and_seeded() {
    for kind in ["clouds", "cells", "white"] {
        let noise = |seed: u32| reds(&format!("generate = '{kind}'\nseed = {seed}"));
        let values = noise(1);
        for amount in [0.1, 0.3, 0.5, 0.9] {
            let share = values.iter().filter(|&&value| value < amount).count() as f32 / values.len() as f32;
            assert!((share - amount).abs() < 0.015, "{kind}: {share} is below {amount}");
        }
        assert!(values == noise(1) && values != noise(2));
    }
}

#[test]
fn smooth_noise_has_no_seam() {
    for kind in ["clouds", "cells"] {
        let values = reds(&format!("generate = '{kind}'\ncells = [3, 5]"));
        for (across, along) in [(1, 128), (128, 1)] {
            let step = |from: usize| -> f32 {
                (0..128)
                    .map(|n| (values[n * along + from * across] - values[n * along + (from + 1) % 128 * across]).abs())
                    .sum()
            };
            assert!(step(127) < 1.2 * (0..127).map(step).fold(0.0, f32::max), "{kind}");
        }
    }
}

#[test]
fn patterns_run_through_their_colours() {
    let levels = |keys| reds(keys).iter().map(|value| value.to_bits()).collect::<std::collections::BTreeSet<_>>().len();
    assert!(levels("generate = 'clouds'") <= 256 && levels("generate = 'clouds'\nbits = 16") > 10_000);
    let gradient = reds("generate = 'gradient'\ncolors = [[1, 0, 0], [0, 0, 0], [0.2, 0, 0]]");
    assert_eq!([0, 64, 127].map(|x| (gradient[x] * 255.0).round()), [255.0, 0.0, 51.0]);
    let checker = reds("generate = 'checker'\ncells = 2");
    assert_eq!([0, 64, 64 * 128, 64 * 129].map(|texel| checker[texel]), [0.0, 1.0, 1.0, 0.0]);
}

#[test]
fn a_path_is_found_as_on_windows() {
    let folder = Folder::new();
    folder.write("Art/Ünit.png", Pixels::Rgba8(RgbaImage::new(3, 2)).encode_png().unwrap());
    let scene = |path: &str| folder.load(&format!("globals._Map = '{path}'"));
    let frame = scene(r".\other\..\ART\ünit.PNG").unwrap().frame(0.0).unwrap();
    assert!(matches!(&frame.globals["_Map"], PropertyValue::Texture(map, _) if map.size() == [3, 2]));
    assert_refused(scene("art/Other.png"), "Other.png");
}

#[test]
fn a_scene_cuts_an_image_into_layers_and_sets_its_sampling() {
    let folder = Folder::new();
    // Six cells of 2x2, which hold 10 to 60.
    ImageBuffer::from_fn(12, 2, |x, _| Luma([10 + x as u8 / 2 * 10])).save(folder.path().join("t.png")).unwrap();
    let red = |keys: &str, ty: &str, read: &str| -> Result<f32> {
        let shader = format!(
            "Shader \"Read\" {{ Properties {{ _T (\"\", Any) = \"\" {{}} }} SubShader {{ Pass {{ CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            Texture{ty} _T; SamplerState sampler_T;
            float4 vert(float3 at : POSITION) : SV_POSITION {{ return UnityObjectToClipPos(at); }}
            float4 frag() : SV_Target {{ return {read}; }}
            ENDCG }} }} }}"
        );
        std::fs::write(folder.path().join("read.shader"), shader).unwrap();
        let scene = folder.load(&format!(
            "image = {{ size = [1, 1], format = 'rgba32f' }}\ntextures.t = {{ {keys} }}
             materials.m = {{ shader = 'read.shader', properties._T = 't' }}
             objects = [{{ mesh = 'quad', material = 'm', position = [0, 0, 1] }}]"
        ))?;
        let Pixels::Float(image) = Renderer::new().render(&scene.frame(0.0)?)? else { panic!("the target has bytes") };
        Ok((image[(0, 0)][0] * 255.0).round())
    };
    let at = |place: &str| format!("_T.SampleLevel(sampler_T, float3({place}), 0)");
    let slanted = "_T.SampleGrad(sampler_T, float2(0.25, 0.5), float2(0, 16), float2(0.04, 0))";
    for (keys, ty, read, wanted) in [
        ("file = 't.png', dimension = 'cube'", "Cube", &*at("0, -1, 0"), 40.0),
        ("file = 't.png', dimension = 'array', grid = [6, 1]", "2DArray", &at("0, 0, 4"), 50.0),
        ("file = 't.png', dimension = '3d', grid = [6, 1]", "3D", &at("0, 0, 0.5"), 35.0),
        ("file = 't.png', mip_bias = 9", "2D", "_T.SampleLevel(sampler_T, 0.04, 0)", 35.0),
        ("file = 't.png', anisotropy = 16", "2D", slanted, 20.0),
        ("generate = 'checker', colors = [[1, 0, 0], [1, 0, 0]]", "Cube", &at("1, 2, 3"), 255.0),
    ] {
        assert_eq!(red(keys, ty, read).unwrap(), wanted, "{keys}");
    }
    for (keys, message) in [
        ("file = 't.png'", "`_T` is a 2D texture, and the shader reads it as a 3D texture"),
        ("file = 't.png', dimension = '3d'", "grid"),
        ("file = 't.png', dimension = 'cube', grid = 2", "`grid` goes with"),
    ] {
        let error = red(keys, "3D", &at("0, 0, 0")).unwrap_err();
        assert!(error.message().contains(message), "{error}");
    }
}
