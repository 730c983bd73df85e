// What the physically based lighting of both pipelines shares.
// Artists set smoothness. One minus it is perceptual roughness, whose square is the roughness of the formulas.

float PerceptualRoughnessToRoughness(float perceptual) { return perceptual * perceptual; }
float RoughnessToPerceptualRoughness(float roughness) { return sqrt(roughness); }

// The level of a reflection probe that is blurred by as much.
float ablate_probe_level(float perceptual, float last = UNITY_SPECCUBE_LOD_STEPS) {
    return perceptual * (1.7 - 0.7 * perceptual) * last;
}

// The denominator of the GGX distribution, before it is squared. The excess over 1 keeps it from 0.
float ablate_ggx_spread(float nh, float roughness_squared) { return nh * nh * (roughness_squared - 1) + 1.00001; }

// Renaldas Zioma's highlight for phones ("Optimizing PBR", 2015): GGX, with one fit for visibility and Fresnel's term.
float ablate_cheap_highlight(float nh, float lh, float roughness_squared, float normalisation) {
    return roughness_squared / (pow(ablate_ggx_spread(nh, roughness_squared), 2) * max(lh * lh, 0.1) * normalisation);
}
