//! A texture's import settings, from the `.meta` file beside its image.

use std::ops::DerefMut;
use std::path::Path;

use image::{DynamicImage, Primitive};

use super::yaml::{Node, Source};
use crate::texture::Depth;
use crate::{Error, Filter, Result, Sampler, Texture, TextureSettings, Wrap};

/// Where a texture's alpha comes from: Unity's `TextureImporterAlphaSource`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum AlphaSource {
    None,
    #[default]
    FromInput,
    FromGrayScale,
}

/// What fills a channel: Unity's `TextureImporterSwizzle`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Swizzle {
    Channel(u8),
    OneMinus(u8),
    Zero,
    One,
}

const UNSWIZZLED: [Swizzle; 4] = [Swizzle::Channel(0), Swizzle::Channel(1), Swizzle::Channel(2), Swizzle::Channel(3)];
/// Values of `textureType`.
const NORMAL_MAP: u32 = 1;
const SINGLE_CHANNEL: u32 = 10;

/// How Unity makes a texture of an image. The default is that of an image with no `.meta` file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImportSettings {
    /// The sampler, the mips and sRGB.
    pub texture: TextureSettings,
    alpha: AlphaSource,
    swizzle: [Swizzle; 4],
}

impl Default for ImportSettings {
    fn default() -> Self {
        TextureSettings::default().into()
    }
}

/// Settings that leave the channels as they are.
impl From<TextureSettings> for ImportSettings {
    fn from(texture: TextureSettings) -> Self {
        Self { texture, alpha: AlphaSource::default(), swizzle: UNSWIZZLED }
    }
}

impl ImportSettings {
    /// The settings in the `.meta` file beside `image`, if it has one.
    pub fn of(image: &Path) -> Result<Option<Self>> {
        let metas = ["meta", "META"].map(|extension| image.with_added_extension(extension));
        let Some(path) = metas.into_iter().find(|meta| meta.exists()) else { return Ok(None) };
        let source = Source::open(&path)?;
        let root = source.parse()?;
        // A `.meta` file with a GUID alone is valid: Unity fills in the defaults.
        root.get("TextureImporter")
            .map_or(Ok(Self::default()), |importer| Importer { source: &source, importer }.settings())
            .map(Some)
    }

    /// The texture that these settings make of `image`.
    pub fn import(&self, image: DynamicImage) -> Result<Texture> {
        let keeps_alpha = match self.alpha {
            AlphaSource::None => !image.has_alpha(),
            source => source == AlphaSource::FromInput,
        };
        if keeps_alpha && self.swizzle == UNSWIZZLED {
            return Texture::new(image, self.texture);
        }
        let image: DynamicImage = match Depth::of(&image) {
            Depth::Eight => self.rearranged(image.into_rgba8(), |sum| ((sum + 1.0) / 3.0) as u8).into(),
            Depth::Sixteen => self.rearranged(image.into_rgba16(), |sum| ((sum + 1.0) / 3.0) as u16).into(),
            Depth::Float => self.rearranged(image.into_rgba32f(), |sum| sum / 3.0).into(),
        };
        Texture::new(image, self.texture)
    }

    /// In place, as a copy in floats could take gigabytes. `third` gives the channel nearest to a third of a sum.
    fn rearranged<T: Primitive + Into<f32>, I: DerefMut<Target = [T]>>(
        &self,
        mut image: I,
        third: impl Fn(f32) -> T,
    ) -> I {
        let one = T::DEFAULT_MAX_VALUE;
        for texel in image.as_chunks_mut::<4>().0 {
            texel[3] = match self.alpha {
                AlphaSource::None => one,
                AlphaSource::FromInput => texel[3],
                AlphaSource::FromGrayScale => third(texel[0].into() + texel[1].into() + texel[2].into()),
            };
            if self.swizzle != UNSWIZZLED {
                *texel = self.swizzle.map(|swizzle| match swizzle {
                    Swizzle::Channel(channel) => texel[usize::from(channel)],
                    Swizzle::OneMinus(channel) => one - texel[usize::from(channel)],
                    Swizzle::Zero => T::DEFAULT_MIN_VALUE,
                    Swizzle::One => one,
                });
            }
        }
        image
    }
}

/// The `TextureImporter` map of a `.meta` file, of any version.
struct Importer<'a> {
    source: &'a Source,
    importer: &'a Node,
}

impl Importer<'_> {
    fn settings(&self) -> Result<ImportSettings> {
        self.refuse_unsupported()?;
        let kind = self.number("textureType")?;
        let srgb = self.flag("sRGBTexture")?.or(self.flag("linearTexture")?.map(|linear| !linear)).unwrap_or(true);
        let wraps = [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror, Wrap::MirrorOnce];
        let wrap =
            |key| Ok::<_, Error>(self.choice(key, &wraps)?.or(self.choice("wrapMode", &wraps)?).unwrap_or_default());
        let filter = self.choice("filterMode", &[Filter::Point, Filter::Bilinear, Filter::Trilinear])?;
        let alphas = [AlphaSource::None, AlphaSource::FromInput, AlphaSource::FromGrayScale];
        let mut alpha = match self.choice("alphaUsage", &alphas)? {
            None if self.flag("grayScaleToAlpha")? == Some(true) => AlphaSource::FromGrayScale,
            alpha => alpha.unwrap_or_default(),
        };
        let mut swizzle = self.swizzle()?;
        match kind {
            Some(NORMAL_MAP) => {
                alpha = AlphaSource::None;
                if self.flag("flipGreenChannel")? == Some(true) {
                    swizzle[1] = Swizzle::OneMinus(1);
                }
            }
            // These become R8 and A8, whose other channels read as Direct3D fills them.
            Some(SINGLE_CHANNEL) if self.flag("singleChannelComponent")? == Some(true) => {
                swizzle = [swizzle[0], Swizzle::Zero, Swizzle::Zero, Swizzle::One];
            }
            Some(SINGLE_CHANNEL) => swizzle = [Swizzle::Zero, Swizzle::Zero, Swizzle::Zero, swizzle[3]],
            _ => {}
        }
        let texture = TextureSettings {
            sampler: Sampler { filter: filter.unwrap_or_default(), wrap: [wrap("wrapU")?, wrap("wrapV")?] },
            mipmaps: self.flag("enableMipMap")?.unwrap_or(true),
            srgb: srgb && !matches!(kind, Some(NORMAL_MAP | SINGLE_CHANNEL)),
        };
        Ok(ImportSettings { texture, alpha, swizzle })
    }

    fn refuse_unsupported(&self) -> Result<()> {
        let bias = self.node("mipBias").map(|node| self.source.number::<f32>(node)).transpose()?;
        // Old versions write -1 or -100 for a bias that was never set.
        let biased = bias.is_some_and(|bias| ![0.0, -1.0, -100.0].contains(&bias));
        let from_heights =
            self.number("textureType")? == Some(NORMAL_MAP) && self.flag("convertToNormalMap")? == Some(true);
        let unsupported = [
            ("textureShape", self.number("textureShape")? > Some(1), "a cube map, a texture array or a 3D texture"),
            ("convertToNormalMap", from_heights, "a normal map made from a height map"),
            ("mipBias", biased && self.flag("enableMipMap")? != Some(false), "a texture with a mip bias"),
        ];
        match unsupported.into_iter().find_map(|(key, set, what)| Some((self.node(key).filter(|_| set)?, what))) {
            Some((node, what)) => Err(self.source.error(node, format!("{what} is not supported"))),
            None => Ok(()),
        }
    }

    /// One byte for each channel, red lowest.
    fn swizzle(&self) -> Result<[Swizzle; 4]> {
        Ok(self.number("swizzle")?.map_or(UNSWIZZLED, |bytes| {
            bytes.to_le_bytes().map(|byte| match byte {
                0..4 => Swizzle::Channel(byte),
                4..8 => Swizzle::OneMinus(byte - 4),
                8 => Swizzle::Zero,
                _ => Swizzle::One,
            })
        }))
    }

    /// Keys have moved between the importer and these groups from version to version.
    fn node(&self, key: &str) -> Option<&Node> {
        let groups = ["mipmaps", "bumpmap", "textureSettings"].into_iter().filter_map(|group| self.importer.get(group));
        std::iter::once(self.importer).chain(groups).find_map(|group| group.get(key))
    }

    /// `None` if the key is missing or negative, which old versions write for "not set".
    fn number(&self, key: &str) -> Result<Option<u32>> {
        let number = self.node(key).map(|node| self.source.number::<i64>(node)).transpose()?;
        Ok(number.and_then(|number| number.try_into().ok()))
    }

    fn flag(&self, key: &str) -> Result<Option<bool>> {
        Ok(self.number(key)?.map(|number| number != 0))
    }

    fn choice<T: Copy>(&self, key: &str, choices: &[T]) -> Result<Option<T>> {
        let (Some(node), Some(number)) = (self.node(key), self.number(key)?) else { return Ok(None) };
        let unknown = || self.source.error(node, format!("`{key}` takes 0 to {}", choices.len() - 1));
        choices.get(number as usize).copied().map(Some).ok_or_else(unknown)
    }
}
