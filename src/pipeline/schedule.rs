//! Which of a frame's passes are drawn, and what is kept of each and for how long.
//!
//! Storing a target costs about as much as drawing a simple shader over it. So it is stored only in the forms that
//! later passes use, and its memory is given up after the last of them. A pass that nothing uses is left out.

use rustc_hash::FxHashSet;

use super::graph::{RenderGraph, RenderPass};
use super::uniforms::{Attachment, PassId, PassTexture};
use crate::ir::intern;

/// A pass, with what becomes of its results.
pub(crate) struct Step<'a> {
    pub id: PassId,
    pub pass: &'a RenderPass<'a>,
    /// Whether its colour is the picture.
    pub is_picture: bool,
    /// Whether its depth and stencil are those that are read back.
    pub is_depth_readback: bool,
    /// The textures that later passes read of it.
    pub textures: Vec<PassTexture>,
    /// Its attachments that a later pass continues from.
    pub continued: Vec<Attachment>,
    /// The textures of earlier passes that no pass reads after this one.
    pub last_reads: Vec<PassTexture>,
}

impl RenderGraph<'_> {
    /// The passes that matter to the picture, in order.
    pub fn schedule(&self) -> Vec<Step<'_>> {
        let picture = PassId(self.passes().len() - 1);
        // What the steps so far use. They are found from the last to the first.
        let (mut reads, mut loads) = (Vec::<PassTexture>::new(), Vec::<(PassId, Attachment)>::new());
        let mut steps = Vec::new();
        for (index, pass) in self.passes().iter().enumerate().rev() {
            let id = PassId(index);
            let mut step = Step {
                id,
                pass,
                is_picture: id == picture,
                is_depth_readback: id == self.depth_readback.unwrap_or(picture),
                textures: reads.extract_if(.., |texture| texture.pass == id).collect(),
                continued: loads.extract_if(.., |load| load.0 == id).map(|load| load.1).collect(),
                last_reads: Vec::new(),
            };
            if !step.is_picture && !step.is_depth_readback && step.textures.is_empty() && step.continued.is_empty() {
                continue;
            }
            // The first pass has nothing to read, which spares a plain frame the search.
            if index > 0 {
                let later = reads.len();
                textures_read(pass).for_each(|texture| _ = intern(&mut reads, texture));
                step.last_reads.extend(&reads[later..]);
            }
            loads.extend(Attachment::BOTH.into_iter().filter_map(|it| Some((pass.continues(it)?, it))));
            steps.push(step);
        }
        steps.reverse();
        steps
    }
}

/// The results of earlier passes that the shaders of `pass` read, some of them many times.
fn textures_read(pass: &RenderPass) -> impl Iterator<Item = PassTexture> {
    let mut seen = FxHashSet::default();
    let distinct = pass.draws.iter().filter(move |draw| seen.insert((draw.pass.program.id, draw.settings)));
    distinct.flat_map(|draw| {
        draw.pass.texture_sources.iter().flatten().filter_map(|source| pass.settings[draw.settings].drawn(source))
    })
}
