//! Small shaders, and the numbers that they draw.

use std::path::Path;

use ablate::glam::{Mat4, Vec3, Vec4};
use ablate::model::Primitive;
use ablate::shader::{Options, ShaderFile};
use ablate::*;

/// What is left where a fragment is discarded.
pub const BACKGROUND: [f32; 4] = [-7.0; 4];

pub fn compile(text: &str) -> Result<Shader> {
    ShaderFile::parse(Path::new("Test.shader"), text)?.compile(&Options::default())
}

/// A shader of one pass, whose `program` starts on line 2 and has the functions `vert` and `frag`.
pub fn with_program(program: &str) -> String {
    format!(
        "Shader \"Test\" {{ Properties {{ _Amount (\"\", Float) = 0.25 _MainTex (\"\", 2D) = \"red\" {{}} }} \
         SubShader {{ Pass {{ Cull Off CGPROGRAM\n{program}\n#pragma vertex vert\n#pragma fragment frag\nENDCG }} }} }}"
    )
}

/// The same, where `body` is that of the fragment function. It sees `pixel`, and `one`, which is 1
/// and not known while compiling.
pub fn with_body(declarations: &str, body: &str) -> String {
    with_program(&format!(
        "{declarations}
        float4 vert(float3 position : POSITION) : SV_POSITION {{ return UnityObjectToClipPos(position); }}
        float4 frag(float4 pixel : SV_POSITION) : SV_Target {{ float one = pixel.x > 0; {body} }}"
    ))
}

/// A float target that a quad fills exactly, 2 units in front of the camera.
pub fn frame(material: Material, size: [u32; 2]) -> Frame {
    let target = Target { size, format: Format::Rgba32f, background: Vec4::from(BACKGROUND), ..Target::default() };
    let camera =
        Camera { projection: Projection::Orthographic { size: 0.5 }, near: 1.0, far: 5.0, ..Camera::default() };
    let transform =
        Mat4::from_translation(2.0 * Vec3::Z) * Mat4::from_scale(Vec3::new(size[0] as f32 / size[1] as f32, 1.0, 1.0));
    Frame { target, camera, draws: vec![Draw::new(Primitive::Quad.mesh(), material, transform)], ..Frame::default() }
}

pub fn pixels(frame: &Frame) -> Vec<[f32; 4]> {
    let Pixels::Float(image) = render_reference(frame).unwrap().color else { panic!("not a float target") };
    image.as_chunks().0.to_vec()
}

/// The pixels of a shader's text, from the top left.
pub fn draw(text: &str, size: [u32; 2]) -> Vec<[f32; 4]> {
    pixels(&frame(Material::new(&compile(text).unwrap()), size))
}

/// The colour that `body` returns.
pub fn run(declarations: &str, body: &str) -> [f32; 4] {
    draw(&with_body(declarations, body), [1, 1])[0]
}

#[track_caller]
pub fn assert_near(found: [f32; 4], wanted: [f32; 4], what: &str) {
    let near = found.iter().zip(wanted).all(|(found, wanted)| (found - wanted).abs() <= 2e-5 * wanted.abs().max(1.0));
    assert!(near, "{what} gave {found:?}, not {wanted:?}");
}

/// Checks each expression, with `one` known while compiling and with it unknown.
#[track_caller]
pub fn assert_values(declarations: &str, cases: &[(&str, [f32; 4])]) {
    for &(expression, wanted) in cases {
        assert_near(run(declarations, &format!("return {expression};")), wanted, expression);
        assert_near(run(declarations, &format!("one = 1; return {expression};")), wanted, expression);
    }
}

/// Checks that `text` fails at `line`, with each of `parts` in the report.
#[track_caller]
pub fn assert_fails(text: &str, line: usize, parts: &[&str]) {
    let Err(error) = compile(text) else { panic!("it compiled:\n{text}") };
    let report = error.to_string();
    assert!(parts.iter().all(|part| report.contains(part)), "{parts:?} should be in:\n{report}");
    assert_eq!(error.location().map(|(_, line)| line), Some(line), "{report}");
}
