//! Textures: their mip chains, their layout in memory, and the sampler.

mod cube;
mod expand;
mod filter;
mod layout;
mod lod;
mod mips;
mod read;
mod sampler;
mod settings;
mod srgb;
mod store;
mod target;

use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use image::{DynamicImage, Rgba, Rgba32FImage, RgbaImage};

pub(crate) use filter::Memory;
pub(crate) use layout::{FETCH, Layout, Packed, TexelFormat};
pub(crate) use mips::{Depth, Level, Texels, View};
pub(crate) use read::{Lod, Operation, Read};
pub(crate) use sampler::sample;
pub(crate) use settings::{BlockFormat, SamplerState, Uncertainty};
pub use settings::{Dimension, Filter, Sampler, TextureSettings, Wrap};
pub(crate) use store::Store;
pub(crate) use target::RenderTexture;

use self::layout::Shape;
use crate::limits::{MAX_PIXELS, check_size};
use crate::{Error, Result};

/// The most slices or elements, as on Direct3D 11.
const MAX_LAYERS: usize = 2048;

/// Images that kernels can sample. It keeps their size and precision.
#[derive(Debug)]
pub struct Texture {
    shape: Shape,
    format: TexelFormat,
    origin: Origin,
    settings: TextureSettings,
    state: SamplerState,
    uncertainty: Option<Uncertainty>,
    /// Mips and borders depend on how the texture is read, so they wait for its first use. That
    /// fills them in place; only a use of another kind takes a copy.
    latest: Mutex<Store>,
    /// By whether it is read as sRGB, and whether u and v repeat.
    variants: [OnceLock<Variant>; 8],
}

/// Where a texture's texels came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Origin {
    /// The top level was given, and any mips are averaged from it.
    Top,
    /// Every level was given.
    AllLevels,
    /// A render pass.
    Drawn,
}

#[derive(Debug)]
struct Variant {
    store: Store,
    /// For each lone channel, and for all.
    packings: [OnceLock<Arc<Packed>>; 5],
}

impl Texture {
    /// A 2D texture of `image`, whose bottom left corner is UV (0, 0).
    pub fn new(image: impl Into<DynamicImage>, settings: TextureSettings) -> Result<Self> {
        Self::from_images(Dimension::D2, vec![vec![image.into()]], settings)
    }

    /// A texture of any dimension. `mips` holds each level's layers, from the largest level on. If
    /// there is just one level and `settings` asks for mips, they are averaged from it.
    ///
    /// Each level is half the size of the one before, rounded down; a 3D texture's also has half the
    /// slices. A cube's faces are as seen from inside, with +Y up on the four sides, -Z up on +Y and +Z up on -Y.
    pub fn from_images(dimension: Dimension, mips: Vec<Vec<DynamicImage>>, settings: TextureSettings) -> Result<Self> {
        mips.iter().flatten().try_for_each(|image| check_size("a texture", [image.width(), image.height()]))?;
        // A face's v runs down, where that of every other image runs up.
        let level = |image: DynamicImage| Level::new(if dimension == Dimension::Cube { image.flipv() } else { image });
        let mips = mips.into_iter().map(|layers| layers.into_iter().map(level).collect()).collect();
        Self::from_levels(dimension, mips, settings)
    }

    /// The same for images whose first row is at v = 0.
    pub(crate) fn from_levels(
        dimension: Dimension,
        mut mips: Vec<Vec<Level>>,
        settings: TextureSettings,
    ) -> Result<Self> {
        if !settings.mipmaps {
            mips.truncate(1);
        }
        let given = shape_of(dimension, &mips)?;
        let (origin, shape) = match given.levels {
            1 if settings.mipmaps => (Origin::Top, given.with_all_levels()),
            _ => (Origin::AllLevels, given),
        };
        // The widest of the images' formats holds the others too.
        let formats = mips.iter().flatten().map(|image| image.view().format);
        let format = formats.max_by_key(|format| format.bytes()).unwrap_or(TexelFormat::Rgba8);
        let mut store = Store::new(shape, format, Vec::new())?;
        for (level, layers) in (0..).zip(mips) {
            (0..).zip(layers).for_each(|(layer, image)| store.write(level, layer, image.widened(format).view()));
        }
        Ok(Self::of_store(store, origin, settings))
    }

    fn of_store(store: Store, origin: Origin, settings: TextureSettings) -> Self {
        Self {
            shape: store.shape,
            format: store.format,
            origin,
            settings,
            state: settings.sampler.into(),
            uncertainty: None,
            latest: Mutex::new(store),
            variants: Default::default(),
        }
    }

    fn small(image: impl Into<DynamicImage>, settings: TextureSettings) -> Self {
        Self::new(image, settings).expect("a built-in image is within the limits")
    }

    /// Adds `bias`, from -16 to 16, to every level of detail that it is read at.
    pub fn with_mip_bias(mut self, bias: f32) -> Self {
        self.state.mip_bias = (bias.clamp(-16.0, 16.0) * 256.0).round() as i16;
        self
    }

    /// Reads it with up to this many taps, at most 16, where it is seen at a slant. A texture with no mips or
    /// with point filtering ignores this. Any other becomes trilinear, and a cube or a 3D texture takes one tap.
    pub fn with_anisotropy(mut self, taps: u8) -> Self {
        self.state.anisotropy = taps.clamp(1, settings::MAX_ANISOTROPY);
        self
    }

    /// Wraps a 3D texture's w in this way, and not as u is.
    pub fn with_wrap_w(mut self, wrap: Wrap) -> Self {
        self.state.wrap[2] = wrap;
        self
    }

    pub(crate) fn with_uncertainty(self, uncertainty: Uncertainty) -> Self {
        Self { uncertainty: Some(uncertainty), ..self }
    }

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
    /// so it tiles. It is read unfiltered, and so gives those values exactly.
    pub fn ramp() -> Arc<Self> {
        static RAMP: LazyLock<Arc<Texture>> = LazyLock::new(|| {
            let code = |phase: u32| phase.min(511 - phase) as u8;
            let image = RgbaImage::from_fn(512, 512, |x, y| Rgba([code((x + 511 - y) % 512); 4]));
            let sampler = Sampler { filter: Filter::Point, ..Sampler::default() };
            let settings = TextureSettings { sampler, mipmaps: false, srgb: false };
            Arc::new(Texture::small(image, settings))
        });
        RAMP.clone()
    }

    /// The default texture that a shader means by `name`: gray if it is none of them.
    pub(crate) fn default_for(name: &str) -> Arc<Self> {
        Self::named(name).unwrap_or_else(|| DEFAULTS[0].1.clone())
    }

    /// The width and height in texels.
    pub fn size(&self) -> [u32; 2] {
        self.shape.size
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> TextureSettings {
        self.settings
    }

    /// How it is addressed.
    pub fn dimension(&self) -> Dimension {
        self.shape.dimension
    }

    /// How many faces, slices or elements it has: 1 for a 2D texture.
    pub fn layers(&self) -> u32 {
        self.shape.layers
    }

    /// How many levels it has, with the top one.
    pub fn mip_count(&self) -> u32 {
        self.shape.levels
    }

    /// The memory that its texels take, with their mips.
    pub fn bytes(&self) -> usize {
        // 16-bit sRGB is always read from a decoded copy.
        let copies = if self.format == TexelFormat::Rgba16 && self.is_srgb() { 2 } else { 1 };
        copies * self.shape.cells() as usize * self.format.bytes()
    }

    #[allow(dead_code, reason = "for the oracle")]
    pub(crate) fn uncertainty(&self) -> Option<&Uncertainty> {
        self.uncertainty.as_ref()
    }

    pub(crate) fn sampler_state(&self) -> SamplerState {
        self.state
    }

    /// Whether it is one texel, which reads the same in any dimension.
    pub(crate) fn is_one_texel(&self) -> bool {
        self.shape.size == [1, 1] && self.shape.layers == 1
    }

    /// Whether texels are decoded from sRGB in linear colour space.
    pub(crate) fn is_srgb(&self) -> bool {
        self.settings.srgb && matches!(self.format, TexelFormat::Rgba8 | TexelFormat::Rgba16)
    }

    /// The texels, for reads that wrap in this way. With `srgb`, mips were averaged in linear light.
    pub(crate) fn store(&self, srgb: bool, wrap: [Wrap; 3]) -> &Store {
        &self.variant(srgb, wrap).store
    }

    /// The same, laid out for the sampler. Given a `lone_channel`, the others may read as anything.
    pub(crate) fn packed(&self, srgb: bool, wrap: [Wrap; 3], lone_channel: Option<u8>) -> &Arc<Packed> {
        let Variant { store, packings } = self.variant(srgb, wrap);
        packings[lone_channel.map_or(4, usize::from)].get_or_init(|| match self.origin {
            Origin::Drawn => Arc::new(Packed::in_place(store, srgb)),
            _ => Arc::new(Packed::new(store, srgb, lone_channel)),
        })
    }

    fn variant(&self, srgb: bool, wrap: [Wrap; 3]) -> &Variant {
        let repeats = [wrap[0], wrap[1]].map(|wrap| wrap == Wrap::Repeat);
        let index = usize::from(srgb) * 4 + usize::from(repeats[0]) * 2 + usize::from(repeats[1]);
        self.variants[index].get_or_init(|| {
            let mut store = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
            if self.origin == Origin::Top {
                store.make_mips(srgb);
            }
            store.make_borders(repeats, srgb);
            Variant { store: store.clone(), packings: Default::default() }
        })
    }

    /// Its memory, for a [`RenderTexture`] to use again; none if something still reads it.
    pub(crate) fn into_memory(self) -> Vec<u8> {
        drop(self.variants);
        let store = self.latest.into_inner().unwrap_or_else(PoisonError::into_inner);
        Arc::into_inner(store.bytes).unwrap_or_default()
    }
}

/// The shape of the given levels, if a texture can have it.
fn shape_of(dimension: Dimension, mips: &[Vec<Level>]) -> Result<Shape> {
    let wrong = |why: String| Err(Error::new(format!("a {dimension} {why}")));
    let Some(top @ [first, ..]) = mips.first().map(Vec::as_slice) else { return wrong("needs an image".into()) };
    let (size @ [width, height], layers) = (first.size, top.len());
    check_size("a texture", size)?;
    match dimension {
        Dimension::D2 if layers != 1 => return wrong(format!("has one image, not {layers}")),
        Dimension::Cube if layers != 6 || width != height => {
            return wrong(format!("has six square faces, not {layers} of {width}x{height}"));
        }
        _ if layers > MAX_LAYERS || u64::from(width) * u64::from(height) * layers as u64 > MAX_PIXELS => {
            return wrong(format!(
                "may have {MAX_LAYERS} layers and {MAX_PIXELS} texels, not {layers} of {width}x{height}"
            ));
        }
        _ => {}
    }
    let shape = Shape { dimension, size, layers: layers as u32, levels: mips.len() as u32 };
    if shape.levels > shape.with_all_levels().levels {
        return wrong(format!("of {width}x{height} cannot have {} mips", mips.len()));
    }
    for (level, images) in (0..).zip(mips) {
        let (size @ [width, height], layers) = (shape.level_size(level), shape.level_layers(level));
        if images.len() != layers as usize || images.iter().any(|image| image.size != size) {
            return wrong(format!("like this needs {layers} of {width}x{height} as the images of mip {level}"));
        }
    }
    Ok(shape)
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
