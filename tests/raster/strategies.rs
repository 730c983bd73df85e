//! Random states, textures, meshes and frames.

use std::sync::{Arc, LazyLock};

use ablate::glam::{Mat4, Vec3};
use ablate::image::{DynamicImage, RgbaImage};
use ablate::*;
use proptest::array::{uniform2, uniform3, uniform4};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::common::passes_material;
use crate::stage::{Textured, material};

/// Mostly a test that something passes, so that later draws have something to meet.
fn compare() -> impl Strategy<Value = CompareFunction> {
    prop_oneof![select(CompareFunction::ALL), Just(CompareFunction::Always), Just(CompareFunction::LEqual)]
}

fn stencil() -> impl Strategy<Value = Stencil> {
    let face = || {
        (compare(), uniform3(select(StencilOp::ALL))).prop_map(|(comp, [pass, fail, zfail])| StencilFace {
            comp,
            pass,
            fail,
            zfail,
        })
    };
    let mask = || prop_oneof![Just(255), any::<u8>()];
    let faces =
        prop_oneof![face().prop_map(|face| [face; 2]), uniform2(face()), Just(RenderState::default().stencil.faces)];
    (0..4u8, mask(), mask(), faces).prop_map(|(reference, read_mask, write_mask, faces)| Stencil {
        reference,
        read_mask,
        write_mask,
        faces,
    })
}

pub fn state() -> impl Strategy<Value = RenderState> {
    let blend = || {
        (uniform2(select(BlendFactor::ALL)), select(BlendOp::ALL)).prop_map(|([src, dst], op)| Blend { src, dst, op })
    };
    let blends = prop_oneof![uniform2(blend()), Just([Blend::OFF; 2]), Just([Blend::ALPHA; 2])];
    let offset = prop_oneof![Just([0.0; 2]), uniform2(-2f32..2.0)];
    let switches = (any::<bool>(), proptest::bool::weighted(0.2), proptest::bool::weighted(0.8));
    (select(CullMode::ALL), compare(), switches, offset, stencil(), blends, prop_oneof![Just(15), 0..16u8]).prop_map(
        |(cull, ztest, switches, [offset_factor, offset_units], stencil, [blend_color, blend_alpha], mask)| {
            let (zwrite, alpha_to_mask, zclip) = switches;
            RenderState {
                cull,
                ztest,
                zwrite,
                offset_factor,
                offset_units,
                stencil,
                blend_color,
                blend_alpha,
                color_mask: ColorMask(mask),
                alpha_to_mask,
                zclip,
            }
        },
    )
}

pub fn settings() -> impl Strategy<Value = TextureSettings> {
    let wrap = select(&[Wrap::Repeat, Wrap::Clamp, Wrap::Mirror, Wrap::MirrorOnce][..]);
    (select(&[Filter::Point, Filter::Bilinear, Filter::Trilinear][..]), uniform2(wrap), any::<[bool; 2]>()).prop_map(
        |(filter, wrap, [mipmaps, srgb])| TextureSettings { sampler: Sampler { filter, wrap }, mipmaps, srgb },
    )
}

pub fn texture() -> impl Strategy<Value = Arc<Texture>> {
    (uniform2(1..40u32), any::<u32>(), 0..4, settings()).prop_map(|([width, height], seed, depth, settings)| {
        let noise =
            |x: u32, y: u32| (seed ^ (x * 41 + y)).wrapping_mul(0x9e37_79b9).rotate_left(13).wrapping_mul(0x85eb_ca6b);
        let image = DynamicImage::from(RgbaImage::from_fn(width, height, |x, y| noise(x, y).to_le_bytes().into()));
        let image = match depth {
            0 => image.into_rgba16().into(),
            1 => image.into_rgba32f().into(),
            _ => image,
        };
        Arc::new(Texture::new(image, settings).unwrap())
    })
}

/// Anything that a float can be.
pub fn wild() -> impl Strategy<Value = f32> + Clone {
    const SPECIAL: [f32; 14] = [
        0.0,
        -0.0,
        1.0,
        -1.0,
        0.5,
        -2.5,
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        f32::MAX,
        f32::MIN,
        1e-40,
        2_147_483_648.0,
        -1e-10,
    ];
    prop_oneof![select(&SPECIAL[..]), any::<u32>().prop_map(f32::from_bits), -3f32..3.0, -3e5f32..3e5]
}

fn mesh_of(corners: Vec<([f32; 3], [f32; 2])>, shuffle: u32) -> Mesh {
    let (positions, uvs): (Vec<_>, Vec<_>) = corners.into_iter().unzip();
    let count = positions.len() as u32;
    // A strip, or triangles whose vertices lie far apart in the list.
    let triangles = (0..count - 2).map(|n| [n, n + 1, n + 2].map(|index| (index * shuffle) % count)).collect();
    Mesh::new(&positions, triangles).unwrap().with(Attribute::TexCoord(0), &uvs).unwrap()
}

/// A few large triangles, some of which cross the clipping planes, or a tangle of small ones.
pub fn mesh() -> impl Strategy<Value = Mesh> {
    let corner = |reach: f32| (uniform3(-reach..reach), uniform2(-2f32..2.0));
    let tangle = vec(corner(0.15), 3..300).prop_map(|mut steps| {
        (1..steps.len()).for_each(|n| steps[n].0 = (Vec3::from(steps[n].0) + Vec3::from(steps[n - 1].0)).into());
        mesh_of(steps, 1)
    });
    let large = |reach| (vec(corner(reach), 3..9), 1..4u32).prop_map(|(corners, shuffle)| mesh_of(corners, shuffle));
    prop_oneof![3 => tangle, 3 => large(2.0), 1 => large(8.0), 1 => large(3000.0)]
}

/// Triangles with NaN, infinite and huge positions and UVs among ordinary ones.
pub fn wild_mesh() -> impl Strategy<Value = Mesh> {
    let number = || prop_oneof![1 => wild(), 3 => -2f32..2.0];
    vec((uniform3(number()), uniform2(wild())), 3..16).prop_map(|corners| mesh_of(corners, 1))
}

fn rect() -> impl Strategy<Value = Rect> {
    (uniform2(0..30u32), uniform2(1..90u32)).prop_map(|(origin, size)| Rect { origin, size })
}

pub fn draw(mesh: impl Strategy<Value = Mesh>) -> impl Strategy<Value = Draw> {
    let values = (texture(), uniform4(0f32..1.3), 0f32..0.7);
    (mesh, state(), any::<[bool; 2]>(), values, proptest::option::weighted(0.2, rect())).prop_map(
        |(mesh, state, [discards, mirrored], (texture, color, cutoff), scissor)| {
            let material = material(&Textured { state, discards }).with("_MainTex", texture).unwrap();
            let material = material.with("_Color", color).unwrap().with("_Cutoff", cutoff).unwrap();
            Draw {
                scissor,
                ..Draw::new(mesh, material, Mat4::from_scale(Vec3::new(if mirrored { -1.0 } else { 1.0 }, 1.0, 1.0)))
            }
        },
    )
}

pub fn frame(draws: impl Strategy<Value = Vec<Draw>>) -> impl Strategy<Value = Frame> {
    let format = select(&[Format::Rgba8, Format::Rgba8, Format::Rgba16f, Format::Rgba32f, Format::R11g11b10][..]);
    (
        uniform2(31..100u32),
        uniform4(0f32..1.0),
        format,
        any::<[bool; 3]>(),
        proptest::option::weighted(0.2, rect()),
        draws,
    )
        .prop_map(|(size, background, format, [linear, four, orthographic], viewport, draws)| Frame {
            target: Target {
                size,
                background: background.into(),
                color_space: if linear { ColorSpace::Linear } else { ColorSpace::Gamma },
                format,
                samples: if four { Samples::Four } else { Samples::One },
            },
            viewport: viewport.map(|Rect { origin, size: wanted }| Rect {
                origin,
                size: [0, 1].map(|axis| wanted[axis].min(size[axis] - origin[axis])),
            }),
            camera: Camera {
                position: Vec3::new(0.0, 0.0, -2.0),
                projection: if orthographic {
                    Projection::Orthographic { size: 1.5 }
                } else {
                    Projection::Perspective { fov: 70.0 }
                },
                far: 6.0,
                ..Camera::default()
            },
            draws,
            ..Frame::default()
        })
}

/// A draw that may grab the picture, read the scene's depth, give its own depth or read at the centroid.
fn draw_of_passes() -> impl Strategy<Value = Draw> {
    static MATERIALS: LazyLock<[Material; 6]> = LazyLock::new(|| {
        let keywords: [&[&str]; 6] =
            [&["GRAB"], &["GRAB", "CENTROID"], &["SCENE_DEPTH"], &["DEPTH"], &["DEPTH_LESS", "GRAB"], &["CENTROID"]];
        keywords.map(passes_material)
    });
    (draw(mesh()), select(&MATERIALS[..]), state(), -0.3f32..0.3).prop_map(|(draw, mut material, state, depth)| {
        let face = state.stencil.faces[0];
        let numbers = [
            ("_ZTest", state.ztest as u8),
            ("_ZWrite", state.zwrite.into()),
            ("_ZClip", state.zclip.into()),
            ("_AlphaToMask", state.alpha_to_mask.into()),
            ("_DstBlend", state.blend_color.dst as u8),
            ("_StencilComp", face.comp as u8),
            ("_StencilPass", face.pass as u8),
        ];
        numbers.into_iter().for_each(|(name, number)| material.set(name, f32::from(number)).unwrap());
        for name in ["_MainTex", "_Color", "_Cutoff"] {
            material.set(name, draw.material.get(name).unwrap().clone()).unwrap();
        }
        Draw { material: material.with("_Depth", depth).unwrap().into(), ..draw }
    })
}

pub fn frame_of_passes() -> impl Strategy<Value = Frame> {
    let hdr = proptest::option::weighted(0.3, select(&[Format::Rgba16f, Format::R11g11b10][..]));
    let destination = select(&[Destination::Screen, Destination::Texture][..]);
    let draws = vec(prop_oneof![draw(mesh()), draw_of_passes()], 2..6);
    (frame(draws), hdr, destination, proptest::bool::weighted(0.1)).prop_map(|(frame, hdr, destination, glows)| {
        let post = PostProcessing { bloom: glows.then(Bloom::default), ..PostProcessing::default() };
        let settings = Settings { hdr, destination: Some(destination), post, ..Settings::default() };
        Frame { viewport: None, settings, ..frame }
    })
}
