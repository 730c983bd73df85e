use crate::math::{Domain, Float, Float4};
use crate::{Fragment, Kernel, Property};

/// `dissolve-timed`: burns away over the first `_DissolveSpeed` seconds, behind a band that tints
/// the albedo and widens as it goes.
#[derive(Clone, Copy, Debug)]
pub struct DissolveTimed;

impl Kernel for DissolveTimed {
    fn name(&self) -> &str {
        "dissolve-timed"
    }

    fn properties(&self) -> Vec<Property> {
        vec![
            Property::texture("_MainTex", "white"),
            Property::texture("_NoiseTex", "white"),
            Property::float("_DissolveSpeed", 1.0),
            Property::range("_EdgeWidth", 0.0, 0.5, 0.1),
            Property::color("_EdgeColor", [1.0; 4]),
        ]
    }

    fn fragment<D: Domain>(&self, f: &Fragment<D>) -> Float4<D> {
        let level = (f.time() / f.float("_DissolveSpeed")).saturate();
        let noise = f.sample("_NoiseTex", f.uv())[0];
        f.discard(noise.le(level));
        scorch(f, f.sample("_MainTex", f.uv()), noise, level)
    }
}

/// Tints `albedo` where the noise is just above `level`.
pub(super) fn scorch<D: Domain>(f: &Fragment<D>, albedo: Float4<D>, noise: Float<D>, level: Float<D>) -> Float4<D> {
    let intact = ((noise - level) / (f.float("_EdgeWidth") * level)).saturate();
    albedo.lerp(albedo * f.vector("_EdgeColor"), 1.0 - intact)
}
