// The platform, and the intrinsics that can be written in HLSL. It comes before every program.

#define SHADER_API_D3D11 1
#define SHADER_API_DESKTOP 1
#define UNITY_COMPILER_HLSL 1

float3 cross(float3 a, float3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }
float determinant(float m) { return m; }
float determinant(float2x2 m) { return m._11 * m._22 - m._12 * m._21; }
float determinant(float3x3 m) { return dot(m[0], cross(m[1], m[2])); }
float determinant(float4x4 m) {
    return m._11 * dot(m[1].yzw, cross(m[2].yzw, m[3].yzw)) - m._12 * dot(m[1].xzw, cross(m[2].xzw, m[3].xzw))
        + m._13 * dot(m[1].xyw, cross(m[2].xyw, m[3].xyw)) - m._14 * dot(m[1].xyz, cross(m[2].xyz, m[3].xyz));
}
float4 lit(float nl, float nh, float m) { return float4(1, max(nl, 0), nl < 0 || nh < 0 ? 0 : pow(nh, m), 1); }
float4 dst(float4 a, float4 b) { return float4(1, a.y * b.y, a.z, b.w); }
int4 D3DCOLORtoUBYTE4(float4 color) { return color.zyxw * 255.001953; }

float4 ablate_refract(float4 i, float4 n, float eta) {
    float k = 1 - eta * eta * (1 - dot(n, i) * dot(n, i));
    return k < 0 ? 0 : eta * i - (eta * dot(n, i) + sqrt(k)) * n;
}
uint4 ablate_countbits(uint4 x) {
    x -= x >> 1 & 0x55555555;
    x = (x & 0x33333333) + (x >> 2 & 0x33333333);
    return (x + (x >> 4) & 0x0f0f0f0f) * 0x01010101 >> 24;
}
uint4 ablate_reversebits(uint4 x) {
    uint mask = 0xffff;
    for (uint n = 16; n > 0; n /= 2, mask ^= mask << n) x = (x & mask) << n | x >> n & mask;
    return x;
}
uint4 ablate_firstbithigh(uint4 x) {
    for (uint n = 1; n < 32; n *= 2) x |= x >> n;
    return ablate_countbits(x) - 1;
}
float4 ablate_f16tof32(uint4 h) {
    uint4 bits = h & 0x7fff;
    float4 size = bits < 0x400 ? bits / 16777216.0 : asfloat((bits << 13) + (bits < 0x7c00 ? 0x38000000 : 0x70000000));
    return h & 0x8000 ? -size : size;
}
// Direct3D rounds toward zero here.
uint4 ablate_f32tof16(float4 x) {
    uint4 finite = abs(x) < 1 / 16384.0 ? (uint4)(abs(x) * 16777216) : min(asuint(abs(x)) - 0x38000000 >> 13, 0x7bff);
    return asuint(x) >> 16 & 0x8000 | (isnan(x) ? 0x7fff : isinf(x) ? 0x7c00 : finite);
}

// F, H, I and U are vectors of floats, halves, ints and uints, which WIDEN makes four long.
#define ABLATE_FOR_LENGTH(F, H, I, U, WIDEN) \
    F reflect(F i, F n) { return i - 2 * dot(n, i) * n; } \
    F refract(F i, F n, float eta) { return ablate_refract(float4(i WIDEN), float4(n WIDEN), eta); } \
    H refract(H i, H n, half eta) { return refract((F)i, (F)n, (float)eta); } \
    F faceforward(F n, F i, F ng) { return dot(i, ng) < 0 ? n : -n; } \
    void sincos(F x, out F s, out F c) { s = sin(x); c = cos(x); } \
    F modf(F x, out F whole) { whole = trunc(x); return x - whole; } \
    F frexp(F x, out F e) { e = x == 0 ? 0 : (F)(asuint(x) >> 23 & 255) - 126; return x * exp2(-e); } \
    U countbits(U x) { return ablate_countbits(uint4(x WIDEN)); } \
    U reversebits(U x) { return ablate_reversebits(uint4(x WIDEN)); } \
    U firstbithigh(U x) { return ablate_firstbithigh(uint4(x WIDEN)); } \
    U firstbithigh(I x) { return firstbithigh((U)(x < 0 ? ~x : x)); } \
    U firstbitlow(U x) { return firstbithigh(x & -x); } \
    F f16tof32(U h) { return ablate_f16tof32(uint4(h WIDEN)); } \
    U f32tof16(F x) { return ablate_f32tof16(float4(x WIDEN)); }
#define ABLATE_ZERO , 0
ABLATE_FOR_LENGTH(float, half, int, uint, ABLATE_ZERO ABLATE_ZERO ABLATE_ZERO)
ABLATE_FOR_LENGTH(float2, half2, int2, uint2, ABLATE_ZERO ABLATE_ZERO)
ABLATE_FOR_LENGTH(float3, half3, int3, uint3, ABLATE_ZERO)
ABLATE_FOR_LENGTH(float4, half4, int4, uint4, )
