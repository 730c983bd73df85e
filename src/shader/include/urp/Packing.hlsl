// Normals and numbers, to and from the forms in which textures hold them.

#include "urp/Common.hlsl"

float3 UnpackNormalScale(float4 texel, float scale) {
    float3 normal = ablate_unpack_normal(texel, 1);
    return float3(normal.xy * scale, max(normal.z, 1e-16));
}
float3 UnpackNormal(float4 texel) { return UnpackNormalScale(texel, 1); }
float3 UnpackNormalmapRGorAG(float4 texel, float scale = 1) { return UnpackNormalScale(texel, scale); }
float3 UnpackNormalAG(float4 texel, float scale = 1) { return UnpackNormalScale(float4(1, texel.gba), scale); }
float3 UnpackNormalRGB(float4 texel, float scale = 1) { return (texel.rgb * 2 - 1) * float3(scale, scale, 1); }
float3 UnpackNormalRGBNoScale(float4 texel) { return texel.rgb * 2 - 1; }

// A unit vector as a point of an octahedron, which is unfolded into a square or into two side by side.
float2 ablate_fold(float2 p) { return (1 - abs(p.yx)) * (p >= 0 ? 1 : -1); }
float2 PackNormalOctQuadEncode(float3 normal) {
    float3 p = normal / dot(abs(normal), 1);
    return p.z < 0 ? ablate_fold(p.xy) : p.xy;
}
float3 UnpackNormalOctQuadEncode(float2 p) {
    float z = 1 - abs(p.x) - abs(p.y);
    return normalize(float3(z < 0 ? ablate_fold(p) : p, z));
}
float2 PackNormalOctRectEncode(float3 normal) {
    float3 p = normal / dot(abs(normal), 1);
    return float2(CopySign(saturate((1 - p.x + p.y) / 2), p.z), p.x + p.y);
}
float3 UnpackNormalOctRectEncode(float2 packed) {
    float x = (1 + packed.y) / 2 - abs(packed.x), y = packed.y - x;
    return normalize(float3(x, y, CopySign(max(1 - abs(x) - abs(y), FLT_EPS), packed.x)));
}

uint PackFloatToUInt(float x, uint offset, uint bits) {
    return (uint)(saturate(x) * ((1u << bits) - 1) + 0.5) << offset;
}
float UnpackUIntToFloat(uint x, uint offset, uint bits) {
    return (x >> offset & (1u << bits) - 1) / (float)((1u << bits) - 1);
}
float4 UnpackFromR8G8B8A8(uint x) { return (x >> uint4(0, 8, 16, 24) & 255) / 255.0; }
// Two numbers of 12 bits. The third byte has the high bits of both.
float3 PackFloat2To888(float2 x) {
    uint2 bits = x * 4095.5;
    return uint3(bits & 255, bits.x >> 8 | bits.y >> 8 << 4) / 255.0;
}
float2 Unpack888ToFloat2(float3 x) {
    uint3 bytes = x * 255.5;
    return (bytes.xy | uint2(bytes.z & 15, bytes.z >> 4) << 8) / 4095.0;
}
