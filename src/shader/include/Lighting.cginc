// The light, and the small terms of lighting models. It also serves for UnityLightingCommon.cginc.

#define LIGHTING_INCLUDED
#define UNITY_LIGHTING_COMMON_INCLUDED
#include "UnityStandardUtils.cginc"

#define UNITY_SPECCUBE_LOD_STEPS (6)

fixed4 _SpecColor;

struct UnityLight { half3 color; half3 dir; half ndotl; };
struct UnityIndirect { half3 diffuse; half3 specular; };
struct UnityGI { UnityLight light; UnityIndirect indirect; };

half DotClamped(half3 a, half3 b) { return saturate(dot(a, b)); }
half LambertTerm(half3 normal, half3 light) { return DotClamped(normal, light); }
half BlinnTerm(half3 normal, half3 halfway) { return DotClamped(normal, halfway); }
float3 Unity_SafeNormalize(float3 v) { return v * rsqrt(max(dot(v, v), 0.001)); }

#define ABLATE_POWERS(T) T Pow4(T x) { return pow(x, 4); } T Pow5(T x) { return pow(x, 5); }
ABLATE_POWERS(half)
ABLATE_POWERS(half2)
ABLATE_POWERS(half3)
ABLATE_POWERS(half4)

float SmoothnessToPerceptualRoughness(float smoothness) { return 1 - smoothness; }
float PerceptualRoughnessToRoughness(float perceptual) { return perceptual * perceptual; }
half RoughnessToPerceptualRoughness(half roughness) { return sqrt(roughness); }
half SmoothnessToRoughness(half smoothness) { return PerceptualRoughnessToRoughness(1 - smoothness); }

// Schlick's Fresnel term, Burley's diffuse term, the GGX distribution, and Smith's joint visibility made linear.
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
float SmithJointGGXVisibilityTerm(float nl, float nv, float roughness) {
    return 0.5 / (nl * lerp(nv, 1, roughness) + nv * lerp(nl, 1, roughness) + 1e-5);
}
