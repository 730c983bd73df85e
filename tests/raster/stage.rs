//! Small frames, drawn by every back end.

use std::sync::LazyLock;

use ablate::glam::{Mat4, Vec4};
use ablate::image::RgbaImage;
use ablate::math::{Domain, Float4};
use ablate::*;

/// Every back end, on one to three threads.
pub static RENDERERS: LazyLock<Vec<Renderer>> = LazyLock::new(|| {
    let renderer = |(simd, threads)| Renderer::new().with_simd(simd).unwrap().with_threads(threads).unwrap();
    Simd::available().zip([2, 3, 1, 2]).chain([(Simd::best(), 3)]).map(renderer).collect()
});

/// Colour, depth and stencil as bytes, so that NaN equals NaN and -0 differs from 0.
fn bytes(framebuffer: &Framebuffer) -> [&[u8]; 3] {
    let color = match &framebuffer.color {
        Pixels::Rgba8(image) => image.as_raw().as_slice(),
        Pixels::Float(image) => bytemuck::cast_slice(image.as_raw()),
    };
    [color, bytemuck::cast_slice(framebuffer.depth.as_deref().unwrap()), framebuffer.stencil.as_deref().unwrap()]
}

/// Draws `frame`, and checks that every back end gives the reference rasterizer's bytes.
pub fn draw(frame: &Frame) -> Framebuffer {
    let reference = render_reference(frame).unwrap();
    for renderer in RENDERERS.iter() {
        let mut tiled = Framebuffer::default();
        renderer.render_into(frame, Readback::ALL, &mut tiled).unwrap();
        for ((name, tiled), reference) in
            ["colour", "depth", "stencil"].iter().zip(bytes(&tiled)).zip(bytes(&reference))
        {
            assert_eq!(tiled.len(), reference.len());
            let first = tiled.iter().zip(reference).position(|(a, b)| a != b);
            assert_eq!(
                first,
                None,
                "the {name} differs at this byte with {} on {} threads",
                renderer.simd(),
                renderer.threads()
            );
        }
    }
    reference
}

pub fn rgba8(framebuffer: Framebuffer) -> RgbaImage {
    let Pixels::Rgba8(image) = framebuffer.color else { panic!("not an 8-bit target") };
    image
}

pub fn floats(framebuffer: Framebuffer) -> Vec<[f32; 4]> {
    let Pixels::Float(image) = framebuffer.color else { panic!("not a float target") };
    image.as_chunks().0.to_vec()
}

/// A frame whose world is its pixels: x from the left, y from the bottom, and z from 0 (near) to 1.
pub fn pixel_frame(size: [u32; 2], draws: Vec<Draw>) -> Frame {
    let [width, height] = size.map(|side| side as f32);
    let projection = Projection::Orthographic { size: height / 2.0 };
    let camera = Camera {
        position: [width / 2.0, height / 2.0, -1.0].into(),
        projection,
        near: 1.0,
        far: 2.0,
        ..Camera::default()
    };
    Frame { target: Target { size, background: Vec4::ZERO, ..Target::default() }, camera, draws, ..Frame::default() }
}

/// A rectangle from the origin that faces a [`pixel_frame`]'s camera, with UVs from 0 to 1.
pub fn rectangle([width, height]: [u32; 2], z: f32) -> Mesh {
    let uvs = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]];
    let mesh = Mesh::new(&uvs.map(|[u, v]| [u * width as f32, v * height as f32, z]), vec![[0, 1, 2], [0, 2, 3]]);
    mesh.unwrap().with(Attribute::TexCoord(0), &uvs).unwrap()
}

/// A float frame that `material` covers.
pub fn covered(size: [u32; 2], material: Material) -> Frame {
    let mut frame = pixel_frame(size, vec![Draw::new(rectangle(size, 0.5), material, Mat4::IDENTITY)]);
    frame.target.format = Format::Rgba32f;
    frame
}

pub fn material(kernel: &impl Kernel) -> Material {
    Material::new(&Shader::from_kernel(kernel).unwrap())
}

/// A flat colour under any state.
pub struct Flat(pub RenderState);

impl Flat {
    pub fn draw(state: RenderState, color: [f32; 4], mesh: Mesh) -> Draw {
        Draw::new(mesh, material(&Flat(state)).with("_Color", color).unwrap(), Mat4::IDENTITY)
    }
}

impl Kernel for Flat {
    fn name(&self) -> &str {
        "flat"
    }

    fn properties(&self) -> Vec<Property> {
        vec![Property::color("_Color", [1.0; 4])]
    }

    fn state(&self) -> PassState {
        self.0.into()
    }

    fn fragment<D: Domain>(&self, f: &Fragment<D>) -> Float4<D> {
        f.vector("_Color")
    }
}

/// A texture times a colour under any state, cut where red is below `_Cutoff` if it `discards`.
pub struct Textured {
    pub state: RenderState,
    pub discards: bool,
}

impl Kernel for Textured {
    fn name(&self) -> &str {
        "textured"
    }

    fn properties(&self) -> Vec<Property> {
        vec![
            Property::texture("_MainTex", "white"),
            Property::color("_Color", [1.0; 4]),
            Property::float("_Cutoff", 0.0),
        ]
    }

    fn state(&self) -> PassState {
        self.state.into()
    }

    fn vertex<D: Domain>(&self, v: &Vertex<D>) -> VertexOutput<D> {
        VertexOutput::new(v.object_to_clip(v.position())).pass(v.transform_tex(v.uv(), "_MainTex"))
    }

    fn fragment<D: Domain>(&self, f: &Fragment<D>) -> Float4<D> {
        let texel = f.sample("_MainTex", f.uv());
        if self.discards {
            f.clip(texel[0] - f.float("_Cutoff"));
        }
        texel * f.vector("_Color")
    }
}
