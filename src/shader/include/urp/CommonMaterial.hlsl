// Roughness, terms of lighting models, and the blending and displacing of normal maps.

#include "urp/Common.hlsl"
#include "microfacet.hlsl"

#define DEFAULT_SPECULAR_VALUE 0.04

float LerpWhiteTo(float to, float t) { return lerp(1, to, t); }
float3 LerpWhiteTo(float3 to, float t) { return lerp(1, to, t); }

float PerceptualSmoothnessToPerceptualRoughness(float smoothness) { return 1 - smoothness; }
float PerceptualRoughnessToPerceptualSmoothness(float perceptual) { return 1 - perceptual; }
float PerceptualSmoothnessToRoughness(float smoothness) { return Sq(1 - smoothness); }
float RoughnessToPerceptualSmoothness(float roughness) { return 1 - sqrt(roughness); }
float PerceptualRoughnessToMipmapLevel(float perceptual, uint last = UNITY_SPECCUBE_LOD_STEPS) {
    return ablate_probe_level(perceptual, last);
}
float3 ComputeDiffuseColor(float3 albedo, float metallic) { return albedo * (1 - metallic); }
float3 ComputeFresnel0(float3 albedo, float metallic, float dielectric) { return lerp(dielectric, albedo, metallic); }

float Lambert() { return INV_PI; }
float3 F_Schlick(float3 head_on, float grazing, float cosine) { return lerp(head_on, grazing, pow(1 - cosine, 5)); }
float3 F_Schlick(float3 head_on, float cosine) { return F_Schlick(head_on, 1, cosine); }
float D_GGX(float nh, float roughness) {
    return INV_PI * SafeDiv(Sq(roughness), Sq((nh * Sq(roughness) - nh) * nh + 1));
}
float V_SmithJointGGX(float nl, float nv, float roughness) {
    float2 masked = sqrt(lerp(Sq(float2(nv, nl)), 1, Sq(roughness)));
    return 0.5 / max(dot(masked, float2(nl, nv)), FLT_MIN);
}

float3 BlendNormal(float3 a, float3 b) { return normalize(float3(a.xy * b.z + b.xy * a.z, a.z * b.z)); }
float3 BlendNormalRNM(float3 base, float3 detail) {
    base.z += 1;
    detail.xy = -detail.xy;
    return base / base.z * dot(base, detail) - detail;
}
float3 ComputeTriplanarWeights(float3 normal) {
    float3 weights = max(pow(abs(normal) - 0.2, 3), 0);
    return weights / dot(weights, 1);
}

half3 GetViewDirectionTangentSpace(half4 tangent, half3 normal, half3 view) {
    return mul(half3x3(tangent.xyz, cross(normal, tangent.xyz) * (tangent.w > 0 ? 1 : -1), normal),
        view) / length(normal);
}
half2 ParallaxOffset1Step(half sampled, half height, half3 view) { return ablate_parallax(sampled, height, view); }
float2 ParallaxMapping(Texture2D map, SamplerState state, half3 view, half height, float2 uv) {
    return ablate_parallax(map.Sample(state, uv).g, height, view);
}
