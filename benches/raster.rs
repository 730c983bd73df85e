//! The renderer: each kernel, the sampler, triangle setup, and whole frames.

#![allow(missing_docs, reason = "criterion's macros make public items")]

use std::path::Path;
use std::sync::Arc;

use ablate::glam::{Mat4, Quat, Vec3};
use ablate::image::{DynamicImage, RgbaImage};
use ablate::math::{Domain, Float4};
use ablate::model::Primitive;
use ablate::scene::Scene;
use ablate::*;
use criterion::{BenchmarkGroup, Criterion, Throughput, criterion_group, criterion_main, measurement::WallTime};

const SIDE: u32 = 1024;

fn time(group: &mut BenchmarkGroup<WallTime>, name: &str, renderer: &Renderer, frame: &Frame) {
    let mut framebuffer = Framebuffer::default();
    group.bench_function(name, |bencher| {
        bencher.iter(|| renderer.render_into(frame, Readback::default(), &mut framebuffer).unwrap())
    });
}

/// A frame that shows the unit square of the XY plane.
fn square(draws: Vec<Draw>) -> Frame {
    let camera =
        Camera { position: Vec3::NEG_Z, projection: Projection::Orthographic { size: 0.5 }, ..Camera::default() };
    Frame { target: Target { size: [SIDE; 2], ..Target::default() }, camera, time: 0.4, draws, ..Frame::default() }
}

fn image(width: u32, height: u32) -> DynamicImage {
    RgbaImage::from_fn(width, height, |x, y| [x, y, x ^ y, x + y].map(|code| code as u8).into()).into()
}

fn kernels(criterion: &mut Criterion) {
    let texture = Arc::new(Texture::new(image(512, 512), TextureSettings::default()).unwrap());
    for simd in Simd::available() {
        let mut group = criterion.benchmark_group(format!("kernels/{simd}"));
        group.throughput(Throughput::Elements((SIDE * SIDE).into())).sample_size(10);
        for name in kernels::names() {
            let shader = kernels::named(name).unwrap();
            let mut material = Material::new(&shader);
            for property in shader.properties() {
                match property.name.as_str() {
                    name if property.kind == PropertyKind::Texture => material.set(name, texture.clone()).unwrap(),
                    name @ ("_Amount" | "_DissolveAmount" | "_AlphaFactor" | "_DissolveStartTime") => {
                        material.set(name, 0.3).unwrap()
                    }
                    _ => {}
                }
            }
            let turn = if name == "dissolve-blend" { 180.0 } else { 0.0 };
            let draw = Draw::new(Primitive::Quad.mesh(), material, Mat4::from_quat(euler(Vec3::Y * turn)));
            time(&mut group, name, &Renderer::new().with_simd(simd).unwrap(), &square(vec![draw]));
        }
    }
}

/// One texture read.
struct Show;

impl Kernel for Show {
    fn name(&self) -> &str {
        "show"
    }

    fn properties(&self) -> Vec<Property> {
        vec![Property::texture("_MainTex", "white")]
    }

    fn fragment<D: Domain>(&self, f: &Fragment<D>) -> Float4<D> {
        f.sample("_MainTex", f.transform_tex(f.uv(), "_MainTex"))
    }
}

fn sampler(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("sampler");
    group.throughput(Throughput::Elements((SIDE * SIDE).into()));
    for (name, image, filter, tiling, angle) in [
        ("point", image(1024, 1024), Filter::Point, 1.0, 0.0),
        ("bilinear", image(1024, 1024), Filter::Bilinear, 1.0, 0.0),
        ("trilinear", image(1024, 1024), Filter::Trilinear, 2.0, 0.0),
        ("magnified", image(64, 64), Filter::Bilinear, 1.0, 0.0),
        ("minified", image(2048, 2048), Filter::Bilinear, 9.0, 0.0),
        ("rotated", image(1024, 1024), Filter::Bilinear, 1.5, 1.2),
        ("odd-sized", image(1001, 777), Filter::Bilinear, 1.0, 0.0),
        ("float", image(1024, 1024).into_rgba32f().into(), Filter::Bilinear, 1.0, 0.0),
    ] {
        let settings =
            TextureSettings { sampler: Sampler { filter, ..Sampler::default() }, ..TextureSettings::default() };
        let material = Material::new(&Shader::from_kernel(&Show).unwrap())
            .with("_MainTex", Texture::new(image, settings).unwrap())
            .unwrap();
        let material = material.with("_MainTex_ST", [tiling, tiling, 0.0, 0.0]).unwrap();
        let transform =
            Mat4::from_scale_rotation_translation(Vec3::splat(1.42), Quat::from_rotation_z(angle), Vec3::ZERO);
        time(&mut group, name, &Renderer::new(), &square(vec![Draw::new(Primitive::Quad.mesh(), material, transform)]));
    }
}

/// Each kind of read on its own, from HLSL.
fn reads(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("reads");
    group.throughput(Throughput::Elements((SIDE * SIDE).into()));
    let texture = |dimension, side, layers| {
        Texture::from_images(dimension, vec![vec![image(side, side); layers]], TextureSettings::default()).unwrap()
    };
    let flat = |side| texture(Dimension::D2, side, 1);
    let taps =
        "0; for (int n = 0; n < 9; n++) c += _T.SampleCmpLevelZero(linear_clamp_compare, uv, uv.x, int2(n % 3, n / 3))";
    let depths =
        Texture::new(image(1024, 1024).into_rgba32f(), TextureSettings { mipmaps: false, ..Default::default() });
    for (name, ty, texture, color) in [
        ("2d", "2D", flat(1024), "_T.Sample(sampler_T, uv)"),
        // Too large for an expanded copy.
        ("in-place", "2D", flat(4096), "_T.Sample(sampler_T, uv / 4)"),
        ("cube", "Cube", texture(Dimension::Cube, 512, 6), "_T.Sample(sampler_T, float3(uv - 0.5, 0.3))"),
        ("3d", "3D", texture(Dimension::D3, 64, 64), "_T.Sample(sampler_T, float3(uv, uv.x * uv.y))"),
        ("array", "2DArray", texture(Dimension::Array, 512, 4), "_T.Sample(sampler_T, float3(uv, 3 * uv.x))"),
        ("anisotropic-1", "2D", flat(1024).with_anisotropy(16), "_T.Sample(sampler_T, uv)"),
        ("anisotropic-8", "2D", flat(1024).with_anisotropy(16), "_T.Sample(sampler_T, uv * float2(1, 8))"),
        ("gather", "2D", flat(1024), "_T.Gather(sampler_T, uv)"),
        ("nine-comparisons", "2D", depths.unwrap(), taps),
    ] {
        let text = format!(
            "Shader \"Read\" {{ Properties {{ _T (\"\", Any) = \"\" {{}} }} SubShader {{ Pass {{ CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            Texture{ty} _T; SamplerState sampler_T; SamplerComparisonState linear_clamp_compare;
            float4 vert(float3 at : POSITION, inout float2 uv : TEXCOORD0) : SV_POSITION {{ return UnityObjectToClipPos(at); }}
            float4 frag(float2 uv : TEXCOORD0) : SV_Target {{ float4 c = {color}; return c; }}
            ENDCG }} }} }}"
        );
        let shader = shader::ShaderFile::parse("Read.shader".as_ref(), &text).unwrap().compile(&Default::default());
        let material = Material::new(&shader.unwrap()).with("_T", texture).unwrap();
        time(
            &mut group,
            name,
            &Renderer::new(),
            &square(vec![Draw::new(Primitive::Quad.mesh(), material, Mat4::IDENTITY)]),
        );
    }
}

/// The unit square, as `columns` by `rows` pairs of triangles.
fn grid(columns: u32, rows: u32) -> Mesh {
    let corner = |n: u32| {
        [(n % (columns + 1)) as f32 / columns as f32 - 0.5, (n / (columns + 1)) as f32 / rows as f32 - 0.5, 0.0]
    };
    let positions: Vec<_> = (0..(columns + 1) * (rows + 1)).map(corner).collect();
    let cells = (0..columns * rows).map(|cell| (cell + cell / columns, cell + cell / columns + columns + 1));
    Mesh::new(&positions, cells.flat_map(|(low, high)| [[low, high, high + 1], [low, high + 1, low + 1]]).collect())
        .unwrap()
}

fn setup(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("setup");
    group.sample_size(10);
    let flat = Arc::new(Material::new(&kernels::named("unlit-custom").unwrap()));
    for (name, mesh, angle) in
        [("small", grid(200, 200), 0.3), ("sub-pixel", grid(2236, 2236), 0.3), ("long-thin", grid(2000, 1), 0.7)]
    {
        group.throughput(Throughput::Elements(mesh.triangles().len() as u64));
        time(
            &mut group,
            name,
            &Renderer::new(),
            &square(vec![Draw::new(mesh, flat.clone(), Mat4::from_rotation_z(angle))]),
        );
    }
    for count in [5_000, 50_000] {
        let place =
            |n: u32| Vec3::new((n * 37 % 1000) as f32, (n * 61 % 997) as f32, 0.0) / 1000.0 - Vec3::new(0.5, 0.5, 0.0);
        let draw = |n| {
            Draw::new(
                Primitive::Quad.mesh(),
                flat.clone(),
                Mat4::from_translation(place(n)) * Mat4::from_scale(Vec3::splat(0.01)),
            )
        };
        group.throughput(Throughput::Elements(count.into()));
        time(&mut group, &format!("{count}-draws"), &Renderer::new(), &square((0..count).map(draw).collect()));
    }
}

fn frames(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("frames");
    group.sample_size(10);
    let plain =
        ["fullscreen", "hero", "crowd", "particles", "crack", "stencil", "thumbnail", "linear-msaa", "procedural"];
    let production = ["switches", "lights", "rim", "grain", "parallax", "triplanar", "layers", "shards"];
    for (folder, name) in
        plain.map(|name| ("bench", name)).into_iter().chain(production.map(|name| ("production", name)))
    {
        let scene =
            Scene::load(Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/cases/{folder}/{name}.toml")))
                .unwrap();
        time(&mut group, name, &Renderer::new(), &scene.frame(scene.time()).unwrap());
    }
}

criterion_group!(benches, kernels, sampler, reads, setup, frames);
criterion_main!(benches);
