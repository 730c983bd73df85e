//! `ablate inspect`.

use serde_json::json;

use crate::common::{ablate, path};
use crate::stage::with_body;

#[test]
fn it_lists_properties_and_state() {
    let run = ablate(&path("kernels"), &["inspect", "dissolve_one_color.shader"]);
    assert_eq!(run.status, Some(0));
    assert!(
        ["_EdgeWidth        Range(0, 0.3) = 0.05", "Pass at line 14: colour\n  Cull Off"]
            .iter()
            .all(|part| run.stdout.contains(part)),
        "{run:?}"
    );
    let report = ablate(&path("kernels"), &["inspect", "unlit_custom.shader", "--json"]).json();
    assert_eq!(
        report["properties"][0],
        json!({ "name": "_Color", "label": "Colour", "type": "Color", "range": null, "default": [0.0, 0.0, 0.0, 1.0], "attributes": [] })
    );
    assert_eq!(report["passes"][0]["state"]["Blend"], "[_SrcBlend] [_DstBlend]");
}

#[test]
fn it_compiles_the_variant_asked_for_and_reports_skipped_passes() {
    let folder = tempfile::tempdir().unwrap();
    let text = with_body("#pragma shader_feature BROKEN\n#include \"Lib.cginc\"", "return 1;");
    let text = text.replace("ENDCG }", "ENDCG } Pass { Tags { \"LightMode\" = \"Meta\" } }");
    ablate::write(&folder.path().join("A.shader"), text.as_bytes()).unwrap();
    ablate::write(&folder.path().join("lib/Lib.cginc"), b"#if BROKEN\n#error as promised\n#endif").unwrap();
    let inspect = |more: &[&str]| ablate(folder.path(), &[&["inspect", "A.shader", "--json"], more].concat());
    let report = inspect(&["-I", "lib"]).json();
    assert_eq!((&report["keywords"], &report["skipped_passes"][0]["light_mode"]), (&json!(["BROKEN"]), &json!("Meta")));
    for (more, part) in [
        (&[][..], "cannot find the include"),
        (&["-I", "lib", "--keyword", "BROKEN"], "as promised"),
        (&["--keyword", "BROKE"], "did you mean `BROKEN`?"),
    ] {
        let run = inspect(more);
        assert!(run.status == Some(2) && run.stderr.contains(part), "{run:?}");
    }
}

#[test]
fn it_says_what_each_pass_is_for() {
    let folder = tempfile::tempdir().unwrap();
    let text = r#"Shader "A" { SubShader {
        GrabPass { "_Behind" }
        Pass { Tags { "LightMode" = "ForwardAdd" } CGPROGRAM ENDCG }
        Pass { }
    } Fallback "VertexLit" }"#;
    ablate::write(&folder.path().join("A.shader"), text.as_bytes()).unwrap();
    let report = ablate(folder.path(), &["inspect", "A.shader", "--json"]).json();
    let [grab, add, _, caster] = &report["passes"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(grab["purpose"], "a copy of the picture so far, in `_Behind`");
    assert!(add["error"].as_str().unwrap().contains("no `#pragma vertex`"), "{add}");
    assert_eq!(caster["file"], "<built-in>/Legacy Shaders/VertexLit.shader");
    assert_eq!(ablate(folder.path(), &["inspect", "A.shader", "--emit"]).stdout.trim_end(), text);
}

#[test]
fn its_dump_shows_that_uniform_branches_and_loops_stay_uniform() {
    let folder = tempfile::tempdir().unwrap();
    let body = "float4 color = one;
        for (int k = 0; k < _Count; k++) color *= _Lights[k];
        return _Glow > 0 ? sin(color) : color;";
    std::fs::write(folder.path().join("A.shader"), with_body("float _Count, _Glow; float4 _Lights[256];", body))
        .unwrap();
    let run = ablate(folder.path(), &["inspect", "A.shader", "--dump"]);
    let lines = |part: &str| run.stdout.lines().filter(|line| line.contains(part)).collect::<Vec<_>>();
    for (part, count, uniformity) in
        [(" while ", 1, "each iteration"), ("IndexedUniform", 4, "each iteration"), (" if ", 1, "uniform,")]
    {
        assert!(
            lines(part).len() == count && lines(part).iter().all(|line| line.contains(uniformity)),
            "{part}: {run:?}"
        );
    }
    assert!(lines("= Sin ").len() == 4 && lines("= Sin ").iter().all(|line| line.starts_with("    v")), "{run:?}");
}
