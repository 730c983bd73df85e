// URP's lights as a point sees them: the main one, and up to eight more for each object.

#define UNIVERSAL_REALTIME_LIGHTS_INCLUDED
#include "urp/Shadows.hlsl"
#include "urp/SurfaceData.hlsl"

struct Light { half3 direction; half3 color; float distanceAttenuation; half shadowAttenuation; uint layerMask; };

// There is no ambient occlusion from the screen, so only a material's own counts.
struct AmbientOcclusionFactor { half indirectAmbientOcclusion; half directAmbientOcclusion; };
half SampleAmbientOcclusion(float2 uv) { return 1; }
AmbientOcclusionFactor GetScreenSpaceAmbientOcclusion(float2 uv) { return (AmbientOcclusionFactor)1; }
AmbientOcclusionFactor CreateAmbientOcclusionFactor(float2 uv, half occlusion) {
    AmbientOcclusionFactor factor = { min(occlusion, 1), 1 };
    return factor;
}
AmbientOcclusionFactor CreateAmbientOcclusionFactor(InputData place, SurfaceData surface) {
    return CreateAmbientOcclusionFactor(0, surface.occlusion);
}
half4 CalculateShadowMask(InputData place) { return 1; }

Light GetMainLight() {
    Light light = { _MainLightPosition.xyz, _MainLightColor.rgb, unity_LightData.z, 1, DEFAULT_LIGHT_LAYERS };
    return light;
}
Light GetMainLight(float4 shadow) {
    Light light = GetMainLight();
    light.shadowAttenuation = MainLightRealtimeShadow(shadow);
    return light;
}
Light GetMainLight(float4 shadow, float3 position, half4 mask) {
    Light light = GetMainLight();
    light.shadowAttenuation = MainLightShadow(shadow, position, mask, 0);
    return light;
}
Light GetMainLight(InputData place, half4 mask, AmbientOcclusionFactor occlusion) {
    return GetMainLight(place.shadowCoord, place.positionWS, mask);
}

// The inverse square, brought smoothly to 0 at the range. The x of `falloff` is one over the range's square.
float DistanceAttenuation(float squared, half2 falloff) { return Sq(saturate(1 - Sq(squared * falloff.x))) / squared; }
half AngleAttenuation(half3 axis, half3 to_light, half2 ramp) {
    return Sq(saturate(dot(axis, to_light) * ramp.x + ramp.y));
}

int GetAdditionalLightsCount() { return min(_AdditionalLightsCount.x, unity_LightData.y); }
int GetPerObjectLightIndex(uint n) { return n; }
#define LIGHT_LOOP_BEGIN(count) for (uint lightIndex = 0; lightIndex < count; ++lightIndex) {
#define LIGHT_LOOP_END }

Light GetAdditionalPerObjectLight(int index, float3 position) {
    float4 source = _AdditionalLightsPosition[index], falloff = _AdditionalLightsAttenuation[index];
    float3 offset = source.xyz - position * source.w;
    float squared = max(dot(offset, offset), HALF_MIN);
    half3 direction = offset * rsqrt(squared);
    float reach = DistanceAttenuation(squared, falloff.xy)
        * AngleAttenuation(_AdditionalLightsSpotDir[index].xyz, direction, falloff.zw);
    Light light = { direction, _AdditionalLightsColor[index].rgb, reach, 1, DEFAULT_LIGHT_LAYERS };
    return light;
}

// Before URP 10, this form had the shadow too.
Light GetAdditionalLight(uint n, float3 position) {
    Light light = GetAdditionalPerObjectLight(n, position);
    if (VERSION_LOWER(10, 0)) light.shadowAttenuation = AdditionalLightRealtimeShadow(n, position, light.direction);
    return light;
}
Light GetAdditionalLight(uint n, float3 position, half4 mask) {
    Light light = GetAdditionalLight(n, position);
    light.shadowAttenuation = AdditionalLightShadow(n, position, light.direction, mask, 0);
    return light;
}
Light GetAdditionalLight(uint n, InputData place, half4 mask, AmbientOcclusionFactor occlusion) {
    return GetAdditionalLight(n, place.positionWS, mask);
}
