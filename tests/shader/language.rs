//! What expressions and statements mean. The expected values are worked out from HLSL's rules.

use std::f32::consts::{E, FRAC_PI_2, FRAC_PI_4, PI};

use crate::stage::*;

#[test]
fn operators_bind_and_convert_as_in_c() {
    assert_values(
        "",
        &[
            ("float4(1 + 2 * 3, 7 / 2, 7 / 2.0, -7 / (int)(2 * one))", [7.0, 3.0, 3.5, -3.0]),
            ("float4(-7 % (int)(3 * one), 7 % -3, -7.5 % (2 * one), 2 - 3 - 4)", [-1.0, 1.0, -1.5, -5.0]),
            ("float4(1 << 2 + 1, 6 & 3 | 8, 6 ^ 3, ~(int)one)", [8.0, 10.0, 5.0, -2.0]),
            ("float4(-8 >> (int)one, 0xfffffff8u >> 28, (uint)one - 2 > 0, (int)one - 2 > 0)", [-4.0, 15.0, 1.0, 0.0]),
            ("float4((int)(-2.7 * one), (uint)(-one), (bool)(0.1 * one), true + true)", [-2.0, 0.0, 1.0, 2.0]),
            ("float4(010, 0x1F, 1.e1, .5h)", [8.0, 31.0, 10.0, 0.5]),
            ("float4(one > 0 ? 1 : 2, !one, one && 0, 0 || one)", [1.0, 0.0, 0.0, 1.0]),
            ("float4(1, 2, 3, 4) * one > 2 ? 10 : float4(5, 6, 7, 8)", [5.0, 6.0, 10.0, 10.0]),
            ("(1, 2, one * 3)", [3.0; 4]),
            ("float4(0.5.xx, 1.xx) + one.rrrr", [1.5, 1.5, 2.0, 2.0]),
        ],
    );
}

#[test]
fn vectors_are_truncated_and_scalars_spread() {
    assert_values(
        "static const float4 v = float4(1, 2, 3, 4); float first(float x) { return x; }",
        &[
            ("float4(v + float2(10, 20), first(v.wzyx), (float)v.yx)", [11.0, 22.0, 4.0, 2.0]),
            ("float4(dot(v, float3(1, 1, one)), lerp(v, float2(3, 4), 0.5), v[(int)one + 1])", [6.0, 2.0, 3.0, 3.0]),
            ("vector<float, 4>(v.ab, (half2)7)", [4.0, 3.0, 7.0, 7.0]),
        ],
    );
    assert_eq!(
        run("", "float4 v = 0; v.zx = float3(1, 2, 3); v.yw.y += 5; v.wzy[2]--; return v;"),
        [2.0, -1.0, 1.0, 5.0]
    );
    assert_eq!(run("", "float4 v = float4(1, 2, 3, 4); v.xy = v.yx; return v;"), [2.0, 1.0, 3.0, 4.0]);
}

#[test]
fn matrices_are_rows() {
    let declarations = "static const float2x2 m = { 1, 2, 3, 4 };
        static const float4x4 big = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 17 };";
    assert_values(
        declarations,
        &[
            ("float4(mul(m, float2(one, 10)), mul(float2(one, 10), m))", [21.0, 43.0, 31.0, 42.0]),
            ("(float4)mul(m, m)", [7.0, 10.0, 15.0, 22.0]),
            ("(float4)(m * m)", [1.0, 4.0, 9.0, 16.0]),
            ("float4(transpose(m)[(int)one], m._21, m._m01)", [2.0, 4.0, 3.0, 2.0]),
            ("(float4)(float2x2)big", [1.0, 2.0, 5.0, 6.0]),
            ("big._m03_m13_m23_m33", [4.0, 8.0, 12.0, 17.0]),
            ("mul(big, float3(one, 0, 1))", [4.0, 12.0, 20.0, 28.0]),
            ("float4(mul((float3x3)big, float4(0, one, 0, 9)), mul(2, 3))", [2.0, 6.0, 10.0, 6.0]),
            (
                "float4(determinant(m), determinant(float3x3(2, 0, 0, 1, 3, 0, 5, 5, 4)), determinant(float4x4(0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 1, 7, 0, 0, 0, 5)), 0)",
                [-2.0, 24.0, -30.0, 0.0],
            ),
        ],
    );
}

#[test]
fn intrinsics_have_their_documented_values() {
    assert_values(
        "",
        &[
            ("float4(round(2.5 * one), ceil(-1.5), trunc(-1.5), frac(-0.25 * one))", [2.0, -1.0, -1.0, 0.75]),
            (
                "float4(step(one, 1), smoothstep(0, 4, one), sign(-3 * one) / 2, clamp(5, 0, 3 * one))",
                [1.0, 0.15625, 0.0, 3.0],
            ),
            (
                "float4(saturate((one - 1) / 0), max((one - 1) / 0, 2), isnan(sqrt(-one)), isinf(one / 0))",
                [0.0, 2.0, 1.0, 1.0],
            ),
            (
                "float4(pow(-3 * one, 2), pow(-2 * one, -3), pow(9 * one, 0.5), isnan(pow(-one, 2.5)))",
                [9.0, -0.125, 3.0, 1.0],
            ),
            ("float4(exp(one), log10(1000 * one), ldexp(3, 2 * one), rcp(4 * one))", [E, 3.0, 12.0, 0.25]),
            (
                "float4(asin(0.5 * one), acos(0.5 * one), atan2(one, -1), radians(90 * one))",
                // The first two are as far from π/6 and π/3 as on Direct3D.
                [0.523_645, 1.047_151, PI - FRAC_PI_4, FRAC_PI_2],
            ),
            ("float4(sinh(one), cosh(one), tanh(one), tanh(100 * one))", [1.1752012, 1.5430806, 0.7615942, 1.0]),
            (
                "float4(length(float2(3, 4 * one)), distance(one, -2), normalize(float2(0, -5 * one)))",
                [5.0, 3.0, 0.0, -1.0],
            ),
            ("float4(cross(float3(one, 0, 0), float3(0, 1, 0)), mad(2, 3, one))", [0.0, 0.0, 1.0, 7.0]),
            (
                "float4(reflect(float2(1, -one), float2(0, 1)), refract(float2(0.6, -0.8), float2(0, one), 4 / 3.0))",
                [1.0, 1.0, 0.8, -0.6],
            ),
            (
                "float4(any(float2(0, one)), all(float2(0, one)), faceforward(float2(1, 2), one.xx, 1))",
                [1.0, 0.0, -1.0, -2.0],
            ),
            ("lit(0.5, 0.5 * one, 3)", [1.0, 0.5, 0.125, 1.0]),
            (
                "float4(countbits(0xf0f1 * (uint)one), reversebits(0x60000000u), firstbithigh(40u), firstbitlow(40u))",
                [9.0, 6.0, 5.0, 3.0],
            ),
            (
                "float4(asuint(one) >> 23, asfloat(0x40400000), f32tof16(-2 * one), f16tof32(0x3e00))",
                [127.0, 3.0, 49152.0, 1.5],
            ),
        ],
    );
    assert_near(
        run("", "float4 r; sincos(0, r.x, r.y); r.z = modf(-2.25 * one, r.w); return r;"),
        [0.0, 1.0, -0.25, -2.0],
        "outputs",
    );
    assert_eq!(run("", "float e; float m = frexp(12 * one, e); return float4(m, e, 0, 0);"), [0.75, 4.0, 0.0, 0.0]);
}

#[test]
fn functions_overload_and_copy_their_arguments() {
    let declarations = "
        float kind(float x) { return 1; } float kind(int x) { return 2; } float kind(float3 x) { return 3; }
        float scaled(float x, float by = 10);
        float scaled(float x, float by) { x *= by; return x; }
        void split(float2 v, out float low, inout int high) { low = v.x; high += v.y; }
        float2 lerp(float2 v) { return lerp(v.x, v.y, 0.5); }";
    assert_values(
        declarations,
        &[
            ("float4(kind(one), kind(1), kind(one.xxx), kind(one.xxxx))", [1.0, 2.0, 3.0, 3.0]),
            ("float4(scaled(one), scaled(one, 2), one, lerp(float2(2, 4)).x)", [10.0, 2.0, 1.0, 3.0]),
        ],
    );
    assert_eq!(
        run(declarations, "float4 v = 1.5; split(float2(7, 2), v.w, v[(int)one]); return v;"),
        [1.5, 3.0, 1.5, 7.0]
    );
}

#[test]
fn structs_and_arrays_are_values() {
    let declarations = "
        struct Inner { float2 v; int n; };
        typedef struct { Inner items[2]; bool flag; } Outer;
        static const int N = 2;
        static const float table[][N] = { { 1, 2 }, { 3, 4 }, 5, 6 };
        float sum(float values[N * 2]) { return values[0] + values[3]; }";
    let body = "
        Outer a = (Outer)1, b = a;
        b.items[(int)one].v.y = 9;
        Inner c = { 0.5, 1.5, 2.5 };
        float values[4] = { float3(1, 2, 3), 4 };
        return float4(a.items[1].v.y + b.items[1].v.y, c.n, table[2 * (int)one][1] + table.Length, sum(values));";
    assert_eq!(run(declarations, body), [10.0, 2.0, 9.0, 5.0]);
    assert_eq!(
        run(declarations, "float a[2] = { 1, 2 }; a[5 * (int)one] = 7; return float4(a, a[-(int)one], 0);"),
        [1.0, 2.0, 0.0, 0.0]
    );
}

#[test]
fn a_variable_may_have_the_name_of_its_type() {
    assert_eq!(run("struct v2f { float x; };", "v2f v2f = (v2f)3; return (v2f).x;"), [3.0; 4]);
}

#[test]
fn variables_follow_fxc() {
    // Without `static`, a global is a uniform, whatever it is initialised to.
    let declarations =
        "const float unset = 3; static float twice = 2; float _Amount; float next() { static int n = 10; return n++; }";
    assert_eq!(
        run(declarations, "float blank; _Amount *= twice; next(); return float4(unset, blank, _Amount, next());"),
        [0.0, 0.0, 0.5, 11.0]
    );
    let body = "
        for (int i = 0; i < 3; i++);
        float after = i, length = length(float2(3, 4)), sample = 1, point = 2;
        for (int i = 7; i < 8; i++) { float after = after + 1; sample = after; }
        return float4(after, i, length, sample + point);";
    assert_eq!(run("", body), [3.0, 8.0, 5.0, 6.0]);
    assert_eq!(
        run("", "int n = 0; bool b = false && ++n; float f = one ? n++ : n++; return float4(n, b, f, 0);"),
        [3.0, 0.0, 1.0, 0.0]
    );
}

/// The red of each of eight pixels in a row, where `n` is the column.
fn row(declarations: &str, body: &str) -> Vec<f32> {
    draw(&with_body(declarations, &format!("int n = pixel.x; {body}")), [8, 1]).iter().map(|pixel| pixel[0]).collect()
}

#[test]
fn lanes_take_their_own_branches() {
    assert_eq!(
        row("", "if (n < 2) return 1; else if (n & 1) n *= 10; if (n == 50) discard; return n;"),
        [1.0, 1.0, 2.0, 30.0, 4.0, -7.0, 6.0, 70.0]
    );
    assert_eq!(
        row("void cut(float x) { clip(float2(1, x)); }", "if (n > 3) cut(n - 6); return 0;"),
        [0.0, 0.0, 0.0, 0.0, -7.0, -7.0, 0.0, 0.0]
    );
    let body = "float r = 0; switch (n) { case 1: r += 11; break; case 2: case 3: r += 10; break; default: r = 5; break; case 6: return 66; } return r;";
    assert_eq!(row("", body), [5.0, 11.0, 10.0, 10.0, 5.0, 5.0, 66.0, 5.0]);
}

#[test]
fn lanes_run_their_own_iterations() {
    let collatz =
        "int steps(int n) { for (int i = 0; ; i++) { if (n == 1) return i; n = n % 2 ? 3 * n + 1 : n / 2; } }";
    assert_eq!(row(collatz, "return steps(n + 1);"), [0.0, 1.0, 7.0, 2.0, 5.0, 8.0, 16.0, 3.0]);
    let odd_sum = "int sum = 0, i = 0; [loop] while (true) { if (++i > n) break; if (i % 2 == 0) continue; sum += i; } return sum;";
    assert_eq!(row("", odd_sum), [0.0, 1.0, 1.0, 4.0, 4.0, 9.0, 9.0, 16.0]);
    assert_eq!(
        row("", "int count = 0; do { count++; n -= 3; } while (n > 0); return count;"),
        [1.0, 1.0, 1.0, 1.0, 2.0, 2.0, 2.0, 3.0]
    );
}

#[test]
fn a_long_loop_goes_on_where_unrolling_stops() {
    assert_eq!(
        run("", "int sum = 0; for (int i = 1; i <= 20000; i++) sum += i % 2 * (int)one; return sum;"),
        [10000.0; 4]
    );
}

#[test]
fn derivatives_run_right_and_down() {
    let text = with_body(
        "",
        "float v = 2 * pixel.x - 3 * pixel.y; if (pixel.x < 1) discard; return float4(ddx(v), ddy(v), fwidth(v), ddx_fine(pixel.x * pixel.y));",
    );
    assert_eq!(draw(&text, [2, 2])[3], [2.0, -3.0, 5.0, 1.5]);
}

#[test]
fn unroll_with_a_count_ends_its_loop() {
    let body = "float4 r = 0;
        [unroll(3)] for (int i = 0; i < 10; i++) r.x++;
        [unroll(3)] while (r.y < 10 * one) r.y++;
        [unroll(3)] do r.z++; while (true);
        [unroll(8)] for (i = 0; i < 2 * one; i++) { r.w++; continue; }
        return r;";
    assert_eq!(run("", body), [3.0, 3.0, 3.0, 2.0]);
}

#[test]
fn overloads_are_ranked_as_in_fxc() {
    let declarations = "float p(int x) { return 1; } float p(double2 x) { return 2; }
        float q(double x) { return 1; } float q(float2 x) { return 2; }
        float r(min16int x) { return 1; } float r(uint x) { return 2; }
        float2 min(float2 a, float2 b) { return a * b + min(a.x, b.x); }";
    assert_values(
        declarations,
        &[("float4(p(one), q(one), r((int)one), 0)", [2.0, 2.0, 2.0, 0.0]), ("min(3, 4 * one).xyxy", [15.0; 4])],
    );
}

#[test]
fn odd_corners_have_the_values_of_fxc() {
    assert_values(
        "",
        &[
            (
                "float4(4000000000, 4000000000u, 0xf0000000, determinant(7 * one))",
                [-294967296.0, 4e9, 4026531840.0, 7.0],
            ),
            (
                "float4(3000000000 + 3000000000, (1 + 2000000000 + 2000000000) < 0, 0, 0)",
                [-2147483648.0, 1.0, 0.0, 0.0],
            ),
            ("(int4)firstbithigh((int4)(one * int4(-1, -20, 20, 0)))", [-1.0, 4.0, 4.0, -1.0]),
            ("(float4(1, 0, 0, 1) ? float1x4(1, 2, 3, 4) : one)[0]", [1.0, 1.0, 1.0, 4.0]),
            ("(float2(1, one) + float4x1(1, 2, 3, 4)).xyxy", [2.0, 3.0, 2.0, 3.0]),
        ],
    );
    assert_eq!(run("", "float nan = (one - 1) / (one - 1); return float4(!(nan < 1), !(nan >= 1), 0, 0);"), [0.0; 4]);
}

#[test]
fn a_cast_can_be_assigned_to() {
    let declarations = "void fill(out float2 x) { x = 7.5; } struct S { float2 a; float b[2]; };";
    assert_eq!(run(declarations, "float4 p = one; (float2)p = 5; (float)p += 1; return p;"), [6.0, 5.0, 1.0, 1.0]);
    assert_eq!(run(declarations, "float4 p = one; fill((int2)p.zw); return p;"), [1.0, 1.0, 7.0, 7.0]);
    assert_eq!(run(declarations, "float f[4] = { 1, 2, 3, 4 }; S s = f; return (float4)s;"), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn structs_have_methods_and_names_have_namespaces() {
    let declarations = "namespace Outer { static const float k = 10; namespace Inner { float f() { return k; } } }
        struct Counter {
            void add(float step) { total += step * Outer::Inner::f(); }
            float twice() { add(total); return this.total; }
            static float unit() { return 1; }
            float later();
            float total;
        };
        float Counter::later() { return total + unit(); }
        class Child : Counter { float own; };
        Counter made() { Counter c = { 4 }; return c; }
        half never_called() { }";
    let body = "Child c = (Child)0; c.add(one); return float4(c.twice(), c.total, made().later(), Counter::unit());";
    assert_eq!(run(declarations, body), [110.0, 110.0, 5.0, 1.0]);
}

#[test]
fn slips_that_fxc_refuses_are_refused() {
    for (code, part) in [
        ("float f(int n) { switch (n) { case 0: n++; case 1: break; } return n; }", "falls through"),
        ("float f(int n) { switch (n) { case 0: break; default: n++; } return n; }", "falls through"),
        ("float f(int n) { for (;;) switch (n) { case 0: continue; } return n; }", "`continue`"),
        ("float f(int n) { [loop] [unroll(2)] while (n) n--; return n; }", "`[unroll]` cannot follow `[loop]`"),
        ("float f(int n) { [branch] [flatten] if (n) n--; return n; }", "`[flatten]` cannot follow"),
        ("float f(int n) { if (n) return 1; }", "on every path"),
        ("float f(int n) { const float x; return x; }", "needs a value"),
        ("float f(int n) { return n / 0; }", "by zero"),
        ("float f(int n, int n) { return n; }", "declared twice"),
        ("float f(int n = 1, int m) { return n; }", "needs a default"),
    ] {
        assert_fails(&with_body(code, "return f(one);"), 2, &[part]);
    }
}
