//! Addressing, filtering and mips, against values worked out here.

use ablate::image::{DynamicImage, GrayImage, ImageBuffer, Luma, RgbaImage};
use ablate::*;
use proptest::array::uniform2;
use proptest::prelude::*;

use crate::common::seeded;
use crate::stage::{Textured, covered, draw, floats, material};
use crate::strategies;

fn settings(filter: Filter, wrap: Wrap) -> TextureSettings {
    TextureSettings { sampler: Sampler { filter, wrap: [wrap; 2] }, ..TextureSettings::default() }
}

/// A float frame of `size` that shows a texture with this tiling and offset.
fn showing(image: impl Into<DynamicImage>, settings: TextureSettings, size: [u32; 2], scale_offset: [f32; 4]) -> Frame {
    let material = material(&Textured { state: RenderState::default(), discards: false });
    covered(
        size,
        material
            .with("_MainTex", Texture::new(image, settings).unwrap())
            .unwrap()
            .with("_MainTex_ST", scale_offset)
            .unwrap(),
    )
}

/// Red at each pixel, in 8-bit levels to the nearest quarter.
fn reds(frame: &Frame) -> Vec<f32> {
    floats(draw(frame)).iter().map(|pixel| (pixel[0] * 1020.0).round() / 4.0).collect()
}

fn row(texels: &[u8]) -> GrayImage {
    GrayImage::from_raw(texels.len() as u32, 1, texels.to_vec()).unwrap()
}

const WHOLE: [f32; 4] = [1.0, 1.0, 0.0, 0.0];

#[test]
fn an_image_is_shown_the_right_way_up_with_its_channels_apart() {
    let image = RgbaImage::from_fn(3, 5, |x, y| [40 * x as u8, 40 * y as u8, 7, 200 - (x * y) as u8].into());
    for filter in [Filter::Point, Filter::Bilinear, Filter::Trilinear] {
        let expected: Vec<_> = image.pixels().map(|texel| texel.0.map(|code| f32::from(code) / 255.0)).collect();
        assert_eq!(floats(draw(&showing(image.clone(), settings(filter, Wrap::Repeat), [3, 5], WHOLE))), expected);
    }
}

#[test]
fn wrap_modes() {
    for (wrap, expected) in [
        (Wrap::Repeat, [1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3]),
        (Wrap::Clamp, [1, 1, 1, 1, 1, 1, 1, 2, 3, 3, 3, 3]),
        (Wrap::Mirror, [1, 2, 3, 3, 2, 1, 1, 2, 3, 3, 2, 1]),
        (Wrap::MirrorOnce, [3, 3, 3, 3, 2, 1, 1, 2, 3, 3, 3, 3]),
    ] {
        for filter in [Filter::Point, Filter::Bilinear] {
            let frame = showing(row(&[1, 2, 3]), settings(filter, wrap), [12, 1], [4.0, 1.0, -2.0, 0.0]);
            assert_eq!(reds(&frame), expected.map(|code| code as f32), "{wrap:?} {filter:?}");
        }
    }
}

#[test]
fn bilinear_blends_across_the_border_only_when_repeating() {
    let magnified = |wrap| reds(&showing(row(&[0, 100]), settings(Filter::Bilinear, wrap), [4, 1], WHOLE));
    assert_eq!(magnified(Wrap::Repeat), [25.0, 25.0, 75.0, 75.0]);
    assert_eq!(magnified(Wrap::Clamp), [0.0, 25.0, 75.0, 100.0]);
}

#[test]
fn mips_average_the_area_that_they_cover_and_round_half_up() {
    let point = settings(Filter::Point, Wrap::Repeat);
    assert_eq!(reds(&showing(row(&[0, 1, 10, 20]), point, [2, 1], WHOLE)), [1.0, 15.0]);
    assert_eq!(reds(&showing(GrayImage::from_raw(2, 2, vec![0, 0, 1, 1]).unwrap(), point, [1, 1], WHOLE)), [1.0]);
    assert_eq!(reds(&showing(row(&[10, 20, 100, 40, 50]), point, [2, 1], WHOLE)), [32.0, 56.0]);
    assert_eq!(
        reds(&showing(row(&[0, 1, 10, 20]), TextureSettings { mipmaps: false, ..point }, [1, 1], [1.0, 1.0, 0.1, 0.0])),
        [10.0]
    );
}

#[test]
fn trilinear_blends_two_mips_and_bilinear_takes_the_nearer() {
    // The first pixel is at the first texel's centre, which is 0 in the top level and 100 in the next.
    let at = |filter, lod: f32| {
        let step = lod.exp2() / 2.0;
        reds(&showing(row(&[0, 200]), settings(filter, Wrap::Repeat), [1, 1], [step, 0.0, 0.25 - step / 2.0, 0.0]))[0]
    };
    assert_eq!([0.0, 0.25, 0.75, 3.0].map(|lod| at(Filter::Trilinear, lod)), [0.0, 25.0, 75.0, 100.0]);
    assert_eq!([0.45, 0.55].map(|lod| at(Filter::Bilinear, lod)), [0.0, 100.0]);
}

#[test]
fn srgb_acts_in_linear_colour_space_before_filtering_and_averaging() {
    let red = |texels: &[u8], srgb, mipmaps, color_space| {
        let mut frame =
            showing(row(texels), TextureSettings { srgb, mipmaps, ..TextureSettings::default() }, [1, 1], WHOLE);
        frame.target.color_space = color_space;
        (floats(draw(&frame))[0][0] * 1000.0).round()
    };
    assert_eq!(red(&[128], true, false, ColorSpace::Gamma), 502.0);
    assert_eq!(red(&[128], false, false, ColorSpace::Linear), 502.0);
    assert_eq!(red(&[128], true, false, ColorSpace::Linear), 216.0);
    assert_eq!(red(&[0, 255], true, false, ColorSpace::Linear), 500.0);
    // The mip holds the code 188.
    assert_eq!(red(&[0, 255], true, true, ColorSpace::Linear), 503.0);
}

#[test]
fn sixteen_bits_and_floats_keep_their_precision() {
    let fine = ImageBuffer::<Luma<u16>, _>::from_raw(2, 1, vec![30001, 30002]).unwrap();
    assert_eq!(floats(draw(&showing(fine, TextureSettings::default(), [2, 1], WHOLE)))[1][0], 30002.0 / 65535.0);
    let bright = image::Rgba32FImage::from_raw(1, 1, vec![70.25, -3.0, 1e-9, 0.5]).unwrap();
    assert_eq!(floats(draw(&showing(bright, TextureSettings::default(), [1, 1], WHOLE))), [[70.25, -3.0, 1e-9, 0.5]]);
}

#[test]
fn an_empty_or_oversized_texture_is_refused() {
    for width in [0, MAX_IMAGE_SIZE + 1] {
        assert!(
            Texture::new(GrayImage::new(width, 1), TextureSettings::default()).unwrap_err().message().contains("16384")
        );
    }
}

#[test]
fn the_widest_texture_is_addressed_to_its_last_texel() {
    let image = GrayImage::from_fn(MAX_IMAGE_SIZE, 3, |x, y| [(x % 251 + y) as u8].into());
    let frame = showing(image, TextureSettings::default(), [2, 1], [2.0 / 16384.0, 0.0, 16382.0 / 16384.0, 2.5 / 3.0]);
    assert_eq!(reds(&frame), [(16382 % 251) as f32, (16383 % 251) as f32]);
}

/// A flat part of a texture that varies elsewhere, so that it really is filtered.
#[test]
fn every_constant_filters_to_exactly_itself() {
    let image = RgbaImage::from_fn(4, 256 * 4, |_, y| [(y / 4) as u8, 255 - (y / 4) as u8, 0, 255].into());
    let frame = showing(
        image,
        TextureSettings { mipmaps: false, ..TextureSettings::default() },
        [7, 256],
        [0.37, 1.0, 0.11, 0.0003],
    );
    for (n, pixel) in floats(draw(&frame)).into_iter().enumerate() {
        assert_eq!(pixel, [n / 7, 255 - n / 7, 0, 255].map(|code| code as f32 / 255.0));
    }
}

#[test]
fn sixteen_bit_constants_filter_to_exactly_themselves() {
    let codes = |row: u32| [row * 257, 65535 - row, row, row * 251].map(|code| code as u16);
    let image = ImageBuffer::<image::Rgba<u16>, _>::from_fn(4, 256 * 4, |_, y| codes(y / 4).into());
    let settings = TextureSettings { mipmaps: false, ..TextureSettings::default() };
    for (n, pixel) in (0..).zip(floats(draw(&showing(image, settings, [7, 256], [0.37, 1.0, 0.11, 0.0003])))) {
        assert_eq!(pixel, codes(n / 7).map(|code| f32::from(code) / 65535.0));
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    /// Such textures are stored more compactly, and must read the same.
    #[test]
    fn equal_and_constant_channels_read_like_any_other(
        [width, height] in uniform2(1..9u32),
        sources in proptest::array::uniform4(0..4usize),
        settings in strategies::settings(),
        scale_offset in proptest::array::uniform4(-4f32..4.0),
    ) {
        let texel = |x: u32, y: u32| [(x * 83 + y * 29) as u8, (x * y * 37 + 5) as u8, (x + y * 101) as u8, 77];
        let [plain, mixed] = [[0, 1, 2, 3], sources].map(|sources| {
            floats(draw(&showing(RgbaImage::from_fn(width, height, |x, y| sources.map(|n| texel(x, y)[n]).into()), settings, [9, 9], scale_offset)))
        });
        prop_assert_eq!(plain.iter().map(|pixel| sources.map(|n| pixel[n])).collect::<Vec<_>>(), mixed);
    }
}

#[test]
fn an_8_bit_image_saved_with_16_bits_gives_the_same_picture() {
    let image = DynamicImage::from(GrayImage::from_fn(9, 9, |x, y| [(x * 83 + y * 29) as u8].into()));
    let [plain, deep] = [image.clone(), image.into_luma16().into()]
        .map(|image| floats(draw(&showing(image, TextureSettings::default(), [4, 4], WHOLE))));
    assert_eq!(plain, deep);
}
