//! Tables that Unity's engine gives to the Standard shader as textures. It does not publish their texels.

use std::f32::consts::PI;
use std::sync::{Arc, LazyLock};

use image::{DynamicImage, GrayAlphaImage, LumaA, Rgba, Rgba32FImage};

use crate::engine::context::Context;
use crate::texture::{Dimension, Filter, Sampler, Texture, TextureSettings, Wrap};

/// Gives shaders the tables that they may read. A shadow caster is compiled only once it is needed, so it cannot be asked.
pub(super) fn share(context: &mut Context) {
    context.share("_DitherMaskLOD", DITHER.clone());
    if context.needs("unity_NHxRoughness") {
        context.share("unity_NHxRoughness", HIGHLIGHT.clone());
    }
}

fn table(dimension: Dimension, layers: Vec<DynamicImage>, filter: Filter, wrap: Wrap) -> Arc<Texture> {
    let settings = TextureSettings { sampler: Sampler { filter, wrap: [wrap; 2] }, mipmaps: false, srgb: false };
    Arc::new(Texture::from_images(dimension, vec![layers], settings).expect("the table is small"))
}

/// A sixteenth of a normalised Phong highlight, by the formula that Unity 5.0's includes give in the table's place.
/// Across is the fourth power of the cosine between the light and the mirrored view, and up is perceptual roughness.
static HIGHLIGHT: LazyLock<Arc<Texture>> = LazyLock::new(|| {
    const SIZE: [u32; 2] = [256, 64];
    let image = Rgba32FImage::from_fn(SIZE[0], SIZE[1], |x, y| {
        let (aligned, perceptual) = (x as f32 / (SIZE[0] - 1) as f32, 1.0 - (y as f32 + 0.5) / SIZE[1] as f32);
        let roughness = perceptual * perceptual;
        let exponent = (2.0 / (roughness * roughness).max(1e-4) - 2.0) / 4.0;
        let highlight = (exponent + 2.0) / (2.0 * PI * PI) * libm::powf(aligned, exponent / 4.0);
        Rgba([(highlight / 16.0).min(1.0); 4])
    });
    table(Dimension::D2, vec![image.into()], Filter::Bilinear, Wrap::Clamp)
});

/// Bayer's ordered dither in 16 slices, from empty to full.
static DITHER: LazyLock<Arc<Texture>> = LazyLock::new(|| {
    const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
    let slice = |level: u8| {
        let covers = |x: u32, y: u32| BAYER[y as usize][x as usize] * 15 < level * 16;
        GrayAlphaImage::from_fn(4, 4, |x, y| LumaA([255 * u8::from(covers(x, y)); 2])).into()
    };
    table(Dimension::D3, (0..16).map(slice).collect(), Filter::Point, Wrap::Repeat)
});
