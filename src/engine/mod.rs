//! Turns a [`Frame`] into render passes, as Unity would. Nothing that draws them knows of Unity.

mod camera;
mod frame;
mod order;
mod uniforms;

use rayon::prelude::*;

pub use camera::{Camera, Projection, euler};
pub use frame::{Frame, Light};
pub(crate) use uniforms::is_builtin;

use crate::Result;
use crate::pipeline::{
    ColorTarget, DrawSettings, Encoding, Keywords, LightMode, Load, Material, Object, Pass, PassDraw, RenderGraph,
    RenderPass, Target,
};

/// The render passes that draw `frame`.
pub(crate) fn passes(frame: &Frame) -> Result<RenderGraph<'_>> {
    frame.validate()?;
    for draw in &frame.draws {
        enabled(&draw.material).try_for_each(Pass::check)?;
    }
    let Target { size, background, color_space, samples, .. } = frame.target;
    let draws = order::sorted(frame).flat_map_iter(|index| {
        let draw = &frame.draws[index];
        enabled(&draw.material).filter_map(|pass| pass.variant(Keywords::NONE).ok()).map(move |pass| PassDraw {
            object: Object::Listed(index, draw),
            pass,
            settings: 0,
        })
    });
    let load = Load::Clear(color_space.decode(background));
    let mut graph = RenderGraph::default();
    graph.add(RenderPass {
        label: "camera".into(),
        size,
        samples,
        color: Some(ColorTarget { encoding: Encoding::of(&frame.target), load }),
        depth: Load::Clear(()),
        color_space,
        flipped: false,
        settings: vec![settings(frame)],
        draws: draws.collect(),
    });
    Ok(graph)
}

/// What the camera's draws share.
pub(crate) fn settings(frame: &Frame) -> DrawSettings {
    DrawSettings { viewport: frame.viewport_rect(), depth_bias: [0.0; 2], layers: uniforms::layers(frame) }
}

/// The shader passes that a material has not disabled.
fn enabled(material: &Material) -> impl Iterator<Item = &Pass> {
    material.shader().color_passes().filter(|pass| pass.light_mode != LightMode::ForwardAdd && material.enables(pass))
}
