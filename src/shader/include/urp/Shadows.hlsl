// URP's shadows: the main light's cascades in one atlas, and the other lights' maps in another. None is baked.
// A light's parameters are: x, its shadows' strength; y, 0 for hard ones, or 1 to 3 for a quality of soft ones.

#define UNIVERSAL_SHADOWS_INCLUDED
#include "urp/Core.hlsl"
#include "tent.hlsl"

#define MAX_SHADOW_CASCADES 4
#define REQUIRES_WORLD_SPACE_POS_INTERPOLATOR
#define SAMPLE_SHADOWMASK(uv) half4(1, 1, 1, 1);
#define BEYOND_SHADOW_FAR(at) at.z <= 0 || at.z >= 1

#ifndef _RECEIVE_SHADOWS_OFF
#if defined(_MAIN_LIGHT_SHADOWS) || defined(_MAIN_LIGHT_SHADOWS_CASCADE)
#define MAIN_LIGHT_CALCULATE_SHADOWS
#endif
// Which cascade a point is in can differ across a triangle.
#if defined(_MAIN_LIGHT_SHADOWS) && !defined(_MAIN_LIGHT_SHADOWS_CASCADE)
#define REQUIRES_VERTEX_SHADOW_COORD_INTERPOLATOR
#endif
#ifdef _ADDITIONAL_LIGHT_SHADOWS
#define ADDITIONAL_LIGHT_CALCULATE_SHADOWS
#endif
#endif

Texture2D _MainLightShadowmapTexture, _AdditionalLightsShadowmapTexture;
SamplerComparisonState sampler_MainLightShadowmapTexture, sampler_AdditionalLightsShadowmapTexture;
SamplerComparisonState sampler_LinearClampCompare;

// The last matrix is for what lies in no cascade. The radii are squared.
float4x4 _MainLightWorldToShadow[MAX_SHADOW_CASCADES + 1];
float4 _CascadeShadowSplitSpheres0, _CascadeShadowSplitSpheres1, _CascadeShadowSplitSpheres2,
    _CascadeShadowSplitSpheres3;
float4 _CascadeShadowSplitSphereRadii, _MainLightShadowParams, _MainLightShadowmapSize;

// Of these parameters, z is 1 for a point light, which has six matrices, and w is its first matrix, or -1.
float4 _AdditionalShadowParams[MAX_VISIBLE_LIGHTS], _AdditionalShadowFadeParams, _AdditionalShadowmapSize;
float4x4 _AdditionalLightsWorldToShadow[6 * MAX_VISIBLE_LIGHTS];

// ---- Reading a map

struct ShadowSamplingData { float4 shadowmapSize; half softShadowQuality; };

half SampleShadowmapFiltered(Texture2D map, SamplerComparisonState state, float4 at, ShadowSamplingData filter) {
    // Before URP 14 there was one quality.
    if (VERSION_LOWER(14, 0) || filter.softShadowQuality == 2) {
        return ablate_tent_shadow(map, state, at.xyz, filter.shadowmapSize, 5);
    }
    if (filter.softShadowQuality > 2) return ablate_tent_shadow(map, state, at.xyz, filter.shadowmapSize, 7);
    half lit = 0;
    [unroll] for (int corner = 0; corner < 4; corner++) {
        lit += map.SampleCmpLevelZero(state, at.xy + (int2(corner & 1, corner >> 1) - 0.5) * filter.shadowmapSize.xy,
            at.z) / 4;
    }
    return lit;
}

half SampleShadowmap(Texture2D map, SamplerComparisonState state, float4 at, ShadowSamplingData filter,
        half4 parameters, bool is_perspective = true) {
    if (is_perspective) at.xyz /= at.w;
    half lit;
#if defined(_SHADOWS_SOFT) || defined(_SHADOWS_SOFT_LOW) || defined(_SHADOWS_SOFT_MEDIUM) || defined(_SHADOWS_SOFT_HIGH)
    if (parameters.y > 0) lit = SampleShadowmapFiltered(map, state, at, filter);
    else
#endif
    lit = SAMPLE_TEXTURE2D_SHADOW(map, state, at);
    return BEYOND_SHADOW_FAR(at) ? 1 : lerp(1, lit, parameters.x);
}
half SampleShadowmap(float4 at, Texture2D map, SamplerComparisonState state, ShadowSamplingData filter, half strength,
        bool is_perspective = true) {
    return SampleShadowmap(map, state, at, filter, half4(strength, 1, 0, 0), is_perspective);
}

half ablate_shadow_fade(float3 position, float2 by_distance_squared) {
    return saturate(Length2(position - _WorldSpaceCameraPos) * by_distance_squared.x + by_distance_squared.y);
}
half MixRealtimeAndBakedShadows(half live, half baked, half fade) { return lerp(live, baked, fade); }

// ---- The main light

half4 GetMainLightShadowParams() { return _MainLightShadowParams; }
half GetMainLightShadowStrength() { return _MainLightShadowParams.x; }
ShadowSamplingData GetMainLightShadowSamplingData() {
    ShadowSamplingData filter = { _MainLightShadowmapSize, _MainLightShadowParams.y };
    return filter;
}

// The first cascade whose sphere holds the point.
half ComputeCascadeIndex(float3 position) {
    bool4 inside = _CascadeShadowSplitSphereRadii > float4(
        Length2(position - _CascadeShadowSplitSpheres0.xyz), Length2(position - _CascadeShadowSplitSpheres1.xyz),
        Length2(position - _CascadeShadowSplitSpheres2.xyz), Length2(position - _CascadeShadowSplitSpheres3.xyz));
    return inside.x ? 0 : inside.y ? 1 : inside.z ? 2 : inside.w ? 3 : 4;
}

float4 TransformWorldToShadowCoord(float3 position) {
#ifdef _MAIN_LIGHT_SHADOWS_CASCADE
    int cascade = ComputeCascadeIndex(position);
#else
    int cascade = 0;
#endif
    return float4(mul(_MainLightWorldToShadow[cascade], float4(position, 1)).xyz, 0);
}
float4 GetShadowCoord(VertexPositionInputs vertex) { return TransformWorldToShadowCoord(vertex.positionWS); }

half MainLightRealtimeShadow(float4 at) {
#ifdef MAIN_LIGHT_CALCULATE_SHADOWS
    return SampleShadowmap(_MainLightShadowmapTexture, sampler_MainLightShadowmapTexture, at,
        GetMainLightShadowSamplingData(), _MainLightShadowParams, false);
#else
    return 1;
#endif
}
half GetMainLightShadowFade(float3 position) { return ablate_shadow_fade(position, _MainLightShadowParams.zw); }
float GetShadowFade(float3 position) { return Sq(GetMainLightShadowFade(position)); }
float ApplyShadowFade(float lit, float3 position) { return lerp(lit, 1, Sq(GetShadowFade(position))); }
half MainLightShadow(float4 at, float3 position, half4 mask, half4 channels) {
#ifdef MAIN_LIGHT_CALCULATE_SHADOWS
    return lerp(MainLightRealtimeShadow(at), 1, GetMainLightShadowFade(position));
#else
    return 1;
#endif
}

// ---- The other lights

half4 GetAdditionalLightShadowParams(int light) { return _AdditionalShadowParams[light]; }
ShadowSamplingData GetAdditionalLightShadowSamplingData(int light = 0) {
    ShadowSamplingData filter = { _AdditionalShadowmapSize, _AdditionalShadowParams[light].y };
    return filter;
}

half AdditionalLightRealtimeShadow(int light, float3 position, half3 to_light = half3(1, 0, 0)) {
#ifdef ADDITIONAL_LIGHT_CALCULATE_SHADOWS
    half4 parameters = _AdditionalShadowParams[light];
    if (parameters.w >= 0) {
        int slice = parameters.w + (parameters.z != 0 ? CubeMapFaceID(-to_light) : 0);
        float4 at = mul(_AdditionalLightsWorldToShadow[slice], float4(position, 1));
        return SampleShadowmap(_AdditionalLightsShadowmapTexture, sampler_AdditionalLightsShadowmapTexture, at,
            GetAdditionalLightShadowSamplingData(light), parameters);
    }
#endif
    return 1;
}
half GetAdditionalLightShadowFade(float3 position) {
    return ablate_shadow_fade(position, _AdditionalShadowFadeParams.xy);
}
half AdditionalLightShadow(int light, float3 position, half3 to_light, half4 mask, half4 channels) {
#ifdef ADDITIONAL_LIGHT_CALCULATE_SHADOWS
    return lerp(AdditionalLightRealtimeShadow(light, position, to_light), 1, GetAdditionalLightShadowFade(position));
#else
    return 1;
#endif
}

// ---- Casting

// How far a caster moves towards the light, and along its normal where the light grazes it. Both are negative.
float4 _ShadowBias;

float3 ApplyShadowBias(float3 position, float3 normal, float3 to_light) {
    return position + to_light * _ShadowBias.x + normal * ((1 - saturate(dot(to_light, normal))) * _ShadowBias.y);
}
// What is nearer than the near plane is flattened onto it.
float4 ApplyShadowClamping(float4 clip) { return float4(clip.xy, min(clip.z, UNITY_NEAR_CLIP_VALUE), clip.w); }
