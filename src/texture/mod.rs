//! Textures: their mip chains, their layout in memory, and the sampler.

mod mips;
mod packed;
mod sampler;

use std::sync::{Arc, LazyLock, OnceLock};

use image::{DynamicImage, Rgba, RgbaImage};

pub(crate) use mips::{Depth, Level, Texels};
pub(crate) use packed::{FETCH, Layout, Packed};
pub(crate) use sampler::{Footprint, Memory, Steps, sample};

use crate::Result;
use crate::limits::check_size;

/// How texels are blended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// One texel of the nearest mip.
    Point,
    /// Four texels of the nearest mip.
    #[default]
    Bilinear,
    /// Four texels of each of two mips.
    Trilinear,
}

/// What lies outside 0..1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image again.
    #[default]
    Repeat,
    /// The border texel.
    Clamp,
    /// The image again, every other copy mirrored.
    Mirror,
    /// The mirror image below 0, then the border texel.
    MirrorOnce,
}

/// How a texture is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// How texels are blended.
    pub filter: Filter,
    /// Wrapping in u and in v.
    pub wrap: [Wrap; 2],
}

/// What Unity calls a texture's import settings, with its defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureSettings {
    /// How the texture is read.
    pub sampler: Sampler,
    /// Whether it has mips.
    pub mipmaps: bool,
    /// Whether its colour is sRGB. This acts only in linear colour space, and not on float images.
    pub srgb: bool,
}

impl Default for TextureSettings {
    fn default() -> Self {
        Self { sampler: Sampler::default(), mipmaps: true, srgb: true }
    }
}

/// An image that kernels can sample. It keeps the image's size and precision.
#[derive(Debug)]
pub struct Texture {
    top: Arc<Level>,
    settings: TextureSettings,
    /// Built on first use, by whether they are read as sRGB.
    chains: [OnceLock<Vec<Arc<Level>>>; 2],
    /// Built on first use, by that and by whether u and v repeat, then for each lone channel and for all.
    packings: [[OnceLock<Arc<Packed>>; 5]; 8],
}

impl Texture {
    /// A texture of `image`, whose bottom left corner is UV (0, 0).
    pub fn new(image: impl Into<DynamicImage>, settings: TextureSettings) -> Result<Self> {
        let image = image.into();
        check_size("a texture", [image.width(), image.height()])?;
        Ok(Self::of_level(Level::new(image), settings))
    }

    fn of_level(top: Level, settings: TextureSettings) -> Self {
        Self { top: Arc::new(top), settings, chains: Default::default(), packings: Default::default() }
    }

    /// One of Unity's default textures: `white`, `black`, `gray` (or `grey`), `linearGray`, `bump` or `red`.
    pub fn named(name: &str) -> Option<Arc<Self>> {
        let position = |names: &&str| names.split(' ').any(|known| known.eq_ignore_ascii_case(name));
        DEFAULTS.iter().find(|(names, _)| position(names)).map(|(_, texture)| texture.clone())
    }

    /// A texture that reads exactly `color` everywhere, in either colour space.
    pub fn flat(color: [f32; 4]) -> Self {
        Self::of_level(Level { size: [1, 1], texels: Texels::Float(vec![color]) }, TextureSettings::default())
    }

    /// Noise for tests: all four channels climb diagonally through every 8-bit value and fall again,
    /// so it tiles. It is read unfiltered, and so gives those values exactly.
    pub fn ramp() -> Arc<Self> {
        static RAMP: LazyLock<Arc<Texture>> = LazyLock::new(|| {
            let code = |phase: u32| phase.min(511 - phase) as u8;
            let image = RgbaImage::from_fn(512, 512, |x, y| Rgba([code((x + 511 - y) % 512); 4]));
            let sampler = Sampler { filter: Filter::Point, ..Sampler::default() };
            let settings = TextureSettings { sampler, mipmaps: false, srgb: false };
            Arc::new(Texture::of_level(Level::new(image.into()), settings))
        });
        RAMP.clone()
    }

    /// The default texture that a shader means by `name`: gray if it is none of them.
    pub(crate) fn default_for(name: &str) -> Arc<Self> {
        Self::named(name).unwrap_or_else(|| DEFAULTS[0].1.clone())
    }

    /// The width and height in texels.
    pub fn size(&self) -> [u32; 2] {
        self.top.size
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> TextureSettings {
        self.settings
    }

    /// Whether texels are decoded from sRGB in linear colour space.
    pub(crate) fn is_srgb(&self) -> bool {
        self.settings.srgb && !matches!(self.top.texels, Texels::Float(_))
    }

    /// The mips as stored, largest first. With `srgb` they were averaged in linear light.
    pub(crate) fn levels(&self, srgb: bool) -> &[Arc<Level>] {
        self.chains[usize::from(srgb)].get_or_init(|| {
            let smaller = |level: &Arc<Level>| {
                (self.settings.mipmaps && level.size != [1, 1]).then(|| Arc::new(level.halve(srgb)))
            };
            std::iter::successors(Some(self.top.clone()), smaller).collect()
        })
    }

    /// The mips, laid out for the sampler. Given a `lone_channel`, the others may read as anything.
    pub(crate) fn packed(&self, srgb: bool, wrap: [Wrap; 2], lone_channel: Option<u8>) -> &Arc<Packed> {
        let repeats = wrap.map(|wrap| wrap == Wrap::Repeat);
        let index = usize::from(srgb) * 4 + usize::from(repeats[0]) * 2 + usize::from(repeats[1]);
        self.packings[index][lone_channel.map_or(4, usize::from)]
            .get_or_init(|| Arc::new(Packed::new(self.levels(srgb), srgb, repeats, lone_channel)))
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
        let level = Level::new(RgbaImage::from_pixel(1, 1, Rgba(texel)).into());
        (names, Arc::new(Texture::of_level(level, TextureSettings { srgb, ..Default::default() })))
    })
});
