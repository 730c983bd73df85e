//! Which SubShader and which passes each render pipeline draws, and the macros that they see.

use ablate::RenderPipeline::{BuiltIn, Urp};
use ablate::shader::{self, Options, ShaderFile, Version};
use ablate::{ErrorKind, LightMode, Material, PassKind, RenderPipeline, Result, Shader};

use crate::stage::*;

/// A pass that multiplies the picture by 10 and adds `digit`, so that a number tells the order of passes.
fn pass(commands: &str, pragmas: &str, digit: &str) -> String {
    format!(
        "Pass {{ {commands} Blend One SrcAlpha CGPROGRAM\n#pragma vertex vert\n#pragma fragment frag\n{pragmas}
        float4 vert(float3 position : POSITION) : SV_POSITION {{ return UnityObjectToClipPos(position); }}
        float4 frag() : SV_Target {{ return float4({digit}, 0, 0, 10); }}\nENDCG }}"
    )
}

fn tagged(mode: &str, digit: &str) -> String {
    pass(&format!("Tags {{ \"LightMode\" = \"{mode}\" }}"), "", digit)
}

fn compile_with(body: &str, options: &Options) -> Result<Shader> {
    ShaderFile::parse("Test.shader".as_ref(), &format!("Shader \"Test\" {{ {body} }}"))?.compile(options)
}

fn digits(shader: &Shader) -> f32 {
    let mut frame = frame(Material::new(shader), [1, 1]);
    frame.target.background.x = 0.0;
    pixels(&frame)[0][0]
}

fn drawn(body: &str, pipeline: Option<RenderPipeline>) -> (f32, RenderPipeline) {
    let shader = compile_with(body, &Options { pipeline, ..Options::default() }).unwrap();
    (digits(&shader), shader.pipeline())
}

#[test]
fn each_pipeline_draws_its_own_passes_in_its_own_order() {
    let passes = [
        tagged("UniversalForwardOnly", "1"),
        tagged("UniversalForward", "2"),
        tagged("ForwardBase", "3"),
        pass("", "", "4"),
        tagged("SRPDefaultUnlit", "5"),
        tagged("Always", "6"),
        tagged("UniversalForward", "7"),
        tagged("Universal2D", "8"),
        tagged("Vertex", "9"),
    ];
    let body = format!("SubShader {{ {} }}", passes.concat());
    assert_eq!(drawn(&body, Some(Urp)), (421.0, Urp));
    assert_eq!(drawn(&body, None), (3456.0, BuiltIn));
    assert_eq!(drawn(&format!("SubShader {{ {} }}", passes[7]), None), (8.0, Urp));
    assert_eq!(drawn(&format!("SubShader {{ {} }}", passes[8]), None), (9.0, BuiltIn));
}

#[test]
fn a_subshader_is_for_the_pipeline_that_its_tag_names() {
    let urp = format!("SubShader {{ Tags {{ \"RenderPipeline\" = \"UniversalPipeline\" }} {} }}", pass("", "", "1"));
    let body = format!("{urp} SubShader {{ {} }}", pass("", "", "2"));
    assert_eq!([None, Some(BuiltIn)].map(|pipeline| drawn(&body, pipeline)), [(1.0, Urp), (2.0, BuiltIn)]);

    let options = Options { pipeline: Some(Urp), ..Options::default() };
    for passes in [tagged("ForwardBase", "1"), "CGPROGRAM\n#pragma surface surf Lambert\nENDCG".into()] {
        let error = compile_with(&format!("SubShader {{ {passes} }} Fallback \"Unlit/Color\""), &options).unwrap_err();
        assert!(["--pipeline built-in", "Test.shader"].iter().all(|part| error.to_string().contains(part)), "{error}");
    }
    let hdrp = "SubShader { Tags { \"RenderPipeline\" = \"HDRenderPipeline\" } Pass { } } Fallback \"Unlit/Color\"";
    assert_eq!(compile_with(hdrp, &Options::default()).unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn renderers_and_packages_rule_subshaders_out() {
    let options = Options {
        unity_version: Version::parse("2021.3.4f1"),
        packages: [("com.a".to_owned(), Version::parse("1.2.3-preview"))].into(),
        ..Options::default()
    };
    let first_is_used = |commands: &str, pragma: &str| {
        let (first, second) = (pass("", pragma, "1"), pass("", "", "2"));
        let body = format!("SubShader {{ {commands} {first} }} SubShader {{ {second} }}");
        digits(&compile_with(&body, &options).unwrap()) == 1.0
    };
    for (pragma, used) in [
        ("only_renderers gles3", false),
        ("only_renderers metal d3d11", true),
        ("exclude_renderers d3d11 gles", false),
        ("exclude_renderers d3d11_9x", true),
    ] {
        assert_eq!(first_is_used("", &format!("#pragma {pragma}")), used, "{pragma}");
    }
    for (requirement, used) in [
        (r#""com.a""#, true),
        (r#""com.a" "com.b""#, false),
        (r#""com.a" : "1.2""#, true),
        (r#""com.a" : "[1.2]""#, false),
        (r#""com.a" : "[1.0,1.2.3)""#, false),
        (r#""com.a" : "[0.1,0.2];(1.0,1.2.3]""#, true),
        (r#""com.a" : "unity=2022.1""#, false),
        (r#""unity" : "2021.2""#, true),
    ] {
        assert_eq!(first_is_used(&format!("PackageRequirements {{ {requirement} }}"), ""), used, "{requirement}");
    }
}

#[test]
fn pragmas_and_the_version_of_unity_set_macros() {
    let value = |version: &str, pragmas: &str, value: &str| {
        let body = format!("SubShader {{ {} }}", pass("Tags { \"LightMode\" = \"ForwardBase\" }", pragmas, value));
        digits(&compile_with(&body, &Options { unity_version: Version::parse(version), ..Options::default() }).unwrap())
    };
    assert_eq!(value("", "", "SHADER_TARGET"), 25.0);
    assert_eq!(value("", "#pragma target 3.5\n#pragma target 5.0 _OFF", "SHADER_TARGET"), 35.0);
    assert_eq!(value("", "#pragma multi_compile _A _B\n#pragma target 4.5 _A", "SHADER_TARGET"), 45.0);
    assert_eq!(value("2019.4.31f1", "", "UNITY_VERSION"), 201949.0);
    assert_eq!(value("6000.1.23f1", "", "UNITY_VERSION - 60000000"), 10023.0);
    assert_eq!(value("", "#pragma multi_compile_fwdbase", "DIRECTIONAL + LIGHTPROBE_SH + UNITY_PASS_FORWARDBASE"), 3.0);
    assert_eq!(value("", "#pragma multi_compile _A _B\n#pragma skip_variants _A", "_B"), 1.0);
}

#[test]
fn an_include_block_is_part_of_every_program_of_its_file() {
    let body = format!("SubShader {{ {} }} SubShader {{ CGINCLUDE\n#define G 7\nENDCG }}", pass("", "", "G"));
    assert_eq!(drawn(&body, None).0, 7.0);
}

#[test]
fn every_pass_is_kept_and_only_colour_passes_are_compiled_at_once() {
    let passes = [tagged("ShadowCaster", "no such thing"), "GrabPass { \"_Behind\" }".into(), tagged("Outline", "1")];
    let body = format!("SubShader {{ Tags {{ \"RenderType\" = \"Glass\" }} {} Pass {{ }} }}", passes.concat());
    let shader = compile_with(&body, &Options::default()).unwrap();
    let [caster, grab, outline, mask] = shader.passes() else { panic!("{shader:?}") };
    assert!(caster.check().is_err() && outline.check().is_ok());
    assert_eq!((&grab.kind, &mask.kind), (&PassKind::Grab(Some("_Behind".into())), &PassKind::FixedFunction));
    assert_eq!((&outline.light_mode, shader.tag("rendertype")), (&LightMode::Other("Outline".into()), Some("Glass")));
    assert_eq!(shader.color_passes().count(), 2);
}

#[test]
fn use_pass_and_fallback_find_shaders_by_name() {
    let project = tempfile::tempdir().unwrap();
    let write = |file: &str, name: &str, body: &str| {
        let path = project.path().join("Assets").join(file);
        ablate::write(&path, format!("// A note\nShader \"{name}\" {{ {body} }}").as_bytes()).unwrap();
        path
    };
    let compile = |body: &str| shader::compile(&write("Here/User.shader", "User", body), &Options::default());
    let (one, two, caster) =
        (pass("Name \"One\"", "", "1"), pass("Name \"Two\"", "", "2"), tagged("ShadowCaster", "0"));
    let other = write("There/Other.shader", "My/Other", &format!("SubShader {{ {one} {two} {caster} }}"));

    let user =
        compile(&format!("SubShader {{ UsePass \"My/Other/TWO\" {} }} Fallback \"My/Other\"", pass("", "", "3")));
    let user = user.unwrap();
    assert_eq!(digits(&user), 23.0);
    let caster = user.pass(&LightMode::ShadowCaster).unwrap().unwrap();
    assert_eq!(caster.location.as_ref().unwrap().0, other.canonicalize().unwrap());
    let fallen = compile("Fallback \"My/Other\"").unwrap();
    assert_eq!((digits(&fallen), fallen.fallback(), user.fallback()), (12.0, Some("My/Other"), None));
    assert_eq!(digits(&compile(&format!("SubShader {{ UsePass \"User/ONE\" {one} }}")).unwrap()), 11.0);
    let casts = |fallback: &str| {
        let shader = compile(&format!("SubShader {{ Pass {{ }} }} Fallback {fallback}")).unwrap();
        shader.pass(&LightMode::ShadowCaster).unwrap().is_some()
    };
    assert_eq!(["\"VertexLit\"", "Off", "\"User\"", "\"None\""].map(casts), [true, false, false, false]);

    for (path, wanted) in
        [("My/Othre/ONE", "`My/Other`?"), ("My/Other/TOW", "`Two`?"), ("User/A", "through 16 shaders")]
    {
        let error = compile(&format!("SubShader {{ UsePass \"{path}\" }}")).unwrap_err();
        assert!(error.to_string().contains(wanted), "{error}");
    }
}

#[test]
fn a_pass_for_a_renderer_feature_is_drawn_on_request_and_a_misspelt_one_is_not() {
    let compile = |mode: &str, draws_custom_pass| {
        let options = Options { pipeline: Some(Urp), draws_custom_pass, ..Options::default() };
        compile_with(&format!("SubShader {{ {} {} }}", tagged("Meta", "1"), tagged(mode, "2")), &options)
    };
    assert_eq!(digits(&compile("Sparks", true).unwrap()), 2.0);
    assert!(compile("Sparks", false).is_err());
    assert!(compile("UniversalFoward", true).unwrap_err().to_string().contains("`UniversalForward`?"));
}
