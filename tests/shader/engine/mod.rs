//! The engine: lights, shadows, the environment, screen textures and post-processing.

mod environment;
mod lights;
mod post;
mod screen;
mod shadows;

use std::sync::Arc;

use ablate::glam::{Mat4, Vec3, Vec4};
use ablate::model::Primitive;
use ablate::shader::{BuiltIn, Options};
use ablate::*;

use crate::stage::compile;

const URP_LIGHTING: &str = r#"#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl""#;

/// A pass whose fragment function has this `body`, and sees `world` and `screen`, its UV on the screen.
fn pass(setup: &str, program: &str, body: &str) -> String {
    let [open, close] = if program.contains("Packages/") { ["HLSLPROGRAM", "ENDHLSL"] } else { ["CGPROGRAM", "ENDCG"] };
    format!(
        "Pass {{ {setup} {open}\n#pragma vertex vert\n#pragma fragment frag\n{program}
        struct V {{ float4 pos : SV_POSITION; float3 world : TEXCOORD0; float4 clip : TEXCOORD1; }};
        V vert(float4 position : POSITION) {{
            V v;
            v.world = mul(unity_ObjectToWorld, position).xyz;
            v.clip = v.pos = mul(UNITY_MATRIX_VP, float4(v.world, 1));
            return v;
        }}
        float4 frag(V v) : SV_Target {{
            float3 world = v.world;
            float2 screen = v.clip.xy / v.clip.w * float2(0.5, 0.5 * _ProjectionParams.x) + 0.5;
            {body}
        }}\n{close} }}"
    )
}

fn material(tags: &str, passes: &[String]) -> Material {
    let text = format!("Shader \"Test\" {{ SubShader {{ Tags {{ {tags} }} {} }} }}", passes.concat());
    Material::new(&compile(&text).unwrap())
}

fn built_in(name: &str) -> Material {
    let file = BuiltIn::named(name).unwrap().open().unwrap();
    Material::new(&file.compile(&Options { keywords: file.default_keywords(), ..Options::default() }).unwrap())
}

/// A square that lies level at this height, with its face up.
fn level(material: impl Into<Arc<Material>>, centre: Vec3, side: f32) -> Draw {
    let transform = Mat4::from_scale_rotation_translation(Vec3::splat(side), euler(Vec3::new(90.0, 0.0, 0.0)), centre);
    Draw::new(Primitive::Quad.mesh(), material, transform)
}

/// The square from -4 to 4 in x and z, seen from a height of 10 in 32×32 float pixels.
fn from_above(draws: Vec<Draw>) -> Frame {
    let camera = Camera {
        position: Vec3::Y * 10.0,
        rotation: euler(Vec3::new(90.0, 0.0, 0.0)),
        projection: Projection::Orthographic { size: 4.0 },
        near: 1.0,
        far: 21.0,
    };
    let target = Target { size: [32, 32], format: Format::Rgba32f, ..Target::default() };
    Frame { target, camera, draws, ..Frame::default() }
}

struct Picture(image::Rgba32FImage);

impl Picture {
    fn of(frame: &Frame) -> Self {
        Self(image::DynamicImage::from(Renderer::new().render(frame).unwrap()).into_rgba32f())
    }

    fn pixel(&self, x: u32, y: u32) -> Vec4 {
        self.0.get_pixel(x, y).0.into()
    }

    /// Of a frame [`from_above`]. Pixels' centres lie an eighth past each quarter.
    fn at(&self, x: f32, z: f32) -> Vec4 {
        self.pixel(((x + 4.0) * 4.0) as u32, ((4.0 - z) * 4.0) as u32)
    }
}

#[track_caller]
fn assert_within(found: Vec4, wanted: [f32; 3], tolerance: f32) {
    assert!(found.truncate().abs_diff_eq(wanted.into(), tolerance), "{found} is not within {tolerance} of {wanted:?}");
}
