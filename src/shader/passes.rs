//! Which passes of a file are drawn, and in which queue.

use super::shaderlab::{Document, Language, Pass, SubShader};
use super::source::Sources;
use crate::{Queue, Result};

/// The `LightMode` tags of the passes that a forward renderer draws once for each object.
const DRAWN: [&str; 5] = ["Always", "ForwardBase", "SRPDefaultUnlit", "UniversalForward", "UniversalForwardOnly"];

const QUEUES: [(&str, Queue); 6] = [
    ("Background", Queue::BACKGROUND),
    ("Geometry", Queue::GEOMETRY),
    ("AlphaTest", Queue::ALPHA_TEST),
    ("GeometryLast", Queue::GEOMETRY_LAST),
    ("Transparent", Queue::TRANSPARENT),
    ("Overlay", Queue::OVERLAY),
];

impl Pass {
    pub fn is_drawn(&self) -> bool {
        self.light_mode().is_none_or(|mode| DRAWN.iter().any(|drawn| drawn.eq_ignore_ascii_case(mode.trim())))
    }
}

impl SubShader {
    /// Whether Unity would draw with it on Direct3D 11, outside HDRP.
    fn is_usable(&self) -> bool {
        let is_glsl = |pass: &Pass| pass.program.as_ref().is_some_and(|code| code.language == Language::Glsl);
        let is_hdrp = self
            .tags
            .get("RenderPipeline")
            .is_some_and(|name| name.starts_with("HD") || name.starts_with("HighDefinition"));
        !is_hdrp
            && !self.passes.iter().any(is_glsl)
            && (self.unsupported.is_some() || self.passes.iter().any(Pass::is_drawn))
    }

    /// A `Queue` tag that Unity cannot read means the default there too.
    pub fn queue(&self) -> Queue {
        let tag: String = self.tags.get("Queue").unwrap_or_default().split_whitespace().collect();
        let (name, offset) = tag.split_at(tag.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(tag.len()));
        let named = QUEUES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        match (named, offset.parse::<i16>().map(i32::from)) {
            (Some((_, queue)), offset) => Queue(queue.0 + offset.unwrap_or(0)),
            (None, Ok(number)) if name.is_empty() => Queue(number),
            _ => Queue::GEOMETRY,
        }
    }
}

impl Document {
    /// The first that is usable, or else the first, whose faults are then reported.
    pub fn subshader(&self) -> Option<&SubShader> {
        self.subshaders.iter().find(|subshader| subshader.is_usable()).or(self.subshaders.first())
    }

    /// [`Self::subshader`], if it has a pass to draw and nothing outside its passes that is refused.
    pub fn drawable(&self, sources: &Sources<'_>) -> Result<&SubShader> {
        const NO_FALLBACK: &str = "a `Fallback` shader is not followed";
        let subshader = self
            .subshader()
            .ok_or_else(|| sources.error(self.span, "the shader has no SubShader").help(NO_FALLBACK))?;
        if let Some(unsupported) = subshader.unsupported {
            return Err(sources.unsupported(unsupported.span, unsupported.feature));
        }
        if !subshader.passes.iter().any(Pass::is_drawn) {
            let mut error = sources.error(subshader.span, "the shader has no pass that is drawn");
            for mode in subshader.passes.iter().filter_map(Pass::light_mode) {
                error = error.suggest(mode, DRAWN);
            }
            return Err(error
                .help(format!("a pass is drawn if it has no `LightMode`, or one of: {}", DRAWN.join(", ")))
                .help(NO_FALLBACK));
        }
        Ok(subshader)
    }
}
