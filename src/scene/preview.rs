//! The scene that stands in when a shader, a material or a kernel is drawn alone.

use std::fmt::Write;
use std::path::Path;

use glam::Vec3;

use super::materials::Code;
use super::source::Source;
use super::{Assets, Options};
use crate::model::Primitive;
use crate::{Property, PropertyKind, PropertyValue, Result, file, kernels};

/// Whether `path` names something to preview, and not a scene file.
pub(super) fn is_wanted(path: &Path) -> bool {
    let is_kernel = kernels::names().any(|name| path == Path::new(name)) && !path.is_file();
    is_kernel || file::has_extension(path, "shader") || file::has_extension(path, "mat")
}

/// The preview's scene, and a note of the stand-ins that it has.
pub(super) fn scene(path: &Path, options: &Options, assets: &Assets) -> Result<(Source, Option<String>)> {
    let name = path.to_string_lossy();
    let material = quoted(&path.file_stem().unwrap_or_default().to_string_lossy());
    let mesh = options.mesh.as_deref().unwrap_or("sphere");
    let mut text = camera(mesh, options, assets)?;
    let mut line = |line: std::fmt::Arguments| writeln!(text, "{line}").expect("a string takes any text");
    line(format_args!("[[objects]]\nmesh = {}\nmaterial = {material}", quoted(mesh)));
    let key = if file::has_extension(path, "mat") { "file" } else { "shader" };
    line(format_args!("[materials.{material}]\n{key} = {}", quoted(&name)));

    let mut stand_ins = Vec::new();
    if key == "shader" && options.stand_ins {
        let code = Code::named(&name, || path.into(), assets)?;
        let is_set = |property: &Property| options.settings.iter().any(|set| set.property() == property.name);
        let noise = noise_maps(code.properties()).into_iter().filter(|property| !is_set(property));
        stand_ins.extend(noise.map(|property| (property.name.clone(), quoted("clouds"))));
        let edges = code
            .properties()
            .iter()
            .filter(|property| is_dissolve(code.properties()) && is_white_edge(property) && !is_set(property));
        stand_ins.extend(edges.map(|property| (property.name.clone(), "[1, 0.45, 0.05, 1]".to_owned())));
        if !code.properties().iter().any(|property| is_set(property) && control_rank(property).is_some()) {
            stand_ins.extend(control(code.properties()).map(|(name, value)| (name.to_owned(), value.to_string())));
        }
    }
    stand_ins.iter().for_each(|(name, value)| line(format_args!("properties.{} = {value}", quoted(name))));
    // A shader may read any channel.
    let cells = if mesh.eq_ignore_ascii_case("sphere") { [8, 4] } else { [3, 3] };
    line(format_args!("[textures.clouds]\ngenerate = 'clouds'\ncells = {cells:?}\noctaves = 4"));
    line(format_args!("colors = [[0, 0, 0, 0], [1, 1, 1, 1]]"));
    line(format_args!("[textures.checker]\ngenerate = 'checker'\ncolors = [[0.55, 0.55, 0.55], [1, 1, 1]]"));
    let time = if options.stand_ins { 0.4 } else { 0.0 };
    line(format_args!("[image]\nbackground = [0.08, 0.09, 0.12]\ntime = {time}"));

    let listed: Vec<_> = stand_ins.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    let note = (!listed.is_empty()).then(|| format!("the preview has {}; --set changes that", listed.join(", ")));
    Ok((Source::Preview(text), note))
}

fn quoted(text: &str) -> String {
    // JSON's escapes are TOML's too, and unlike some of TOML's own strings, these can be keys.
    serde_json::Value::from(text).to_string().replace('\x7f', "\\u007f")
}

/// A camera that holds all of the mesh, and a light on its near side.
fn camera(mesh: &str, options: &Options, assets: &Assets) -> Result<String> {
    let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    for (mesh, transform) in assets.model_named(mesh, || mesh.into())?.meshes() {
        let [least, most] = mesh.bounds();
        for corner in 0..8 {
            let sides = glam::BVec3::new(corner & 1 > 0, corner & 2 > 0, corner & 4 > 0);
            let point = transform.transform_point3(Vec3::select(sides, least, most));
            (low, high) = (low.min(point), high.max(point));
        }
    }
    let (centre, half) = (low.midpoint(high), (high - low) / 2.0);
    let is_flat = half.z == 0.0;
    // A model faces +Z, so the camera and the light go round to its front.
    let turn = if Primitive::named(mesh).is_some() { 0.0 } else { 180.0 };
    let toward_camera = crate::euler(Vec3::Y * turn)
        * match half {
            _ if is_flat => Vec3::NEG_Z,
            Vec3 { y: 0.0, .. } => Vec3::new(0.0, 1.0, -0.6),
            _ => Vec3::new(0.45, 0.35, -1.0),
        };
    let radius = if is_flat || Primitive::named(mesh) == Some(Primitive::Sphere) {
        half.max_element()
    } else {
        half.length() * 0.95
    };
    let narrowness = options.size.map_or(1.0, |[width, height]| (height as f32 / width.max(1) as f32).max(1.0));
    // With a field of 30 degrees, a sphere fills the view from 3.86 radii away.
    let distance = radius.max(1e-6) * 4.4 * narrowness;
    let position = centre + toward_camera.normalize() * distance;
    let (near, far) = (distance / 20.0, distance * 100.0);
    let [position, centre] = [position, centre].map(|point| point.to_array());
    let light = if turn == 0.0 { "" } else { "[light]\nrotation = [50, 150, 0]\n" };
    Ok(format!(
        "{light}[camera]\nposition = {position:?}\nlook_at = {centre:?}\nfov = 30\nnear = {near:?}\nfar = {far:?}\n"
    ))
}

fn mentions(property: &Property, words: &str) -> bool {
    let name = property.name.to_lowercase();
    words.split(' ').any(|word| name.contains(word))
}

/// Words for a dissolve in property names, with the usual misspellings.
const DISSOLVE: &str = "dissol disol disslo dissov burn melt slice erosion erode disint";

fn is_dissolve(properties: &[Property]) -> bool {
    !noise_maps(properties).is_empty() || properties.iter().any(|property| mentions(property, DISSOLVE))
}

/// The textures whose names say that they hold noise.
fn noise_maps(properties: &[Property]) -> Vec<&Property> {
    let textures = properties.iter().filter(|property| property.kind == PropertyKind::Texture);
    let textures = textures.filter(|property| !mentions(property, "ramp gradient color colour edge normal bump"));
    let is_noise = |property: &&Property| mentions(property, DISSOLVE) || mentions(property, "noise cloud perlin");
    let found: Vec<_> = textures.clone().filter(is_noise).collect();
    match found.is_empty() && properties.iter().any(|property| control_rank(property).is_some()) {
        true => textures.filter(|property| mentions(property, "mask guide pattern")).take(1).collect(),
        false => found,
    }
}

/// Whether it is the colour of a dissolve's edge, and would not show on the default white albedo.
fn is_white_edge(property: &Property) -> bool {
    let is_white = matches!(property.default, PropertyValue::Vector(color) if color.truncate() == Vec3::ONE);
    property.kind == PropertyKind::Color && is_white && (mentions(property, "edge") || mentions(property, DISSOLVE))
}

/// How surely a property's name says that it drives a dissolve.
fn control_rank(property: &Property) -> Option<u8> {
    const OTHER: &str = "edge width wide size smooth soft speed time scale mode color colour tex use enable line glow";
    let is_number = matches!(property.kind, PropertyKind::Float | PropertyKind::Range(..));
    let rank = 2 * u8::from(mentions(property, DISSOLVE))
        + 2 * u8::from(mentions(property, "amount threshold progress level factor percent value rate"))
        + u8::from(mentions(property, "cutoff cutout clip"));
    (is_number && rank > 0 && !mentions(property, OTHER)).then_some(rank)
}

/// The likeliest control of a dissolve and a value in its middle, if its default lies at an end.
fn control(properties: &[Property]) -> Option<(&str, f32)> {
    if !is_dissolve(properties) {
        return None;
    }
    let ranked = properties.iter().rev().filter_map(|property| Some((property, control_rank(property)?)));
    let (property, _) = ranked.max_by_key(|&(_, rank)| rank)?;
    let (min, max) = if let PropertyKind::Range(min, max) = property.kind { (min, max) } else { (0.0, 1.0) };
    let PropertyValue::Float(default) = property.default else { return None };
    let at_an_end = [min, max].iter().any(|end| (default - end).abs() <= (max - min) / 8.0);
    at_an_end.then(|| (property.name.as_str(), min.midpoint(max)))
}
