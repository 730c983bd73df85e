use crate::math::{Domain, Float4};
use crate::{Blend, CullMode, Fragment, Kernel, PassState, Property, Queue, RenderState, Vertex, VertexOutput};

/// `dissolve-blend`: alpha-blended, and transparent where the mask is above `_AlphaFactor`, so 1 is
/// whole. It draws back faces only.
#[derive(Clone, Copy, Debug)]
pub struct DissolveBlend;

impl Kernel for DissolveBlend {
    fn name(&self) -> &str {
        "dissolve-blend"
    }

    fn properties(&self) -> Vec<Property> {
        vec![
            Property::color("_Color", [1.0; 4]),
            Property::texture("_MainTex", "white"),
            Property::texture("_Mask", "white"),
            Property::float("_AlphaFactor", 0.0),
        ]
    }

    fn queue(&self) -> Queue {
        Queue::TRANSPARENT
    }

    fn state(&self) -> PassState {
        RenderState {
            cull: CullMode::Front,
            zwrite: false,
            blend_color: Blend::ALPHA,
            blend_alpha: Blend::ALPHA,
            ..RenderState::default()
        }
        .into()
    }

    fn vertex<D: Domain>(&self, v: &Vertex<D>) -> VertexOutput<D> {
        VertexOutput::new(v.object_to_clip(v.position()))
            .pass(v.transform_tex(v.uv(), "_MainTex"))
            .pass(v.transform_tex(v.uv(), "_Mask"))
    }

    fn fragment<D: Domain>(&self, f: &Fragment<D>) -> Float4<D> {
        let shown = f.float("_AlphaFactor").step(f.sample("_Mask", f.varying(2))[0]);
        let color = f.vector("_Color") * f.sample("_MainTex", f.varying(0));
        color.xyz().extend(color[3] * shown)
    }
}
