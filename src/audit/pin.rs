//! Holds vertices where they start, for a dissolve that also blows its surface away.

use super::Sweep;
use super::stage::Stage;
use crate::Result;
use crate::ir::{Input, Kind, Program};
use crate::pipeline::Call;

/// The stage with the control taken out of the vertices' positions, if it moves them.
pub(super) fn pinned<'a>(stage: &Stage<'a>) -> Result<Option<Stage<'a>>> {
    let passes = stage.calls(stage.sweep().whole, |calls| {
        let (passes, moved): (Vec<_>, Vec<_>) = calls.iter().map(|call| pin(call, stage.sweep())).unzip();
        moved.contains(&true).then(|| calls.iter().map(|call| call.state.into()).zip(passes).collect::<Vec<_>>())
    })?;
    passes.map(|passes| stage.with_passes(passes)).transpose()
}

/// The program with a second copy of the position's nodes, in which the control is a constant; and
/// whether it was among them.
fn pin(call: &Call, sweep: &Sweep) -> (Program, bool) {
    let program = call.program;
    let (mut vertex, mut position, mut moved) = (program.vertex.clone(), program.vertex.clone(), false);
    position.outputs.truncate(4);
    position.prune();
    for node in &mut position.nodes {
        if let Kind::Access(input @ Input::Uniform { index, component }) = node.kind
            && sweep.drives(program, input)
        {
            moved = true;
            node.kind = Kind::Const(call.uniforms[program.uniform_offset(index, component)].to_bits());
        }
    }
    let position = vertex.append(position);
    vertex.outputs.splice(..4, position);
    let Program { fragment, varyings, uniforms, textures, files, nodes, .. } = program;
    let pinned = Program::link(vertex, fragment.clone(), varyings, uniforms, textures, files.clone());
    (Program { nodes: nodes.clone(), ..pinned }, moved)
}
