//! Every node, against the values in `nodes.txt`.

use std::collections::BTreeSet;

use ablate::image::RgbaImage;
use ablate::{Dimension, Material, Result, Texture, TextureSettings};
use rayon::prelude::*;
use serde_json::{Value as Json, json};

use super::builder::*;

/// The names of the inputs that are textures, with their classes, dimensions and layers.
const TEXTURES: [(&str, &str, Dimension, u8); 5] = [
    ("map", "Texture2D", Dimension::D2, 1),
    ("tiled", "Texture2D", Dimension::D2, 1),
    ("array", "Texture2DArray", Dimension::Array, 2),
    ("volume", "Texture3D", Dimension::D3, 2),
    ("cube", "Cubemap", Dimension::Cube, 6),
];

fn rows() -> impl Iterator<Item = &'static str> {
    include_str!("nodes.txt").lines().filter(|line| !line.starts_with('#'))
}

fn numbers(text: &str) -> Vec<f32> {
    text.split(',').map(|number| number.parse().unwrap()).collect()
}

/// 2x2 texels. Red grows to the right, green upwards, and blue with the layer.
fn texture(dimension: Dimension, layers: u8) -> Texture {
    let layer = |n: u8| RgbaImage::from_fn(2, 2, |x, y| [51 + 102 * x as u8, 204 - 153 * y as u8, 51 * n, 255].into());
    let settings = TextureSettings { srgb: false, mipmaps: true, ..TextureSettings::default() };
    Texture::from_images(dimension, vec![(0..layers).map(|n| layer(n).into()).collect()], settings).unwrap()
}

fn input(graph: &mut Graph, text: &str) -> Port {
    if let Some((name, class, ..)) = TEXTURES.into_iter().find(|(name, ..)| *name == text) {
        return graph.property(class, name, json!({ "useTilingAndOffset": name == "tiled" }));
    }
    let node = match (text, text.split_once([':', '/'])) {
        ("uv", _) => {
            let (uv, pair) = (graph.node("UV", json!({})), graph.node("Swizzle", json!({ "_maskInput": "xy" })));
            graph.wire((uv, 0), (pair, 0));
            return (pair, 1);
        }
        ("point-clamp", _) => graph.node("SamplerState", json!({ "m_filter": 1, "m_wrap": 1 })),
        (_, Some(("m", elements))) => {
            let (elements, side) = (numbers(elements), numbers(elements).len().isqrt());
            let rows = elements.chunks(side).enumerate().map(|(n, row)| (format!("m_Row{n}"), xyzw(row)));
            graph.node(&format!("Matrix{side}"), rows.collect())
        }
        (_, Some((above, below))) => {
            let operands = [above, below].map(|number| graph.constant(&numbers(number)));
            return graph.apply("Divide", &operands);
        }
        _ if text.starts_with("ramp") => graph.node(
            "Gradient",
            json!({
                "m_SerializableColorKeys": [xyzw(&[1.0, 0.0, 0.0, 0.2]), xyzw(&[0.0, 0.5, 1.0, 0.6]), xyzw(&[1.0; 4])],
                "m_SerializableAlphaKeys": [xyzw(&[1.0, 0.0]), xyzw(&[0.2, 1.0])],
                "m_SerializableMode": text["ramp".len()..].parse::<u8>().unwrap(),
            }),
        ),
        _ => return graph.constant(&numbers(text)),
    };
    (node, 0)
}

/// A transparent material that writes the output, as four numbers, over what was there.
fn material(class: &str, settings: &str, inputs: &str, output: &str) -> Result<Material> {
    let mut graph =
        Graph::with_target("UniversalUnlit", json!({ "m_SurfaceType": 1, "m_AllowMaterialOverride": true }));
    let node = graph.node(class, serde_json::from_str::<Json>(settings).unwrap());
    for (id, text) in inputs.split(' ').filter_map(|input| input.split_once('=')) {
        let from = input(&mut graph, text);
        graph.wire(from, (node, id.parse().unwrap()));
    }
    let mut result = (node, output.trim_end_matches('*').parse().unwrap());
    if output.ends_with('*') {
        let vector = graph.constant(&[1.0, 2.0, 3.0, 4.0]);
        result = graph.apply("Multiply", &[result, vector]);
    }
    // The input of this node is a float4.
    let (widened, _) = graph.apply("MatrixConstruction", &[result; 4]);
    let row = graph.apply("MatrixSplit", &[(widened, 4)]);
    let (channels, _) = graph.apply("Split", &[row]);
    graph.surface("BaseColor", row);
    graph.surface("Alpha", (channels, 4));
    let mut material = graph.material()?.with("_SrcBlend", 1.0)?.with("_DstBlend", 0.0)?;
    for (name, _, dimension, layers) in TEXTURES.into_iter().filter(|(name, ..)| inputs.contains(name)) {
        material.set(&format!("_{name}"), texture(dimension, layers))?;
        material.set(&format!("_{name}_ST"), [2.0, 3.0, 0.25, 0.5])?;
    }
    Ok(material)
}

fn failures(row: &str) -> Vec<String> {
    let [class, settings, inputs, outputs, ref rest @ ..] = row.split(" | ").collect::<Vec<_>>()[..] else {
        panic!("{row}")
    };
    let tolerance = rest.first().map_or(1e-4, |text| text.parse().unwrap());
    let check = |(output, wanted)| {
        let wanted = match numbers(wanted)[..] {
            [x] => vec![x; 4],
            ref some => [some, &[0.0, 0.0, 0.0, 1.0][some.len()..]].concat(),
        };
        let found = material(class, settings, inputs, output).map(|material| probe(&frame(material)));
        let is_near = |(found, wanted): (&f32, &f32)| (found - wanted).abs() <= tolerance * wanted.abs().max(1.0);
        (!found.as_ref().is_ok_and(|found| found.iter().zip(&wanted).all(is_near)))
            .then(|| format!("{row}\n  {output}: {found:?}"))
    };
    outputs.split(' ').filter_map(|output| output.split_once('=')).filter_map(check).collect()
}

#[test]
fn each_node_gives_the_values_of_unitys_reference() {
    let failed: Vec<_> = rows().collect::<Vec<_>>().into_par_iter().flat_map_iter(failures).collect();
    assert!(failed.is_empty(), "{}", failed.join("\n"));
}

#[test]
fn no_node_of_the_library_goes_untested() {
    // These need another stage or target, and are in targets.rs.
    let mut tested = BTreeSet::from(["VertexID", "UniversalSampleBuffer"]);
    tested.extend(rows().filter_map(|row| row.split(' ').next()));
    let entries =
        include_str!("../../../src/graph/nodes.txt").lines().filter(|line| line.starts_with(char::is_uppercase));
    let untested: Vec<_> = entries
        .filter_map(|entry| entry.split([' ', ',', '(']).next())
        .filter(|class| !tested.contains(class))
        .collect();
    assert!(untested.is_empty(), "{untested:?}");
}

#[test]
fn an_input_with_no_edge_has_the_value_or_the_binding_of_its_slot() {
    let matrix = json!({ "e00": 1, "e01": 2, "e02": 3, "e10": 9 });
    for (class, fields, wanted) in [
        ("DynamicVector", json!({ "m_Value": xyzw(&[1.0, 2.0, 3.0, 4.0]) }), [1.0, 2.0, 3.0]),
        ("DynamicValue", json!({ "m_Value": matrix }), [1.0, 2.0, 3.0]),
        ("UV", json!({ "m_Channel": 0 }), [0.46875, 0.515625, 0.0]),
        ("Position", json!({ "m_Space": 2 }), [0.1875, 0.0625, 2.0]),
        ("Normal", json!({ "m_Space": 1 }), [0.0, 0.0, 1.0]),
        ("ViewDirection", json!({ "m_Space": 2 }), [0.0, 0.0, -1.0]),
        ("ScreenPosition", json!({}), [0.6875, 0.5625, 0.0]),
        ("ColorRGB", json!({ "m_Value": xyzw(&[0.5, 1.0, 0.0]) }), [0.214_041, 1.0, 0.0]),
        ("ColorRGB", json!({ "m_Value": xyzw(&[0.5, 2.0, 0.0]), "m_ColorMode": 1 }), [0.5, 2.0, 0.0]),
    ] {
        let mut graph = Graph::unlit();
        let ones = graph.constant(&[1.0; 3]);
        let (product, _) = graph.apply("Multiply", &[ones]);
        graph.slot((product, 1), class, "B", fields);
        graph.surface("BaseColor", (product, 2));
        assert_draws(graph.material(), [wanted[0], wanted[1], wanted[2], 1.0], class);
    }
}
