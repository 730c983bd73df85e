//! No shader hangs the compiler or overflows the stack of a thread that calls it.

use ablate::{Material, Renderer};

use crate::stage::*;

/// Compiles on a stack of the size that rayon's threads have.
#[track_caller]
fn assert_refused(text: String, part: &str) {
    let compiling = std::thread::Builder::new().stack_size(2 << 20).spawn(move || compile(&text)).unwrap();
    let error = compiling.join().unwrap().expect_err(part);
    assert!(error.message().contains(part) && error.location().is_some(), "{}", error.message());
}

/// Lines 1 to `count` of `template`, where `N` is the line's number and `P` that of the previous.
fn chain(count: usize, template: &str) -> String {
    (1..=count).map(|n| template.replace('N', &n.to_string()).replace('P', &(n - 1).to_string()) + "\n").collect()
}

#[test]
fn nesting_is_limited() {
    let nest = |open: &str, inner: &str, close: &str| open.repeat(20_000) + inner + &close.repeat(20_000);
    for body in [
        nest("(", "1", ")"),
        nest("{", "", "}"),
        nest("-", "1", ""),
        nest("abs(", "1", ")"),
        nest("if (one) ", "", ""),
        nest("one ? 1 : ", "1", ""),
        nest("one = ", "1", ""),
        format!("float a{}", nest("[1]", "", "")),
    ] {
        assert_refused(with_body("", &format!("{body}; return 1;")), "may nest 256 deep");
    }
    assert_refused(with_body(&format!("#if {}\n#endif", nest("(", "1", ")")), "return 1;"), "may nest 256 deep");
    assert_refused(
        with_body("#define F(x) x", &format!("return {}1{};", "F(".repeat(300), ")".repeat(300))),
        "macros may nest",
    );
    assert_refused(
        with_body(&format!("struct s0 {{ float x; }};\n{}", chain(300, "struct sN { sP x; };")), "return 1;"),
        "types may nest",
    );
    assert_refused(format!("Shader \"A\" {{ {} }}", nest("Category {", "", "}")), "may nest 256 deep");
    for operator in [" + one", ".x", ", one"] {
        assert_refused(with_body("", &format!("return one{};", operator.repeat(20_000))), "2048 operators in a chain");
    }
}

#[test]
fn the_deepest_shaders_within_the_limits_compile() {
    assert_eq!(run("", &format!("return {}one{};", "abs(".repeat(250), ")".repeat(250))), [1.0; 4]);
    assert_eq!(run("", &format!("return one{};", " + one".repeat(2000))), [2001.0; 4]);
    let calls = format!("float f0(float x) {{ return x; }}\n{}", chain(250, "float fN(float x) { return fP(x) + 1; }"));
    assert_eq!(run(&calls, "return f250(one);"), [251.0; 4]);
}

#[test]
fn growth_is_limited() {
    assert_refused(with_body(&format!("#define m0 1\n{}", chain(40, "#define mN mP mP")), "return m40;"), "tokens");
    assert_refused(
        with_body("#define G(x) x##x\n#define F(x) G(x)", &format!("return {}a{};", "F(".repeat(60), ")".repeat(60))),
        "tokens",
    );
    let functions = |first: &str, count, next: &str| {
        format!(
            "float f0(float x) {{ return {first}; }}\n{}",
            chain(count, &format!("float fN(float x) {{ return {next}; }}"))
        )
    };
    assert_refused(with_body(&functions("x * x + 1", 40, "fP(fP(x))"), "return f40(one);"), "200000 operations");
    assert_refused(with_body(&functions("x", 40, "fP(fP(x))"), "return f40(one);"), "steps to compile");
    assert_refused(with_body(&functions("x", 300, "fP(x)"), "return f300(one);"), "calls may nest");
    assert_refused(
        with_body(&functions("x", 9, &format!("fP(x){}", " + x".repeat(1000))), "return f9(one);"),
        "through all calls",
    );
    let empty = format!("struct s0 {{ }};\n{}", chain(80, "struct sN { sP a, b; };"));
    assert_refused(with_body(&empty, "return 1;"), "may hold 65536 numbers");
    assert_refused(format!("Shader \"A\" {{ Cull [{}] }}", "x".repeat(5000)), "4096 bytes");
    assert_refused(with_body("float a[60000][60000];", "return 1;"), "may hold 65536 numbers");
    assert_refused(format!("Shader \"A\" {{ SubShader {{ {} }} }}", "Pass { }".repeat(3000)), "2048");
}

#[test]
fn a_loop_that_never_ends_is_reported_with_its_line() {
    for body in ["while (true) one++;", "while (one > 0) one *= 2;", "for (;;) for (;;) one++;"] {
        let shader = compile(&with_body("", &format!("{body} return one;"))).unwrap();
        let error = Renderer::new().render(&frame(Material::new(&shader), [64, 64])).expect_err(body);
        assert!(error.message().contains("Test.shader:4: this loop does not end"), "{error}");
    }
}

#[test]
fn a_loop_that_never_ends_is_reported_even_if_nothing_uses_its_result() {
    let shader = compile(&with_body("", "while (true) one++; return 1;")).unwrap();
    let error = Renderer::new().render(&frame(Material::new(&shader), [4, 4])).unwrap_err();
    assert!(error.message().contains("this loop does not end"), "{error}");
}

#[test]
fn a_loop_need_not_end_for_a_discarded_fragment() {
    // Each quad has a column that breaks out at once, and one that is discarded and would loop for ever.
    let program = "float4 vert(float4 p : POSITION) : SV_POSITION { return UnityObjectToClipPos(p); }
        float4 frag(float4 p : SV_POSITION) : SV_Target {
            for (float x = p.x % 2; x > 1; x++) if (x > 9) discard;
            return 1;
        }";
    let frame = frame(Material::new(&compile(&with_program(program)).unwrap()), [4, 1]);
    assert_eq!(pixels(&frame).iter().map(|pixel| pixel[0] == 1.0).collect::<Vec<_>>(), [true, false, true, false]);
    assert_eq!(ablate::render_reference(&frame).unwrap().color, Renderer::new().render(&frame).unwrap());
}
