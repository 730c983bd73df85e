//! What a Unity project decides, and the notes on what was assumed.

use ablate::{ColorSpace, ErrorKind, PropertyValue, RenderPipeline};

use crate::*;

const URP_ASSET: &str = "bf2edee5c58d82540a51f03df9d42094";
const HDRP_ASSET: &str = "0cf1dab834d4ec34195b920ea7bbf9ec";

fn pass(tags: &str, declarations: &str, inputs: &str, color: &str) -> String {
    format!(
        "Pass {{ Tags {{ {tags} }} Cull Off\nHLSLPROGRAM\n#pragma vertex v\n#pragma fragment f\n{declarations}\n\
         float4 v(float4 p : POSITION, {inputs} out float4 c : COLOR1) : SV_POSITION {{ c = {color}; return float4(p.xy * 9, 0.5, 1); }}\n\
         float4 f(float4 c : COLOR1) : SV_Target {{ return c; }}\nENDHLSL\n}}\n"
    )
}

/// Red under URP and green otherwise. Blue is 1 from Unity 6 on.
fn both_pipelines() -> String {
    let subshader = |tags, color| {
        format!(
            "SubShader {{ Tags {{ {tags} }} {} }}",
            pass("", "", "", &format!("float4({color}, UNITY_VERSION > 600000, 1)"))
        )
    };
    format!(
        "Shader \"Both\" {{ {} {} }}",
        subshader("\"RenderPipeline\"=\"UniversalPipeline\"", "1, 0"),
        subshader("", "0, 1")
    )
}

/// A linear project of Unity 6, whose second quality level has a pipeline asset with this script.
fn project(quality: u32, script: &str) -> Folder {
    let folder = Folder::new();
    let settings = |name: &str, class: &str, fields: &str| {
        let text = format!("%YAML 1.1\n--- !u!1 &1\n{class}:\n{fields}\n").replace('\n', "\r\n");
        folder.write(&format!("ProjectSettings/{name}.asset"), text);
    };
    let guid = "12".repeat(16);
    settings("ProjectSettings", "PlayerSettings", "  m_ActiveColorSpace: 1");
    settings("GraphicsSettings", "GraphicsSettings", "  m_CustomRenderPipeline: {fileID: 0}");
    let levels = format!(
        "  - name: Low\n  - name: High\n    customRenderPipeline: {{fileID: 11400000, guid: {guid},\n      type: 2}}"
    );
    settings(
        "QualitySettings",
        "QualitySettings",
        &format!("  m_CurrentQuality: {quality}\n  m_QualitySettings:\n{levels}"),
    );
    folder.write("ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 6000.0.45f1\n");
    folder.write(
        "Assets/P.asset",
        format!("--- !u!114 &11400000\nMonoBehaviour:\n  m_Script: {{fileID: 11500000, guid: {script}}}\n"),
    );
    folder.write("Assets/P.asset.meta", format!("guid: {guid}\n"));
    folder.write("Assets/Both.shader", both_pipelines());
    folder
}

fn preview(folder: &Folder, name: &str, options: Options) -> Result<Scene> {
    let options = Options { size: Some([2, 2]), mesh: Some("quad".into()), ..options };
    Scene::load_with(folder.path().join(name), &options, &Assets::new())
}

fn seen(scene: Result<Scene>) -> (ColorSpace, [u8; 4]) {
    let scene = scene.unwrap();
    (scene.target().color_space, draw(&scene.frame(0.0).unwrap())[(0, 0)].0)
}

#[test]
fn the_project_decides_unless_the_scene_or_the_options_do() {
    let (built_in, urp) = (project(0, URP_ASSET), project(1, URP_ASSET));
    let (cyan, magenta) = ([0, 255, 255, 255], [255, 0, 255, 255]);
    assert_eq!(seen(preview(&built_in, "Assets/Both.shader", Options::default())), (ColorSpace::Linear, cyan));
    assert_eq!(seen(preview(&urp, "Assets/Both.shader", Options::default())), (ColorSpace::Linear, magenta));

    let objects = "objects = [{ mesh = 'quad', material = 'm' }]\nimage.size = [2, 2]";
    let text = format!("materials.m.shader = '{}'\n{objects}\n", urp.path().join("Assets/Both.shader").display());
    assert_eq!(seen(Folder::new().load(&text)), (ColorSpace::Linear, magenta), "a scene outside the project");
    let text = text + "image.color_space = 'gamma'\nrender.pipeline = 'built-in'";
    assert_eq!(seen(urp.load(&text)), (ColorSpace::Gamma, cyan));
    let options =
        Options { color_space: Some(ColorSpace::Linear), pipeline: Some(RenderPipeline::Urp), ..Options::default() };
    assert_eq!(seen(urp.load_with(&text, &options)), (ColorSpace::Linear, magenta));
}

#[test]
fn hdrp_is_refused_and_binary_settings_are_noted() {
    let folder = project(1, HDRP_ASSET);
    let error = preview(&folder, "Assets/Both.shader", Options::default()).unwrap_err();
    assert!(error.kind() == ErrorKind::Unsupported && error.message().contains("HDRP"), "{error}");
    let urp = Options { pipeline: Some(RenderPipeline::Urp), ..Options::default() };
    folder.write("ProjectSettings/ProjectSettings.asset", b"\0\0\x8a\x9e");
    let scene = preview(&folder, "Assets/Both.shader", urp).unwrap();
    assert!(matches!(scene.notes(), [note] if note.contains("ProjectSettings are binary")), "{:?}", scene.notes());
}

fn material(shader: &str, texture: &str) -> String {
    let texture = format!("{{m_Texture: {texture}, m_Scale: {{x: 1, y: 1}}, m_Offset: {{x: 0, y: 0}}}}");
    format!("Material:\n  m_Shader: {shader}\n  m_SavedProperties:\n    m_TexEnvs:\n    - _MainTex: {texture}\n")
}

const UNLIT_TEXTURE: &str = "{fileID: 10752, guid: 0000000000000000f000000000000000, type: 0}";

#[test]
fn built_in_shaders_and_textures_have_stand_ins() {
    let folder = project(0, URP_ASSET);
    folder.write("Assets/M.mat", material(UNLIT_TEXTURE, &UNLIT_TEXTURE.replace("10752", "10300")));
    let frame = preview(&folder, "Assets/M.mat", Options::default()).unwrap().frame(0.0).unwrap();
    let material = &frame.draws[0].material;
    assert_eq!(material.shader().name(), "Unlit/Texture");
    assert!(matches!(material.get("_MainTex"), Some(PropertyValue::Texture(texture, _)) if texture.size() == [64, 64]));
    assert!(load("materials.m.shader = 'Unlit/Color'").is_ok());
}

#[test]
fn the_library_folder_is_not_searched_but_local_packages_are() {
    let (folder, guid) = (project(0, URP_ASSET), "34".repeat(16));
    folder.write("Assets/M.mat", material(&format!("{{fileID: 4800000, guid: {guid}}}"), "{fileID: 0}"));
    let load = || preview(&folder, "Assets/M.mat", Options::default());
    for package in ["Library/PackageCache/fx@1", "Local/fx"] {
        folder.write(&format!("{package}/A.shader"), both_pipelines());
        folder.write(&format!("{package}/A.shader.meta"), format!("guid: {guid}\n"));
    }
    assert_refused(load(), "no shader under");
    folder.write("Packages/manifest.json", "\u{feff}{ \"dependencies\": { \"fx\": \"file:../Local/fx\" } }");
    load().unwrap();
    std::fs::remove_file(folder.path().join("Local/fx/A.shader")).unwrap();
    assert_refused(load(), "A.shader is missing: only its .meta file is there");
}

#[test]
fn what_nothing_sets_fills_or_draws_is_noted_once() {
    let folder = Folder::new();
    let drawn = pass("", "float _Gain; float _Tint;", "float4 uv : TEXCOORD0,", "uv.z + _Gain + _Tint");
    let others = ["FowardBase", "Meta"].map(|mode| pass(&format!("\"LightMode\"=\"{mode}\""), "", "", "1")).concat();
    folder.write("S.shader", format!("Shader \"S\" {{ SubShader {{ {drawn} {others} }} }}"));
    let objects = "objects = [{ mesh = 'quad', material = 'm' }, { mesh = 'cube', material = 'm' }]";
    let scene = folder.load(&format!("materials.m.shader = 'S.shader'\nglobals._Tint = 1\n{objects}")).unwrap();
    let expected = [
        "S.shader:10; did you mean `ForwardBase`?",
        "`S` reads TEXCOORD0.z, which nothing fills, so it is 0",
        "`S` reads `_Gain`, which nothing sets, so it is 0",
    ];
    assert_eq!(scene.notes().len(), expected.len(), "{:?}", scene.notes());
    assert!(scene.notes().iter().zip(expected).all(|(note, end)| note.ends_with(end)), "{:?}", scene.notes());
}

#[test]
fn a_file_of_the_wrong_kind_is_named() {
    let folder = Folder::new();
    for (name, text, kind) in [
        ("a.PNG", "", "an image, not a scene"),
        ("a.cginc", "float x;", "a shader's include"),
        ("a.txt", "// Burn\nShader \"A\" {}", "must end in .shader"),
        ("a.toml", "%YAML 1.1", "one of Unity's own files"),
    ] {
        assert_refused(Scene::load(folder.write(name, text)), kind);
    }
    assert_refused(Scene::load(folder.path()), "a folder");
    assert_refused(folder.load("materials.m.file = 'A.shader'"), "a shader, not a material");
}

#[test]
fn a_colour_above_one_is_decoded_with_a_plain_power() {
    let text = "image = { size = [1, 1], format = 'rgba32f', color_space = 'linear', background = [2, 4, 0.5] }";
    let Pixels::Float(image) = Renderer::new().render(&frame(text, 0.0)).unwrap() else { panic!() };
    assert_near(Vec3::from_slice(&image[(0, 0)].0), [4.5948, 21.1121, 0.21404]);
}
