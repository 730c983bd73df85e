//! The name of a render pipeline, which both the shader compiler and the engine go by.

/// Which of Unity's render pipelines draws. It decides the SubShader, the passes and the lighting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RenderPipeline {
    /// The built-in pipeline's forward path.
    BuiltIn,
    /// The Universal Render Pipeline.
    Urp,
}
