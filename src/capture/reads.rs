//! Texture reads in GLSL.

use crate::ir::TextureSlot;
use crate::texture::{Dimension, Lod, Operation, Read};

pub(super) fn sampler_type(slot: &TextureSlot) -> String {
    format!("sampler{}{}", slot.dimension.suffix(), if slot.compares { "Shadow" } else { "" })
}

/// The `vec4` that `read` gives through the sampler `t`, with arguments of these names.
pub(super) fn expression(t: &str, read: Read, args: &[String]) -> String {
    let vector = |floats: &[String]| format!("vec{}({})", floats.len(), floats.join(", "));
    let (coordinates, lod) = (&args[..read.coordinates()], &args[read.lod_arguments()]);
    let reference = format!("clamp({}, 0.0, 1.0)", args[args.len() - 1]);
    let (suffix, offset) = match &read.offset[..read.axes()] {
        [0, 0] | [0, 0, 0] => ("", String::new()),
        offset => ("Offset", format!(", ivec{}({})", offset.len(), format!("{offset:?}").trim_matches(['[', ']']))),
    };
    let at = vector(coordinates);
    match (read.operation, read.lod) {
        (Operation::Filter, Lod::Implicit) => format!("texture{suffix}({t}, {at}{offset})"),
        (Operation::Filter, Lod::Bias) => format!("texture{suffix}({t}, {at}{offset}, {})", lod[0]),
        (Operation::Filter, Lod::Level) => format!("textureLod{suffix}({t}, {at}, {}{offset})", lod[0]),
        (Operation::Filter, Lod::Gradient) => {
            let (x, y) = lod.split_at(read.axes());
            format!("textureGrad{suffix}({t}, {at}, {}, {}{offset})", vector(x), vector(y))
        }
        (Operation::Compare, lod) => {
            let (at, none) = (vector(&[coordinates, &[reference]].concat()), format!("vec{}(0)", read.axes()));
            match lod {
                Lod::Implicit => format!("vec4(texture{suffix}({t}, {at}{offset}))"),
                // HLSL compares at no other level than 0, and GLSL has no `textureLod` that compares in cubes or arrays.
                _ => format!("vec4(textureGrad{suffix}({t}, {at}, {none}, {none}{offset}))"),
            }
        }
        (Operation::Gather(channel), _) => format!("textureGather{suffix}({t}, {at}{offset}, {channel})"),
        (Operation::GatherCompare, _) => format!("textureGather{suffix}({t}, {at}, {reference}{offset})"),
        (Operation::LevelOfDetail, _) => {
            let lod = format!("textureQueryLod({t}, {}).y", vector(&coordinates[..read.axes()]));
            format!("vec4(clamp({lod}, 0.0, float(textureQueryLevels({t}) - 1)), vec3({lod}))")
        }
        (Operation::Size, _) => {
            let layers = if matches!(read.dimension, Dimension::D2 | Dimension::Cube) { "1, " } else { "" };
            format!("vec4(textureSize({t}, 0), {layers}textureQueryLevels({t}))")
        }
    }
}
