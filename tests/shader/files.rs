//! Files as people save them, and where includes are found.

use std::path::Path;

use ablate::shader::{self, Options};
use ablate::{Material, Result};

use crate::stage::*;

fn write(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) {
    ablate::write(&folder.join(name), bytes.as_ref()).unwrap();
}

fn color(path: &Path, options: &Options) -> Result<[f32; 4]> {
    Ok(pixels(&frame(Material::new(&shader::compile(path, options)?), [1, 1]))[0])
}

#[test]
fn every_encoding_gives_the_same_picture() {
    let folder = tempfile::tempdir().unwrap();
    let text = with_body("#define TWO 1 + \\\n 1", "float x = 1; // 溶解 誠\nx = TWO; /* 边缘 */ return x;");
    let gbk = encoding_rs::GBK.encode(&text).0.into_owned();
    assert!(
        gbk.windows(2).any(|pair| pair == b"\\\n") && gbk.iter().filter(|&&byte| byte == b'\\').count() == 2,
        "the comment should end in a backslash byte"
    );
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let saved = [
        text.clone().into_bytes(),
        format!("\u{feff}\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        text.replace(' ', "\u{a0}").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        gbk,
    ];
    for (n, bytes) in saved.iter().enumerate() {
        write(folder.path(), "溶解 效果.SHADER", bytes);
        assert_eq!(
            color(&folder.path().join("溶解 效果.SHADER"), &Options::default()).unwrap(),
            [2.0; 4],
            "encoding {n}"
        );
    }
}

#[test]
fn a_backslash_after_a_plain_comment_joins_the_next_line_to_it() {
    assert_eq!(run("", "float x = 1; // see \\\nx = 2;\nreturn x;"), [1.0; 4]);
}

#[test]
fn includes_are_sought_beside_then_in_the_options_then_in_the_project() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let includes = r#"#include "..\lib\NOISE.cginc"
        #include "../Lib/Noise.cginc"
        #include "shared.hlsl"
        #include "assets/lib/Root.cginc"
        #include_with_pragmas "Packages/com.example.burn/Burn.hlsl"
        #include <unitycg.CGINC>"#;
    write(root, "Assets/Shaders/A.shader", with_body(includes, "return float4(beside(), SHARED, ROOT, BURN_HOT);"));
    write(
        root,
        "Assets/Lib/Noise.cginc",
        "\u{feff}#pragma once\n#include \"Inner.cginc\"\nfloat beside() { return INNER; }",
    );
    write(root, "Assets/Lib/Inner.cginc", "#define INNER 1");
    write(root, "Assets/Lib/Root.cginc", "#define ROOT 3");
    write(root, "extra/Inner.cginc", "#define INNER 100");
    write(root, "extra/shared.hlsl", "#define SHARED 2");
    write(root, "shared.hlsl", "#define SHARED 200");
    write(root, "Packages/src/package.json", r#"{ "name": "com.example.burn" }"#);
    write(root, "Packages/src/Burn.hlsl", "#pragma multi_compile BURN_HOT BURN_COLD");
    let options = Options { include_dirs: vec![root.join("extra")], ..Options::default() };
    assert_eq!(color(&root.join("Assets/Shaders/A.shader"), &options).unwrap(), [1.0, 2.0, 3.0, 1.0]);
}

#[test]
fn an_error_in_an_include_shows_the_way_there() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "A.shader", with_body("#include \"Outer.cginc\"", "return 1;"));
    write(folder.path(), "Outer.cginc", "\n\n#include \"Inner.cginc\"");
    write(folder.path(), "Inner.cginc", "\r\n\r\n\r\nfloat f() { return x; }");
    let error = color(&folder.path().join("A.shader"), &Options::default()).unwrap_err();
    assert_eq!(error.location(), Some((folder.path().join("Inner.cginc").as_path(), 4)));
    assert!(["Outer.cginc:3", "A.shader:2"].iter().all(|place| error.to_string().contains(place)), "{error}");
}

#[test]
fn an_include_of_itself_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "A.shader", with_body("#include \"Again.cginc\"", "return 1;"));
    write(folder.path(), "Again.cginc", "#include \"./Again.cginc\"\n#include \"Again.cginc\"");
    assert_eq!(
        color(&folder.path().join("A.shader"), &Options::default()).unwrap_err().message(),
        "includes may nest 64 deep"
    );
}
