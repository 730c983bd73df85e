//! Targets, their surface options, and the vertex stage.

use ablate::glam::{Mat4, Vec3};
use ablate::model::Primitive;
use ablate::*;
use serde_json::{Value as Json, json};

use super::builder::*;
use crate::stage::{assert_near, pixels};

/// Orange, with this alpha and a threshold of 0.5.
fn orange(target: &str, options: Json, alpha: f32) -> Graph {
    let mut graph = Graph::with_target(target, options);
    for (block, value) in [("BaseColor", &[1.0, 0.5, 0.0][..]), ("Alpha", &[alpha]), ("AlphaClipThreshold", &[0.5])] {
        let value = graph.constant(value);
        graph.surface(block, value);
    }
    graph
}

#[test]
fn surface_options_decide_how_a_colour_meets_the_background() {
    let (opaque, blended) = ([1.0, 0.5, 0.0, 1.0], [0.4, 0.425, 0.45, 1.0]);
    for (target, options, wanted) in [
        ("UniversalUnlit", json!({}), opaque),
        ("UniversalUnlit", json!({ "m_AlphaClip": true }), BACKGROUND),
        ("UniversalUnlit", json!({ "m_RenderFace": 1 }), BACKGROUND),
        ("UniversalUnlit", json!({ "m_ZTestMode": 1 }), BACKGROUND),
        ("UniversalUnlit", json!({ "m_SurfaceType": 1 }), blended),
        ("UniversalUnlit", json!({ "m_SurfaceType": 1, "m_AlphaMode": 1 }), blended),
        ("UniversalUnlit", json!({ "m_SurfaceType": 1, "m_AlphaMode": 1, "m_SGVersion": 2 }), [1.15, 0.8, 0.45, 1.0]),
        ("UniversalUnlit", json!({ "m_SurfaceType": 1, "m_AlphaMode": 2 }), [0.45, 0.525, 0.6, 1.25]),
        ("UniversalUnlit", json!({ "m_SurfaceType": 1, "m_AlphaMode": 3 }), [0.2, 0.2, 0.0, 0.25]),
        ("UniversalUnlit", json!({ "m_SurfaceType": 1, "m_AlphaMode": 3, "m_SGVersion": 2 }), [0.2, 0.35, 0.45, 1.0]),
        ("UniversalUnlit", json!({ "m_AllowMaterialOverride": true, "m_AlphaClip": true }), BACKGROUND),
        ("BuiltInUnlit", json!({}), opaque),
        ("BuiltInUnlit", json!({ "m_SurfaceType": 1 }), blended),
        ("BuiltInUnlit", json!({ "m_AllowMaterialOverride": true, "m_AlphaClip": true }), BACKGROUND),
        ("UniversalSpriteUnlit", json!({}), blended),
        ("UniversalSpriteLit", json!({ "m_AlphaClip": true }), BACKGROUND),
        ("UniversalCanvas", json!({}), blended),
        ("UniversalFullscreen", json!({ "m_DepthTestMode": 0, "m_BlendMode": 1 }), blended),
    ] {
        assert_draws(orange(target, options.clone(), 0.25).material(), wanted, &format!("{target} {options}"));
    }
}

#[test]
fn a_lit_graph_draws_as_its_pipelines_own_lit_shader_does() {
    // The Standard shader takes its metalness in sRGB.
    for (target, name, color, smoothness, metallic) in [
        ("UniversalLit", "Universal Render Pipeline/Lit", "_BaseColor", "_Smoothness", 0.3),
        ("BuiltInLit", "Standard", "_Color", "_Glossiness", 0.583_831),
    ] {
        let mut graph = orange(target, json!({}), 1.0);
        let value = graph.constant(&[0.3]);
        graph.surface("Metallic", value);
        graph.surface("Smoothness", value);
        let options = shader::Options { color_space: ColorSpace::Linear, ..shader::Options::default() };
        let own = Material::new(&shader::BuiltIn::named(name).unwrap().open().unwrap().compile(&options).unwrap());
        let own = own
            .with(color, [1.0, 0.735_357, 0.0, 1.0])
            .unwrap()
            .with("_Metallic", metallic)
            .unwrap()
            .with(smoothness, 0.3)
            .unwrap();
        let [found, wanted] = [graph.material().unwrap(), own].map(|material| {
            let mut frame = frame(material);
            let lamp = Light {
                direction: Vec3::Z,
                color: Vec3::new(0.2, 0.9, 0.3),
                importance: Importance::Important,
                ..Light::default()
            };
            frame.lights.push(lamp);
            probe(&frame)
        });
        assert!(
            wanted[0] > 0.3 && (0..3).all(|n| (found[n] - wanted[n]).abs() < 0.003),
            "{target}: {found:?}, not {wanted:?}"
        );
    }
}

#[test]
fn what_is_clipped_casts_no_shadow() {
    for target in ["UniversalLit", "BuiltInLit"] {
        let brightness = |options, alpha| {
            let mut frame = frame(orange(target, json!({}), 1.0).material().unwrap());
            // Above the view, and between the light and the pixel.
            let transform = Mat4::from_translation(Vec3::new(0.2, 0.8, 1.0)) * Mat4::from_scale(Vec3::splat(0.5));
            frame.draws.push(Draw::new(
                Primitive::Quad.mesh(),
                orange(target, options, alpha).material().unwrap(),
                transform,
            ));
            (frame.light.shadows.kind, frame.light.shadows.resolution) = (ShadowType::Hard, Some(64));
            probe(&frame)[0]
        };
        let clips = json!({ "m_AlphaClip": true });
        let (shaded, lit) = (brightness(clips.clone(), 0.75), brightness(clips, 0.25));
        assert!(shaded < lit / 4.0, "{target}: {shaded} and {lit}");
        assert_eq!(brightness(json!({ "m_CastShadows": false }), 1.0), lit, "{target}");
    }
}

#[test]
fn vertices_move_and_hand_on_custom_interpolators() {
    let mut graph = Graph::unlit();
    let (position, shift) = (graph.node("Position", json!({ "m_Space": 0 })), graph.constant(&[0.25, 0.0, 0.0]));
    let moved = graph.apply("Add", &[(position, 0), shift]);
    let id = graph.apply("VertexID", &[]);
    let has_id = graph.apply("Step", &[id, id]);
    let (kept, _) = graph.apply("Combine", &[(position, 0), has_id, id, id]);
    for (descriptor, class, from) in [("Position", "Position", moved), ("Rest#2", "Vector2", (kept, 6))] {
        let block = graph.block(&format!("VertexDescription.{descriptor}"), class, json!({}));
        graph.wire(from, block);
    }
    let rest = graph.node("CustomInterpolator", json!({ "customBlockNodeName": "Rest", "serializedType": 2 }));
    graph.surface("BaseColor", (rest, 0));
    assert_draws(graph.material(), [-0.28125, 1.0, 0.0, 1.0], "the place before the move");
}

#[test]
fn a_fullscreen_graph_covers_the_screen_and_reads_what_was_drawn() {
    let mut graph = Graph::with_target("UniversalFullscreen", json!({ "m_DepthTestMode": 0 }));
    let (buffer, uv) = (graph.node("UniversalSampleBuffer", json!({ "m_BufferType": 2 })), graph.apply("UV", &[]));
    graph.slot((buffer, 0), "ScreenPosition", "UV", json!({}));
    let sum = graph.apply("Add", &[(buffer, 2), uv]);
    graph.surface("BaseColor", sum);
    let mut frame = frame(graph.material().unwrap());
    // It hides the lowest row of pixels.
    let low = Mat4::from_translation(Vec3::new(0.0, -0.875, 2.0));
    frame.draws.push(Draw::new(
        Primitive::Quad.mesh(),
        orange("UniversalUnlit", json!({}), 1.0).material().unwrap(),
        low,
    ));
    let pixels = pixels(&frame);
    assert_near(pixels[0], [0.2625, 1.3375, 0.6, 1.0], "top left");
    assert_near(pixels[63], [1.9375, 0.5625, 0.0, 1.0], "bottom right");
}

#[test]
fn the_pipeline_picks_among_several_targets() {
    let mut graph = orange("HDLit", json!({}), 0.25);
    graph.target("BuiltInUnlit", json!({ "m_AlphaClip": true }));
    graph.target("UniversalUnlit", json!({}));
    let project = Project::new();
    let path = project.write("Both.shadergraph", graph.text());
    for (pipeline, wanted) in [(RenderPipeline::Urp, [1.0, 0.5, 0.0, 1.0]), (RenderPipeline::BuiltIn, BACKGROUND)] {
        let options = scene::Options { pipeline: Some(pipeline), ..scene::Options::default() };
        let (file, options) = scene::shader_of(&path, &options, &scene::Assets::new()).unwrap();
        assert_draws(file.compile(&options).map(|shader| Material::new(&shader)), wanted, &format!("{pipeline:?}"));
    }
}

#[test]
fn a_master_node_clips_if_its_threshold_is_wired_or_above_zero() {
    for (master, threshold, wanted) in [
        ("Unlit", 0.0, [1.0, 0.5, 0.0, 1.0]),
        ("Unlit", 0.5, BACKGROUND),
        ("PBR", 0.5, BACKGROUND),
        ("SpriteUnlit", 0.5, [0.4, 0.425, 0.45, 1.0]),
    ] {
        let mut graph = Graph::default();
        let color = graph.property("Vector4", "Tint", json!({ "m_Value": xyzw(&[1.0, 0.5, 0.0, 0.25]) }));
        let node = graph.node(&format!("{master}Master"), json!({}));
        let input = graph.slot((node, 0), "ColorRGB", "Color", json!({}));
        graph.wire(color, input);
        if master != "SpriteUnlit" {
            graph.slot((node, 7), "Vector1", "Alpha", json!({ "m_Value": 0.25 }));
            graph.slot((node, 8), "Vector1", "AlphaClipThreshold", json!({ "m_Value": threshold }));
        }
        assert_draws(Project::new().material(&graph.legacy_text()), wanted, master);
    }
}
