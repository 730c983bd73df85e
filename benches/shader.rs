//! The time to compile a `.shader` file, and the twins' frame times beside their Rust kernels'.

use std::path::Path;

use ablate::glam::{Mat4, Vec3};
use ablate::model::Primitive;
use ablate::shader::{self, Options, ShaderFile};
use ablate::*;
use criterion::{Criterion, criterion_group, criterion_main};

const TWINS: [&str; 5] =
    ["dissolve-blend", "dissolve-one-color", "dissolve-timed", "dissolve-triggered", "unlit-custom"];

const GRAPH: &str = "scenes/shaders/embers.shadergraph";

const URP: &str = r#"Shader "Urp" { SubShader { Pass { HLSLPROGRAM
    #pragma vertex vert
    #pragma fragment frag
    #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"
    TEXTURE2D(_BaseMap); SAMPLER(sampler_BaseMap);
    struct Varyings { float4 position : SV_POSITION; float2 uv : TEXCOORD0; float3 normal : TEXCOORD1; };
    Varyings vert(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0) {
        Varyings o = { TransformObjectToHClip(position), uv, TransformObjectToWorldNormal(normal) };
        return o;
    }
    half4 frag(Varyings i) : SV_Target {
        Light light = GetMainLight();
        half3 lit = LightingLambert(light.color, light.direction, normalize(i.normal)) + SampleSH(i.normal);
        return SAMPLE_TEXTURE2D(_BaseMap, sampler_BaseMap, i.uv) * half4(lit, 1);
    }
ENDHLSL } } }"#;

const SURFACE: &str = r#"Shader "Surface" { SubShader { CGPROGRAM
    #pragma surface surf Standard addshadow
    #pragma target 3.0
    sampler2D _MainTex, _BumpMap;
    struct Input { float2 uv_MainTex; };
    void surf(Input i, inout SurfaceOutputStandard o) {
        o.Albedo = tex2D(_MainTex, i.uv_MainTex).rgb;
        o.Normal = UnpackNormal(tex2D(_BumpMap, i.uv_MainTex));
        clip(o.Albedo.r - 0.5);
    }
ENDCG } }"#;

/// A shader whose fragment function calls each of `count` others.
fn generated(count: usize) -> String {
    let functions =
        (0..count).map(|n| format!("float2 f{n}(float2 p) {{ return p.x > {n} ? frac(p.yx * 3) : p + 0.5; }}\n"));
    let calls = (0..count).map(|n| format!("i.uv = f{n}(i.uv);\n"));
    format!(
        "Shader \"Long\" {{ SubShader {{ Pass {{ CGPROGRAM\n#pragma vertex vert_img\n#pragma fragment frag
        #include \"UnityCG.cginc\"\n{} float4 frag(v2f_img i) : SV_Target {{ {} return i.uv.xyxy; }} ENDCG }} }} }}",
        functions.collect::<String>(),
        calls.collect::<String>()
    )
}

fn compile(c: &mut Criterion) {
    let mut group = c.benchmark_group("compile");
    let options = Options::default();
    for path in
        ["kernels/dissolve_one_color.shader", "kernels/dissolve.shader", "tests/cases/shaders/procedural.shader"]
    {
        let name = Path::new(path).file_stem().unwrap().to_string_lossy();
        group.bench_function(name, |b| b.iter(|| shader::compile(path.as_ref(), &options).unwrap()));
    }
    group.bench_function("graph", |b| {
        b.iter(|| {
            let opened = scene::shader_of(GRAPH.as_ref(), &scene::Options::default(), &scene::Assets::new());
            opened.and_then(|(file, options)| file.compile(&options)).unwrap()
        })
    });
    for (name, text) in [
        ("urp", URP.to_owned()),
        ("surface", SURFACE.to_owned()),
        ("200-functions", generated(200)),
        ("2000-functions", generated(2000)),
    ] {
        group.bench_function(name, |b| {
            b.iter(|| ShaderFile::parse(name.as_ref(), &text).unwrap().compile(&options).unwrap())
        });
    }
}

/// A sphere that fills a 1080p frame's height, half dissolved.
fn frame(shader: &Shader, noise: &PropertyValue) -> Frame {
    let mut material = Material::new(shader);
    for Property { name, kind, .. } in shader.properties() {
        match kind {
            PropertyKind::Texture => material.set(name, noise.clone()).unwrap(),
            _ if ["_DissolveAmount", "_AlphaFactor"].contains(&name.as_str()) => material.set(name, 0.5).unwrap(),
            _ if name == "_DissolveStartTime" => material.set(name, 0.01).unwrap(),
            _ => {}
        }
    }
    let draws = vec![Draw::new(Primitive::Sphere.mesh(), material, Mat4::from_translation(Vec3::Z))];
    Frame { target: Target { size: [1920, 1080], ..Target::default() }, time: 0.5, draws, ..Frame::default() }
}

fn twins(c: &mut Criterion) {
    let mut group = c.benchmark_group("twins");
    let noise = Texture::new(image::open("tests/cases/assets/noise1024.png").unwrap(), TextureSettings::default());
    let (noise, renderer, mut framebuffer) = (noise.unwrap().into(), Renderer::new(), Framebuffer::default());
    for name in TWINS {
        let twin = shader::compile(format!("kernels/{}.shader", name.replace('-', "_")).as_ref(), &Options::default());
        for (kind, shader) in [("rust", kernels::named(name)), ("shader", twin)] {
            let frame = frame(&shader.unwrap(), &noise);
            group.bench_function(format!("{name}/{kind}"), |b| {
                b.iter(|| renderer.render_into(&frame, Readback::default(), &mut framebuffer).unwrap());
            });
        }
    }
}

criterion_group!(benches, compile, twins);
criterion_main!(benches);
