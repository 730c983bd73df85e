//! Semantics, interpolation, uniforms and textures.

use ablate::glam::Mat4;
use ablate::image::{Rgba, RgbaImage};
use ablate::*;

use crate::stage::*;

#[test]
fn stages_are_joined_by_semantic() {
    let text = with_program(
        "struct Inner { float2 uv : texcoord; float2x2 m : TEXCOORD03; };
        struct Out { Inner inner; int big : COLOR1; float4 position : POSITION; float a : FOO; float b : FOO; };
        void vert(float4 position : POSITION, float2 uv : TEXCOORD0, half4 color : COLOR, out Out o) {
            o = (Out)0;
            o.position = UnityObjectToClipPos(position);
            o.inner.uv = uv; o.inner.m = float2x2(1, 2, 3, 4); o.big = -123456789; o.a = color.r; o.b = 5;
        }
        void frag(float2 row : TEXCOORD4, float2 uv : TEXCOORD0, int big : COLOR1, float a : FOO, float b : FOO, out half4 color : SV_TARGET0) {
            color = float4(uv, row.x + 10 * a + 100 * b, big == -123456789);
        }",
    );
    assert_near(draw(&text, [2, 2])[1], [0.75, 0.75, 513.0, 1.0], "the top right pixel");
}

#[test]
fn the_fragment_stage_knows_its_place_and_its_face() {
    let text = with_program(
        "float4 vert(float3 position : POSITION) : SV_POSITION { return UnityObjectToClipPos(position); }
        float4 frag(UNITY_VPOS_TYPE at : VPOS, fixed side : VFACE, bool front : SV_IsFrontFace) : SV_Target { return float4(at.xy, side, front); }",
    );
    let mut frame = frame(Material::new(&compile(&text).unwrap()), [2, 2]);
    assert_eq!(pixels(&frame)[2], [0.5, 1.5, 1.0, 1.0]);
    frame.draws[0].transform *= Mat4::from_rotation_y(std::f32::consts::PI);
    assert_eq!(pixels(&frame)[2], [0.5, 1.5, -1.0, 0.0]);
}

#[test]
fn interpolation_modifiers_are_obeyed() {
    // The right edge has three times the w of the left.
    let text = with_program(
        "struct V { float4 at : SV_POSITION; float u : A; noperspective float straight : B; nointerpolation float flat : C; };
        V vert(float2 uv : TEXCOORD0) { V o = { float4(uv * 2 - 1, 0.5, 1) * (1 + 2 * uv.x), uv.xxx }; return o; }
        float4 frag(V i) : SV_Target { return float4(i.u, i.straight, frac(i.flat), i.at.w); }",
    );
    assert_near(draw(&text, [1, 1])[0], [0.25, 0.5, 0.0, 1.5], "the centre");
}

#[test]
fn uniforms_are_laid_out_in_fours() {
    let text = with_body(
        "float3x3 _Turn; float _Weights[3]; int _Count; float4 _RendererColor;",
        "float sum = 0; for (int i = 0; i < _Count; i++) sum += _Weights[i]; return float4(_Turn._12, _Turn[2][0], sum, _RendererColor.g);",
    );
    let mut frame = frame(Material::new(&compile(&text).unwrap()), [1, 1]);
    let counting = PropertyValue::Floats((1..=16).map(|n| n as f32).collect());
    frame.globals.extend([
        ("_Turn".into(), counting.clone()),
        ("_Weights".into(), counting),
        ("_Count".into(), 3.0.into()),
    ]);
    assert_eq!(pixels(&frame), [[2.0, 9.0, 15.0, 1.0]]);
}

#[test]
fn textures_are_read_through_their_samplers() {
    // Red is 0 on the left and 1 on the right, and the last mip is their mean.
    let image = RgbaImage::from_fn(2, 2, |x, _| Rgba([255 * x as u8, 0, 0, 255]));
    let texture = PropertyValue::from(Texture::new(image, TextureSettings::default()).unwrap());
    let read = |declarations: &str, body: &str| {
        let material =
            Material::new(&compile(&with_body(declarations, body)).unwrap()).with("_MainTex", texture.clone()).unwrap();
        pixels(&frame(material, [1, 1]))[0].map(|channel| (channel * 100.0).round())
    };
    let combined = "sampler2D _MainTex; float red(sampler2D s, float u) { return tex2D(s, u); }";
    let body = "return float4(red(_MainTex, 1.25), tex2Dproj(_MainTex, float4(3, 1, 0, 4)).r, tex2Dlod(_MainTex, float4(0.25, 0, 0, 1)).r, tex2Dgrad(_MainTex, 0.75, 1, 1).r);";
    assert_eq!(read(combined, body), [0.0, 100.0, 50.0, 50.0]);
    let separate = "Texture2D<float> _MainTex; SamplerState sampler_MainTex, my_point_clampU_sampler;";
    let body = "return float4(_MainTex.Sample(sampler_MainTex, 1), _MainTex.Sample(my_point_clampU_sampler, 1.25), _MainTex.SampleLevel(sampler_MainTex, 0.25, 0, int2(1, 0)), 0);";
    assert_eq!(read(separate, body), [50.0, 100.0, 100.0, 0.0]);
    let body = "uint w, h; _MainTex.GetDimensions(w, h); return float4(_MainTex.Load(int3(1, 0, 0)), _MainTex[uint2(0, 1)], _MainTex[uint2(2, 0)], w);";
    assert_eq!(read(separate, body), [100.0, 0.0, 0.0, 200.0]);
}

#[test]
fn an_entry_function_takes_uniforms_and_an_integer_is_exact() {
    let program = "Texture2D _MainTex; sampler sampler_MainTex; int _Count;
        float4 vert(float3 position : POSITION) : SV_POSITION { return UnityObjectToClipPos(position); }
        float4 frag(uniform float _Amount) : SV_Target {
            return float4(_Amount, _Count & 3, _MainTex.Sample(sampler_MainTex, 0).rg);
        }";
    let text = with_program(program).replace("Properties {", "Properties { _Count (\"\", Integer) = 16777217");
    assert_eq!(draw(&text, [1, 1]), [[0.25, 1.0, 1.0, 0.0]]);
}
