// The texture functions and methods that can be written in HLSL. It comes before every program.

float4 tex2D(sampler2D s, float2 uv) { return s.Sample(s, uv); }
float4 tex2D(sampler2D s, float2 uv, float2 dx, float2 dy) { return s.SampleGrad(s, uv, dx, dy); }
float4 tex2Dgrad(sampler2D s, float2 uv, float2 dx, float2 dy) { return s.SampleGrad(s, uv, dx, dy); }
float4 tex2Dlod(sampler2D s, float4 at) { return s.SampleLevel(s, at.xy, at.w); }
float4 tex2Dbias(sampler2D s, float4 at) { return s.SampleBias(s, at.xy, at.w); }
float4 tex2Dproj(sampler2D s, float4 at) { return s.Sample(s, at.xy / at.w); }
float4 tex2Dproj(sampler2D s, float3 at) { return s.Sample(s, at.xy / at.z); }

float4 tex1D(sampler2D s, float u) { return s.Sample(s, float2(u, 0.5)); }
float4 tex1Dlod(sampler2D s, float4 at) { return s.SampleLevel(s, float2(at.x, 0.5), at.w); }

float4 texCUBE(samplerCUBE s, float3 at) { return s.Sample(s, at); }
float4 texCUBE(samplerCUBE s, float3 at, float3 dx, float3 dy) { return s.SampleGrad(s, at, dx, dy); }
float4 texCUBEgrad(samplerCUBE s, float3 at, float3 dx, float3 dy) { return s.SampleGrad(s, at, dx, dy); }
float4 texCUBElod(samplerCUBE s, float4 at) { return s.SampleLevel(s, at.xyz, at.w); }
float4 texCUBEbias(samplerCUBE s, float4 at) { return s.SampleBias(s, at.xyz, at.w); }
float4 texCUBEproj(samplerCUBE s, float4 at) { return s.Sample(s, at.xyz / at.w); }

float4 tex3D(sampler3D s, float3 at) { return s.Sample(s, at); }
float4 tex3D(sampler3D s, float3 at, float3 dx, float3 dy) { return s.SampleGrad(s, at, dx, dy); }
float4 tex3Dgrad(sampler3D s, float3 at, float3 dx, float3 dy) { return s.SampleGrad(s, at, dx, dy); }
float4 tex3Dlod(sampler3D s, float4 at) { return s.SampleLevel(s, at.xyz, at.w); }
float4 tex3Dbias(sampler3D s, float4 at) { return s.SampleBias(s, at.xyz, at.w); }
float4 tex3Dproj(sampler3D s, float4 at) { return s.Sample(s, at.xyz / at.w); }

// `t.NAME(...)` calls `ablate_NAME(t, ...)`, and `t[at]` calls `ablate_Texel`.

// From a texture's width, height, layers and levels, the same for one level. A level that it lacks has no texels.
uint4 ablate_of_level(uint4 size, uint level, bool halves_layers) {
    uint3 sides = max(size.xyz >> uint3(level, level, halves_layers ? level : 0), 1);
    return uint4(level < size.w ? sides : 0, size.w);
}
uint4 ablate_level(Texture2D t, uint level) { return ablate_of_level(t.ablate_size(t), level, false); }
uint4 ablate_level(TextureCube t, uint level) { return ablate_of_level(t.ablate_size(t), level, false); }
uint4 ablate_level(Texture2DArray t, uint level) { return ablate_of_level(t.ablate_size(t), level, false); }
uint4 ablate_level(Texture3D t, uint level) { return ablate_of_level(t.ablate_size(t), level, true); }

#define ABLATE_TWO_SIDES(Texture) \
    void ablate_GetDimensions(Texture t, uint level, out float x, out float y, out float levels) { \
        uint4 size = ablate_level(t, level); \
        x = size.x; y = size.y; levels = size.w; \
    } \
    void ablate_GetDimensions(Texture t, out float x, out float y) { float n; t.GetDimensions(0, x, y, n); }
#define ABLATE_THREE_SIDES(Texture) \
    void ablate_GetDimensions(Texture t, uint level, out float x, out float y, out float z, out float levels) { \
        uint4 size = ablate_level(t, level); \
        x = size.x; y = size.y; z = size.z; levels = size.w; \
    } \
    void ablate_GetDimensions(Texture t, out float x, out float y, out float z) { float n; t.GetDimensions(0, x, y, z, n); }
ABLATE_TWO_SIDES(Texture2D)
ABLATE_TWO_SIDES(TextureCube)
ABLATE_THREE_SIDES(Texture2DArray)
ABLATE_THREE_SIDES(Texture3D)

SamplerState ablate_point_clamp;
float4 ablate_Load(Texture2D t, int3 at, int2 offset = 0) {
    uint2 texel = at.xy + offset, size = ablate_level(t, at.z).xy;
    return all(texel < size) ? t.SampleLevel(ablate_point_clamp, (texel + 0.5) / size, at.z) : 0;
}
float4 ablate_Load(Texture2DArray t, int4 at, int2 offset = 0) {
    uint3 texel = int3(at.xy + offset, at.z), size = ablate_level(t, at.w).xyz;
    return all(texel < size) ? t.SampleLevel(ablate_point_clamp, float3((texel.xy + 0.5) / size.xy, at.z), at.w) : 0;
}
float4 ablate_Load(Texture3D t, int4 at, int3 offset = 0) {
    uint3 texel = at.xyz + offset, size = ablate_level(t, at.w).xyz;
    return all(texel < size) ? t.SampleLevel(ablate_point_clamp, (texel + 0.5) / size, at.w) : 0;
}
float4 ablate_Texel(Texture2D t, int2 at) { return t.Load(int3(at, 0)); }
float4 ablate_Texel(Texture2DArray t, int3 at) { return t.Load(int4(at, 0)); }
float4 ablate_Texel(Texture3D t, int3 at) { return t.Load(int4(at, 0)); }
