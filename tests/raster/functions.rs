//! HLSL's functions: near their true values, and the same bits in every back end.

use ablate::image::Rgba32FImage;
use ablate::math::{Domain, Float, Float4, Int, Scalar, Vector};
use ablate::*;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::seeded;
use crate::stage::{covered, draw, floats, material};
use crate::strategies::wild;

fn float(value: f32) -> Float<Scalar> {
    value.into()
}

fn int(value: i32) -> Int<Scalar> {
    value.into()
}

/// The largest error over `from..=to`, relative where the true value is above 1.
fn worst_error(from: f32, to: f32, ours: fn(Float<Scalar>) -> Float<Scalar>, exact: fn(f64) -> f64) -> f64 {
    let error = |x: f32| (f64::from(ours(float(x)).get()) - exact(x.into())).abs() / exact(x.into()).abs().max(1.0);
    (0..=20_000).map(|n| error(from + (to - from) * (n as f32 / 20_000.0))).max_by(f64::total_cmp).unwrap()
}

#[test]
fn transcendentals_are_within_a_few_rounding_steps() {
    for (name, error) in [
        ("sin", worst_error(-1000.0, 1000.0, Float::sin, f64::sin)),
        ("cos", worst_error(-1000.0, 1000.0, Float::cos, f64::cos)),
        ("exp2", worst_error(-126.0, 127.0, Float::exp2, f64::exp2)),
        ("log2", worst_error(0.001, 4.0, Float::log2, f64::log2)),
        ("log2 of large numbers", worst_error(1.0, 1e38, Float::log2, f64::log2)),
        ("atan", worst_error(-40.0, 40.0, Float::atan, f64::atan)),
        ("asin", worst_error(-1.0, 1.0, Float::asin, f64::asin)),
        ("acos", worst_error(-1.0, 1.0, Float::acos, f64::acos)),
        ("atan2", worst_error(-3.0, 3.0, |y| y.atan2(-0.7), |y| y.atan2(-0.7))),
    ] {
        assert!(error < 3e-7, "{name} is off by {error}");
    }
}

#[test]
fn special_values_are_direct3d_s() {
    const INFINITY: f32 = f32::INFINITY;
    let nan = float(f32::NAN);
    for (found, expected) in [
        (nan.saturate(), 0.0),
        (float(-0.0).saturate(), 0.0),
        (nan.min(2.0), 2.0),
        (float(2.0).min(nan), 2.0),
        (nan.max(2.0), 2.0),
        (float(2.0).max(nan), 2.0),
        (float(0.0).sign(), 0.0),
        (float(-0.25).frac(), 0.75),
        (float(-1e-20).frac(), 1f32.next_down()),
        (float(-1.5).trunc(), -1.0),
        (float(2.5).round(), 2.0),
        (float(-5.5).fmod(2.0), -1.5),
        (float(0.0).sin(), 0.0),
        (float(0.0).cos(), 1.0),
        (float(0.0).exp2(), 1.0),
        (float(-3.0).exp2(), 0.125),
        (float(128.0).exp2(), INFINITY),
        (float(-INFINITY).exp2(), 0.0),
        (float(1.0).log2(), 0.0),
        (float(0.0).log2(), -INFINITY),
        (float(INFINITY).log2(), INFINITY),
        (float(0.0).pow(2.5), 0.0),
        (float(1.0).pow(2.5), 1.0),
    ] {
        assert_eq!(found.get().to_bits(), f32::to_bits(expected), "{} is not {expected}", found.get());
    }
    for found in [float(-1.0).log2(), nan.log2(), nan.exp2(), float(INFINITY).sin(), nan.frac(), float(-2.0).pow(2.0)] {
        assert!(found.get().is_nan(), "{}", found.get());
    }
}

fn word() -> impl Strategy<Value = u32> {
    (any::<u32>(), 0..32u32, any::<bool>())
        .prop_map(|(bits, shift, flip)| if flip { !(bits >> shift) } else { bits >> shift })
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn conversions_are_rust_s(x in wild(), n in word()) {
        prop_assert_eq!(float(x).to_int().get(), x as i32);
        prop_assert_eq!(float(x).to_uint().get() as u32, x as u32);
        prop_assert_eq!(int(n as i32).unsigned_to_float().get(), n as f32);
    }

    #[test]
    fn integer_division_is_exact(n in word(), d in word(), near_multiple in any::<bool>()) {
        let n = if near_multiple && d != 0 { (n - n % d).wrapping_sub(n & 1) } else { n };
        prop_assert_eq!(int(n as i32).unsigned_div(d as i32).get() as u32, n.checked_div(d).unwrap_or(u32::MAX));
        if d != 0 {
            prop_assert_eq!((int(n as i32) / int(d as i32)).get(), (n as i32).wrapping_div(d as i32));
        }
    }

    #[test]
    fn sines_stay_in_range(x in wild()) {
        prop_assert!(!x.is_finite() || float(x).sin().get().abs() <= 1.0 && float(x).cos().get().abs() <= 1.0);
    }
}

/// Applies every operation to a texel, and gives the four results from the `.0`th on. All are
/// computed together for the last group, which needs more registers than any CPU has.
struct Everything(usize);

impl Everything {
    const GROUPS: usize = 11;
    /// Which of the results it is.
    const LERP: usize = 15;

    fn results<D: Domain>([a, b, c, d]: [Float<D>; 4]) -> [Float<D>; 4 * Self::GROUPS] {
        let (i, j) = (a.asint(), b.asint());
        let masks =
            [a.lt(b), a.le(c), a.equals(d), b.differs(c), i.lt(j), i.equals(j), i.unsigned_lt(j), c.isnan(), d.gt(0.5)];
        let any = masks.iter().zip(masks.iter().rev()).fold(masks[0], |sum, (&x, &y)| (sum & x) | !(sum | y));
        let ints = [
            i + j,
            i - j,
            i * j,
            i & j,
            i | j,
            i ^ j,
            i << j,
            i >> j,
            i.unsigned_shr(j),
            i.min(j),
            i.max(j),
            i / j,
            c.to_int(),
            c.to_uint(),
            (i << 3) ^ (j >> 5),
        ];
        let floats = [
            [
                a + b,
                a - b,
                a * b,
                a / b,
                a.sqrt(),
                a.floor(),
                a.round(),
                a.ceil(),
                a.trunc(),
                a.frac(),
                -a,
                a.abs(),
                a.min(b),
                a.max(b),
            ],
            [
                a.saturate(),
                a.lerp(b, c),
                a.rsqrt(),
                a.exp2(),
                a.log2(),
                a.sin(),
                a.cos(),
                a.atan2(b),
                a.sign(),
                a.fmod(b),
                i.to_float(),
                i.unsigned_to_float(),
                any.select(c, d),
                masks[3].select(a, b),
            ],
        ];
        // Both halves of an integer are kept apart, since a float would lose its low bits.
        let mixed = ints.map(|n| (n ^ n.unsigned_shr(16)) & 0xffff).map(Int::to_float);
        let all: Vec<_> = floats.as_flattened().iter().copied().chain(mixed).collect();
        let sum = all.iter().zip(all.iter().rev()).fold(Int::from(0), |sum, (x, y)| (sum * 31 + x.asint()) ^ y.asint());
        std::array::from_fn(|n| all.get(n).copied().unwrap_or((sum & 0xff_ffff).to_float()))
    }
}

impl Kernel for Everything {
    fn name(&self) -> &str {
        "everything"
    }

    fn properties(&self) -> Vec<Property> {
        vec![Property::texture("_Operands", "white")]
    }

    fn fragment<D: Domain>(&self, f: &Fragment<D>) -> Float4<D> {
        let results = Self::results(f.sample("_Operands", f.uv()).0);
        Vector(std::array::from_fn(|n| results[4 * self.0 + n]))
    }
}

/// Draws `kernel` with every back end, a pixel for each four of `operands`, which fill rows of 32.
fn apply(kernel: &impl Kernel, operands: &[f32]) -> Vec<[f32; 4]> {
    let sampler = Sampler { filter: Filter::Point, ..Sampler::default() };
    let size = [32, operands.len() as u32 / 128];
    let image = Rgba32FImage::from_raw(size[0], size[1], operands.to_vec()).unwrap();
    let texture = Texture::new(image, TextureSettings { sampler, mipmaps: false, srgb: false }).unwrap();
    floats(draw(&covered(size, material(kernel).with("_Operands", std::sync::Arc::new(texture)).unwrap())))
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn every_operation_has_the_same_bits_in_every_back_end(operands in vec(wild(), 4 * 32 * 32).no_shrink()) {
        for group in 0..Everything::GROUPS {
            apply(&Everything(group), &operands);
        }
    }
}

/// Each exact result lies so near half way between two floats that rounding it to a double first gives the wrong one.
#[test]
fn lerp_rounds_its_product_and_sum_once() {
    let through_double = |[a, b, t]: [f32; 3]| (f64::from(b - a) * f64::from(t) + f64::from(a)) as f32;
    let once = |[a, b, t]: [f32; 3]| (b - a).mul_add(t, a);
    let near_ties = (1..1 << 23).map(|n| 1.0 + n as f32 * f32::EPSILON).map(|a| [a, 0.0, 0.5 * f32::EPSILON / a]);
    let hard: Vec<_> = near_ties.filter(|&case| through_double(case) != once(case)).take(32).collect();
    assert_eq!(hard.len(), 32);
    let operands: Vec<_> = hard.iter().flat_map(|&[a, b, t]| [a, b, t, 0.0]).collect();
    for (&case, results) in hard.iter().zip(apply(&Everything(Everything::LERP / 4), &operands)) {
        assert_eq!(results[Everything::LERP % 4], once(case));
    }
}

/// A chain of the operations that generated code fuses. Each step is an operation, and how far back its operands are.
struct RandomProgram(Vec<(u8, [usize; 2])>);

impl Kernel for RandomProgram {
    fn name(&self) -> &str {
        "tangle"
    }

    fn properties(&self) -> Vec<Property> {
        vec![Property::texture("_Operands", "white"), Property::float("_Uniform", 0.3)]
    }

    fn fragment<D: Domain>(&self, f: &Fragment<D>) -> Float4<D> {
        const MASKS: [u32; 6] = [0xff, 0xff00, 0x00ff_00ff, 0xffff_0000, 0xff00_00ff, 0x7f0];
        let texel = f.sample("_Operands", f.uv()).0;
        let mut words: Vec<_> = [f.float("_Uniform"), 1.0.into()].into_iter().chain(texel).map(Float::asint).collect();
        let mut truths = vec![f.float("_Uniform").gt(0.0), texel[0].lt(texel[1])];
        for &(op, [near, far]) in &self.0 {
            let [i, j] = [near, far].map(|back| words[words.len() - 1 - back]);
            let [p, q] = [near, far].map(|back| truths[truths.len() - 1 - back % 2]);
            let ([x, y], bytes) = ([i, j].map(Int::asfloat), 8 * (far as i32 % 4));
            match op {
                0 => words.push(i << bytes),
                1 => words.push(i.unsigned_shr(bytes)),
                2 => words.push(i & MASKS[far] as i32),
                3 => words.push(i & j),
                4 => words.push(i | j),
                5 => words.push(i ^ j),
                6 => words.push(x.saturate().asint()),
                7 => words.push(p.select(i + 1, j)),
                8 => truths.push([x.lt(y), x.le(y), x.equals(y), x.differs(y)][(near + far) % 4]),
                9 => truths.push(!(i & j).equals(0)),
                10 => truths.push(!p),
                _ => truths.push(p & q),
            }
        }
        let [p, q] = [1, 2].map(|back| truths[truths.len() - back].to_float());
        let word = words[words.len() - 1] + words[words.len() - 3];
        Vector([(word & 0xffff).to_float(), word.unsigned_shr(16).to_float(), p, q])
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn fused_operations_keep_every_bit(
        steps in vec((0..12u8, [0..2usize, 0..6]), 1..14),
        operands in vec(wild(), 4 * 32).no_shrink(),
    ) {
        apply(&RandomProgram(steps), &operands);
    }
}
