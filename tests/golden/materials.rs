//! Unity's `.mat` and `.meta` files.

use std::path::Path;

use ablate::glam::Vec4;
use ablate::image::{Rgba, RgbaImage};
use ablate::scene::Scene;
use ablate::{Filter, Frame, Material, Pixels, PropertyValue, Queue, Renderer, Result, Sampler, TextureSettings, Wrap};
use proptest::prelude::*;

use crate::common::seeded;
use crate::folder::Folder;

/// The first reads as a number in YAML.
const SHADER_GUID: &str = "00000000000001e00000000000000012";
const MAP_GUID: &str = "a1b2c3d4e5f60718293a4b5c6d7e8f90";
const PARENT_GUID: &str = "ffffffffffffffffffffffffffffff01";
const LOST_GUID: &str = "deaddeaddeaddeaddeaddeaddeaddead";

const SHADER: &str = r#"Shader "Map" {
    Properties {
        _Map ("", 2D) = "white" {}
        _Unread ("", 2D) = "white" {}
        _Tint ("", Color) = (1, 1, 1, 1)
        _Amount ("", Range(0, 1)) = 0
        _Count ("", Integer) = 1
    }
    SubShader { Pass {
        CGPROGRAM
        #pragma vertex vert_img
        #pragma fragment frag
        #pragma shader_feature TINTED
        #include "UnityCG.cginc"
        sampler2D _Map;
        float4 _Tint;
        float4 frag(v2f_img i) : SV_Target {
        #ifdef TINTED
            return _Tint;
        #else
            return tex2D(_Map, i.uv);
        #endif
        }
        ENDCG
    } }
}"#;

const HEAD: &str = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";

const MAPS: &str = "
    m_TexEnvs:
    - _Map:
        m_Texture: {fileID: 2800000, guid: $MAP,
          type: 3}
        m_Scale: {x: 2, y: 3}
        m_Offset: {x: .5, y: -1e-01}
    - _Unread:
        m_Texture: {fileID: 2800000, guid: $LOST, type: 3}
        m_Scale: {x: 1, y: 1}
        m_Offset: {x: 0, y: 0}
    - _Old:
        m_Texture: {fileID: 10300, guid: 0000000000000000f000000000000000, type: 0}
    m_Floats:
    - _Tint: 9
    - '_Amount': .25
    - \"_\\u6EB6\": NaN
    m_Colors:
    - _Tint: {r: 2, g: 0, b: Infinity, a: 1}
";

const PAIRS: &str = "
    m_TexEnvs:
    - first:
        name: _Map
      second:
        m_Texture: {fileID: 2800000, guid: $MAP, type: 3}
        m_Scale: {x: 2, y: 3}
        m_Offset: {x: 0.5, y: -0.1}
    m_Floats:
    - first:
        name: _Old
      second: 1
    - first:
        name: _Amount
      second: 0.25
    m_Colors:
    - first:
        name: _Tint
      second: {r: 2, g: 0, b: Infinity, a: 1}
";

fn mat(fields: &str, properties: &str) -> String {
    let text = format!(
        "{HEAD}--- !u!21 &2100000\nMaterial:\n  m_Name: 燃烧\n  m_Shader: {{fileID: 4800000, guid: {SHADER_GUID}, type: 3}}\n\
         {fields}  m_SavedProperties:\n    serializedVersion: 3{properties}"
    );
    text.replace("$MAP", MAP_GUID).replace("$LOST", LOST_GUID)
}

fn meta(guid: &str, rest: &str) -> String {
    format!("fileFormatVersion: 2\nguid: {guid}\n{rest}")
}

fn project() -> Folder {
    let folder = Folder::new();
    folder.write("Packages/fx/着色器/Map.SHADER", SHADER);
    folder.write(
        "Packages/fx/着色器/Map.SHADER.meta",
        format!("\u{feff}{}", meta(SHADER_GUID, "").replace('\n', "\r\n")),
    );
    folder.write(
        "Assets/Art/map.PNG",
        Pixels::Rgba8(RgbaImage::from_pixel(2, 2, Rgba([30, 60, 120, 200]))).encode_png().unwrap(),
    );
    folder.write("Assets/Art/map.PNG.meta", meta(MAP_GUID, ""));
    folder
}

fn load(folder: &Folder, contents: impl AsRef<[u8]>) -> Result<Frame> {
    folder.write("Assets/Materials/a b/Burn.mat", contents);
    let scene = "image.size = [2, 2]\ncamera = { position = [0, 0, -1], orthographic_size = 0.5 }\n\
                 materials.m.file = 'Assets/Materials/a b/Burn.mat'\nobjects = [{ mesh = 'quad', material = 'm' }]";
    Scene::load(folder.write("scene.toml", scene))?.frame(0.0)
}

fn material(frame: &Frame) -> &Material {
    &frame.draws[0].material
}

fn numbers(frame: &Frame, name: &str) -> Vec4 {
    match material(frame).get(name).unwrap() {
        PropertyValue::Float(number) => Vec4::splat(*number),
        PropertyValue::Vector(vector) | PropertyValue::Texture(_, vector) => *vector,
        other => panic!("{other:?}"),
    }
}

fn color(frame: &Frame) -> [u8; 4] {
    Renderer::new().render(frame).unwrap().to_display(frame.target.color_space)[(0, 0)].0
}

/// One material, as each version of Unity and each editor saves it.
fn shapes() -> Vec<Vec<u8>> {
    let plain = mat("", MAPS);
    let repeated = PAIRS.replace("\n      ", "\n        ").replace("    - first:", "      data:\n        first:");
    let editor_data = "--- !u!114 &-71 stripped\nMonoBehaviour:\n  m_Name: a: [b\n";
    let utf16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        mat("", PAIRS),
        mat("", &repeated),
        plain.replace(HEAD, &format!("{HEAD}{editor_data}--- !u!21 &5\nMaterial:\n  m_Name: inner\n")) + editor_data,
        format!("\u{feff}{}", plain.replace('\n', "\r\n")),
        plain.replace("m_Name: 燃烧", "m_Name: &name 燃烧\n  m_Again: *name"),
        plain,
    ];
    texts.map(String::into_bytes).into_iter().chain([utf16]).collect()
}

#[test]
fn every_text_shape_gives_the_same_material() {
    let folder = project();
    for shape in shapes() {
        let frame =
            load(&folder, &shape).unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(&shape)));
        let found = ["_Map", "_Amount", "_Tint", "_Count"].map(|name| numbers(&frame, name).to_array());
        assert_eq!(found, [[2.0, 3.0, 0.5, -0.1], [0.25; 4], [2.0, 0.0, f32::INFINITY, 1.0], [1.0; 4]]);
        assert_eq!((color(&frame), material(&frame).queue), ([30, 60, 120, 200], Queue::GEOMETRY));
    }
}

#[test]
fn keywords_queue_passes_and_integers_are_read() {
    let folder = project();
    for keywords in [
        "  m_ShaderKeywords: _OLD _OTHER\n    TINTED\n",
        "  m_ShaderKeywords:\n  - _OLD\n  - TINTED\n",
        "  m_ValidKeywords:\n  - TINTED\n  m_InvalidKeywords:\n  - _OLD\n",
    ] {
        assert_eq!(color(&load(&folder, mat(keywords, MAPS)).unwrap()), [255, 0, 255, 255]);
    }
    let fields = "  m_ShaderKeywords: \n  m_CustomRenderQueue: 2451\n  disabledShaderPasses:\n  - ALWAYS\n";
    let frame =
        load(&folder, mat(fields, "\n    m_TexEnvs: []\n    m_Ints:\n    - _Count: 7\n    m_Floats: {}\n")).unwrap();
    assert_eq!((material(&frame).queue, numbers(&frame, "_Count").x), (Queue(2451), 7.0));
    assert_eq!(material(&frame).disabled_passes, ["ALWAYS"]);
}

#[test]
fn a_variant_overrides_what_its_parent_has_not_locked() {
    let folder = project();
    folder.write("Assets/Parent.mat", mat("  m_CustomRenderQueue: 3000\n  m_LockedProperties: _Tint\n", MAPS));
    folder.write("Assets/Parent.mat.meta", meta(PARENT_GUID, ""));
    let variant = |modified| {
        let fields = format!(
            "  m_Parent: {{fileID: 2100000, guid: {PARENT_GUID}, type: 2}}\n  m_ModifiedSerializedProperties: {modified}\n  \
             m_CustomRenderQueue: -1\n"
        );
        mat(&fields, "\n    m_Floats:\n    - _Amount: 1\n    m_Colors:\n    - _Tint: {r: 0, g: 0, b: 0, a: 0}\n")
    };
    let frame = load(&folder, variant(0)).unwrap();
    assert_eq!(["_Amount", "_Tint", "_Map"].map(|name| numbers(&frame, name).x), [1.0, 2.0, 2.0]);
    assert_eq!((material(&frame).queue, color(&frame)), (Queue::TRANSPARENT, [30, 60, 120, 200]));
    assert_eq!(material(&load(&folder, variant(16)).unwrap()).queue, Queue::GEOMETRY);
    folder.write("Assets/Parent.mat", variant(0));
    assert!(load(&folder, variant(0)).unwrap_err().message().contains("circle"));
}

fn imported(folder: &Folder, importer: &str) -> Result<Frame> {
    folder.write("Assets/Art/map.PNG.meta", meta(MAP_GUID, &format!("TextureImporter:\n  {importer}\n  userData: \n")));
    load(folder, mat("", MAPS))
}

#[test]
fn import_settings_of_every_version_are_applied() {
    let folder = project();
    let settings = |filter, wrap, mipmaps, srgb| TextureSettings { sampler: Sampler { filter, wrap }, mipmaps, srgb };
    for (importer, expected) in [
        (
            "textureSettings: {filterMode: -1, wrapMode: -1, mipBias: -100}\n  textureType: -1",
            TextureSettings::default(),
        ),
        (
            "mipmaps: {enableMipMap: 0, linearTexture: 1}\n  textureSettings: {filterMode: 0, wrapMode: 1}",
            settings(Filter::Point, [Wrap::Clamp; 2], false, false),
        ),
        (
            "mipmaps: {sRGBTexture: 0, linearTexture: 0}\n  textureSettings: {filterMode: 2, wrapU: 2, wrapV: 3}",
            settings(Filter::Trilinear, [Wrap::Mirror, Wrap::MirrorOnce], true, false),
        ),
        ("mipmaps: {sRGBTexture: 1}\n  textureType: 1", TextureSettings { srgb: false, ..Default::default() }),
    ] {
        let frame = imported(&folder, importer).unwrap();
        let Some(PropertyValue::Texture(map, _)) = material(&frame).get("_Map") else { panic!() };
        assert_eq!(map.settings(), expected, "{importer}");
    }
    for (importer, expected) in [
        ("alphaUsage: 0", [30, 60, 120, 255]),
        ("alphaUsage: 2", [30, 60, 120, 70]),
        ("grayScaleToAlpha: 1", [30, 60, 120, 70]),
        ("textureType: 10\n  singleChannelComponent: 0", [0, 0, 0, 200]),
        ("textureType: 10\n  singleChannelComponent: 1", [30, 0, 0, 255]),
        ("swizzle: 50462976", [30, 60, 120, 200]),
        ("swizzle: 151520259", [200, 225, 0, 255]),
    ] {
        assert_eq!(color(&imported(&folder, importer).unwrap()), expected, "{importer}");
    }
    for (importer, cause) in [("textureFormat: 48", "texture format 48"), ("filterMode: 3", "0 to 2")] {
        let error = imported(&folder, importer).unwrap_err();
        assert!(error.message().contains(cause) && error.location().unwrap().1 == 4, "{error}");
    }
}

#[test]
fn of_two_assets_with_one_guid_the_nearer_is_used() {
    let folder = project();
    folder.write("Assets/Materials/Copy.shader", SHADER.replace("\"Map\"", "\"Near\""));
    folder.write("Assets/Materials/Copy.shader.meta", meta(SHADER_GUID, ""));
    folder.write("Assets/Materials/a b/Deleted.shader.meta", meta(SHADER_GUID, ""));
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path("Assets"), folder.path("Assets/Materials/loop")).unwrap();
    assert_eq!(material(&load(&folder, mat("", MAPS)).unwrap()).shader().name(), "Near");
    assert!(load(&folder, mat("", &MAPS.replace("$MAP", "$LOST"))).is_err());
}

#[test]
fn what_cannot_be_drawn_is_refused_by_name_and_line() {
    let folder = project();
    folder.write("Assets/Graph.shadergraph", "{}");
    folder.write("Assets/Graph.shadergraph.meta", meta(PARENT_GUID, ""));
    let good = mat("", MAPS);
    let doubling: String = (0..40).map(|n| format!("  k{n}: &k{} [*k{n}, *k{n}]\n", n + 1)).collect();
    for (text, cause, line) in [
        ("\0\0\0\x16\0\0binary".to_owned(), "Force Text", None),
        ("version https://git-lfs.github.com/spec/v1\n".to_owned(), "git lfs pull", None),
        (String::new(), "no Unity material", None),
        (good.clone() + &" ".repeat(16 << 20), "16 MiB", None),
        (good.replace(SHADER_GUID, "0000000000000000f000000000000000"), "built into Unity", Some(6)),
        (good.replace(SHADER_GUID, PARENT_GUID), "no Shader Graph", None),
        (good.replace(SHADER_GUID, LOST_GUID), LOST_GUID, Some(6)),
        (good.replace(SHADER_GUID, "12"), "32 hex digits", Some(6)),
        (good.replace("fileID: 4800000", "fileID: 0"), "no shader", Some(6)),
        (good.replace(MAP_GUID, LOST_GUID), "no texture under", Some(11)),
        (good.replace(".25", "0,25"), "expected a number", Some(23)),
        (good.replace("    m_Floats:", "<<<<<<< HEAD\n    m_Floats:"), "invalid YAML", Some(22)),
        (mat(&format!("  k: &k0 x\n{doubling}"), MAPS), "aliases", Some(19)),
        (mat("  k: &k [*k]\n", MAPS), "aliases", Some(7)),
        (mat(&format!("  k:\n  {}x\n", "- ".repeat(100_000)), MAPS), "nest", Some(8)),
    ] {
        let error = load(&folder, text).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        let is_material = |(path, _): &(&Path, usize)| path.ends_with("Burn.mat");
        assert_eq!(error.location().filter(is_material).map(|(_, line)| line), line, "{error}");
    }
}

/// A position, how many bytes to take out there, and what to put in.
fn edits() -> impl Strategy<Value = Vec<(prop::sample::Index, usize, String)>> {
    let insertion =
        prop_oneof!["[-:,&*!|>'\"#?%{}\\[\\] \t\r\n0-9a]{0,4}", "\\PC{0,2}", "(\n---|\n\\.\\.\\.|&a |\\*a|- |: |\n +)"];
    prop::collection::vec((any::<prop::sample::Index>(), 0..12usize, insertion), 0..4)
}

fn edited(mut bytes: Vec<u8>, edits: &[(prop::sample::Index, usize, String)]) -> Vec<u8> {
    for (place, removed, inserted) in edits {
        let start = place.index(bytes.len());
        bytes.splice(start..(start + removed).min(bytes.len()), inserted.bytes());
    }
    bytes
}

#[test]
fn damaged_files_are_read_or_refused() {
    let folder = project();
    let importer =
        "TextureImporter:\n  mipmaps:\n    sRGBTexture: 1\n  textureSettings:\n    wrapU: 1\n  alphaUsage: 2\n";
    // `PROPTEST_CASES` makes a long run of it.
    let cases = std::env::var("PROPTEST_CASES").map_or(200, |cases| cases.parse().unwrap());
    proptest!(seeded(cases), |(shape in prop::sample::select(shapes()), in_material in edits(), in_meta in edits())| {
        folder.write("Assets/Art/map.PNG.meta", [meta(MAP_GUID, "").into_bytes(), edited(importer.into(), &in_meta)].concat());
        if let Err(error) = load(&folder, edited(shape, &in_material)) {
            let text = error.to_string();
            prop_assert!(text.contains("Burn.mat") || text.contains(".meta"), "{text}");
        }
    });
}
