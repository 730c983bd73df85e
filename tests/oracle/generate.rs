//! Random frames, each from a seed, over all that the pipeline has.

use std::sync::{Arc, LazyLock};

use ablate::glam::{Mat4, Vec3, Vec4};
use ablate::image::{DynamicImage, Rgba, RgbaImage, imageops};
use ablate::kernels::{DissolveBlend, DissolveOneColor, DissolveTimed, DissolveTriggered, UnlitCustom};
use ablate::model::{Model, Primitive};
use ablate::oracle::Verdict;
use ablate::shader::{Options, compile};
use ablate::*;

use crate::common::path;
use crate::stage::{card, effect, frame_of, judge};

fn file(name: &str) -> Shader {
    compile(&path(&format!("tests/cases/shaders/{name}.shader")), &Options::default()).unwrap()
}

static SHADERS: LazyLock<Vec<Shader>> = LazyLock::new(|| {
    let kernels = [
        Shader::from_kernel(&DissolveTimed),
        Shader::from_kernel(&DissolveTriggered),
        Shader::from_kernel(&DissolveOneColor),
        Shader::from_kernel(&DissolveBlend),
        Shader::from_kernel(&UnlitCustom),
    ];
    let effects = ["DISTORT", "WAVES", "POLAR", "FACETS", "SCREEN", "MARCH", "BITS", "LEVELS", "WOBBLE"].map(effect);
    let states = std::iter::repeat_n(file("full-state"), 5);
    kernels.map(Result::unwrap).into_iter().chain(effects).chain(states).chain([file("procedural")]).collect()
});

static MESHES: LazyLock<Vec<Arc<Mesh>>> = LazyLock::new(|| {
    use Primitive::*;
    let knot = Model::open(path("tests/cases/assets/knot-low.obj")).unwrap().meshes().remove(0).0;
    [Quad, Quad, Plane, Cube, Sphere, Cylinder, Capsule].map(Primitive::mesh).into_iter().chain([knot]).collect()
});

/// Fails if the oracle rejects what `draw` makes of any of these seeds' frames, or decides too few of them.
pub fn assert_accepted(seeds: std::ops::Range<u64>, draw: impl Fn(&mut Frame) -> Pixels) {
    let (count, mut decided, mut alarms) = (seeds.end - seeds.start, 0, Vec::new());
    for seed in seeds {
        let mut frame = Dice(seed).frame();
        let pixels = draw(&mut frame);
        let report = judge(&frame, pixels);
        // This measures the ranges. The verdict also asks that something is drawn, and that every object is decided.
        decided += u64::from(report.undecided_pixels * 2 <= report.drawn_pixels);
        if report.verdict == Verdict::Fail {
            alarms.push(format!("seed {seed}, {:?}: {report}", frame.target));
        }
    }
    println!("{decided} of {count} are mostly decided, and {} fail", alarms.len());
    assert!(alarms.is_empty(), "{}", alarms.join("\n\n"));
    assert!(decided * 10 >= count * 9, "only {decided} of {count} are mostly decided");
}

/// Two random blends into sRGB, with a colour for each pixel. Scenes have too few flat colours to meet the worst rounding.
pub fn blends(seed: u64) -> Frame {
    let (mut dice, shader) = (Dice(seed), file("full-state"));
    let target =
        Target { size: [64, 64], color_space: ColorSpace::Linear, background: dice.color(), ..Target::default() };
    let mut draws = Vec::new();
    // A driver may compile a program for each blend state, so there are few.
    for _ in 0..2 {
        let mut material = Material::new(&shader);
        for (name, count) in [("_Src", 11), ("_Dst", 11), ("_SrcA", 11), ("_DstA", 11), ("_BlendOp", 3)] {
            material.set(name, dice.below(count) as f32).unwrap();
        }
        draws.extend((0..64 * 64).map(|n| Draw {
            scissor: Some(Rect { origin: [n % 64, n / 64], size: [1, 1] }),
            ..card(material.clone().with("_Color", dice.color()).unwrap(), 2.0)
        }));
    }
    Frame { target, ..frame_of(draws) }
}

/// A bright sRGB texture with little contrast, where the filter's own precision is all of the error.
pub fn pale_texture(seed: u64) -> Frame {
    let mut dice = Dice(seed);
    let image = RgbaImage::from_fn(16, 16, |_, _| Rgba([(); 4].map(|()| 255 - dice.below(12) as u8)));
    let texture = Arc::new(Texture::new(image, TextureSettings::default()).unwrap());
    let target =
        Target { size: [128, 128], color_space: ColorSpace::Linear, format: Format::Rgba32f, ..Target::default() };
    Frame { target, ..frame_of([card(Material::new(&file("full-state")).with("_MainTex", texture).unwrap(), 2.0)]) }
}

/// SplitMix64, so that a seed means the same frame for good.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: u32) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (((mixed >> 32) * u64::from(bound)) >> 32) as u32
    }

    fn one_in(&mut self, n: u32) -> bool {
        self.below(n) == 0
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(1 << 20) as f32 / (1 << 20) as f32
    }

    fn vector(&mut self, low: f32, high: f32) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.between(low, high)))
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize].clone()
    }

    fn color(&mut self) -> Vec4 {
        self.vector(0.0, 1.0).extend(self.between(0.0, 1.5).min(1.0))
    }

    fn frame(&mut self) -> Frame {
        let target = Target {
            size: [40 + self.below(200), 40 + self.below(140)],
            background: self.color(),
            color_space: self.pick(&[ColorSpace::Gamma, ColorSpace::Gamma, ColorSpace::Linear]),
            format: if self.one_in(5) { self.pick(&[Format::Rgba16f, Format::Rgba32f]) } else { Format::Rgba8 },
            samples: self.pick(&[Samples::One, Samples::One, Samples::Four]),
        };
        let projection = match self.one_in(5) {
            true => Projection::Orthographic { size: self.between(0.6, 1.5) },
            false => Projection::Perspective { fov: self.between(30.0, 100.0) },
        };
        let camera = Camera {
            position: Vec3::NEG_Z * self.between(0.7, 3.0),
            rotation: euler(if self.one_in(2) { self.vector(-15.0, 15.0) } else { Vec3::ZERO }),
            projection,
            near: self.pick(&[0.05, 0.3, 1.0]),
            far: self.pick(&[3.5, 100.0, 1000.0]),
        };
        let mut draws: Vec<Draw> = Vec::new();
        for _ in 0..1 + self.below(6) {
            let scale = self.vector(0.4, 2.0) * Vec3::new(self.pick(&[1.0, 1.0, 1.0, -1.0]), 1.0, 1.0);
            let transform =
                Mat4::from_scale_rotation_translation(scale, euler(self.vector(0.0, 360.0)), self.vector(-0.7, 0.7));
            let mut draw = Draw::new(self.pick(&MESHES), self.material(), transform);
            if let Some(last) = draws.last().filter(|_| self.one_in(6)) {
                (draw.mesh, draw.transform) = (last.mesh.clone(), last.transform);
            }
            draws.push(Draw { scissor: self.one_in(10).then(|| self.rect(target.size)), ..draw });
        }
        let viewport = self.one_in(8).then(|| self.rect(target.size));
        Frame { target, camera, viewport, time: self.between(0.0, 1.0), draws, ..Frame::default() }
    }

    fn rect(&mut self, size: [u32; 2]) -> Rect {
        Rect { origin: size.map(|side| self.below(side / 3)), size: size.map(|side| side / 3 + self.below(side / 3)) }
    }

    fn material(&mut self) -> Material {
        let shader = self.pick(&SHADERS);
        let mut material = Material::new(&shader);
        for property in shader.properties() {
            // Half of the render states keep their defaults, or little would be drawn.
            let mut state = |count| self.one_in(2).then(|| self.below(count) as f32);
            let number = match property.name.trim_start_matches('_') {
                "Cull" => state(3),
                "ZWrite" => state(2),
                "ZTest" | "Comp" | "StencilTest" => state(9),
                "ColorMask" | "ColorWriteMask" => state(16),
                "Src" | "Dst" | "SrcA" | "DstA" | "SrcBlend" | "DstBlend" => state(11),
                "BlendOp" | "Ref" | "StencilRef" | "ReadMask" | "WriteMask" => state(5),
                "OnPass" | "OnFail" | "OnZFail" | "StencilOp" => state(8),
                "Factor" | "Units" => state(3).map(|n| n - 1.0),
                "Scale" => Some(self.between(2.0, 12.0)),
                "DissolveSpeed" | "AlphaFactor" => Some(self.between(0.5, 2.0)),
                _ => Some(self.between(-0.05, 0.5).max(0.0)),
            };
            let value = match property.kind {
                PropertyKind::Texture => {
                    Some(PropertyValue::Texture(self.texture(), self.vector(0.3, 4.0).extend(-0.4)))
                }
                PropertyKind::Color => Some(self.color().into()),
                _ => number.map(PropertyValue::from),
            };
            value.into_iter().for_each(|value| material.set(&property.name, value).unwrap());
        }
        material
    }

    fn texture(&mut self) -> Arc<Texture> {
        let mut side = || if self.one_in(3) { 1 + self.below(100) } else { 4 << self.below(6) };
        let (width, height, cells) = (side(), side(), 2 + self.below(24));
        let noise = RgbaImage::from_fn(cells, cells, |_, _| Rgba([(); 4].map(|()| self.below(256) as u8)));
        let filter = self.pick(&[imageops::Nearest, imageops::Triangle, imageops::Triangle]);
        let image = DynamicImage::from(imageops::resize(&noise, width, height, filter));
        let image = match self.below(10) {
            0 => image.into_rgba16().into(),
            1 => image.into_rgba32f().into(),
            _ => image,
        };
        let sampler = Sampler {
            filter: self.pick(&[Filter::Point, Filter::Bilinear, Filter::Bilinear, Filter::Trilinear]),
            wrap: [(); 2]
                .map(|()| self.pick(&[Wrap::Repeat, Wrap::Repeat, Wrap::Clamp, Wrap::Mirror, Wrap::MirrorOnce])),
        };
        Arc::new(
            Texture::new(image, TextureSettings { sampler, mipmaps: !self.one_in(5), srgb: self.one_in(2) }).unwrap(),
        )
    }
}

/// The seeds in `ABLATE_SEEDS`, written as `FROM..TO`, or else these.
pub fn seeds(default: std::ops::Range<u64>) -> std::ops::Range<u64> {
    let Ok(text) = std::env::var("ABLATE_SEEDS") else { return default };
    let (from, to) = text.split_once("..").unwrap();
    from.parse().unwrap()..to.parse().unwrap()
}

#[test]
fn the_renderers_own_frames_pass() {
    let renderer = Renderer::new();
    assert_accepted(seeds(0..80), |frame| renderer.render(frame).unwrap());
}

/// The far plane cuts a corner off, and a sample lies in the thin triangle between the two new vertices and an old one.
#[test]
fn a_sample_in_a_sliver_of_a_clipped_triangle_passes() {
    let renderer = Renderer::new();
    assert_accepted(654..655, |frame| {
        frame.target.format = Format::Rgba32f;
        renderer.render(frame).unwrap()
    });
}
