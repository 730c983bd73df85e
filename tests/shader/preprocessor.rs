//! Macros, conditionals and keywords.

use std::collections::BTreeSet;

use ablate::shader::{Options, ShaderFile};
use ablate::{ColorSpace, Material};

use crate::stage::*;

#[test]
fn macros_expand_as_in_c() {
    let declarations = "
        static const float self = 2, value_1 = 5, twice = 100;
        static const float2 pair = { 7, 8 };
        #define self (self + 1)
        #define ONE 1
        #define twice(x) ((x) + \\
            (x)) // not part of it
        #define GLUE(a, b) a##b
        #define EXPANDED_GLUE(a, b) GLUE(a, b)
        #define SECOND(v) v##.y
        #define REST(first, ...) float3(__VA_ARGS__)
        #define LATER twice
        #define SPACED (3) /* a comment
            of two lines */ + 1";
    assert_values(
        declarations,
        &[
            ("float4(self, twice(twice(ONE)), twice, LATER(self))", [3.0, 4.0, 100.0, 6.0]),
            ("float4(EXPANDED_GLUE(value_, ONE), GLUE(1, 2), GLUE(, 9), SECOND(pair))", [5.0, 12.0, 9.0, 8.0]),
            ("float4(REST(max(1, 2), 3, 4, 5), SPACED)", [3.0, 4.0, 5.0, 4.0]),
        ],
    );
}

#[test]
fn conditionals_take_one_branch() {
    let holds = |condition: &str| {
        let declarations = format!(
            "#define TWO 2\n#define HAS_TWO defined(TWO)\n#if {condition}\n#define R 1\n#elif 1\n#define R 0\n#else\n#error no\n#endif"
        );
        run(&declarations, "return R;")[0] == 1.0
    };
    let truths = [
        "TWO * 3 == 6",
        "defined TWO && !defined(THREE)",
        "HAS_TWO",
        "!UNKNOWN",
        "0 ? 0 : -1 < 0",
        "(1 << 4 | 1) % 5 == 2",
        "UNITY_REVERSED_Z && UNITY_UV_STARTS_AT_TOP && SHADER_API_D3D11",
    ];
    truths.into_iter().for_each(|condition| assert!(holds(condition), "{condition}"));
    ["TWO - 2", "UNKNOWN", "defined(SHADER_API_GLES)"]
        .into_iter()
        .for_each(|condition| assert!(!holds(condition), "{condition}"));
    assert_eq!(
        run(
            "#if 0\n#if nonsense(\nit's \"not code\n#bogus\n#else\n#error no\n#endif\n#endif\n#undef NOTHING",
            "return 1;"
        ),
        [1.0; 4]
    );
}

#[test]
fn each_stage_sees_its_own_macro() {
    assert_eq!(run("#ifdef SHADER_STAGE_FRAGMENT\n#define R 1\n#else\n#define R 2\n#endif", "return R;"), [1.0; 4]);
}

const VARIANTS: &str = r#"Shader "Variants" {
    Properties {
        [Toggle] _Glow ("", Float) = 1
        [Toggle(RIM)] _Other ("", Float) = 0
        [ToggleOff] _Shine ("", Float) = 0
        [KeywordEnum(None, Soft Edge)] _Mode ("", Float) = 1
    }
    SubShader { Pass { CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        #pragma shader_feature_local _GLOW_ON
        #pragma multi_compile_fragment __ RIM
        #pragma multi_compile _MODE_NONE _MODE_SOFT_EDGE
        #pragma multi_compile_fog
        #pragma made_up words
        float4 vert(float3 position : POSITION) : SV_POSITION { return UnityObjectToClipPos(position); }
        float4 frag() : SV_Target {
            float4 color = float4(_GLOW_ON, RIM, _MODE_NONE + 2 * _MODE_SOFT_EDGE, 0);
        #if defined(UNDECLARED) || !defined(UNITY_COLORSPACE_GAMMA)
            color.a = 1;
        #endif
            return color;
        }
    ENDCG } }
}"#;

fn set(names: &[&str]) -> BTreeSet<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

#[test]
fn keywords_choose_a_variant() {
    let file = ShaderFile::parse("Variants.shader".as_ref(), VARIANTS).unwrap();
    assert_eq!(file.keywords(&[]).unwrap(), set(&["_GLOW_ON", "RIM", "_MODE_NONE", "_MODE_SOFT_EDGE"]));
    let color = |keywords: &[&str], color_space| {
        let shader = file.compile(&Options { keywords: set(keywords), color_space, ..Options::default() }).unwrap();
        pixels(&frame(Material::new(&shader), [1, 1]))[0]
    };
    assert_eq!(color(&["UNDECLARED"], ColorSpace::Gamma), [0.0, 0.0, 1.0, 0.0]);
    assert_eq!(color(&["_GLOW_ON", "RIM", "_MODE_SOFT_EDGE"], ColorSpace::Linear), [1.0, 1.0, 2.0, 1.0]);
}

#[test]
fn properties_switch_keywords_as_the_inspector_does() {
    let file = ShaderFile::parse("Variants.shader".as_ref(), VARIANTS).unwrap();
    let mut keywords = file.default_keywords();
    assert_eq!(keywords, set(&["_GLOW_ON", "_SHINE_OFF", "_MODE_SOFT_EDGE"]));
    for (property, value) in [("_Glow", 0.0), ("_Other", 1.0), ("_Shine", 1.0), ("_Mode", 0.0)] {
        file.update_keywords(property, value, &mut keywords);
    }
    assert_eq!(keywords, set(&["RIM", "_MODE_NONE"]));
}
