//! Mutated shaders compile and draw, or fail with an error. None panics.
//!
//! `ABLATE_FUZZ_SECONDS=600 cargo test --test shader fuzz` keeps each test going for that long.

use ablate::{Material, Renderer};

use crate::common::{fuzz_rounds, path};
use crate::stage::*;

const SHADERLAB: &str = "Shader Properties SubShader Category Pass Tags Stencil Blend BlendOp Offset ColorMask Cull Ref \
    CompBack Color Fog SetTexture AlphaTest GrabPass UsePass Fallback CGINCLUDE CGPROGRAM ENDCG Range 2D Off One { } [ ] ( ) \
    , = - \" \"Queue\" \"A+9999999999\" 0 1e39 255 // /* \\ # 溶 \u{a0} \u{fffd} \r";
const PREPROCESSOR: &str = "\n#define \n#if \n#ifdef \n#elif \n#else \n#endif \n#undef \n#include \n#pragma \n#error \n \n \
    defined A B F F( G( ( ) , # ## ... __VA_ARGS__ x y 0 -1 9223372036854775807 / % << ? : ! < > \"UnityCG.cginc\" \" \\\n // /* */ 溶";
const HLSL: &str = "float float2 float3 float4 half3x2 float4x4 int uint2 bool void S sampler2D Texture2D struct static const \
    in out inout if else for while do switch case default break continue return discard typedef vector matrix true \
    one pixel n v m s a i t helper counter _MainTex mul dot transpose clip ddx tex2D lerp sincos any length Sample Load \
    .x .wzyx ._m01 .inner .Length [0] [n] [] ( ) { } ; , : ? = += ++ - * / % << & ! < == 0 1 -1 2.5 0xffffffff SV_Target TEXCOORD0";

const MACROS: &str = "#define A 1 + B\n#define B (A)\n#define F(x, y) x ## y # x\n#define G(x, ...) F(x, __VA_ARGS__)
    #if defined(A) && (2 > 1 ? 3 / 1 : 0)\nstatic float x = 2;\n#elif B\nG(1, 2)\n#else\n#undef A\n#endif";
const DECLARATIONS: &str = "struct S { float3 inner ; int a [ 2 ] ; } ; static int counter = 1 ; sampler2D _MainTex ; Texture2D t ;
    float4x4 u [ 2 ] ; float helper ( inout S s , out float2 v , float n = 2 ) { counter ++ ; v = s . inner ; if ( n > 1 ) return 1 ; return n ; }";
const BODY: &str = "int n = pixel . x ; float4 v = float4 ( pixel . xy , 0 , 1 ) ; S s = ( S ) 0 ; float a [ 3 ] = { 1 , 2 , 3 } ;
    float3x3 m = ( float3x3 ) u [ n ] ; for ( int i = 0 ; i < n ; i ++ ) { if ( a [ i ] > 2 ) break ; v . zx += helper ( s , v . xy ) ; }
    switch ( n ) { case 1 : v [ n ] = 2 ; break ; default : s . a [ n ] ++ ; break ; } do { m [ n ] = mul ( m , v ) ; } while ( -- n > 0 ) ;
    clip ( v ) ; return n ? tex2D ( _MainTex , v ) : t . Load ( n ) * transpose ( m ) [ 1 ] . xyzx + counter + s . a [ 1 ] ;";

pub struct Random(pub u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    /// `text` with a few of its words changed, moved or dropped, or with some of `vocabulary` put in.
    pub fn mutate(&mut self, text: &str, vocabulary: &str) -> String {
        let vocabulary: Vec<_> = vocabulary.split(' ').collect();
        let mut words: Vec<_> = text.split(' ').filter(|word| !word.is_empty()).collect();
        for _ in 0..self.below(3) + self.below(2) {
            let [at, other] = [(); 2].map(|()| self.below(words.len()));
            let (word, run) = (words[at], other..words.len().min(other + 1 + self.below(8)));
            // A word of the same kind is the likeliest to get past the parser.
            let alike =
                |other: &&str| other.starts_with(char::is_alphanumeric) == word.starts_with(char::is_alphanumeric);
            let alike: Vec<_> = vocabulary.iter().copied().filter(alike).collect();
            match self.below(8) {
                0 => words.insert(at, vocabulary[self.below(vocabulary.len())]),
                1 => drop(words.drain(run)),
                2 => drop(words.splice(at..at, words[run].to_vec())),
                3 => words[at] = &word[..word.floor_char_boundary(self.below(word.len() + 1))],
                4 => words[at] = words[other],
                _ => words[at] = alike[self.below(alike.len())],
            }
        }
        words.join(" ")
    }
}

fn fuzz(mut generate: impl FnMut(&mut Random) -> String) {
    let renderer = Renderer::new().with_threads(1).unwrap();
    let (mut random, mut tried, mut compiled) = (Random(0), 0, 0);
    for _ in fuzz_rounds(300) {
        let text = generate(&mut random);
        let attempt = || match compile(&text) {
            Ok(shader) => (renderer.render(&frame(Material::new(&shader), [4, 2])), true).1,
            Err(error) => (error.to_string(), false).1,
        };
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(attempt));
        compiled += usize::from(outcome.unwrap_or_else(|_| panic!("this shader caused a panic:\n{text}")));
        tried += 1;
    }
    println!("{tried} shaders, of which {compiled} compiled");
    assert!((tried / 20..tried).contains(&compiled), "{compiled} of {tried} compiled, which tests too little");
}

#[test]
fn shaderlab() {
    let seeds =
        ["kernels/unlit_custom.shader", "kernels/dissolve_blend.shader", "tests/cases/shaders/full-state.shader"];
    let seeds = seeds.map(|seed| std::fs::read_to_string(path(seed)).unwrap());
    fuzz(|random| {
        let seed = &seeds[random.below(seeds.len())];
        let (before, rest) = seed.split_once("CGPROGRAM").unwrap();
        format!("{} CGPROGRAM{rest}", random.mutate(before, SHADERLAB))
    });
}

#[test]
fn preprocessor() {
    let spaced = MACROS.replace('\n', " \n").replace(')', " )").replace(',', " ,");
    fuzz(|random| {
        let macros = random.mutate(&spaced, PREPROCESSOR);
        with_body(&random.mutate(&macros, PREPROCESSOR), "return 1;")
    });
}

#[test]
fn hlsl() {
    fuzz(|random| match random.below(4) {
        0 => with_body(&random.mutate(DECLARATIONS, HLSL), BODY),
        1 => random.mutate(&with_body(DECLARATIONS, BODY), HLSL),
        _ => with_body(DECLARATIONS, &random.mutate(BODY, HLSL)),
    });
}
