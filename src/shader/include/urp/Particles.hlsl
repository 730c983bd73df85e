// URP's helpers for particles, which are never instanced here.

#include "urp/Lighting.hlsl"
#include "urp/SurfaceInput.hlsl"
#include "urp/DeclareDepthTexture.hlsl"

void ParticleInstancingSetup() {}
half4 GetParticleColor(half4 color) { return color; }
half4 MixParticleColor(half4 base, half4 tint, half4 sum) { return ablate_tint_particle(base, tint, sum); }
half3 AlphaModulateAndPremultiply(half3 albedo, half alpha) {
    return AlphaPremultiply(AlphaModulate(albedo, alpha), alpha);
}

// With a flip book, `next` is the next frame's UV and its share.
void GetParticleTexcoords(out float2 uv, out float3 next, float4 both, float share) {
    uv = both.xy;
#ifdef _FLIPBOOKBLENDING_ON
    next = float3(both.zw, share);
#else
    next = float3(both.xy, 0.5);
#endif
}
void GetParticleTexcoords(out float2 uv, float2 given) { uv = given; }

half4 BlendTexture(Texture2D map, SamplerState state, float2 uv, float3 next) {
#ifdef _FLIPBOOKBLENDING_ON
    return lerp(map.Sample(state, uv), map.Sample(state, next.xy), next.z);
#else
    return map.Sample(state, uv);
#endif
}
half3 SampleNormalTS(float2 uv, float3 next, Texture2D map, SamplerState state, half scale = 1) {
#ifdef _NORMALMAP
    return UnpackNormalScale(BlendTexture(map, state, uv, next), scale);
#else
    return half3(0, 0, 1);
#endif
}

// How much is left of a particle near what is behind it, and near the camera. `rate` is one over the fade's length.
float ablate_eye_depth(float z) {
    return IsPerspectiveProjection() ? LinearEyeDepth(z, _ZBufferParams) : LinearDepthToEyeDepth(z);
}
float SoftParticles(float start, float rate, float4 screen) {
    float gap = ablate_eye_depth(SampleSceneDepth(screen.xy / screen.w)) - ablate_eye_depth(screen.z / screen.w);
    return start > 0 || rate > 0 ? saturate((gap - start) * rate) : 1;
}
half CameraFade(float start, float rate, float4 screen) {
    return saturate((LinearEyeDepth(screen.z / screen.w, _ZBufferParams) - start) * rate);
}

half3 Distortion(float4 color, float3 normal, half strength, half blend, float4 screen) {
    return lerp(SampleSceneColor(screen.xy / screen.w + normal.xy * strength * color.a), color.rgb,
        saturate(color.a - blend));
}
