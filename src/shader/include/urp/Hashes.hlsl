// The hashes behind Shader Graph's noise and the core library's random numbers. The pattern of a dissolve
// depends on every bit of them. A name such as `2_1` says how many numbers go in and come out.

#include "urp/Common.hlsl"

// Chris Tchou's, of integers. The forms with fewer results give the first of these.
uint3 ablate_tchou(uint2 cell) {
    uint key = cell.y ^ 1103515245u, mixed = (cell.x + key) * key;
    uint first = (mixed ^ mixed >> 5) * 0x27d4eb2du, second = key ^ first << 3;
    return uint3(first, second, first ^ second << 5);
}
void Hash_Tchou_2_1_uint(uint2 cell, out uint hash) { hash = ablate_tchou(cell).x; }
void Hash_Tchou_2_2_uint(uint2 cell, out uint2 hash) { hash = ablate_tchou(cell).xy; }
void Hash_Tchou_2_3_uint(uint2 cell, out uint3 hash) { hash = ablate_tchou(cell); }

float3 ablate_tchou_share(float2 place) { return (ablate_tchou((int2)round(place)) >> 8) * (1.0 / 0xffffff); }
// The permutation polynomial of Ian McEwan's and Stefan Gustavson's noise.
float ablate_permute(float x) { return (34 * x + 1) * x % 289; }

#define ABLATE_HASH(name, T, formula) \
    void name##_float(float2 place, out T hash) { hash = formula; } \
    void name##_half(half2 place, out T hash) { hash = formula; }
ABLATE_HASH(Hash_Tchou_2_1, float, ablate_tchou_share(place).x)
ABLATE_HASH(Hash_Tchou_2_2, float2, ablate_tchou_share(place).xy)
ABLATE_HASH(Hash_Tchou_2_3, float3, ablate_tchou_share(place))
ABLATE_HASH(Hash_LegacySine_2_1, float, frac(sin(dot(place, float2(12.9898, 78.233))) * 43758.5453))
ABLATE_HASH(Hash_BetterSine_2_1, float, frac(sin(dot(place, float2(12.9898, 78.233) / 1000)) * 43758.5453))
ABLATE_HASH(Hash_LegacySine_2_2, float2, frac(sin(mul(place, float2x2(15.27, 47.63, 99.41, 89.98)))))
ABLATE_HASH(Hash_LegacyMod_2_1, float, frac(ablate_permute(ablate_permute(place.x % 289) + place.y % 289) / 41) * 2 - 1)

// One round of Bob Jenkins's one-at-a-time hash.
uint JenkinsHash(uint x) {
    x *= 1025;
    x = (x ^ x >> 6) * 9;
    return (x ^ x >> 11) * 32769;
}
uint JenkinsHash(uint2 v) { return JenkinsHash(v.x ^ JenkinsHash(v.y)); }
uint JenkinsHash(uint3 v) { return JenkinsHash(v.x ^ JenkinsHash(v.yz)); }
uint JenkinsHash(uint4 v) { return JenkinsHash(v.x ^ JenkinsHash(v.yzw)); }
float ConstructFloat(uint bits) { return (bits & 0x7fffff) / 8388608.0; }
#define GenerateHashedRandomFloat(seed) ConstructFloat(JenkinsHash(seed))
