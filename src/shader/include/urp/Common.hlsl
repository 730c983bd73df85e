// The core library of the scriptable render pipelines: types, constants, textures and small functions.

#define UNITY_COMMON_INCLUDED
#include "engine.hlsl"

#define real float
#define real2 float2
#define real3 float3
#define real4 float4
#define real2x2 float2x2
#define real3x3 float3x3
#define real3x4 float3x4
#define real4x3 float4x3
#define real4x4 float4x4

#define PI 3.14159265358979323846
#define TWO_PI 6.28318530717958647693
#define FOUR_PI 12.5663706143591729538
#define HALF_PI 1.57079632679489661923
#define INV_PI 0.31830988618379067154
#define INV_TWO_PI 0.15915494309189533577
#define INV_FOUR_PI 0.07957747154594766788
#define INV_HALF_PI 0.63661977236758134308
#define LOG2_E 1.44269504088896340736
#define INV_SQRT2 0.70710678118654752440
#define FLT_INF asfloat(0x7f800000)
#define FLT_EPS 5.960464478e-8
#define FLT_MIN 1.175494351e-38
#define FLT_MAX 3.402823466e+38
#define HALF_EPS 4.8828125e-4
#define HALF_MIN 6.103515625e-5
#define HALF_MIN_SQRT 0.0078125
#define HALF_MAX 65504.0
#define REAL_EPS FLT_EPS
#define REAL_MIN FLT_MIN
#define REAL_MAX FLT_MAX
#define UINT_MAX 0xffffffffu
#define INT_MAX 0x7fffffff

#define UNITY_RAW_FAR_CLIP_VALUE (0.0)
#define VERTEXID_SEMANTIC SV_VertexID
#define INSTANCEID_SEMANTIC SV_InstanceID
#define FRONT_FACE_SEMANTIC SV_IsFrontFace
#define FRONT_FACE_TYPE bool
#define IS_FRONT_VFACE(face, front, back) ((face) ? (front) : (back))
#define ZERO_INITIALIZE(type, name) name = (type)0;
#define TRANSFORM_TEX(uv, name) ((uv.xy) * name##_ST.xy + name##_ST.zw)
#define GET_TEXELSIZE_NAME(name) (name##_TexelSize)

// ---- Textures

#define TEXTURE2D(name) Texture2D name
#define TEXTURE2D_HALF TEXTURE2D
#define TEXTURE2D_FLOAT TEXTURE2D
#define TEXTURE2D_SHADOW TEXTURE2D
#define SAMPLER(name) SamplerState name
#define SAMPLER_CMP(name) SamplerComparisonState name
#define TEXTURE2D_PARAM(name, state) Texture2D name, SamplerState state
#define TEXTURE2D_ARGS(name, state) name, state
#define SAMPLE_TEXTURE2D(name, state, uv) name.Sample(state, uv)
#define SAMPLE_TEXTURE2D_LOD(name, state, uv, level) name.SampleLevel(state, uv, level)
#define SAMPLE_TEXTURE2D_BIAS(name, state, uv, bias) name.SampleBias(state, uv, bias)
#define SAMPLE_TEXTURE2D_GRAD(name, state, uv, dx, dy) name.SampleGrad(state, uv, dx, dy)
#define LOAD_TEXTURE2D(name, texel) name.Load(int3(texel, 0))
#define LOAD_TEXTURE2D_LOD(name, texel, level) name.Load(int3(texel, level))
SamplerState sampler_PointClamp, sampler_LinearClamp, sampler_TrilinearClamp;
SamplerState sampler_PointRepeat, sampler_LinearRepeat, sampler_TrilinearRepeat;

#define TEXTURECUBE(name) TextureCube name
#define TEXTURECUBE_PARAM(name, state) TextureCube name, SamplerState state
#define TEXTURECUBE_ARGS TEXTURE2D_ARGS
#define TEXTURE3D(name) Texture3D name
#define TEXTURE3D_HALF TEXTURE3D
#define TEXTURE3D_FLOAT TEXTURE3D
#define TEXTURE3D_PARAM(name, state) Texture3D name, SamplerState state
#define TEXTURE3D_ARGS TEXTURE2D_ARGS
#define TEXTURE2D_ARRAY(name) Texture2DArray name
#define TEXTURE2D_ARRAY_PARAM(name, state) Texture2DArray name, SamplerState state
#define TEXTURE2D_ARRAY_ARGS TEXTURE2D_ARGS
#define TEXTURE2D_SHADOW_PARAM(name, state) Texture2D name, SamplerComparisonState state
#define TEXTURE2D_SHADOW_ARGS TEXTURE2D_ARGS
#define SAMPLE_TEXTURE2D_SHADOW(name, state, at) name.SampleCmpLevelZero(state, (at).xy, (at).z)
#define SAMPLE_TEXTURECUBE_BIAS SAMPLE_TEXTURE2D_BIAS
#define SAMPLE_TEXTURECUBE SAMPLE_TEXTURE2D
#define SAMPLE_TEXTURECUBE_LOD SAMPLE_TEXTURE2D_LOD
#define SAMPLE_TEXTURE3D SAMPLE_TEXTURE2D
#define SAMPLE_TEXTURE3D_LOD SAMPLE_TEXTURE2D_LOD
#define SAMPLE_TEXTURE2D_ARRAY(name, state, uv, slice) name.Sample(state, float3(uv, slice))
#define SAMPLE_TEXTURE2D_ARRAY_LOD(name, state, uv, slice, level) name.SampleLevel(state, float3(uv, slice), level)
#define SAMPLE_TEXTURE2D_ARRAY_BIAS(name, state, uv, slice, bias) name.SampleBias(state, float3(uv, slice), bias)
#define SAMPLE_TEXTURE2D_ARRAY_GRAD(name, state, uv, slice, dx, dy) name.SampleGrad(state, float3(uv, slice), dx, dy)
#define SAMPLE_DEPTH_TEXTURE(name, state, uv) name.Sample(state, uv).r
#define SAMPLE_DEPTH_TEXTURE_LOD(name, state, uv, level) name.SampleLevel(state, uv, level).r
#define GATHER_TEXTURE2D(name, state, uv) name.Gather(state, uv)
#define GATHER_RED_TEXTURE2D(name, state, uv) name.GatherRed(state, uv)
#define GATHER_GREEN_TEXTURE2D(name, state, uv) name.GatherGreen(state, uv)
#define GATHER_BLUE_TEXTURE2D(name, state, uv) name.GatherBlue(state, uv)
#define GATHER_ALPHA_TEXTURE2D(name, state, uv) name.GatherAlpha(state, uv)
#define CALCULATE_TEXTURE2D_LOD(name, state, uv) name.CalculateLevelOfDetail(state, uv)

// ---- Numbers

#define ABLATE_COMMON(T) \
    T Min3(T a, T b, T c) { return min(min(a, b), c); } \
    T Max3(T a, T b, T c) { return max(max(a, b), c); } \
    T Sq(T x) { return x * x; } \
    T PositivePow(T base, T power) { return pow(abs(base), power); } \
    T SafePositivePow(T base, T power) { return pow(max(abs(base), FLT_EPS), power); } \
    bool AnyIsNaN(T x) { return any(isnan(x)); } \
    bool AnyIsInf(T x) { return any(isinf(x)); } \
    void Swap(inout T a, inout T b) { T old = a; a = b; b = old; }
ABLATE_COMMON(float)
ABLATE_COMMON(float2)
ABLATE_COMMON(float3)
ABLATE_COMMON(float4)

float DegToRad(float angle) { return radians(angle); }
float RadToDeg(float angle) { return degrees(angle); }
float Pow4(float x) { return pow(x, 4); }
float Length2(float3 v) { return dot(v, v); }
float3 SafeNormalize(float3 v) { return v * rsqrt(max(dot(v, v), FLT_MIN)); }
float SafeDiv(float a, float b) { return a != b ? a / b : 1; }
float SafeSqrt(float x) { return sqrt(max(x, 0)); }
float FastSign(float x) { return asint(x) < 0 ? -1 : 1; }
float Smoothstep01(float x) { return x * x * (3 - 2 * x); }
float Smootherstep01(float x) { return x * x * x * (x * (x * 6 - 15) + 10); }
float Remap01(float x, float scale, float start) { return saturate(x * scale - start); }
float RangeRemap(float low, float high, float x) { return saturate((x - low) / (high - low)); }
float Remap(float low, float high, float from, float to, float x) { return lerp(from, to, (x - low) / (high - low)); }
bool IsNaN(float x) { return isnan(x); }
bool IsInf(float x) { return isinf(x); }
bool IsFinite(float x) { return isfinite(x); }
float SharpenAlpha(float alpha, float cutoff) { return saturate((alpha - cutoff) / max(fwidth(alpha), 1e-4) + 0.5); }
float ComputeTextureLOD(float2 texels, float bias = 0) {
    return max(log2(max(dot(ddx(texels), ddx(texels)), dot(ddy(texels), ddy(texels)))) / 2 - bias, 0);
}
// Which side of a cube a ray meets, in the order +x, -x, +y, -y, +z, -z.
float CubeMapFaceID(float3 ray) {
    float3 size = abs(ray);
    return size.z >= max(size.x, size.y) ? 4 + (ray.z < 0) : size.y >= size.x ? 2 + (ray.y < 0) : ray.x < 0;
}
// Jorge Jimenez's noise for dithering.
float InterleavedGradientNoise(float2 pixel, int frame) {
    return frac(52.9829189 * frac(dot(pixel + frame * float2(2.083, 4.867), float2(0.06711056, 0.00583715))));
}

uint BitFieldExtract(uint x, uint offset, uint bits) { return x >> offset & (1u << bits) - 1; }
float CopySign(float x, float from) { return from >= 0 ? abs(x) : -abs(x); }
float SinFromCos(float cosine) { return sqrt(saturate(1 - cosine * cosine)); }
float3 Orthonormalize(float3 tangent, float3 normal) { return normalize(tangent - dot(tangent, normal) * normal); }
// There are no LOD groups to fade between.
void LODDitheringTransition(uint2 pixel, float fade) {}
void LODFadeCrossFade(float4 position) {}

// ---- Depth and the screen

static const float4x4 k_identity4x4 = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 };

float Linear01Depth(float z, float4 buffer) { return 1 / (buffer.x * z + buffer.y); }
float LinearEyeDepth(float z, float4 buffer) { return 1 / (buffer.z * z + buffer.w); }
float LinearEyeDepth(float3 position, float4x4 view) { return abs(mul(view, float4(position, 1)).z); }
float4 ComputeClipSpacePosition(float2 uv, float z) { return float4((uv * 2 - 1) * float2(1, -1), z, 1); }
float3 ComputeWorldSpacePosition(float2 uv, float z, float4x4 clip_to_world) {
    float4 position = mul(clip_to_world, ComputeClipSpacePosition(uv, z));
    return position.xyz / position.w;
}
float3 ComputeViewSpacePosition(float2 uv, float z, float4x4 clip_to_view) {
    return ComputeWorldSpacePosition(uv, z, clip_to_view) * float3(1, 1, -1);
}
float3 ComputeNormalizedDeviceCoordinatesWithZ(float3 position, float4x4 to_clip = k_identity4x4) {
    float4 projected = mul(to_clip, float4(position, 1));
    return projected.xyz / projected.w * float3(0.5, -0.5, 1) + float3(0.5, 0.5, 0);
}
float2 ComputeNormalizedDeviceCoordinates(float3 position, float4x4 to_clip = k_identity4x4) {
    return ComputeNormalizedDeviceCoordinatesWithZ(position, to_clip).xy;
}

struct PositionInputs {
    float3 positionWS; float2 positionNDC; uint2 positionSS, tileCoord; float deviceDepth, linearDepth;
};

PositionInputs GetPositionInput(float2 pixel, float2 pixel_size, float z = 0, float depth = 0, float3 position = 0,
        uint2 tile = 0) {
    PositionInputs place = { position, pixel * pixel_size, pixel, tile, z, depth };
    return place;
}
PositionInputs GetPositionInput(float2 pixel, float2 pixel_size, float3 position) {
    return GetPositionInput(pixel, pixel_size, 0, 0, position);
}
PositionInputs GetPositionInput(float2 pixel, float2 pixel_size, float z, float4x4 clip_to_world, float4x4 view) {
    float3 position = ComputeWorldSpacePosition(pixel * pixel_size, z, clip_to_world);
    return GetPositionInput(pixel, pixel_size, z, LinearEyeDepth(position, view), position);
}

float2 ablate_corner(uint vertex) { return float2(vertex << 1 & 2, vertex & 2); }
float2 GetFullScreenTriangleTexCoord(uint vertex) { return ablate_corner(vertex) * float2(1, -1) + float2(0, 1); }
float4 GetFullScreenTriangleVertexPosition(uint vertex, float z = 1) {
    return float4(ablate_corner(vertex) * 2 - 1, z, 1);
}

#include "urp/Packing.hlsl"
#include "urp/CommonMaterial.hlsl"
