use crate::math::{Domain, Float4};
use crate::{CullMode, Fragment, Kernel, PassState, Property, RenderState};

/// `dissolve-one-color`: cuts away noise below `_DissolveAmount`, behind a band of one colour.
#[derive(Clone, Copy, Debug)]
pub struct DissolveOneColor;

impl Kernel for DissolveOneColor {
    fn name(&self) -> &str {
        "dissolve-one-color"
    }

    fn properties(&self) -> Vec<Property> {
        vec![
            Property::texture("_MainTexture", "white"),
            Property::texture("_DissolveTexture", "white"),
            Property::color("_EdgeColor", [1.0; 4]),
            Property::range("_DissolveAmount", 0.0, 1.0, 1.0),
            Property::range("_EdgeWidth", 0.0, 0.3, 0.05),
        ]
    }

    fn state(&self) -> PassState {
        RenderState { cull: CullMode::Off, ..RenderState::default() }.into()
    }

    fn fragment<D: Domain>(&self, f: &Fragment<D>) -> Float4<D> {
        let (amount, width) = (f.float("_DissolveAmount"), f.float("_EdgeWidth"));
        let margin = f.sample("_DissolveTexture", f.uv())[0] - amount;
        f.clip(margin);
        // At amount 0 a whole width is added, which moves the band out of sight.
        let intact = ((margin + (1.0 - amount.sign()) * width) / width).saturate();
        f.sample("_MainTexture", f.uv()).lerp(f.vector("_EdgeColor"), 1.0 - intact)
    }
}
