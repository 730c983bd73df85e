// Textures together with their samplers, as Shader Graph passes them about.
// The compiler takes `texture.Method(...)` for a call of `ablate_Method(texture, ...)`.

#include "urp/Common.hlsl"

struct UnitySamplerState { SamplerState samplerstate; };
struct UnityTexture2D { Texture2D tex; SamplerState samplerstate; float4 texelSize, scaleTranslate, hdrDecode; };
struct UnityTexture2DArray { Texture2DArray tex; SamplerState samplerstate; };
struct UnityTextureCube { TextureCube tex; SamplerState samplerstate; };
struct UnityTexture3D { Texture3D tex; SamplerState samplerstate; };

UnitySamplerState UnityBuildSamplerStateStruct(SamplerState state) {
    UnitySamplerState whole = { state };
    return whole;
}
UnityTexture2D UnityBuildTexture2DStructInternal(Texture2D map, SamplerState state, float4 size, float4 tiling,
        float4 decode = 0) {
    UnityTexture2D whole = { map, state, size, tiling, decode };
    return whole;
}
#define UnityBuildTexture2DStruct(name) \
    UnityBuildTexture2DStructInternal(name, sampler##name, name##_TexelSize, name##_ST)
#define UnityBuildTexture2DStructNoScale(name) \
    UnityBuildTexture2DStructInternal(name, sampler##name, name##_TexelSize, float4(1, 1, 0, 0))

#define ABLATE_BUILD(Whole, Map) \
    Whole ablate_bundle(Map map, SamplerState state) { Whole whole = { map, state }; return whole; }
ABLATE_BUILD(UnityTexture2DArray, Texture2DArray)
ABLATE_BUILD(UnityTextureCube, TextureCube)
ABLATE_BUILD(UnityTexture3D, Texture3D)
#define UnityBuildTextureCubeStruct(name) ablate_bundle(name, sampler##name)
#define UnityBuildTexture2DArrayStruct UnityBuildTextureCubeStruct
#define UnityBuildTexture3DStruct UnityBuildTextureCubeStruct

#define ABLATE_READS(Whole, At, State, state) \
    float4 ablate_Sample(Whole t, State s, At at) { return t.tex.Sample(state, at); } \
    float4 ablate_SampleLevel(Whole t, State s, At at, float level) { return t.tex.SampleLevel(state, at, level); } \
    float4 ablate_SampleBias(Whole t, State s, At at, float bias) { return t.tex.SampleBias(state, at, bias); }
#define ABLATE_METHODS(Whole, At) \
    ABLATE_READS(Whole, At, SamplerState, s) ABLATE_READS(Whole, At, UnitySamplerState, s.samplerstate)
ABLATE_METHODS(UnityTexture2D, float2)
ABLATE_METHODS(UnityTexture2DArray, float3)
ABLATE_METHODS(UnityTextureCube, float3)
ABLATE_METHODS(UnityTexture3D, float3)

float4 ablate_SampleGrad(UnityTexture2D t, SamplerState s, float2 uv, float2 dx, float2 dy) {
    return t.tex.SampleGrad(s, uv, dx, dy);
}
float4 ablate_SampleGrad(UnityTexture2D t, UnitySamplerState s, float2 uv, float2 dx, float2 dy) {
    return t.tex.SampleGrad(s.samplerstate, uv, dx, dy);
}
float4 ablate_Load(UnityTexture2D t, int3 at) { return t.tex.Load(at); }
float2 ablate_GetTransformedUV(UnityTexture2D t, float2 uv) { return uv * t.scaleTranslate.xy + t.scaleTranslate.zw; }

float4 tex2D(UnityTexture2D t, float2 uv) { return t.tex.Sample(t.samplerstate, uv); }
float4 tex2Dlod(UnityTexture2D t, float4 at) { return t.tex.SampleLevel(t.samplerstate, at.xy, at.w); }
float4 tex2Dbias(UnityTexture2D t, float4 at) { return t.tex.SampleBias(t.samplerstate, at.xy, at.w); }
float4 texCUBE(UnityTextureCube t, float3 at) { return t.tex.Sample(t.samplerstate, at); }
float4 tex3D(UnityTexture3D t, float3 at) { return t.tex.Sample(t.samplerstate, at); }
