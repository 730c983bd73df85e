use super::dissolve_timed::{DissolveTimed, scorch};
use crate::math::{Domain, Float4};
use crate::{Fragment, Kernel, Property};

/// `dissolve-triggered`: whole until `_DissolveStartTime` is set above 0, then burns like
/// [`DissolveTimed`], with `_DissolveSpeed` as the share that goes in a second.
#[derive(Clone, Copy, Debug)]
pub struct DissolveTriggered;

impl Kernel for DissolveTriggered {
    fn name(&self) -> &str {
        "dissolve-triggered"
    }

    fn properties(&self) -> Vec<Property> {
        let mut properties = DissolveTimed.properties();
        properties.push(Property::float("_DissolveStartTime", 0.0));
        properties
    }

    fn fragment<D: Domain>(&self, f: &Fragment<D>) -> Float4<D> {
        let start = f.float("_DissolveStartTime");
        let triggered = start.gt(0.0);
        let level = ((f.time() - start) * f.float("_DissolveSpeed")).saturate();
        let noise = f.sample("_NoiseTex", f.uv())[0];
        f.discard(triggered & noise.le(level));
        let albedo = f.sample("_MainTex", f.uv());
        triggered.select(scorch(f, albedo, noise, level), albedo)
    }
}
