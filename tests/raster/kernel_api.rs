//! What a library user is told when a kernel, a material or a frame is wrong.

use ablate::glam::{Mat4, Vec3};
use ablate::math::{Domain, Float4};
use ablate::*;

use crate::stage::{covered, material, pixel_frame, rectangle};

/// Reads a colour and a varying, and has only `_Color` and two varyings.
struct Reads(&'static str, usize);

impl Kernel for Reads {
    fn name(&self) -> &str {
        "reads"
    }

    fn properties(&self) -> Vec<Property> {
        vec![Property::color("_Color", [1.0; 4])]
    }

    fn fragment<D: Domain>(&self, f: &Fragment<D>) -> Float4<D> {
        f.vector(self.0) * f.varying::<1>(self.1)[0]
    }
}

#[track_caller]
fn assert_says<T>(result: Result<T>, words: &str) {
    let text = result.err().expect("an error").to_string();
    assert!(text.contains(words), "{text}");
}

#[test]
fn a_kernel_may_read_only_what_exists() {
    assert!(Shader::from_kernel(&Reads("_SinTime", 1)).is_ok());
    assert_says(Shader::from_kernel(&Reads("_Colour", 1)), "did you mean `_Color`?");
    assert_says(Shader::from_kernel(&Reads("_Color", 2)), "more than the 2 varyings");
}

#[test]
fn a_material_takes_only_its_shader_s_properties_and_types() {
    let dissolve = material(&kernels::DissolveOneColor);
    assert_says(dissolve.clone().with("_MainTex_ST", [1.0; 4]), "has no property `_MainTex_ST`");
    assert_says(dissolve.clone().with("_edgewidth", 0.1), "did you mean `_EdgeWidth`?");
    assert_says(dissolve.with("_EdgeColor", 0.1), "takes a colour");
    assert_says(kernels::named("disolve-timed"), "did you mean `dissolve-timed`?");
}

#[test]
fn a_mesh_must_be_consistent() {
    assert_says(Mesh::new(&[[0.0; 3]; 3], vec![[0, 1, 3]]), "index 3 is out of range");
    assert_says(rectangle([1, 1], 0.0).with(Attribute::Normal, &[[0.0; 3]]), "1 values for 4 vertices");
    assert_says(rectangle([1, 1], 0.0).with_submeshes(vec![0..1, 1..3]), "out of range");
}

#[test]
fn an_unusable_frame_is_refused() {
    let good = covered([4, 4], material(&kernels::UnlitCustom));
    let refuses = |change: fn(&mut Frame), words| {
        let mut frame = good.clone();
        change(&mut frame);
        assert_says(Renderer::new().render(&frame), words);
        assert_says(render_reference(&frame), words);
    };
    refuses(|frame| frame.target.size = [0, 4], "1 to 16384");
    refuses(|frame| frame.target.size = [4, 1 << 31], "1 to 16384");
    refuses(|frame| frame.target.size = [16384, 8192], "at most 8192x8192");
    refuses(|frame| frame.camera.position = Vec3::NAN, "position must be finite");
    refuses(|frame| frame.camera.far = 0.5, "`near` and `far`");
    refuses(|frame| frame.viewport = Some(Rect { origin: [2, 2], size: [u32::MAX, 1] }), "viewport");
    refuses(|frame| frame.draws[0].submesh = Some(1), "submesh 1 is out of range");
    refuses(
        |frame| frame.draws[0].material = material(&kernels::UnlitCustom).with("_ZTest", 9.0).unwrap().into(),
        "`_ZTest`",
    );
}

#[test]
fn draws_go_by_queue_then_by_file_order_or_back_to_front() {
    let layer = |red: f32, z: f32, queue: i32| {
        let mut material = material(&kernels::UnlitCustom).with("_Color", [red / 255.0; 4]).unwrap();
        material.queue = Queue(queue);
        Draw::new(rectangle([1, 1], z), material, Mat4::IDENTITY)
    };
    let last = |draws| crate::stage::rgba8(crate::stage::draw(&pixel_frame([1, 1], draws)))[(0, 0)][0];
    assert_eq!(last(vec![layer(1.0, 0.2, 2001), layer(2.0, 0.8, 2000)]), 1);
    assert_eq!(last(vec![layer(1.0, 0.2, 2500), layer(2.0, 0.8, 2500)]), 2);
    assert_eq!(last(vec![layer(1.0, 0.2, 2501), layer(2.0, 0.8, 2501)]), 1);
    assert_eq!(last(vec![layer(1.0, 0.5, 3000), layer(2.0, 0.5, 3000)]), 2);
}

#[test]
fn a_frame_with_too_many_triangles_is_refused_before_any_is_drawn() {
    let mesh = Mesh::new(&[[0.0; 3]], vec![[0; 3]; 100_000]).unwrap();
    let draws = vec![Draw::new(mesh, material(&kernels::UnlitCustom), Mat4::IDENTITY); 501];
    assert_says(Renderer::new().render(&pixel_frame([1, 1], draws)), "a frame may have 50000000 triangles");
}
