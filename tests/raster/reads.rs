//! Each kind of texture and of read, from HLSL: against values worked out here, on every back end, and on a driver.

use std::sync::Arc;

use ablate::glam::{DVec3, Vec3};
use ablate::image::{DynamicImage, GrayImage, Luma, Rgba32FImage, RgbaImage};
use ablate::shader::{Options, ShaderFile};
use ablate::*;
use proptest::array::uniform3;
use proptest::prelude::*;
use proptest::sample::select;

use crate::common::seeded;
use crate::stage::{covered, draw, floats};
use crate::strategies;

fn compile(declarations: &str, body: &str) -> Result<Shader> {
    let text = format!(
        "Shader \"Read\" {{ Properties {{ _T (\"\", Any) = \"\" {{}} _A (\"\", Vector) = (0, 0, 0, 0) }}
        SubShader {{ Pass {{ CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        {declarations} float4 _A; SamplerState sampler_T; SamplerComparisonState linear_clamp_compare;
        float4 vert(float3 at : POSITION, inout float2 uv : TEXCOORD0) : SV_POSITION {{ return UnityObjectToClipPos(at); }}
        float4 frag(float2 uv : TEXCOORD0) : SV_Target {{ {body} }}
        ENDCG }} }} }}"
    );
    ShaderFile::parse("Read.shader".as_ref(), &text)?.compile(&Options::default())
}

/// A frame that `body` colours. It sees `uv`, `texture` as `_T`, and the vector `_A`.
fn frame(texture: &Arc<Texture>, size: [u32; 2], body: &str, a: [f32; 4]) -> Frame {
    let ty = match texture.dimension() {
        Dimension::Cube => "TextureCube",
        Dimension::D3 => "Texture3D",
        Dimension::Array => "Texture2DArray",
        _ => "Texture2D",
    };
    let shader = compile(&format!("{ty} _T;"), body).unwrap_or_else(|error| panic!("{error}"));
    covered(size, Material::new(&shader).with("_T", texture.clone()).unwrap().with("_A", a).unwrap())
}

/// The value of `expression` where a step of one pixel is a step of 1 in `uv`.
fn value(texture: &Arc<Texture>, expression: &str) -> [f32; 4] {
    floats(draw(&frame(texture, [1, 1], &format!("return {expression};"), [0.0; 4])))[0]
}

/// The same in 8-bit levels, to the nearest quarter.
fn codes(texture: &Arc<Texture>, expression: &str) -> [f32; 4] {
    value(texture, expression).map(|channel| (channel * 1020.0).round() / 4.0)
}

fn settings(filter: Filter, wrap: Wrap) -> TextureSettings {
    TextureSettings { sampler: Sampler { filter, wrap: [wrap; 2] }, mipmaps: true, srgb: false }
}

/// `texel` takes x, y from the bottom, and the layer.
fn grey(dimension: Dimension, size: [u32; 3], settings: TextureSettings, texel: impl Fn([u32; 3]) -> u8) -> Texture {
    let [width, height, layers] = size;
    let layer = |z| GrayImage::from_fn(width, height, |x, y| Luma([texel([x, height - 1 - y, z])])).into();
    Texture::from_images(dimension, vec![(0..layers).map(layer).collect()], settings).unwrap()
}

/// 64x64, and 10 times its level's number everywhere.
fn numbered_mips(dimension: Dimension, filter: Filter) -> Texture {
    let layers = |level: u32| match dimension {
        Dimension::Cube => 6,
        Dimension::D3 => 64 >> level,
        _ => 1,
    };
    let image =
        |level: u32| DynamicImage::from(GrayImage::from_pixel(64 >> level, 64 >> level, Luma([10 * level as u8])));
    let mips = (0..7).map(|level| vec![image(level); layers(level)]).collect();
    Texture::from_images(dimension, mips, settings(filter, Wrap::Repeat)).unwrap()
}

/// A cube whose texels hold their own directions. Each face is given by its normal and by what is up on it.
fn directions(side: u32) -> Arc<Texture> {
    let [x, y, z] = Vec3::AXES;
    let faces = [(x, y), (-x, y), (y, -z), (-y, z), (z, y), (-z, y)].map(|(forward, up)| {
        let centre = |n: u32| (2 * n + 1) as f32 / side as f32 - 1.0;
        let direction = |column, row| forward + up.cross(forward) * centre(column) - up * centre(row);
        Rgba32FImage::from_fn(side, side, |x, y| direction(x, y).normalize().extend(1.0).to_array().into()).into()
    });
    Texture::from_images(Dimension::Cube, vec![faces.into()], settings(Filter::Bilinear, Wrap::Repeat)).unwrap().into()
}

#[test]
fn a_cube_is_read_by_direction_with_no_seams() {
    // The centres of these pixels have every latitude and longitude, and so come near all edges and corners.
    let body = "float2 angle = uv * float2(6.2832, 3.1416);
        float3 d = float3(cos(angle.x) * sin(angle.y), cos(angle.y), sin(angle.x) * sin(angle.y));
        return length(_T.SampleLevel(sampler_T, 3 * d, 0).xyz - d);";
    let worst = floats(draw(&frame(&directions(16), [96, 48], body, [0.0; 4]))).iter().fold(0f32, |a, b| a.max(b[0]));
    // Clamping at an edge would be wrong by 0.03.
    assert!(worst < 0.012, "{worst}");
}

#[test]
fn two_faces_share_an_edge_and_three_a_corner() {
    let cube = Arc::new(grey(Dimension::Cube, [2, 2, 6], settings(Filter::Bilinear, Wrap::Clamp), |[.., face]| {
        [0, 30, 60, 90, 120, 150][face as usize]
    }));
    let red = |direction: &str| codes(&cube, &format!("_T.SampleLevel(sampler_T, float3({direction}), 0)"))[0];
    assert_eq!(
        ["1, 0, 0", "-2, 0, 0", "0, 1, 0", "0, -1, 0", "0, 0, 1", "0, 0, -1"].map(red),
        [0., 30., 60., 90., 120., 150.]
    );
    assert_eq!(["1, 1, 0", "-1, 0, -1", "1, 1, 1", "-1, -1, -1"].map(red), [30.0, 90.0, 60.0, 90.0]);
}

#[test]
fn the_level_comes_from_the_steps_in_each_dimension_and_from_both_biases() {
    let level = |texture: Texture, expression: &str| codes(&texture.into(), expression)[0] / 10.0;
    let mips = |dimension| numbered_mips(dimension, Filter::Trilinear);
    // A face is 2 wide, so these are 4 texels.
    assert_eq!(level(mips(Dimension::Cube), "_T.Sample(sampler_T, float3(1, (uv - 0.5) / 8))"), 2.0);
    assert_eq!(level(mips(Dimension::Cube), "_T.SampleGrad(sampler_T, float3(0, -4, 0), float3(0, 9, 1), 0)"), 3.0);
    assert_eq!(level(mips(Dimension::D3), "_T.Sample(sampler_T, float3(0, 0, uv.y / 4))"), 4.0);
    assert_eq!(level(mips(Dimension::Array), "_T.Sample(sampler_T, float3(uv / 32, 99 * uv.x))"), 1.0);
    let biased = || mips(Dimension::D2).with_mip_bias(-0.5);
    assert_eq!(level(biased(), "_T.SampleBias(sampler_T, uv / 16, 1)"), 2.5);
    assert_eq!(level(biased(), "_T.SampleLevel(sampler_T, uv, 4)"), 3.5);
    assert_eq!(level(biased(), "_T.Load(int3(0, 0, 4))"), 4.0);
    assert_eq!(
        level(numbered_mips(Dimension::D2, Filter::Bilinear).with_mip_bias(1.0), "_T.Sample(sampler_T, uv / 16)"),
        3.0
    );

    let both = "float2(_T.CalculateLevelOfDetail(sampler_T, uv * S), _T.CalculateLevelOfDetailUnclamped(sampler_T, uv * S)).xyxy";
    let texture = Arc::new(mips(Dimension::D2));
    let found = ["0.125", "4", "1 / 256.0"].map(|scale| value(&texture, &both.replace('S', scale))[..2].to_vec());
    assert_eq!(found, [[3.0, 3.0], [6.0, 8.0], [0.0, -2.0]]);
}

#[test]
fn anisotropy_takes_the_level_from_the_minor_axis_and_averages_along_the_major() {
    // 16 texels by 2, along an axis and along a diagonal.
    for steps in ["float2(0, 16) / 64, float2(2, 0) / 64", "float2(16, 16) / 90.51, float2(-2, 2) / 90.51"] {
        let level = |taps| {
            let texture = numbered_mips(Dimension::D2, Filter::Bilinear).with_anisotropy(taps);
            codes(&texture.into(), &format!("_T.SampleGrad(sampler_T, uv, {steps})"))[0]
        };
        assert_eq!([1, 2, 4, 8, 16].map(level), [40.0, 30.0, 20.0, 10.0, 10.0]);
    }
    let stripes = grey(Dimension::D2, [64, 64, 1], settings(Filter::Trilinear, Wrap::Repeat), |[x, y, _]| {
        (x % 2 * 100 + y % 8 * 2) as u8
    });
    let stripes = Arc::new(stripes.with_anisotropy(8));
    // Eight rows are averaged, and the column stays sharp.
    let read =
        |x| codes(&stripes, &format!("_T.Sample(sampler_T, (float2({x}, 8) + (uv - 0.5) * float2(1, 8)) / 64)"))[0];
    assert_eq!([4.5, 5.5].map(read), [7.0, 107.0]);
}

#[test]
fn comparisons_are_filtered_and_gathers_are_not() {
    // 51 and 102 below 153 and 204.
    let depths = Arc::new(grey(Dimension::D2, [2, 2, 1], settings(Filter::Point, Wrap::Mirror), |[x, y, _]| {
        51 * (1 + x + 2 * y) as u8
    }));
    let compared = |at: &str| value(&depths, &format!("_T.SampleCmpLevelZero(linear_clamp_compare, {at})"))[0];
    assert_eq!(["0.5, 0.1", "0.5, 0.2", "0.5, 0.5", "0.5, 0.7", "0.5, 9"].map(compared), [0.0, 0.25, 0.5, 0.75, 1.0]);
    assert_eq!(["float2(0.375, 0.25), 0.3", "float2(0.25, 0.25), 0.3, int2(1, 0)"].map(compared), [0.75, 0.0]);
    assert_eq!(value(&depths, "_T.SampleCmp(linear_clamp_compare, 0.5, 0.5)"), [0.5; 4]);
    assert_eq!(value(&depths, "_T.GatherCmp(linear_clamp_compare, 0.5, 0.7)"), [1.0, 0.0, 1.0, 1.0]);
    assert_eq!(codes(&depths, "_T.Gather(sampler_T, 0.5)"), [153.0, 204.0, 102.0, 51.0]);
    assert_eq!(codes(&depths, "_T.GatherAlpha(sampler_T, 0.5)"), [255.0; 4]);
    let scattered = "_T.GatherGreen(sampler_T, 0.5, int2(0, -1), int2(-1, 0), int2(_A.x, 1), int2(_A.x + 1, 0))";
    assert_eq!(codes(&depths, scattered), [51.0, 153.0, 204.0, 102.0]);
}

#[test]
fn sizes_and_single_texels_are_those_of_a_level() {
    let settings = settings(Filter::Trilinear, Wrap::Repeat);
    let make = |dimension, size| Arc::new(grey(dimension, size, settings, |[x, y, z]| (4 * x + 16 * y + 64 * z) as u8));
    let [flat, array, volume] = [(Dimension::D2, 1), (Dimension::Array, 4), (Dimension::D3, 4)]
        .map(|(kind, layers)| make(kind, [4, 2, layers]));
    let size = |texture: &Arc<Texture>, arguments: &str| {
        let body = format!("uint4 s = 0; _T.GetDimensions({arguments}); return s;");
        floats(draw(&frame(texture, [1, 1], &body, [0.0; 4])))[0]
    };
    assert_eq!(size(&flat, "s.x, s.y"), [4.0, 2.0, 0.0, 0.0]);
    assert_eq!(size(&flat, "2, s.x, s.y, s.w"), [1.0, 1.0, 0.0, 3.0]);
    assert_eq!(size(&flat, "3, s.x, s.y, s.w"), [0.0, 0.0, 0.0, 3.0]);
    assert_eq!(size(&array, "1, s.x, s.y, s.z, s.w"), [2.0, 1.0, 4.0, 3.0]);
    assert_eq!(size(&volume, "s.x, s.y, s.z"), [4.0, 2.0, 4.0, 0.0]);
    assert_eq!(size(&volume, "1, s.x, s.y, s.z, s.w"), [2.0, 1.0, 2.0, 3.0]);
    assert_eq!(size(&directions(8), "1, s.x, s.y, s.w"), [4.0, 4.0, 0.0, 4.0]);

    let loads =
        "float4(_T[uint3(3, 1, 2)].r, _T.Load(int4(1, 0, 1, 1)).r, _T[uint3(0, 0, 4)].a, _T.Load(int4(0, 0, 0, 3)).a)";
    assert_eq!(codes(&array, loads), [156.0, 82.0, 0.0, 0.0]);
    assert_eq!(codes(&volume, loads), [156.0, 178.0, 0.0, 0.0]);
}

#[test]
fn one_texel_stands_in_for_any_dimension_and_other_textures_do_not() {
    let declarations = "samplerCUBE _T; sampler3D _Unset; Texture2DArray _List[2]; SamplerState sampler_point_clamp;";
    let body = "return float4(texCUBE(_T, 1).r, tex3D(_Unset, uv.xyx).r, _List[0][uint3(0, 0, 0)].r, _List[1].Sample(sampler_point_clamp, 5).r);";
    let mut frame = covered([1, 1], Material::new(&compile(declarations, body).unwrap()));
    frame.globals.insert("_List[1]".into(), Texture::flat([3.0; 4]).into());
    assert_eq!(floats(draw(&frame)), [[128.0 / 255.0, 128.0 / 255.0, 128.0 / 255.0, 3.0]]);

    Arc::make_mut(&mut frame.draws[0].material).set("_T", Texture::ramp()).unwrap();
    // The direction meets the end of the first row of +Z, where the ramp has fallen to 0 again.
    assert_eq!(floats(draw(&frame))[0][0], 0.0);

    Arc::make_mut(&mut frame.draws[0].material).set("_T", numbered_mips(Dimension::D2, Filter::Point)).unwrap();
    let error = render_reference(&frame).unwrap_err();
    assert!(error.message().contains("`_T` is a 2D texture, and the shader reads it as a cube map"), "{error}");
}

#[test]
fn reads_that_direct3d_rejects_are_refused() {
    for (declaration, expression, message) in [
        ("Texture2D _T;", "_T.Sample(sampler_T, uv, int2(8, 0))", "from -8 to 7"),
        ("Texture2D _T;", "_T.Sample(sampler_T, uv, (int2)_A)", "known while compiling"),
        ("Texture3D _T;", "_T.Gather(sampler_T, 0)", "`Texture3D` has no method `Gather`"),
        ("TextureCube _T;", "_T.SampleLevel(sampler_T, uv, 0)", "float3"),
        ("Texture2D _T[2];", "_T[_A.x].Sample(sampler_T, uv)", "known while compiling"),
        ("TextureCubeArray _T;", "_T.Sample(sampler_T, 0)", "not supported: cube map arrays"),
    ] {
        let error = compile(declaration, &format!("return {expression};")).unwrap_err();
        assert!(error.message().contains(message), "{error}");
    }
}

#[test]
fn images_that_make_no_texture_are_refused() {
    let images = |sizes: &[[u32; 2]]| sizes.iter().map(|&[x, y]| GrayImage::new(x, y).into()).collect::<Vec<_>>();
    for (dimension, mips, message) in [
        (Dimension::D2, vec![], "needs an image"),
        (Dimension::Cube, vec![images(&[[2, 2]; 5])], "six square faces, not 5"),
        (Dimension::Array, vec![images(&[[2, 2], [2, 1]])], "needs 2 of 2x2"),
        (Dimension::D3, vec![images(&[[2, 2]; 2]), images(&[[1, 1]; 2])], "needs 1 of 1x1"),
        (Dimension::D2, vec![images(&[[1, 1]]); 2], "cannot have 2 mips"),
    ] {
        let error = Texture::from_images(dimension, mips, TextureSettings::default()).unwrap_err();
        assert!(error.message().contains(message), "{error}");
    }
}

#[test]
fn a_texture_costs_what_rgba8_with_mips_does() {
    let texture = Texture::new(RgbaImage::new(1024, 1024), TextureSettings::default()).unwrap();
    assert!((5.33..5.38).contains(&(texture.bytes() as f64 / (1024.0 * 1024.0))));
}

const WRAPS: [Wrap; 4] = [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror, Wrap::MirrorOnce];

/// The texel that place `n` of an endless row shows.
fn wrapped(n: f64, side: u32, wrap: Wrap) -> u32 {
    let (side, mirrored) = (f64::from(side), |n: f64| n.max(-1.0 - n));
    (match wrap {
        Wrap::Repeat => n.rem_euclid(side),
        Wrap::Clamp => n.clamp(0.0, side - 1.0),
        Wrap::Mirror => mirrored((n + side).rem_euclid(2.0 * side) - side),
        Wrap::MirrorOnce => mirrored(n).min(side - 1.0),
    }) as u32
}

fn noise([x, y, z]: [u32; 3]) -> u8 {
    ((x + 17 * y + 289 * z + 1).wrapping_mul(0x9e37_79b9).rotate_left(13).wrapping_mul(0x85eb_ca6b) >> 24) as u8
}

/// A texture of any dimension, format and state, and a read of it whose coordinates vary over the frame.
fn any_read() -> impl Strategy<Value = Frame> {
    let dimension = select(&[Dimension::D2, Dimension::Cube, Dimension::D3, Dimension::Array][..]);
    let state =
        (strategies::settings(), select(&WRAPS[..]), select(&[0.0, 0.0, -0.75, 1.0][..]), select(&[1, 1, 2, 16][..]));
    let scale = prop_oneof![8 => 0.2..3f32, 1 => strategies::wild()];
    (dimension, uniform3(1..12u32), 0..3, state, 0..10usize, any::<[bool; 2]>(), scale).prop_map(
        |(
            dimension,
            [width, height, layers],
            depth,
            (settings, wrap_w, bias, taps),
            method,
            [moved, linear],
            scale,
        )| {
            let (height, layers) = match dimension {
                Dimension::D2 => (height, 1),
                Dimension::Cube => (width, 6),
                _ => (height, layers),
            };
            let layer = |z: u32| {
                let image =
                    RgbaImage::from_fn(width, height, |x, y| [0, 1, 2, 3].map(|n| noise([x, y, 4 * z + n])).into());
                match (depth, DynamicImage::from(image)) {
                    (0, image) => image.into_rgba32f().into(),
                    (1, image) => DynamicImage::from(image.into_rgba16()).brighten(99),
                    (_, image) => image,
                }
            };
            let texture = Texture::from_images(dimension, vec![(0..layers).map(layer).collect()], settings).unwrap();
            let texture = texture.with_wrap_w(wrap_w).with_mip_bias(bias).with_anisotropy(taps);
            let mut frame = frame(&texture.into(), [12, 8], &read(dimension, method, moved), [scale; 4]);
            frame.target.color_space = if linear { ColorSpace::Linear } else { ColorSpace::Gamma };
            frame
        },
    )
}

/// A fragment function's body that reads with one of ten methods, with an offset if it is `moved`.
fn read(dimension: Dimension, method: usize, moved: bool) -> String {
    let (at, axes, offset) = match dimension {
        Dimension::Cube => ("p", "p", ""),
        Dimension::D3 => ("p", "p", ", int3(-3, 2, 1)"),
        Dimension::Array => ("p * float3(1, 1, 3)", "p.xy", ", int2(-3, 2)"),
        _ => ("p.xy", "p.xy", ", int2(-3, 2)"),
    };
    let offset = if moved { offset } else { "" };
    let call = match if dimension == Dimension::D3 && method > 5 { method - 6 } else { method } {
        0 => format!("Sample(sampler_T, {at}{offset})"),
        1 => format!("SampleBias(sampler_T, {at}, 0.75{offset})"),
        2 | 3 => format!("SampleLevel(sampler_T, {at}, 2.9 * uv.x{offset})"),
        4 => format!("SampleGrad(sampler_T, {at}, ddx({axes}), 2 * ddy({axes}){offset})"),
        5 => format!("CalculateLevelOfDetail(sampler_T, {axes}) / 8"),
        6 => format!("SampleCmp(linear_clamp_compare, {at}, uv.y{offset})"),
        7 => format!("SampleCmpLevelZero(linear_clamp_compare, {at}, uv.y{offset})"),
        8 => format!("GatherBlue(sampler_T, {at}{offset})"),
        _ => format!("GatherCmp(linear_clamp_compare, {at}, uv.y{offset})"),
    };
    format!("float3 p = float3(uv - 0.43, uv.x * uv.y - 0.21) * _A.x; return _T.{call};")
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_back_end_reads_as_the_reference_does(frame in any_read()) {
        draw(&frame);
    }

    /// The read is of the second mip, which is given, so offsets must count its texels.
    #[test]
    fn a_3d_texture_is_filtered_in_three_axes(
        size in uniform3(1..5u32), wraps in uniform3(select(&WRAPS[..])), offset in uniform3(-8..8i32),
        at in uniform3(-200..200i32), is_point: bool,
    ) {
        let filter = if is_point { Filter::Point } else { Filter::Bilinear };
        let settings = TextureSettings { sampler: Sampler { filter, wrap: [wraps[0], wraps[1]] }, mipmaps: true, srgb: false };
        let [width, height, depth] = size;
        let slice = |z| GrayImage::from_fn(width, height, |x, y| Luma([noise([x, height - 1 - y, z])])).into();
        let top = vec![GrayImage::new(2 * width, 2 * height).into(); 2 * depth as usize];
        let texture = Texture::from_images(Dimension::D3, vec![top, (0..depth).map(slice).collect()], settings).unwrap();
        // In texels, and never on a boundary between two.
        let texels = DVec3::from(at.map(|n| f64::from(2 * n + 1) / 32.0));
        let uvw = texels / DVec3::from(size.map(f64::from));
        let expression = format!("_T.SampleLevel(sampler_T, float3{:?}, 1, int3{:?})", <(_, _, _)>::from(uvw), <(_, _, _)>::from(offset));
        let found = value(&texture.with_wrap_w(wraps[2]).into(), &expression)[0];

        let moved = texels + DVec3::from(offset.map(f64::from));
        let position = if is_point { moved.floor() } else { moved - 0.5 };
        let wanted: f64 = (0..8).map(|corner| {
            let place = position.floor() + DVec3::from([1, 2, 4].map(|bit| f64::from(corner & bit != 0)));
            let texel = noise([0, 1, 2].map(|axis| wrapped(place[axis], size[axis], wraps[axis])));
            (1.0 - (place - position).abs()).element_product() * f64::from(texel) / 255.0
        }).sum();
        prop_assert!((f64::from(found) - wanted).abs() < 1e-4, "{found} is not {wanted}");
    }

    #[test]
    fn a_gather_gives_the_four_texels_in_order_under_every_wrap(
        size in uniform3(1..5u32), wrap in select(&WRAPS[..]), at in uniform3(-200..200i32), offset in -32..32i32,
    ) {
        let texture = Arc::new(grey(Dimension::Array, size, settings(Filter::Point, wrap), noise));
        let [x, y, z] = at.map(|n| f64::from(2 * n + 1) / 32.0);
        let (u, v) = (x / f64::from(size[0]), y / f64::from(size[1]));
        let found = codes(&texture, &format!("_T.Gather(sampler_T, float3({u}, {v}, {z}), int2({offset}, 0))"));
        let wanted = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]].map(|[right, up]| {
            let column = wrapped((x - 0.5).floor() + right + f64::from(offset), size[0], wrap);
            let row = wrapped((y - 0.5).floor() + up, size[1], wrap);
            f32::from(noise([column, row, wrapped(z.round(), size[2], Wrap::Clamp)]))
        });
        prop_assert_eq!(found, wanted);
    }
}

/// Prints how far the driver is from the renderer in each kind of read. GPUs differ in their levels of
/// detail and anisotropic taps, so the texture is smooth; a wrong face, layer or offset still shows.
#[cfg(feature = "capture")]
#[test]
#[ignore = "needs an OpenGL driver"]
fn a_driver_reads_as_the_renderer_does() {
    let driver = capture::Driver::open().unwrap();
    println!("{}: the mean and the 95th percentile of the difference, in 8-bit levels", driver.name());
    let wave = |x: u32, y: u32, phase: u32| {
        let angle = std::f32::consts::TAU * (x + 2 * y + 5 * phase) as f32 / 32.0;
        (128.0 + 100.0 * angle.sin()) as u8
    };
    let layer = |z: u32| RgbaImage::from_fn(32, 32, |x, y| [0, 1, 2, 3].map(|n| wave(x, y, z + n)).into()).into();
    let mut failed = Vec::new();
    for (dimension, layers) in [(Dimension::D2, 1), (Dimension::Cube, 6), (Dimension::D3, 8), (Dimension::Array, 3)] {
        for (filter, wrap, bias, taps, scale) in [
            (Filter::Bilinear, Wrap::Repeat, 0.0, 1, 0.9),
            (Filter::Point, Wrap::Mirror, 0.0, 1, 1.1),
            (Filter::Trilinear, Wrap::Clamp, 1.5, 1, 1.7),
            (Filter::Trilinear, Wrap::Repeat, 0.0, 8, 2.3),
        ] {
            let texture =
                Texture::from_images(dimension, vec![(0..layers).map(layer).collect()], settings(filter, wrap));
            let texture = Arc::new(texture.unwrap().with_mip_bias(bias).with_anisotropy(taps));
            for method in 0..10 {
                let body = read(dimension, method, (method + usize::from(taps)) % 2 == 0);
                let frame = frame(&texture, [64, 48], &body, [scale; 4]);
                let [Pixels::Float(ours), Pixels::Float(theirs)] =
                    [Renderer::new().render(&frame), driver.capture(&frame)].map(Result::unwrap)
                else {
                    panic!("not a float target")
                };
                let mut apart: Vec<_> = ours.iter().zip(&*theirs).map(|(a, b)| 255.0 * (a - b).abs()).collect();
                apart.sort_by(f32::total_cmp);
                let (mean, high) = (apart.iter().sum::<f32>() / apart.len() as f32, apart[apart.len() * 19 / 20]);
                let call = body.split_once("_T.").map_or("", |(_, call)| call);
                let line = format!(
                    "{mean:6.2} {high:6.2}  {dimension}, {filter:?}, {wrap:?}, bias {bias}, {taps} taps: {call}"
                );
                println!("{line}");
                // llvmpipe's anisotropic filter drops offsets and given levels, and is used even for a gather.
                let is_known_wrong = driver.name().contains("llvmpipe")
                    && taps > 1
                    && ["int2", "SampleLevel", "Gather"].iter().any(|word| call.contains(word));
                // The rules leave a cube's level of detail loose: an NVIDIA H200's is up to 0.15 level from ours on average.
                let limit = if dimension == Dimension::Cube && matches!(method, 0 | 1 | 4 | 5) { 5.0 } else { 3.0 };
                failed.extend((mean > limit && !is_known_wrong).then_some(line));
            }
        }
    }
    assert!(failed.is_empty(), "{failed:#?}");
}
