//! A kernel of your own, drawn with no scene file: `cargo run --release --example custom_kernel`.

use ablate::glam::{Mat4, Vec3};
use ablate::math::{Domain, Float4, Vector};
use ablate::model::Primitive;
use ablate::{
    Camera, CullMode, Draw, Fragment, Frame, Kernel, Material, PassState, Property, RenderState, Renderer, Samples,
    Shader, Vertex, VertexOutput,
};

/// Peels an object away from the top, along a wavy line that glows.
struct Peel;

impl Kernel for Peel {
    fn name(&self) -> &str {
        "peel"
    }

    fn properties(&self) -> Vec<Property> {
        vec![
            Property::range("_Amount", 0.0, 1.0, 0.0),
            Property::color("_Color", [0.2, 0.45, 0.8, 1.0]),
            Property::color("_Glow", [1.0, 0.8, 0.3, 1.0]),
        ]
    }

    fn state(&self) -> PassState {
        RenderState { cull: CullMode::Off, ..RenderState::default() }.into()
    }

    fn vertex<D: Domain>(&self, v: &Vertex<D>) -> VertexOutput<D> {
        VertexOutput::new(v.object_to_clip(v.position())).pass(v.position())
    }

    fn fragment<D: Domain>(&self, f: &Fragment<D>) -> Float4<D> {
        let position @ Vector([x, y, z]) = f.varying(0);
        let margin = 0.5 - y + (z.atan2(x) * 9.0).sin() * 0.04 - f.float("_Amount");
        f.clip(margin);
        // Lanes differ, so a kernel selects where other code would branch.
        let light = f.front_facing().select(position.dot([-0.4, 0.6, -0.7]) + 0.6, 0.2.into());
        let surface = (f.vector("_Color").xyz() * light).extend(1.0);
        f.vector("_Glow").lerp(surface, margin.smoothstep(0.0, 0.06))
    }
}

fn main() -> ablate::Result<()> {
    let material = Material::new(&Shader::from_kernel(&Peel)?).with("_Amount", 0.35)?;
    let mut frame = Frame {
        camera: Camera { position: Vec3::new(0.0, 0.6, -1.1), ..Camera::default() }.looking_at(Vec3::ZERO),
        draws: vec![Draw::new(Primitive::Sphere.mesh(), material, Mat4::IDENTITY)],
        ..Frame::default()
    };
    frame.target.samples = Samples::Four;
    Renderer::new().render(&frame)?.save("peel.png")
}
