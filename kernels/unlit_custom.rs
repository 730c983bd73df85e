use crate::math::{Domain, Float4};
use crate::{Face, Fragment, Kernel, PassState, Property, StateField};

/// `unlit-custom`: a flat colour whose render state all comes from properties, for depth masks and
/// stencil effects.
#[derive(Clone, Copy, Debug)]
pub struct UnlitCustom;

impl Kernel for UnlitCustom {
    fn name(&self) -> &str {
        "unlit-custom"
    }

    fn properties(&self) -> Vec<Property> {
        vec![
            Property::color("_Color", [0.0, 0.0, 0.0, 1.0]),
            Property::float("_Cull", 2.0),
            Property::float("_ZWrite", 0.0),
            Property::float("_ZTest", 4.0),
            Property::float("_ColorWriteMask", 15.0),
            Property::range("_StencilRef", 0.0, 255.0, 0.0),
            Property::float("_StencilTest", 0.0),
            Property::float("_StencilOp", 0.0),
            Property::float("_SrcBlend", 1.0),
            Property::float("_DstBlend", 0.0),
        ]
    }

    fn state(&self) -> PassState {
        let fields = [
            (StateField::Cull, "_Cull"),
            (StateField::ZWrite, "_ZWrite"),
            (StateField::ZTest, "_ZTest"),
            (StateField::ColorMask, "_ColorWriteMask"),
            (StateField::StencilRef, "_StencilRef"),
            (StateField::StencilComp(Face::Front), "_StencilTest"),
            (StateField::StencilComp(Face::Back), "_StencilTest"),
            (StateField::StencilPass(Face::Front), "_StencilOp"),
            (StateField::StencilPass(Face::Back), "_StencilOp"),
            (StateField::SrcBlend, "_SrcBlend"),
            (StateField::SrcBlendAlpha, "_SrcBlend"),
            (StateField::DstBlend, "_DstBlend"),
            (StateField::DstBlendAlpha, "_DstBlend"),
        ];
        PassState {
            from_properties: fields.map(|(field, name)| (field, name.to_owned())).into(),
            ..PassState::default()
        }
    }

    fn fragment<D: Domain>(&self, f: &Fragment<D>) -> Float4<D> {
        f.vector("_Color")
    }
}
