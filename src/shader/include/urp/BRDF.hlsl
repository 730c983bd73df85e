// How URP's physically based surfaces reflect, with or without a clear coat.

#define UNIVERSAL_BRDF_INCLUDED
#include "urp/Core.hlsl"
#include "urp/SurfaceData.hlsl"

#define kDielectricSpec half4(0.04, 0.04, 0.04, 0.96)
#define kDieletricSpec kDielectricSpec

#if defined(_CLEARCOAT) || defined(_CLEARCOATMAP)
#define ABLATE_HAS_COAT true
#else
#define ABLATE_HAS_COAT false
#endif
#ifdef _SPECULARHIGHLIGHTS_OFF
#define ABLATE_IS_MATTE true
#else
#define ABLATE_IS_MATTE false
#endif

struct BRDFData {
    half3 albedo, diffuse, specular;
    half reflectivity, perceptualRoughness, roughness, roughness2, grazingTerm, normalizationTerm, roughness2MinusOne;
};

half ReflectivitySpecular(half3 specular) { return Max3(specular.r, specular.g, specular.b); }
half OneMinusReflectivityMetallic(half metallic) { return kDielectricSpec.a * (1 - metallic); }
half MetallicFromReflectivity(half reflectivity) { return (reflectivity - kDielectricSpec.r) / kDielectricSpec.a; }

// The least roughness is the one whose square a 16-bit float still holds.
void ablate_set_roughness(inout BRDFData brdf, half perceptual) {
    brdf.perceptualRoughness = perceptual;
    brdf.roughness = max(perceptual * perceptual, HALF_MIN_SQRT);
    brdf.roughness2 = Sq(brdf.roughness);
    brdf.roughness2MinusOne = brdf.roughness2 - 1;
    brdf.normalizationTerm = 4 * brdf.roughness + 2;
}

void InitializeBRDFDataDirect(half3 albedo, half3 diffuse, half3 specular, half reflectivity, half rest,
        half smoothness, inout half alpha, out BRDFData brdf) {
    brdf.albedo = albedo;
    brdf.diffuse = AlphaPremultiply(diffuse, alpha);
    brdf.specular = specular;
    brdf.reflectivity = reflectivity;
    brdf.grazingTerm = saturate(smoothness + reflectivity);
    ablate_set_roughness(brdf, 1 - smoothness);
#if defined(_ALPHAPREMULTIPLY_ON) && VERSION_LOWER(13, 0)
    alpha = alpha * rest + reflectivity;
#endif
}
void InitializeBRDFDataDirect(half3 diffuse, half3 specular, half reflectivity, half rest, half smoothness,
        inout half alpha, out BRDFData brdf) {
    InitializeBRDFDataDirect(0, diffuse, specular, reflectivity, rest, smoothness, alpha, brdf);
}

// Early releases took `alpha` by value, so shaders written for them pass constants.
#if VERSION_LOWER(10, 0)
#define ABLATE_ALPHA half alpha
#else
#define ABLATE_ALPHA inout half alpha
#endif
void InitializeBRDFData(half3 albedo, half metallic, half3 specular, half smoothness, ABLATE_ALPHA, out BRDFData brdf) {
#ifdef _SPECULAR_SETUP
    half rest = 1 - ReflectivitySpecular(specular);
    half3 diffuse = albedo * (VERSION_LOWER(13, 0) ? 1 - specular : rest);
#else
    half rest = OneMinusReflectivityMetallic(metallic);
    half3 diffuse = albedo * rest;
    specular = lerp(kDielectricSpec.rgb, albedo, metallic);
#endif
    InitializeBRDFDataDirect(albedo, diffuse, specular, 1 - rest, rest, smoothness, alpha, brdf);
}
void InitializeBRDFData(inout SurfaceData surface, out BRDFData brdf) {
    InitializeBRDFData(surface.albedo, surface.metallic, surface.specular, surface.smoothness, surface.alpha, brdf);
}

// Under a coat whose index of refraction is 1.5, the base is rougher and reflects less.
void InitializeBRDFDataClearCoat(half amount, half smoothness, inout BRDFData base, out BRDFData coat) {
    half alpha = 1;
    InitializeBRDFDataDirect(1, kDielectricSpec.a, kDielectricSpec.rgb, kDielectricSpec.r, kDielectricSpec.a,
        smoothness, alpha, coat);
    half exponent = (2 / Pow4(base.perceptualRoughness) - 2) * Sq(lerp(1, 1 / 1.5, amount));
    ablate_set_roughness(base, sqrt(sqrt(2 / (exponent + 2))));
    half3 f = base.specular;
    half3 under = VERSION_LOWER(14, 0) ? ((0.978946 - 0.283835 * f) * f + 0.326846) * f - 0.0256868
        : (0.526868 * f + 0.529324) * f - 0.0482256;
    base.specular = lerp(f, saturate(under), amount);
}
BRDFData CreateClearCoatBRDFData(SurfaceData surface, inout BRDFData base) {
    BRDFData coat = (BRDFData)0;
    if (ABLATE_HAS_COAT) InitializeBRDFDataClearCoat(surface.clearCoatMask, surface.clearCoatSmoothness, base, coat);
    return coat;
}
half ablate_fresnel(half3 normal, half3 view) { return Pow4(1 - saturate(dot(normal, view))); }
// What comes through a coat, and what the coat itself reflects.
half3 ablate_coated(half3 base, half3 coat, half amount, half fresnel) {
    return base * (1 - amount * lerp(kDielectricSpec.r, 1, fresnel)) + coat * amount;
}

half3 EnvironmentBRDFSpecular(BRDFData brdf, half fresnel) {
    return lerp(brdf.specular, brdf.grazingTerm, fresnel) / (brdf.roughness2 + 1);
}
half3 EnvironmentBRDF(BRDFData brdf, half3 ambient, half3 mirrored, half fresnel) {
    return ambient * brdf.diffuse + mirrored * EnvironmentBRDFSpecular(brdf, fresnel);
}
half3 EnvironmentBRDFClearCoat(BRDFData coat, half amount, half3 mirrored, half fresnel) {
    return mirrored * EnvironmentBRDFSpecular(coat, fresnel) * amount;
}

half DirectBRDFSpecular(BRDFData brdf, half3 normal, half3 to_light, half3 view) {
    float3 halfway = SafeNormalize(to_light + view);
    return ablate_cheap_highlight(saturate(dot(normal, halfway)), saturate(dot(to_light, halfway)), brdf.roughness2,
        brdf.normalizationTerm);
}
half3 DirectBRDF(BRDFData brdf, half3 normal, half3 to_light, half3 view, bool is_matte = ABLATE_IS_MATTE) {
    if (is_matte) return brdf.diffuse;
    return brdf.diffuse + brdf.specular * DirectBRDFSpecular(brdf, normal, to_light, view);
}
#define DirectBDRF DirectBRDF
