// The two physically based lighting models of surface shaders.

#define UNITY_PBS_LIGHTING_INCLUDED
#include "UnityGlobalIllumination.cginc"

#ifndef UNITY_BRDF_PBS
#if SHADER_TARGET < 30
#define UNITY_BRDF_PBS BRDF3_Unity_PBS
#else
#define UNITY_BRDF_PBS BRDF1_Unity_PBS
#endif
#endif

// It once added the highlights of lightmaps.
#define UNITY_BRDF_GI(...) half3(0, 0, 0)
#define UNITY_GLOSSY_ENV_FROM_SURFACE(unused, s, place) \
    Unity_GlossyEnvironmentData g = UnityGlossyEnvironmentSetup(s.Smoothness, place.worldViewDir, s.Normal, 0);
#define UNITY_GI(gi, s, place) gi = UnityGlobalIllumination(place, s.Occlusion, s.Smoothness, s.Normal);

struct SurfaceOutputStandard {
    fixed3 Albedo; float3 Normal; half3 Emission; half Metallic; half Smoothness; half Occlusion; fixed Alpha;
};
struct SurfaceOutputStandardSpecular {
    fixed3 Albedo; fixed3 Specular; float3 Normal; half3 Emission; half Smoothness; half Occlusion; fixed Alpha;
};

half4 ablate_standard(half3 diffuse, half3 specular, half rest, half smoothness, half alpha, float3 normal, float3 view,
        UnityGI gi) {
    diffuse = PreMultiplyAlpha(diffuse, alpha, rest, alpha);
    return half4(UNITY_BRDF_PBS(diffuse, specular, rest, smoothness, normalize(normal), view, gi.light,
        gi.indirect).rgb, alpha);
}

half4 LightingStandard(SurfaceOutputStandard s, float3 view, UnityGI gi) {
    half rest;
    half3 specular, diffuse = DiffuseAndSpecularFromMetallic(s.Albedo, s.Metallic, specular, rest);
    return ablate_standard(diffuse, specular, rest, s.Smoothness, s.Alpha, s.Normal, view, gi);
}
half4 LightingStandardSpecular(SurfaceOutputStandardSpecular s, float3 view, UnityGI gi) {
    half rest;
    half3 diffuse = EnergyConservationBetweenDiffuseAndSpecular(s.Albedo, s.Specular, rest);
    return ablate_standard(diffuse, s.Specular, rest, s.Smoothness, s.Alpha, s.Normal, view, gi);
}

void LightingStandard_GI(SurfaceOutputStandard s, UnityGIInput place, inout UnityGI gi) { UNITY_GI(gi, s, place) }
void LightingStandardSpecular_GI(SurfaceOutputStandardSpecular s, UnityGIInput place, inout UnityGI gi) {
    UNITY_GI(gi, s, place)
}
