//! What an image's `.meta` file makes of it, and the files that Photoshop saves.

use std::sync::Arc;

use ablate::image::Rgba;
use ablate::{Dimension, ErrorKind, Texture};

use crate::*;

/// Draws `$READ` at each pixel.
const SHADER: &str = r#"Shader "Read" { Properties { _T ("", any) = "" {} } SubShader { Pass { Cull Off
CGPROGRAM
#pragma vertex vert
#pragma fragment frag
$SAMPLER _T;
float4 vert(float4 p : POSITION, inout float2 uv : TEXCOORD0) : SV_POSITION { return float4(uv * 2 - 1, 0.5, 1); }
float4 frag(float2 uv : TEXCOORD0) : SV_Target { return $READ; }
ENDCG
} } }"#;

/// An image with a `.meta` file.
struct Imported(Folder);

impl Imported {
    /// `keys` are the importer's, on one line.
    fn new([width, height]: [u32; 2], texel: impl Fn(u32, u32) -> [u8; 4], keys: &str) -> Self {
        let folder = Folder::new();
        RgbaImage::from_fn(width, height, |x, y| Rgba(texel(x, y))).save(folder.path().join("t.png")).unwrap();
        folder.write("t.png.meta", format!("guid: 0\nTextureImporter: {{{keys}}}"));
        Self(folder)
    }

    fn frame(&self, sampler: &str, read: &str, side: u32) -> Result<Frame> {
        self.0.write("read.shader", SHADER.replace("$SAMPLER", sampler).replace("$READ", read));
        let scene = self.0.load(&format!(
            "image.size = [{side}, {side}]\ntextures.t = {{ file = 't.png', meta = true }}
             materials.m = {{ shader = 'read.shader', properties._T = 't' }}
             objects = [{{ mesh = 'quad', material = 'm', position = [0, 0, 1] }}]"
        ));
        scene?.frame(0.0)
    }

    fn texture(&self) -> Result<Arc<Texture>> {
        match self.frame("sampler2D", "0", 1)?.draws[0].material.get("_T") {
            Some(PropertyValue::Texture(texture, _)) => Ok(texture.clone()),
            other => panic!("_T is {other:?}"),
        }
    }

    /// The texels of a square mip, from the top left.
    fn mip(&self, mip: u32) -> Vec<[u8; 4]> {
        let side = self.texture().unwrap().size()[0] >> mip;
        let read = format!("tex2Dlod(_T, float4(uv, 0, {mip}))");
        draw(&self.frame("sampler2D", &read, side).unwrap()).pixels().map(|pixel| pixel.0).collect()
    }
}

fn noise(x: u32, y: u32) -> [u8; 4] {
    ((x * 7919 + y * 104_729 + 1).wrapping_mul(2_654_435_761).rotate_left(13).wrapping_mul(2_246_822_519)).to_le_bytes()
}

#[test]
fn the_size_is_rounded_and_then_capped_for_the_desktop() {
    let platforms = |overridden| {
        format!(
            "maxTextureSize: 8, platformSettings: [{{buildTarget: DefaultTexturePlatform, maxTextureSize: 64}},
             {{buildTarget: Android, maxTextureSize: 4, overridden: 1}},
             {{buildTarget: Standalone, maxTextureSize: 32, overridden: {overridden}}}]"
        )
    };
    for (keys, size) in [
        ("", [128, 16]),
        ("nPOTScale: 0", [100, 20]),
        ("nPOTScale: 2", [128, 32]),
        ("nPOTScale: 3", [64, 16]),
        ("nPOTScale: 1, textureType: 8", [100, 20]),
        ("nPOTScale: 0, maxTextureSize: 32", [32, 6]),
        (&platforms(0), [64, 8]),
        (&platforms(1), [32, 4]),
        ("buildTargetSettings: [{buildTarget: Standalone, maxTextureSize: 16}]", [16, 2]),
    ] {
        assert_eq!(Imported::new([100, 20], noise, keys).texture().unwrap().size(), size, "{keys}");
    }
}

#[test]
fn resampling_keeps_flat_colour_and_ramps_and_does_not_alias() {
    let image = |x, y| [77, x as u8 * 4, (x + y) as u8 % 2 * 200, 255];
    let texels = Imported::new([64, 64], image, "maxTextureSize: 16").mip(0);
    assert!(texels.iter().all(|&[flat, _, checks, alpha]| flat == 77 && checks.abs_diff(100) <= 1 && alpha == 255));
    assert!((2..14).all(|x| texels[x][1] == x as u8 * 16 + 6), "{:?}", &texels[..16]);
}

#[test]
fn transparent_texels_take_the_nearest_colour() {
    let image = |x, y| match (x, y) {
        (0, 0) => [255, 0, 0, 255],
        (3, 3) => [0, 0, 255, 1],
        _ => [9, 9, 9, 0],
    };
    let texels = Imported::new([4, 4], image, "alphaIsTransparency: 1").mip(0);
    assert_eq!([0, 5, 10, 15].map(|n| texels[n]), [[255, 0, 0, 255], [255, 0, 0, 0], [0, 0, 255, 0], [0, 0, 255, 1]]);
    assert_eq!(Imported::new([4, 4], image, "alphaIsTransparency: 0").mip(0)[5], [9, 9, 9, 0]);
}

#[test]
fn a_normal_map_has_x_in_alpha_unless_its_format_has_none() {
    for (keys, texel) in [
        ("textureType: 1", [255, 60, 255, 30]),
        ("textureType: 5, bumpmap: {externalNormalMap: 1}", [255, 60, 255, 30]),
        ("textureType: 1, flipGreenChannel: 1", [255, 195, 255, 30]),
        ("textureType: 1, textureFormat: 27", [30, 60, 0, 255]),
        ("textureType: 1, textureFormat: 3", [30, 60, 250, 255]),
    ] {
        assert_eq!(Imported::new([4, 4], |_, _| [30, 60, 250, 7], keys).mip(0)[0], texel, "{keys}");
    }
}

#[test]
fn normals_from_heights_lean_downhill() {
    // Rising to the right by 2 in two texels, at a bumpiness of a half, is a slope of 1.
    for filter in [0, 1] {
        let keys = format!("textureType: 1, convertToNormalMap: 1, heightScale: 0.5, normalMapFilter: {filter}");
        assert_eq!(Imported::new([8, 8], |x, _| [x as u8; 4], &keys).mip(0)[27], [255, 128, 255, 37]);
        assert_eq!(Imported::new([8, 8], |_, y| [y as u8; 4], &keys).mip(0)[27], [255, 218, 255, 128]);
    }
}

#[test]
fn a_bias_of_minus_one_is_unset_only_in_old_versions() {
    for (keys, is_sharp) in [
        ("serializedVersion: 5, mipBias: -1", false),
        ("serializedVersion: 9, mipBias: -100", false),
        ("serializedVersion: 11, mipBias: -1", true),
    ] {
        let stripes = Imported::new([8, 8], |x, _| [x as u8 % 2 * 255; 4], &format!("filterMode: 0, {keys}"));
        let red = draw(&stripes.frame("sampler2D", "tex2D(_T, uv + 0.01)", 4).unwrap())[(0, 0)][0];
        assert_eq!(red, if is_sharp { 255 } else { 128 }, "{keys}");
    }
}

#[test]
fn mips_keep_coverage_or_fade_when_asked() {
    let coverage = |keys: &str, mip| {
        let texels = Imported::new([32, 32], noise, &format!("alphaTestReferenceValue: 0.75, {keys}")).mip(mip);
        texels.iter().filter(|texel| f32::from(texel[3]) > 0.75 * 255.0).count() as f32 / texels.len() as f32
    };
    assert!(coverage("", 2) < 0.02);
    assert!((coverage("mipMapsPreserveCoverage: 1", 2) - coverage("", 0)).abs() < 0.04);
    let faded =
        Imported::new([8, 8], |_, _| [255; 4], "fadeOut: 1, mipMapFadeDistanceStart: 1, mipMapFadeDistanceEnd: 3");
    assert_eq!([1, 2, 3].map(|mip| faded.mip(mip)[0][0]), [255, 191, 128]);
}

#[test]
fn a_format_limits_channels_and_precision() {
    for (keys, texel) in [
        ("textureFormat: 63", [30, 0, 0, 255]),
        ("textureFormat: 13", [34, 68, 119, 204]),
        ("textureFormat: 10", [30, 60, 120, 255]),
        ("textureFormat: 12", [30, 60, 120, 200]),
        ("serializedVersion: 11, textureFormat: 1", [30, 60, 120, 200]),
        ("serializedVersion: 2, textureFormat: 1", [0, 0, 0, 200]),
    ] {
        assert_eq!(Imported::new([4, 4], |_, _| [30, 60, 120, 200], keys).mip(0)[0], texel, "{keys}");
    }
}

#[test]
fn a_compressed_texture_has_its_mips_averaged_in_linear_light() {
    for (srgb, grey) in [(1, 188), (0, 128)] {
        let keys = format!("textureCompression: 1, sRGBTexture: {srgb}");
        assert_eq!(Imported::new([4, 4], |x, _| [x as u8 % 2 * 255; 4], &keys).mip(1)[0], [grey, grey, grey, 128]);
    }
}

#[test]
fn an_image_is_cut_into_faces_or_slices() {
    for (size, keys, shape) in [
        ([32, 24], "textureShape: 2", (Dimension::Cube, [8, 8], 6)),
        ([10, 60], "textureShape: 2, generateCubemap: 5", (Dimension::Cube, [8, 8], 6)),
        ([64, 32], "textureType: 3, generateCubemap: 2", (Dimension::Cube, [16, 16], 6)),
        ([40, 8], "textureShape: 4, flipbookColumns: 5, flipbookRows: 2", (Dimension::Array, [8, 4], 10)),
        ([8, 8], "textureShape: 8, flipbookColumns: 2, flipbookRows: 2", (Dimension::D3, [4, 4], 4)),
    ] {
        let texture = Imported::new(size, noise, &format!("textureCompression: 1, {keys}")).texture().unwrap();
        assert_eq!((texture.dimension(), texture.size(), texture.layers()), shape, "{keys}");
    }
    assert_refused(Imported::new([8, 8], noise, "textureShape: 2, generateCubemap: 5").texture(), "not six faces");
    assert_refused(Imported::new([8, 8], noise, "textureShape: 4, flipbookRows: 9").texture(), "cannot be cut");
}

/// A file of 2x1 pixels. `layers` is its count of layers, and `image` starts with the kind of compression.
fn psd(mode: u8, channels: u8, bits: u8, layers: i16, image: &[u8]) -> Vec<u8> {
    let header = [0, 1, 0, 0, 0, 0, 0, 0, 0, channels, 0, 0, 0, 1, 0, 0, 0, 2, 0, bits, 0, mode];
    [b"8BPS", &header[..], &[0; 8], &[0, 0, 0, 6, 0, 0, 0, 2], &layers.to_be_bytes(), image].concat()
}

#[test]
fn photoshop_files_are_read_with_their_alpha_channel() {
    let open = |bytes: &[u8]| ablate::picture::open(Folder::new().write("t.psd", bytes));
    let packed = psd(3, 3, 8, 1, &[0, 1, 0, 3, 0, 2, 0, 3, 1, 1, 2, 255, 3, 128, 255, 5]);
    for (file, pixels) in [
        (psd(3, 3, 8, 0, &[0, 0, 1, 2, 3, 4, 5, 6]), [1, 3, 5, 255, 2, 4, 6, 255]),
        (packed.clone(), [1, 3, 5, 255, 2, 3, 5, 255]),
        (psd(3, 5, 8, 1, &[0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]), [1, 3, 5, 7, 2, 4, 6, 8]),
        (psd(3, 5, 8, -1, &[0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]), [1, 3, 5, 9, 2, 4, 6, 10]),
        (psd(1, 2, 16, -1, &[0, 0, 1, 1, 2, 2, 3, 3, 4, 4]), [1, 1, 1, 3, 2, 2, 2, 4]),
    ] {
        assert_eq!(*open(&file).unwrap().into_rgba8(), pixels);
    }
    for length in 4..packed.len() {
        assert_refused(open(&packed[..length]), "cut short");
    }
    assert_eq!(open(&psd(4, 4, 8, 0, &[0; 10])).unwrap_err().kind(), ErrorKind::Unsupported);

    for tiff in [&include_bytes!("extra0-pred1.tif")[..], include_bytes!("extra0-pred2.tif")] {
        assert!(open(tiff).unwrap().into_rgba8().pixels().all(|pixel| pixel.0 == [200, 100, 50, 77]));
    }
}

#[test]
fn the_white_under_a_psd_files_transparency_is_removed_when_asked() {
    for (layers, keys, red) in [
        (-1, "pSDRemoveMatte: 1", 0),
        (-1, "serializedVersion: 2", 0),
        (-1, "pSDRemoveMatte: 0", 204),
        (1, "pSDRemoveMatte: 1", 204),
    ] {
        let imported = Imported::new([1, 1], noise, keys);
        imported.0.write("t.png", psd(1, 2, 8, layers, &[0, 0, 204, 204, 51, 51]));
        assert_eq!(imported.mip(0)[0], [red, red, red, 51], "{layers} {keys}");
    }
}
