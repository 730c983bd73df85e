// Small helpers of Unity's Standard shader.

#define UNITY_STANDARD_UTILS_INCLUDED
#include "UnityCG.cginc"

half3 UnpackScaleNormal(half4 texel, half scale) { return ablate_unpack_normal(texel, scale); }
half3 UnpackScaleNormalRGorAG(half4 texel, half scale) { return ablate_unpack_normal(texel, scale); }
half3 BlendNormals(half3 a, half3 b) { return normalize(half3(a.xy + b.xy, a.z * b.z)); }
half3x3 CreateTangentToWorldPerVertex(half3 normal, half3 tangent, half handedness) {
    return half3x3(tangent, cross(normal, tangent) * handedness * unity_WorldTransformParams.w, normal);
}
half2 ParallaxOffset1Step(half sampled, half height, half3 view) { return ParallaxOffset(sampled, height, view); }
half LerpOneTo(half to, half t) { return lerp(1, to, t); }
half3 LerpWhiteTo(half3 to, half t) { return lerp(1, to, t); }

half SpecularStrength(half3 specular) { return max(specular.r, max(specular.g, specular.b)); }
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

// The whole of the ambient light is given for each pixel.
half3 ShadeSHPerVertex(half3 normal, half3 ambient) { return ambient; }
half3 ShadeSHPerPixel(half3 normal, half3 ambient, float3 position) { return ambient + unity_AmbientSky.rgb; }
