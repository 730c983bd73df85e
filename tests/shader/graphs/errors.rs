//! Errors and findings name the graph, the node and its slot.

use ablate::audit::{Audit, Kind, Sweep};
use ablate::{ErrorKind, Material, Renderer, Result};
use serde_json::json;

use super::builder::*;
use super::files::{sub_graph, use_of};

#[track_caller]
fn assert_refused(material: Result<Material>, kind: ErrorKind, parts: &[&str]) {
    let error = material.unwrap_err();
    let report = error.to_string();
    assert!(
        parts.iter().chain(&["Test.shadergraph"]).all(|part| report.contains(part)),
        "{parts:?} should be in:\n{report}"
    );
    assert_eq!(error.kind(), kind, "{report}");
}

#[test]
fn only_a_node_that_reaches_an_active_block_can_stop_a_graph() {
    let mut graph = Graph::unlit();
    let odd = graph.apply("Teleport", &[]);
    use_of(&mut graph, &guid(1));
    graph.surface("Smoothness", odd);
    assert_draws(graph.material(), [0.214_041, 0.214_041, 0.214_041, 1.0], "the grey of a missing block");
    graph.surface("BaseColor", odd);
    assert_refused(graph.material(), ErrorKind::Unsupported, &["the node Teleport", "\"m_Name\": \"Teleport\""]);
}

#[test]
fn other_targets_and_broken_files_are_refused_by_name() {
    let of = |target| Graph::with_target(target, json!({})).material();
    assert_refused(of("HDLit"), ErrorKind::Unsupported, &["High Definition Render Pipeline"]);
    assert_refused(of("UniversalDecal"), ErrorKind::Unsupported, &["UniversalDecalSubTarget"]);
    assert_refused(Graph::default().material(), ErrorKind::Invalid, &["no target"]);
    for (text, cause) in [("", "empty"), ("[1]", "no Shader Graph"), ("{\n<<<<<<< HEAD\n}", "merge conflict")] {
        assert_refused(Project::new().material(text), ErrorKind::Invalid, &[cause]);
    }
}

#[test]
fn a_wrong_type_names_the_slot_and_both_nodes() {
    let mut graph = Graph::unlit();
    let map = graph.property("Texture2D", "Noise Map", json!({}));
    let (sine, output) = graph.apply("Sine", &[map]);
    graph.slot((sine, 0), "DynamicVector", "In", json!({}));
    graph.surface("BaseColor", (sine, output));
    assert_refused(graph.material(), ErrorKind::Invalid, &["the input In of Sine", "Noise Map gives"]);
}

#[test]
fn the_compilers_errors_name_the_node() {
    let mut graph = Graph::unlit();
    let settings = json!({ "m_Name": "Wobble (Custom Function)", "m_SourceType": 1, "m_FunctionName": "Wobble", "m_FunctionBody": "\nOut = sine(1);" });
    let node = graph.node("CustomFunction", settings);
    let output = graph.slot((node, 0), "Vector1", "Out", json!({ "m_SlotType": 1 }));
    graph.surface("BaseColor", output);
    assert_refused(graph.material(), ErrorKind::Invalid, &["`sine`", "line 2 of Wobble (Custom Function)"]);
}

#[test]
fn a_missing_or_recursive_sub_graph_is_named() {
    let (project, mut graph, mut part) = (Project::new(), Graph::unlit(), Graph::default());
    let node = use_of(&mut graph, &guid(1));
    graph.surface("BaseColor", (node, 1));
    assert_refused(project.material(&graph.text()), ErrorKind::Invalid, &["the sub graph Part", &guid(1)]);

    let (inner, output) = (use_of(&mut part, &guid(1)), part.node("SubGraphOutput", json!({})));
    let output = part.slot((output, 1), "Vector1", "Out", json!({}));
    part.wire((inner, 1), output);
    project.asset("Loop.shadersubgraph", 1, part.text());
    assert_refused(project.material(&graph.text()), ErrorKind::Invalid, &["Loop uses itself", "Loop.shadersubgraph"]);
}

#[test]
fn cycles_long_chains_and_sub_graphs_that_double_are_stopped() {
    let mut graph = Graph::unlit();
    let sine = graph.apply("Sine", &[(0, 1)]);
    graph.surface("BaseColor", sine);
    assert_refused(graph.material(), ErrorKind::Invalid, &["cycle through Sine"]);

    let mut graph = Graph::unlit();
    let start = graph.constant(&[1.0]);
    let end = (0..1100).fold(start, |last, _| graph.apply("Negate", &[last]));
    graph.surface("BaseColor", end);
    assert_refused(graph.material(), ErrorKind::Limit, &["1024 in a row"]);

    let project = Project::new();
    project.asset("0.shadersubgraph", 0, sub_graph("Add").text());
    for level in 1..=25 {
        let mut part = Graph::default();
        let halves = [(); 2].map(|()| (use_of(&mut part, &guid(level - 1)), 1));
        let (sum, output) = (part.apply("Add", &halves), part.node("SubGraphOutput", json!({})));
        let output = part.slot((output, 1), "Vector1", "Out", json!({}));
        part.wire(sum, output);
        project.asset(&format!("{level}.shadersubgraph"), level, part.text());
    }
    let mut graph = Graph::unlit();
    let top = use_of(&mut graph, &guid(25));
    graph.surface("BaseColor", (top, 1));
    assert_refused(project.material(&graph.text()), ErrorKind::Limit, &["20000 nodes"]);
}

#[test]
fn findings_name_the_node_and_those_that_feed_it() {
    let mut graph = Graph::with_target("UniversalUnlit", json!({ "m_AlphaClip": true }));
    let amount = graph.property("Vector1", "Amount", json!({ "m_Value": 0.9 }));
    let width = graph.property(
        "Vector1",
        "Edge Width",
        json!({ "m_Value": 0.1, "m_FloatType": 1, "m_RangeValues": xyzw(&[0.0, 1.0]) }),
    );
    let uv = graph.apply("UV", &[]);
    let above = graph.apply("Subtract", &[uv, amount]);
    let edge = graph.apply("Divide", &[above, width]);
    [("BaseColor", edge), ("Alpha", uv), ("AlphaClipThreshold", amount)]
        .into_iter()
        .for_each(|(block, from)| graph.surface(block, from));
    let material = graph.material().unwrap();

    let explanation =
        ablate::oracle::explain(&frame(material.clone()), [5, 3], &Default::default()).unwrap().to_string();
    assert!(
        explanation
            .contains("discarded in the alpha test of Alpha, fed by UV, against AlphaClipThreshold, fed by Amount"),
        "{explanation}"
    );
    let report = Audit::new(material, Sweep::property("_Amount", 0.0, 1.0)).run(&Renderer::new()).unwrap();
    let nan = report.findings().iter().find(|finding| finding.kind == Kind::Nan).unwrap();
    assert!(nan.message.starts_with("NaN arises in Divide, fed by Subtract and Edge Width, at "), "{}", nan.message);
}
