//! Texture reads beyond the plain ones: which are judged, and which are refused.

use ablate::image::{DynamicImage, Rgba, RgbaImage};
use ablate::oracle::{Profile, Verdict, check, explain};
use ablate::shader::{Options, ShaderFile};
use ablate::{Dimension, ErrorKind, Filter, Frame, Material, Sampler, Texture, TextureSettings};

use crate::stage::{card, frame_of, judge, render};

fn texture(dimension: Dimension, layers: usize) -> Texture {
    let image = RgbaImage::from_fn(64, 64, |x, y| Rgba([(x % 16 * 16) as u8, (y % 32 * 8) as u8, (x + y) as u8, 255]));
    let sampler = Sampler { filter: Filter::Trilinear, ..Sampler::default() };
    let settings = TextureSettings { sampler, ..TextureSettings::default() };
    Texture::from_images(dimension, vec![vec![DynamicImage::from(image); layers]], settings).unwrap()
}

fn reading(texture: Texture, expression: &str) -> Frame {
    let ty = if texture.dimension() == Dimension::Cube { "TextureCube" } else { "Texture2D" };
    let text = format!(
        "Shader \"Read\" {{ Properties {{ _T (\"\", Any) = \"\" {{}} }} SubShader {{ Pass {{ CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        {ty} _T; SamplerState sampler_T; SamplerComparisonState linear_clamp_compare;
        float4 vert(float3 at : POSITION, inout float2 uv : TEXCOORD0) : SV_POSITION {{ return UnityObjectToClipPos(at); }}
        float4 frag(float2 uv : TEXCOORD0) : SV_Target {{ return {expression}; }}
        ENDCG }} }} }}"
    );
    let shader = ShaderFile::parse("Read.shader".as_ref(), &text).unwrap().compile(&Options::default()).unwrap();
    frame_of([card(Material::new(&shader).with("_T", texture).unwrap(), 2.0)])
}

#[test]
fn a_frame_passes_with_its_bias_offset_or_anisotropy_and_fails_without() {
    let (flat, plain) = (|| texture(Dimension::D2, 1), "_T.Sample(sampler_T, uv)");
    let slanted = "_T.Sample(sampler_T, uv * float2(0.5, 4))";
    for (frame, wrong) in [
        (reading(flat().with_mip_bias(2.0), plain), reading(flat(), plain)),
        (
            reading(flat(), "_T.SampleLevel(sampler_T, uv, 2, int2(1, 0))"),
            reading(flat(), "_T.SampleLevel(sampler_T, uv, 2)"),
        ),
        (reading(flat(), "_T.Load(int3(5, 9, 1))"), reading(flat(), "_T.Load(int3(5, 9, 0))")),
        (reading(flat().with_anisotropy(8), slanted), reading(flat().with_mip_bias(2.0), slanted)),
    ] {
        assert_eq!([&frame, &wrong].map(|drawn| judge(&frame, render(drawn)).verdict), [Verdict::Pass, Verdict::Fail]);
    }
}

#[test]
fn other_reads_are_refused_by_name_and_still_explained() {
    let compared = "_T.SampleCmpLevelZero(linear_clamp_compare, float3(1, 2, 3), 0.5)";
    for (frame, name) in [
        (reading(texture(Dimension::Cube, 6), "_T.Sample(sampler_T, uv.xyx)"), "a read of a cube map (`_T`)"),
        (reading(texture(Dimension::Cube, 6), compared), "a comparison"),
        (reading(texture(Dimension::D2, 1), "_T.Gather(sampler_T, uv)"), "`Gather`"),
    ] {
        let error = check(&frame, render(&frame), &Profile::DESKTOP).unwrap_err();
        assert!(error.kind() == ErrorKind::Unsupported && error.message().contains(name), "{error}");
    }
    let explanation = explain(&reading(texture(Dimension::Cube, 6), compared), [32, 32], &Profile::DESKTOP).unwrap();
    let read = &explanation.fragments[0].reads[0];
    assert_eq!((read.uv, read.w, read.reference), ([1.0, 2.0], Some(3.0), Some(0.5)));
}
