//! Mutated graphs compile, or fail with an error. None panics.
//!
//! `ABLATE_FUZZ_SECONDS=600 cargo test --test shader graphs::fuzz` keeps it going for that long.

use serde_json::json;

use super::builder::*;
use super::files::{sub_graph, use_of};
use crate::common::fuzz_rounds;
use crate::fuzz::Random;

const WORDS: &str = "0, 1, 2, 5, -1, 77, 1e39, 9223372036854775807, null, true, [], {}, \"\", \"溶\\\"}\", \"node0\", \"entry0\", { } [ ] \
    \"m_SGVersion\": \"m_Value\": \"m_SlotType\": \"UnityEditor.ShaderGraph.SwizzleNode\", \"UnityEditor.ShaderGraph.KeywordNode\", \
    \"UnityEditor.ShaderGraph.CustomFunctionNode\", \"UnityEditor.ShaderGraph.Matrix3MaterialSlot\", \"UnityEditor.ShaderGraph.BlendNode\",";

#[test]
fn mutated_graphs_never_panic() {
    let project = Project::new();
    let mut early = Graph::default();
    let (part, master) = (
        use_of(&mut early, &project.asset("Part.shadersubgraph", 1, sub_graph("Step").text())),
        early.node("PBRMaster", json!({})),
    );
    let alpha = early.slot((master, 8), "Vector1", "AlphaClipThreshold", json!({}));
    early.wire((part, 1), alpha);
    let texts = [
        include_str!("../../../scenes/shaders/embers.shadergraph").replace('\n', " "),
        early.legacy_text(),
        early.text(),
    ];
    let compiled = fuzz_rounds(150).filter(|&round| {
        let text = Random(round).mutate(&texts[round as usize % texts.len()], WORDS);
        project.material(&text).is_ok()
    });
    assert!(compiled.count() > 10, "too few get past the reader");
}
