// Small helpers of Unity's Standard shader. Below shader model 3, several are cheaper and cruder.

#define UNITY_STANDARD_UTILS_INCLUDED
#define UNITY_STANDARD_CONFIG_INCLUDED
#include "UnityCG.cginc"

#define UNITY_BRDF_GGX 1
#define UNITY_REQUIRE_FRAG_WORLDPOS 1

half3 UnpackScaleNormal(half4 texel, half scale) { return ablate_unpack_normal(texel, SHADER_TARGET < 30 ? 1 : scale); }
half3 UnpackScaleNormalRGorAG(half4 texel, half scale) { return UnpackScaleNormal(texel, scale); }
half3 UnpackScaleNormalDXT5nm(half4 texel, half scale) { return UnpackScaleNormal(half4(1, texel.gba), scale); }
half3 BlendNormals(half3 a, half3 b) { return normalize(half3(a.xy + b.xy, a.z * b.z)); }
half3x3 CreateTangentToWorldPerVertex(half3 normal, half3 tangent, half handedness) {
    return half3x3(tangent, cross(normal, tangent) * handedness * unity_WorldTransformParams.w, normal);
}
half2 ParallaxOffset1Step(half sampled, half height, half3 view) { return ablate_parallax(sampled, height, view); }
half LerpOneTo(half to, half t) { return lerp(1, to, t); }
half3 LerpWhiteTo(half3 to, half t) { return lerp(1, to, t); }

// `rest` is the share of light that a surface does not reflect like a mirror.
half SpecularStrength(half3 specular) {
    return SHADER_TARGET < 30 ? specular.r : max(specular.r, max(specular.g, specular.b));
}
half OneMinusReflectivityFromMetallic(half metallic) { return unity_ColorSpaceDielectricSpec.a * (1 - metallic); }
half3 EnergyConservationBetweenDiffuseAndSpecular(half3 albedo, half3 specular, out half rest) {
    rest = 1 - SpecularStrength(specular);
    return albedo * rest;
}
half3 DiffuseAndSpecularFromMetallic(half3 albedo, half metallic, out half3 specular, out half rest) {
    specular = lerp(unity_ColorSpaceDielectricSpec.rgb, albedo, metallic);
    rest = OneMinusReflectivityFromMetallic(metallic);
    return albedo * rest;
}

// Glass keeps its reflections however clear it is, and what it reflects does not come through from behind.
half3 PreMultiplyAlpha(half3 diffuse, half alpha, half rest, out half coverage) {
    coverage = alpha;
#ifdef _ALPHAPREMULTIPLY_ON
    diffuse *= alpha;
    if (SHADER_TARGET >= 30) coverage = lerp(1, alpha, rest);
#endif
    return diffuse;
}

// From shader model 3 on, vertices take only the quadratic band of the ambient light, and pass it on in linear light.
half3 ShadeSHPerVertex(half3 normal, half3 ambient) {
    if (SHADER_TARGET < 30) return ambient + max(ShadeSH9(half4(normal, 1)), 0);
    return (IsGammaSpace() ? GammaToLinearSpace(ambient) : ambient) + SHEvalLinearL2(half4(normal, 1));
}
half3 ShadeSHPerPixel(half3 normal, half3 ambient, float3 position) {
    return SHADER_TARGET < 30 ? ambient : ablate_from_linear(max(ambient + SHEvalLinearL0L1(half4(normal, 1)), 0));
}
