// The textures that URP's own materials share.

#include "urp/Core.hlsl"
#include "urp/SurfaceData.hlsl"

Texture2D _BaseMap, _BumpMap, _EmissionMap;
SamplerState sampler_BaseMap, sampler_BumpMap, sampler_EmissionMap;
float4 _BaseMap_TexelSize;

half4 SampleAlbedoAlpha(float2 uv, Texture2D map, SamplerState state) { return map.Sample(state, uv); }
half Alpha(half alpha, half4 color, half cutoff) {
#if defined(_SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A) || defined(_GLOSSINESS_FROM_BASE_ALPHA)
    alpha = 1;
#endif
    return AlphaDiscard(alpha * color.a, cutoff);
}
half3 SampleNormal(float2 uv, Texture2D map, SamplerState state, half scale = 1) {
#ifdef _NORMALMAP
    return UnpackNormalScale(map.Sample(state, uv), scale);
#else
    return half3(0, 0, 1);
#endif
}
half3 SampleEmission(float2 uv, half3 color, Texture2D map, SamplerState state) {
#ifdef _EMISSION
    return map.Sample(state, uv).rgb * color;
#else
    return 0;
#endif
}
