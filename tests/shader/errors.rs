//! Faults are reported where they are, and what is not supported is refused by name.

use crate::stage::*;

#[test]
fn an_error_reads_like_rustcs() {
    let error =
        compile(&with_body("float edgeWidth;\nfloat band(float x) { return x / edgeWdith; }", "return band(1);"))
            .unwrap_err();
    let wanted = "\
error: `edgeWdith` is not declared
 --> Test.shader:3:34
  |
3 | float band(float x) { return x / edgeWdith; }
  |                                  ^^^^^^^^^
  |
  = help: did you mean `edgeWidth`?";
    assert_eq!(error.to_string(), wanted);
}

#[test]
fn slips_in_shaderlab_get_a_suggestion() {
    for (body, parts) in [
        ("Propertise { }", ["`Propertise`", "did you mean `Properties`?"]),
        ("Properties { _A (\"\", Colour) = (1, 1, 1, 1) }", ["a property's type", "did you mean `Color`?"]),
        (
            "SubShader { Pass { Blend SrcAlpha OneMinusAlpha } }",
            ["`OneMinusAlpha`", "did you mean `OneMinusSrcAlpha`?"],
        ),
        ("SubShader { Pass { ZWirte Off } }", ["`ZWirte`", "did you mean `ZWrite`?"]),
        ("SubShader { Pass { Stencil { Ref 300 } } }", ["300", "0 to 255"]),
        (
            "SubShader { Pass { Tags { \"LightMode\" = \"FowardBase\" } } }",
            ["no pass that is drawn", "did you mean `ForwardBase`?"],
        ),
        ("SubShader { Pass { CGPROGRAM } }", ["`CGPROGRAM`", "has no `ENDCG`"]),
    ] {
        assert_fails(&format!("Shader \"A\" {{\n{body}\n}}"), 2, &parts);
    }
    assert_fails("", 1, &["expected `Shader`"]);
}

#[test]
fn faults_in_hlsl_name_their_line() {
    for (declarations, part) in [
        ("float f() { return _Amount; }", "declared again in the program: `float _Amount;`"),
        ("float2 f() { return _MainTex_ST.xy; }", "`float4 _MainTex_ST;`"),
        ("#include \"UnigytCG.cginc\"", "did you mean `UnityCG.cginc`?"),
        ("struct A { float x; }\nstruct B { float y; };", "expected `;` after this struct"),
        ("float f() { float x = 1\nreturn x; }", "expected `;` after `1`"),
        ("float4 f() { return float3(1, 2, 3); }", "cannot convert `float3` to `float4`"),
        ("float4 f() { return float4(1, 2, 3); }", "takes 4 numbers, not 3"),
        ("float f(float2 v) { return v.z; }", "`float2` has no member `z`"),
        ("struct A { float color; }; float f(A a) { return a.colour; }", "did you mean `color`?"),
        ("float f() { return satruate(1); }", "did you mean `saturate`?"),
        ("float f() { return lerp(1, 2); }", "`lerp` cannot take (int, int)"),
        ("float f() { return 1.5 & 1; }", "`&` cannot take (float, int)"),
        ("float f() { const float x = _Time.y; return x++; }", "not `const`"),
        ("float f() { float x; float x; return x; }", "`x` is declared twice"),
        ("float f(float2 v) { if (v > 0) return 1; return 0; }", "must be a scalar"),
        ("float f() { float a[2]; return a[2]; }", "outside `float[2]`"),
        ("void f() { if (false) { float x = nothing; } }", "`nothing` is not declared"),
        ("#if 1", "has no `#endif`"),
        ("#defien A", "did you mean `define`?"),
        ("#error stop here", "stop here"),
        ("float x；", "found `；`"),
    ] {
        assert_fails(&with_body(declarations, "return 1;"), 2, &[part]);
    }
    assert_fails(&with_body("float f(float x) { return f(x); }", "return f(1);"), 2, &["calls itself"]);
    assert_fails(&with_body("", "return UnityObjectToViewPos(0).x;"), 4, &["Unity declares it in \"UnityCG.cginc\""]);
    assert_fails(&with_body("", "return 1;").replace("fragment frag", "fragment frga"), 6, &["did you mean `frag`?"]);
}

#[test]
fn stages_must_fit_together() {
    let vert = "float4 vert(float4 p : POSITION) : SV_POSITION { return p; }";
    assert_fails(&with_program(&format!("{vert}\nfloat4 frag() {{ return 1; }}")), 3, &["`frag` has no semantic"]);
    assert_fails(
        &with_program(&format!("{vert}\nfloat4 frag(float4 uv : TEXCOORD2) : COLOR {{ return uv; }}")),
        3,
        &["gives no `TEXCOORD2`"],
    );
    let frag = "float4 frag() : COLOR { return 1; }";
    assert_fails(&with_program(&format!("void vert() {{ }}\n{frag}")), 2, &["`SV_POSITION`"]);
    assert_fails(
        &with_program(&format!("sampler2D s; float4 vert() : POSITION {{ return tex2D(s, 0); }}\n{frag}")),
        2,
        &["`tex2Dlod`"],
    );
}

#[test]
fn an_error_in_a_macro_shows_where_it_is_used() {
    assert_fails(
        &with_body("#define HALF(x) ((x) / tow)", "return HALF(1);"),
        2,
        &["`tow`", "in this macro", "Test.shader:4"],
    );
    assert_fails(
        &with_body("#include \"UnityCG.cginc\"", "return TRANSFORM_TEX(pixel, _MainTex).x;"),
        4,
        &["`_MainTex_ST` is not declared"],
    );
}

#[test]
fn unsupported_features_are_refused_by_name() {
    for (body, feature) in [
        ("Pass { Conservative On }", "conservative rasterization"),
        ("Pass { BlendOp LogicalXor }", "blend operations"),
        ("Pass { GLSLPROGRAM ENDGLSL }", "GLSLPROGRAM"),
    ] {
        assert_fails(&format!("Shader \"A\" {{ SubShader {{\n{body} }} }}"), 2, &["not supported", feature]);
    }
    for (declarations, feature) in [
        ("#pragma geometry geom\nfloat4 read() { return 1; }", "geometry stages"),
        (
            "sampler2D _CameraGBufferTexture0; float4 read() { return tex2D(_CameraGBufferTexture0, 0); }",
            "the camera's buffers",
        ),
        ("TextureCubeArray _Sky; float4 read() { return _Sky.Load(0); }", "cube map arrays"),
        ("StructuredBuffer<float4> _Data; float4 read() { return _Data[0]; }", "buffers"),
    ] {
        assert_fails(&with_body(declarations, "return read();"), 2, &["not supported", feature]);
    }
    let coverage =
        with_body("", "return 1;").replace("pixel : SV_POSITION", "pixel : SV_POSITION, out uint mask : SV_Coverage");
    assert_fails(&coverage, 4, &["not supported: coverage and stencil output"]);
}

#[test]
fn what_does_not_reach_the_picture_is_not_refused() {
    let declarations = "#include \"UnityDeferredLibrary.cginc\"
        Buffer<float4> _Sky;
        void surf(float2 uv, inout SurfaceOutputStandard o) { o.Albedo = 1; }
        float4 unused() { return SomeFunctionOfUnitys(1); }";
    assert_eq!(run(declarations, "float4 sky = _Sky[1]; if (false) return sky; return 2;"), [2.0; 4]);
    assert_fails(
        &with_body(declarations, "return unused();"),
        5,
        &["`SomeFunctionOfUnitys` is not declared", "UnityDeferredLibrary.cginc"],
    );
}
