// URP's lights: a main one without shadows, ambient light, and no others.

#define UNIVERSAL_LIGHTING_INCLUDED
#include "urp/Core.hlsl"
#include "urp/Color.hlsl"
#include "urp/SurfaceData.hlsl"

struct Light { half3 direction; half3 color; float distanceAttenuation; half shadowAttenuation; uint layerMask; };

Light GetMainLight(float4 shadow = 0, float3 position = 0, half4 mask = 1) {
    Light light = { _MainLightPosition.xyz, _MainLightColor.rgb, 1, 1, 0xffffffff };
    return light;
}
int GetAdditionalLightsCount() { return 0; }
Light GetAdditionalLight(uint index, float3 position, half4 mask = 1) { return (Light)0; }
#define LIGHT_LOOP_BEGIN(count) for (uint lightIndex = 0; lightIndex < count; ++lightIndex) {
#define LIGHT_LOOP_END }
half3 VertexLighting(float3 position, half3 normal) { return 0; }

half3 LightingLambert(half3 color, half3 light, half3 normal) { return color * saturate(dot(normal, light)); }
half3 LightingSpecular(half3 color, half3 light, half3 normal, half3 view, half4 specular, half exponent) {
    return color * specular.rgb * pow(saturate(dot(normal, SafeNormalize(light + view))), exponent);
}

half3 SampleSH(half3 normal) { return unity_AmbientSky.rgb; }
half3 SampleSHVertex(half3 normal) { return 0; }
half3 SampleSHPixel(half3 from_vertex, half3 normal) { return SampleSH(normal); }
#define DECLARE_LIGHTMAP_OR_SH(lightmap, sh, set) half3 sh : TEXCOORD##set
#define OUTPUT_LIGHTMAP_UV(uv, scaleOffset, output)
#define OUTPUT_SH(normal, output) output.xyz = SampleSHVertex(normal)
#define SAMPLE_GI(lightmap, sh, normal) SampleSHPixel(sh, normal)
#define SAMPLE_SHADOWMASK(uv) half4(1, 1, 1, 1);
void MixRealtimeAndBakedGI(inout Light light, half3 normal, inout half3 baked, half4 mask = 0) {}
half4 CalculateShadowMask(InputData inputs) { return 1; }
half3 GlossyEnvironmentReflection(half3 direction, half roughness, half occlusion) {
    return unity_SpecCube0.Sample().rgb;
}
half3 GlossyEnvironmentReflection(half3 direction, float3 position, half roughness, half occlusion, float2 uv = 0) {
    return unity_SpecCube0.Sample().rgb;
}

float4 TransformWorldToShadowCoord(float3 position) { return 0; }
float4 GetShadowCoord(VertexPositionInputs inputs) { return 0; }
half MainLightRealtimeShadow(float4 shadow) { return 1; }
half MainLightShadow(float4 shadow, float3 position, half4 mask, half4 channels) { return 1; }
half AdditionalLightRealtimeShadow(int index, float3 position, half3 direction = 0) { return 1; }
half GetMainLightShadowFade(float3 position) { return 0; }
float3 ApplyShadowBias(float3 position, float3 normal, float3 light) { return position; }
