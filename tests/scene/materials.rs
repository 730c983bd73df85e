//! Shader files, `.mat` files, keywords, globals and previews.

use crate::*;

/// Red shows a toggle, green a choice of three, and blue a global and a keyword with no property.
const SHADER: &str = r#"Shader "Switches" {
    Properties {
        [Toggle] _Red ("Red", Float) = 0
        [KeywordEnum(None, Half, Full)] _Green ("Green", Float) = 1
        _Alpha ("Alpha", Float) = 1
    }
    SubShader { Pass {
        CGPROGRAM
        #pragma vertex vert_img
        #pragma fragment frag
        #pragma shader_feature _RED_ON
        #pragma multi_compile _GREEN_NONE _GREEN_HALF _GREEN_FULL
        #pragma multi_compile _ BLUE
        #include "UnityCG.cginc"
        float _Alpha, _Blue, _Steps[2];
        float4x4 _Matrix;
        float4 frag(v2f_img i) : SV_Target {
            float4 color = float4(0, 0, _Blue + _Steps[1] + _Matrix[0][2], _Alpha);
            #ifdef _RED_ON
            color.r = 1;
            #endif
            #if defined(_GREEN_HALF)
            color.g = 0.4;
            #elif defined(_GREEN_FULL)
            color.g = 1;
            #endif
            #ifdef BLUE
            color.b = 1;
            #endif
            return color;
        }
        ENDCG
    } }
}"#;

const GUID: &str = "0123456789abcdef0123456789abcdef";

fn project() -> Folder {
    let folder = Folder::new();
    folder.write("Assets/Switches.shader", SHADER);
    folder.write("Assets/Switches.shader.meta", format!("fileFormatVersion: 2\nguid: {GUID}\n"));
    let saved = format!(
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!21 &2100000\nMaterial:
  m_Shader: {{fileID: 4800000, guid: {GUID}, type: 3}}
  m_ShaderKeywords: _GREEN_FULL _LEFT_OVER
  m_CustomRenderQueue: -1
  m_SavedProperties:
    m_Floats:
    - _Alpha: 0.2
    - _Red: 1\n"
    );
    folder.write("Assets/Saved.mat", saved);
    folder
}

const FILE: &str = "shader = 'Assets/Switches.shader'";

fn color(top: &str, material: &str, object: &str, options: &Options) -> Result<[u8; 4]> {
    let object = format!("[[objects]]\nmesh = 'quad'\nmaterial = 'm'\nposition = [0, 0, 1]\n{object}");
    let scene =
        project().load_with(&format!("{top}\nimage.size = [1, 1]\n[materials.m]\n{material}\n{object}"), options)?;
    Ok(draw(&scene.frame(0.5)?)[(0, 0)].0)
}

#[test]
fn properties_switch_keywords_as_the_inspector_does() {
    let none = &Options::default();
    assert_eq!(color("", FILE, "", none), Ok([0, 102, 0, 255]));
    assert_eq!(
        color("", &format!("{FILE}\nproperties = {{ _Red = true, _Green = 2 }}"), "", none),
        Ok([255, 255, 0, 255])
    );
    assert_eq!(color("", FILE, "properties._Green = 0", &settings(&["_Red=1"])), Ok([255, 0, 0, 255]));
    assert_refused(color("", FILE, "properties._Red = { keys = [[0, 0], [1, 1]] }", none), "cannot have keys");
}

#[test]
fn keywords_come_from_the_material_the_scene_and_the_options() {
    let red = Options { keywords: ["_RED_ON".to_owned()].into(), ..Options::default() };
    assert_eq!(color("keywords = ['BLUE']", &format!("{FILE}\nkeywords = ['_GREEN_FULL']"), "", &red), Ok([255; 4]));
    assert_refused(color("keywords = ['BLEU']", FILE, "", &red), "did you mean `BLUE`?");
}

#[test]
fn a_mat_file_brings_its_own_keywords_and_values() {
    let (none, saved) = (&Options::default(), "file = 'Assets/Saved.mat'");
    assert_eq!(color("", saved, "", none), Ok([0, 255, 0, 51]));
    assert_eq!(
        color("", &format!("{saved}\nproperties = {{ _Red = 1, _Alpha = 0.4 }}"), "", none),
        Ok([255, 255, 0, 102])
    );
}

#[test]
fn globals_are_numbers_keys_arrays_and_matrices() {
    let blue = |top, set: &[&str]| color(top, FILE, "", &settings(set)).unwrap()[2];
    assert_eq!(blue("globals._Blue = { keys = [[0, 0], [1, 0.8]] }", &[]), 102);
    assert_eq!(blue("globals._Steps = [[0], [0.2]]", &[]), 51);
    assert_eq!(blue("globals._Matrix = [[0, 0, 0.6, 0], [0, 0, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]]", &[]), 153);
    assert_eq!(
        [blue("globals._Blue = 1", &["_Blue=0.2"]), blue("", &["_Blue=0.2"]), blue("", &["globals._Blue=0.2"])],
        [51; 3]
    );
    let scene = project().load(&format!("globals._Bleu = 1\nglobals._Blue = 1\n[materials.m]\n{FILE}")).unwrap();
    assert_eq!(scene.notes(), ["no shader reads the global `_Bleu`"]);
}

#[test]
fn includes_are_sought_in_the_folders_given_and_errors_name_both_files() {
    let folder = project();
    folder.write("Assets/Switches.shader", SHADER.replace("float4x4 _Matrix;", "#include \"Far.cginc\""));
    folder.write("Elsewhere/Far.cginc", "float4x4 _Matrix;");
    let text = format!("[materials.m]\n{FILE}");
    let error = assert_refused(folder.load(&text), "Switches.shader:16");
    assert!(error.contains("scene.toml:2"), "{error}");
    folder
        .load_with(&text, &Options { include_dirs: vec![folder.path().join("Elsewhere")], ..Options::default() })
        .unwrap();
}

fn preview(path: impl AsRef<Path>, options: Options) -> RgbaImage {
    let scene =
        Scene::load_with(path, &Options { size: Some([64, 64]), stand_ins: true, ..options }, &Assets::new()).unwrap();
    draw(&scene.frame(scene.time()).unwrap())
}

#[test]
fn a_preview_holds_all_of_any_mesh() {
    let folder = project();
    let knight = common::path("scenes/models/knight.glb");
    for mesh in ablate::model::Primitive::ALL.map(|(name, _)| name).into_iter().chain(knight.to_str()) {
        let image =
            preview(folder.path().join("Assets/Saved.mat"), Options { mesh: Some(mesh.into()), ..Options::default() });
        let drawn: Vec<_> = image.enumerate_pixels().filter(|(.., pixel)| pixel.0 == [0, 255, 0, 51]).collect();
        assert!(drawn.len() > 400 && drawn.iter().all(|&(x, y, _)| x.min(y) > 0 && x.max(y) < 63), "{mesh}");
    }
}

#[test]
fn a_bare_dissolve_is_previewed_half_gone_until_its_control_is_set() {
    let covered = |shader: &Path, set: &[&str]| {
        let image = preview(shader, Options { mesh: Some("quad".into()), ..settings(set) });
        image.pixels().filter(|&pixel| *pixel != image[(0, 0)]).count()
    };
    let file = common::path("kernels/dissolve_one_color.shader");
    let whole = covered(&file, &["_DissolveAmount=0"]);
    assert_eq!(whole, 54 * 54);
    for shader in [&*file, "dissolve".as_ref(), "dissolve-timed".as_ref(), "dissolve-one-color".as_ref()] {
        assert!((whole * 2 / 5..whole * 2 / 3).contains(&covered(shader, &[])), "{shader:?}");
    }
    assert_eq!(covered(&file, &["_DissolveTexture=0.25"]), 0);
}

#[test]
fn a_case_reads_no_file_again() {
    let folder = project();
    let values: Vec<_> = (0..10_000).collect();
    let text = format!(
        "test.set._Alpha = {values:?}\nmaterials.m.file = 'Assets/Saved.mat'\nobjects = [{{ mesh = 'quad', material = 'm' }}]"
    );
    let scene = Scene::load(folder.write("scene.toml", text)).unwrap();
    for file in ["scene.toml", "Assets/Saved.mat", "Assets/Switches.shader"] {
        folder.write(file, "spoilt");
    }
    let alphas = scene.cases().iter().map(|case| number(&scene.case_frame(case).unwrap().draws[0], "_Alpha") as i32);
    assert_eq!(alphas.collect::<Vec<_>>(), values);
}
