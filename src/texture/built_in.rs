//! The textures that need no image.

use std::sync::{Arc, LazyLock};

use image::{DynamicImage, Rgba, Rgba32FImage, RgbaImage};

use super::Texture;
use super::settings::{Filter, Sampler, TextureSettings};

impl Texture {
    /// One of Unity's default textures: `white`, `black`, `gray` (or `grey`), `linearGray`, `bump` or `red`.
    pub fn named(name: &str) -> Option<Arc<Self>> {
        let position = |names: &&str| names.split(' ').any(|known| known.eq_ignore_ascii_case(name));
        DEFAULTS.iter().find(|(names, _)| position(names)).map(|(_, texture)| texture.clone())
    }

    /// A texture that reads exactly `color` everywhere, in either colour space.
    pub fn flat(color: [f32; 4]) -> Self {
        Self::small(Rgba32FImage::from_pixel(1, 1, Rgba(color)), TextureSettings::default())
    }

    /// Noise for tests: all four channels climb diagonally through every 8-bit value and fall again,
    /// so it tiles. It is read unfiltered, and so gives those values exactly. It serves as a texture of any dimension.
    pub fn ramp() -> Arc<Self> {
        static RAMP: LazyLock<Arc<Texture>> = LazyLock::new(|| {
            let code = |phase: u32| phase.min(511 - phase) as u8;
            let image = RgbaImage::from_fn(512, 512, |x, y| Rgba([code((x + 511 - y) % 512); 4]));
            let sampler = Sampler { filter: Filter::Point, ..Sampler::default() };
            let settings = TextureSettings { sampler, mipmaps: false, srgb: false };
            Arc::new(Texture::small(image, settings).for_any_dimension())
        });
        RAMP.clone()
    }

    /// The default texture that a shader means by `name`: gray if it is none of them.
    pub(crate) fn default_for(name: &str) -> Arc<Self> {
        Self::named(name).unwrap_or_else(|| DEFAULTS[0].1.clone())
    }

    fn small(image: impl Into<DynamicImage>, settings: TextureSettings) -> Self {
        Self::new(image, settings).expect("a built-in image is within the limits")
    }
}

static DEFAULTS: LazyLock<[(&str, Arc<Texture>); 6]> = LazyLock::new(|| {
    [
        ("gray grey", [128; 4], true),
        ("linearGray linearGrey", [128; 4], false),
        ("white", [255; 4], false),
        ("black", [0; 4], false),
        ("bump", [128, 128, 255, 255], false),
        ("red", [255, 0, 0, 0], false),
    ]
    .map(|(names, texel, srgb)| {
        let image = RgbaImage::from_pixel(1, 1, Rgba(texel));
        (names, Arc::new(Texture::small(image, TextureSettings { srgb, ..Default::default() })))
    })
});
