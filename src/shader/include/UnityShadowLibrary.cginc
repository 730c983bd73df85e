// Reading the shadow maps of spot and point lights. There are no baked shadows.
// In `_LightShadowData`, x is the light that is left in full shadow, and z and w fade it with distance.

#define UNITY_BUILTIN_SHADOW_LIBRARY_INCLUDED
#include "UnityCG.cginc"
#include "tent.hlsl"

#define unityShadowCoord float
#define unityShadowCoord2 float2
#define unityShadowCoord3 float3
#define unityShadowCoord4 float4
#define unityShadowCoord4x4 float4x4

#if defined(SHADOWS_DEPTH) && defined(SPOT)
#define SHADOWMAPSAMPLER_DEFINED
#define SHADOWMAPSAMPLER_AND_TEXELSIZE_DEFINED
UNITY_DECLARE_SHADOWMAP(_ShadowMapTexture);
float4 _ShadowMapTexture_TexelSize;
#endif

// A shader that reads a shadow map itself declares it, and says so with this macro.
#ifdef SHADOWMAPSAMPLER_AND_TEXELSIZE_DEFINED
#define ABLATE_TENT(at, width) \
    ablate_tent_shadow(_ShadowMapTexture, sampler_ShadowMapTexture, at.xyz, _ShadowMapTexture_TexelSize, width)
#else
#define ABLATE_TENT(at, width) 1
#endif
half UnitySampleShadowmap_PCF3x3(float4 at, float3 slope) { return ABLATE_TENT(at, 3); }
half UnitySampleShadowmap_PCF5x5(float4 at, float3 slope) { return ABLATE_TENT(at, 5); }
half UnitySampleShadowmap_PCF7x7(float4 at, float3 slope) { return ABLATE_TENT(at, 7); }
// Unity leaves this bias off.
float3 UnityGetReceiverPlaneDepthBias(float3 at, float scale) { return 0; }

#if defined(SHADOWS_DEPTH) && defined(SPOT)
fixed UnitySampleShadowmap(float4 at) {
#ifdef SHADOWS_SOFT
    return lerp(_LightShadowData.x, 1, UnitySampleShadowmap_PCF3x3(at / at.w, 0));
#else
    return lerp(_LightShadowData.x, 1, UNITY_SAMPLE_SHADOW_PROJ(_ShadowMapTexture, at));
#endif
}
#endif

#ifdef SHADOWS_CUBE
UNITY_DECLARE_TEXCUBE_SHADOWMAP(_ShadowMapTexture);

// `ray` goes from the light to the point. A side of the cube holds depth along its own axis.
half UnitySampleShadowmap(float3 ray) {
    float along = max(max(abs(ray.x), abs(ray.y)), abs(ray.z));
    along = max(along - _LightProjectionParams.z, 1e-5) * _LightProjectionParams.w;
    float4 at = float4(ray, 1 - (_LightProjectionParams.y / along - _LightProjectionParams.x));
#ifdef SHADOWS_SOFT
    const float4 tetrahedron[4] = { 1, 1, 1, 0, -1, -1, 1, 0, -1, 1, -1, 0, 1, -1, -1, 0 };
    half lit = 0;
    [unroll] for (int n = 0; n < 4; n++) {
        lit += UNITY_SAMPLE_TEXCUBE_SHADOW(_ShadowMapTexture, at + tetrahedron[n] / 128) / 4;
    }
#else
    half lit = UNITY_SAMPLE_TEXCUBE_SHADOW(_ShadowMapTexture, at);
#endif
    return lerp(_LightShadowData.x, 1, lit);
}
#endif

fixed UnitySampleBakedOcclusion(float2 uv, float3 position) { return 1; }
fixed4 UnityGetRawBakedOcclusions(float2 uv, float3 position) { return 1; }

float UnityComputeShadowFadeDistance(float3 position, float depth) {
    return lerp(depth, distance(position, unity_ShadowFadeCenterAndType.xyz), unity_ShadowFadeCenterAndType.w);
}
half UnityComputeShadowFade(float away) { return saturate(away * _LightShadowData.z + _LightShadowData.w); }

half UnityMixRealtimeAndBakedShadows(half live, half baked, half fade) {
#if !defined(SHADOWS_SCREEN) && !defined(SHADOWS_DEPTH) && !defined(SHADOWS_CUBE)
    return baked;
#elif SHADER_TARGET <= 20
    return live;
#else
    return lerp(live, baked, fade);
#endif
}
