// The terms of lighting models, and Unity's three physically based ones, from the best to the cheapest.
// Cosines are named by their two vectors: the normal, the light, the view, and the one halfway between those two.

#define UNITY_STANDARD_BRDF_INCLUDED
#include "UnityStandardUtils.cginc"
#include "UnityLightingCommon.cginc"
#include "microfacet.hlsl"

half DotClamped(half3 a, half3 b) { return SHADER_TARGET < 30 ? saturate(dot(a, b)) : max(dot(a, b), 0); }
half LambertTerm(half3 normal, half3 light) { return DotClamped(normal, light); }
half BlinnTerm(half3 normal, half3 halfway) { return DotClamped(normal, halfway); }
float3 Unity_SafeNormalize(float3 v) { return v * rsqrt(max(dot(v, v), 0.001)); }

#define ABLATE_POWERS(T) T Pow4(T x) { return pow(x, 4); } T Pow5(T x) { return pow(x, 5); }
ABLATE_POWERS(half)
ABLATE_POWERS(half2)
ABLATE_POWERS(half3)
ABLATE_POWERS(half4)

float SmoothnessToPerceptualRoughness(float smoothness) { return 1 - smoothness; }
half SmoothnessToRoughness(half smoothness) { return PerceptualRoughnessToRoughness(1 - smoothness); }
half PerceptualRoughnessToSpecPower(half perceptual) { return max(2 / max(Pow4(perceptual), 1e-4) - 2, 1e-4); }
half RoughnessToSpecPower(half perceptual) { return PerceptualRoughnessToSpecPower(perceptual); }

// Schlick's Fresnel term, Burley's diffuse term, the distributions of GGX and of Blinn and Phong, and Smith's
// visibility.
half3 FresnelLerp(half3 head_on, half3 grazing, half cosine) { return lerp(head_on, grazing, Pow5(1 - cosine)); }
half3 FresnelLerpFast(half3 head_on, half3 grazing, half cosine) { return lerp(head_on, grazing, Pow4(1 - cosine)); }
half3 FresnelTerm(half3 head_on, half cosine) { return FresnelLerp(head_on, 1, cosine); }
half DisneyDiffuse(half nv, half nl, half lh, half perceptual) {
    half2 scatter = 1 + (2 * lh * lh * perceptual - 0.5) * Pow5(1 - half2(nl, nv));
    return scatter.x * scatter.y;
}
float GGXTerm(float nh, float roughness) {
    float squared = roughness * roughness, spread = (nh * squared - nh) * nh + 1;
    return UNITY_INV_PI * squared / (spread * spread + 1e-7);
}
half NDFBlinnPhongNormalizedTerm(half nh, half power) { return pow(nh, power) * (power + 2) * UNITY_INV_TWO_PI; }
float SmithJointGGXVisibilityTerm(float nl, float nv, float roughness) {
    return 0.5 / (nl * lerp(nv, 1, roughness) + nv * lerp(nl, 1, roughness) + 1e-5);
}
half SmithVisibilityTerm(half nl, half nv, half k) { return 1 / (lerp(nl, 1, k) * lerp(nv, 1, k) + 1e-5); }
half SmithGGXVisibilityTerm(half nl, half nv, half perceptual) {
    return SmithVisibilityTerm(nl, nv, perceptual * perceptual / 2);
}
half SmithBeckmannVisibilityTerm(half nl, half nv, half roughness) {
    return SmithVisibilityTerm(nl, nv, roughness * sqrt(UNITY_INV_HALF_PI)) / 4;
}

#ifdef _SPECULARHIGHLIGHTS_OFF
#define ABLATE_HIGHLIGHT(strength) 0
#else
#define ABLATE_HIGHLIGHT(strength) (strength)
#endif

// The reflectance at a grazing angle, which is less for a rough surface.
half ablate_grazing(half smoothness, half rest) { return saturate(smoothness + (1 - rest)); }

half4 BRDF1_Unity_PBS(half3 diffuse, half3 specular, half rest, half smoothness, float3 normal, float3 view,
        UnityLight light, UnityIndirect around) {
    float3 halfway = Unity_SafeNormalize(light.dir + view);
    float nv = abs(dot(normal, view)), nl = saturate(dot(normal, light.dir)), lh = saturate(dot(light.dir, halfway));
    float perceptual = 1 - smoothness, roughness = max(perceptual * perceptual, 0.002);

    // Unity's lights are brighter by pi than the formulas have them.
    float highlight = SmithJointGGXVisibilityTerm(nl, nv, roughness)
        * GGXTerm(saturate(dot(normal, halfway)), roughness) * UNITY_PI;
    if (IsGammaSpace()) highlight = sqrt(max(highlight, 1e-4));
    highlight = ABLATE_HIGHLIGHT(any(specular) ? max(highlight * nl, 0) : 0);
    half3 direct = diffuse * (DisneyDiffuse(nv, nl, lh, perceptual) * nl) + highlight * FresnelTerm(specular, lh);

    half dulled = IsGammaSpace() ? 1 - 0.28 * roughness * perceptual : 1 / (roughness * roughness + 1);
    half3 mirrored = dulled * FresnelLerp(specular, ablate_grazing(smoothness, rest), nv);
    return half4(light.color * direct + around.diffuse * diffuse + around.specular * mirrored, 1);
}

half4 BRDF2_Unity_PBS(half3 diffuse, half3 specular, half rest, half smoothness, float3 normal, float3 view,
        UnityLight light, UnityIndirect around) {
    float3 halfway = Unity_SafeNormalize(light.dir + view);
    float nh = saturate(dot(normal, halfway)), lh = saturate(dot(light.dir, halfway));
    float perceptual = 1 - smoothness, roughness = perceptual * perceptual;

    float highlight = IsGammaSpace()
        ? roughness / (max(lh, 0.32) * (roughness + 1.5) * ablate_ggx_spread(nh, roughness * roughness))
        : ablate_cheap_highlight(nh, lh, roughness * roughness, 4 * roughness + 2);
    half3 direct = (diffuse + ABLATE_HIGHLIGHT(highlight) * specular) * saturate(dot(normal, light.dir));

    half dulled = 1 - roughness * perceptual * (IsGammaSpace() ? 0.28 : 0.6 - 0.08 * perceptual);
    half3 mirrored = dulled * FresnelLerpFast(specular, ablate_grazing(smoothness, rest), saturate(dot(normal, view)));
    return half4(light.color * direct + around.diffuse * diffuse + around.specular * mirrored, 1);
}

// A sixteenth of the highlight: across, by the fourth power of the cosine between light and reflection, and up, by
// roughness.
sampler2D unity_NHxRoughness;

half3 BRDF3_Direct(half3 diffuse, half3 specular, half aligned, half smoothness) {
    return diffuse + specular * ABLATE_HIGHLIGHT(16 * tex2D(unity_NHxRoughness, half2(aligned, 1 - smoothness)).r);
}
half3 BRDF3_Indirect(half3 diffuse, half3 specular, UnityIndirect around, half grazing, half fresnel) {
    return around.diffuse * diffuse + around.specular * lerp(specular, grazing, fresnel);
}
half4 BRDF3_Unity_PBS(half3 diffuse, half3 specular, half rest, half smoothness, float3 normal, float3 view,
        UnityLight light, UnityIndirect around) {
    half3 direct = BRDF3_Direct(diffuse, specular, Pow4(dot(reflect(view, normal), light.dir)), smoothness);
    half fresnel = Pow4(1 - saturate(dot(normal, view)));
    return half4(light.color * saturate(dot(normal, light.dir)) * direct
        + BRDF3_Indirect(diffuse, specular, around, ablate_grazing(smoothness, rest), fresnel), 1);
}
