//! Each built-in kernel and its `.shader` twin give the same bytes.

use std::sync::Arc;

use ablate::glam::{Mat4, Vec3};
use ablate::model::Primitive;
use ablate::shader::{self, Options};
use ablate::*;

use crate::common::path;

/// A turned sphere. `share` picks each number of the material.
fn frame(shader: &Shader, textures: &[Arc<Texture>; 2], share: f32, color_space: ColorSpace) -> Frame {
    let mut material = Material::new(shader);
    for (n, Property { name, kind, .. }) in shader.properties().iter().enumerate() {
        let value = match kind {
            PropertyKind::Texture => PropertyValue::Texture(textures[n % 2].clone(), [2.0, 1.5, 0.1, n as f32].into()),
            PropertyKind::Color => [1.0, 0.5, 0.2, 0.8].into(),
            PropertyKind::Range(min, max) => (min + share * (max - min)).into(),
            _ if ["_ZTest", "_ColorWriteMask", "_SrcBlend"].contains(&name.as_str()) => 8.0.into(),
            _ => share.into(),
        };
        material.set(name, value).unwrap();
    }
    let transform = Mat4::from_rotation_translation(euler(Vec3::new(20.0, 50.0, 0.0)), Vec3::new(0.1, 0.0, 1.2));
    let target = Target {
        size: [64, 48],
        format: Format::Rgba32f,
        color_space,
        background: [0.1, 0.2, 0.3, 0.5].into(),
        ..Target::default()
    };
    let time = if shader.properties().iter().any(|property| property.name == "_DissolveStartTime") {
        1.5
    } else {
        share * share
    };
    Frame { target, time, draws: vec![Draw::new(Primitive::Sphere.mesh(), material, transform)], ..Frame::default() }
}

#[test]
fn twins_have_the_same_properties_and_draw_the_same_bytes() {
    let load =
        |name| Texture::new(image::open(path("tests/cases/assets").join(name)).unwrap(), TextureSettings::default());
    let textures = ["bricks256.png", "noise256.png"].map(|name| Arc::new(load(name).unwrap()));
    let renderer = Renderer::new();
    for name in ["dissolve-blend", "dissolve-one-color", "dissolve-timed", "dissolve-triggered", "unlit-custom"] {
        let (kernel, file) =
            (kernels::named(name).unwrap(), path(&format!("kernels/{}.shader", name.replace('-', "_"))));
        let mut pictures = Vec::new();
        for (share, color_space) in
            [(0.0, ColorSpace::Gamma), (0.4, ColorSpace::Gamma), (0.3, ColorSpace::Linear), (1.0, ColorSpace::Gamma)]
        {
            let twin = shader::compile(&file, &Options { color_space, ..Options::default() }).unwrap();
            assert_eq!(format!("{:?}", twin.properties()), format!("{:?}", kernel.properties()), "{name}");
            assert_eq!(twin.queue(), kernel.queue(), "{name}");
            let [ours, theirs] = [&kernel, &twin].map(|shader| {
                image::DynamicImage::from(renderer.render(&frame(shader, &textures, share, color_space)).unwrap())
                    .into_bytes()
            });
            assert!(ours == theirs, "{name} differs from its twin at {share}");
            pictures.push(ours);
        }
        assert!(pictures[1].chunks(16).any(|pixel| pixel != &pictures[1][..16]), "{name} drew nothing");
    }
}
