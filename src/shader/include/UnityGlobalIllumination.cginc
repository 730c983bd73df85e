// The light from all around: ambient light, and the reflection of the sky.

#define UNITY_GLOBAL_ILLUMINATION_INCLUDED
#define UNITY_IMAGE_BASED_LIGHTING_INCLUDED
#include "UnityStandardBRDF.cginc"
#include "UnityShadowLibrary.cginc"

// Its roughness is perceptual.
struct Unity_GlossyEnvironmentData { half roughness; half3 reflUVW; };

Unity_GlossyEnvironmentData UnityGlossyEnvironmentSetup(half smoothness, half3 view, half3 normal, half3 specular) {
    Unity_GlossyEnvironmentData ray = { 1 - smoothness, reflect(-view, normal) };
    return ray;
}
half perceptualRoughnessToMipmapLevel(half perceptual) { return perceptual * UNITY_SPECCUBE_LOD_STEPS; }
half mipmapLevelToPerceptualRoughness(half level) { return level / UNITY_SPECCUBE_LOD_STEPS; }

half3 Unity_GlossyEnvironment(TextureCube probe, SamplerState state, half4 decode, half3 direction, half perceptual) {
    return DecodeHDR(probe.SampleLevel(state, direction, ablate_probe_level(perceptual)), decode);
}
half3 Unity_GlossyEnvironment(TextureCube probe, SamplerState state, half4 decode, Unity_GlossyEnvironmentData ray) {
    return Unity_GlossyEnvironment(probe, state, decode, ray.reflUVW, ray.roughness);
}

void ResetUnityLight(out UnityLight light) {
    light = (UnityLight)0;
    light.dir.y = 1;
}
void ResetUnityGI(out UnityGI gi) {
    ResetUnityLight(gi.light);
    gi.indirect = (UnityIndirect)0;
}

UnityGI UnityGI_Base(UnityGIInput place, half occlusion, half3 normal) {
    UnityGI gi = { place.light, (UnityIndirect)0 };
    gi.light.color *= place.atten;
#if UNITY_SHOULD_SAMPLE_SH
    gi.indirect.diffuse = ShadeSHPerPixel(normal, place.ambient, place.worldPos) * occlusion;
#endif
    return gi;
}

#define ABLATE_PROBE(cube, decode) Unity_GlossyEnvironment(cube, samplerunity_SpecCube0, decode, \
    BoxProjectedCubemapDirection(ray.reflUVW, place.worldPos, cube##_ProbePosition, cube##_BoxMin, cube##_BoxMax), ray.roughness)

half3 UnityGI_IndirectSpecular(UnityGIInput place, half occlusion, Unity_GlossyEnvironmentData ray) {
#ifdef _GLOSSYREFLECTIONS_OFF
    return unity_IndirectSpecColor.rgb * occlusion;
#else
    half3 seen = ABLATE_PROBE(unity_SpecCube0, place.probeHDR[0]);
    float weight = unity_SpecCube0_BoxMin.w;
    if (weight < 1) seen = lerp(ABLATE_PROBE(unity_SpecCube1, unity_SpecCube1_HDR), seen, weight);
    return seen * occlusion;
#endif
}
half3 UnityGI_IndirectSpecular(UnityGIInput place, half occlusion, half3 normal, Unity_GlossyEnvironmentData ray) {
    return UnityGI_IndirectSpecular(place, occlusion, ray);
}

UnityGI UnityGlobalIllumination(UnityGIInput place, half occlusion, half3 normal) {
    return UnityGI_Base(place, occlusion, normal);
}
UnityGI UnityGlobalIllumination(UnityGIInput place, half occlusion, half3 normal, Unity_GlossyEnvironmentData ray) {
    UnityGI gi = UnityGI_Base(place, occlusion, normal);
    gi.indirect.specular = UnityGI_IndirectSpecular(place, occlusion, ray);
    return gi;
}
UnityGI UnityGlobalIllumination(UnityGIInput place, half occlusion, half smoothness, half3 normal,
        bool reflects = true) {
    if (!reflects) return UnityGI_Base(place, occlusion, normal);
    return UnityGlobalIllumination(place, occlusion, normal,
        UnityGlossyEnvironmentSetup(smoothness, place.worldViewDir, normal, 0));
}
