// The core of the Universal Render Pipeline: its variables, and the functions that read them.

#define UNIVERSAL_PIPELINE_CORE_INCLUDED
#include "urp/SpaceTransforms.hlsl"

// The release of URP that comes with the project's Unity.
#define SHADER_LIBRARY_VERSION_MAJOR (UNITY_VERSION >= 60000000 ? 17 : UNITY_VERSION >= 202300 ? 16 \
    : UNITY_VERSION >= 202220 ? 14 : UNITY_VERSION >= 202200 ? 13 : UNITY_VERSION >= 202120 ? 12 \
    : UNITY_VERSION >= 202100 ? 11 : UNITY_VERSION >= 202020 ? 10 : UNITY_VERSION >= 202000 ? 8 : 7)
#define SHADER_LIBRARY_VERSION_MINOR 0
#define VERSION_GREATER_EQUAL(major, minor) (SHADER_LIBRARY_VERSION_MAJOR * 100 >= (major) * 100 + (minor))
#define VERSION_LOWER(major, minor) (!VERSION_GREATER_EQUAL(major, minor))
#define VERSION_EQUAL(major, minor) (SHADER_LIBRARY_VERSION_MAJOR == (major) && (minor) == 0)

// The engine fills the arrays of lights anew for each object, which at most eight reach.
#define MAX_VISIBLE_LIGHTS 8
#define DEFAULT_LIGHT_LAYERS 0xffffffff
#define _FOG_FRAGMENT 1
#define SETUP_DEBUG_TEXTURE_DATA(...)
#define SETUP_DEBUG_TEXTURE_DATA_NO_UV(...)

#define TEXTURE2D_X TEXTURE2D
#define TEXTURE2D_X_HALF TEXTURE2D
#define TEXTURE2D_X_FLOAT TEXTURE2D
#define TEXTURE2D_X_PARAM TEXTURE2D_PARAM
#define TEXTURE2D_X_ARGS TEXTURE2D_ARGS
#define SAMPLE_TEXTURE2D_X SAMPLE_TEXTURE2D
#define SAMPLE_TEXTURE2D_X_LOD SAMPLE_TEXTURE2D_LOD
#define LOAD_TEXTURE2D_X LOAD_TEXTURE2D
#define LOAD_TEXTURE2D_X_LOD LOAD_TEXTURE2D_LOD
#define SCREENSPACE_TEXTURE TEXTURE2D

float4 _TimeParameters, _ScaledScreenParams, _ScreenSize, _ScaleBiasRt;
float2 _GlobalMipBias;
float _AlphaToMaskAvailable;
float4 unity_SpriteColor, unity_SpriteProps;

float4 _MainLightPosition;
half4 _MainLightColor, _MainLightOcclusionProbes, _GlossyEnvironmentColor, _AdditionalLightsCount;
// For each object: in y how many further lights reach it, and in z whether the main one does.
half4 unity_LightData, unity_LightIndices[2];
float4 _AdditionalLightsPosition[MAX_VISIBLE_LIGHTS], _AdditionalLightsColor[MAX_VISIBLE_LIGHTS];
float4 _AdditionalLightsAttenuation[MAX_VISIBLE_LIGHTS], _AdditionalLightsSpotDir[MAX_VISIBLE_LIGHTS];

struct VertexPositionInputs { float3 positionWS; float3 positionVS; float4 positionCS; float4 positionNDC; };
struct VertexNormalInputs { float3 tangentWS; float3 bitangentWS; float3 normalWS; };
struct InputData {
    float3 positionWS; float4 positionCS; float3 normalWS; half3 viewDirectionWS; float4 shadowCoord; half fogCoord;
    half3 vertexLighting; half3 bakedGI; float2 normalizedScreenSpaceUV; half4 shadowMask; half3x3 tangentToWorld;
};

float4 ComputeScreenPos(float4 clip) { return ablate_screen_position(clip); }
VertexPositionInputs GetVertexPositionInputs(float3 position) {
    float3 world = TransformObjectToWorld(position);
    float4 projected = TransformWorldToHClip(world);
    VertexPositionInputs inputs = { world, TransformWorldToView(world), projected, ComputeScreenPos(projected) };
    return inputs;
}
VertexNormalInputs GetVertexNormalInputs(float3 normal) {
    VertexNormalInputs inputs = { 1, 0, 0, 0, 1, 0, TransformObjectToWorldNormal(normal) };
    return inputs;
}
VertexNormalInputs GetVertexNormalInputs(float3 normal, float4 tangent) {
    normal = TransformObjectToWorldNormal(normal);
    return (VertexNormalInputs)CreateTangentToWorld(normal, TransformObjectToWorldDir(tangent.xyz), tangent.w);
}

bool IsPerspectiveProjection() { return unity_OrthoParams.w == 0; }
float3 GetCameraPositionWS() { return _WorldSpaceCameraPos; }
float3 GetCurrentViewPosition() { return _WorldSpaceCameraPos; }
float3 GetViewForwardDir() { return -unity_MatrixV[2].xyz; }
float3 GetWorldSpaceViewDir(float3 position) {
    return IsPerspectiveProjection() ? _WorldSpaceCameraPos - position : -GetViewForwardDir();
}
float3 GetWorldSpaceNormalizeViewDir(float3 position) { return normalize(GetWorldSpaceViewDir(position)); }
float3 GetObjectSpaceNormalizeViewDir(float3 position) {
    return TransformWorldToObjectDir(GetWorldSpaceViewDir(TransformObjectToWorld(position)));
}
float3 NormalizeNormalPerVertex(float3 normal) { return normalize(normal); }
float3 NormalizeNormalPerPixel(float3 normal) { return normalize(normal); }
float LinearDepthToEyeDepth(float z) { return lerp(_ProjectionParams.z, _ProjectionParams.y, z); }

float4 GetScaledScreenParams() { return _ScreenParams; }
// These count from the bottom. SV_Position does so only in a picture that is drawn upside down.
void TransformScreenUV(inout float2 uv, float height) { uv.y = _ProjectionParams.x < 0 ? uv.y : height - uv.y; }
void TransformScreenUV(inout float2 uv) { TransformScreenUV(uv, _ScreenParams.y); }
void TransformNormalizedScreenUV(inout float2 uv) { TransformScreenUV(uv, 1); }
float2 GetNormalizedScreenSpaceUV(float2 pixel) {
    float2 uv = pixel / _ScreenParams.xy;
    TransformNormalizedScreenUV(uv);
    return uv;
}

// Every light reaches every object that its culling mask lets through.
uint GetMeshRenderingLayer() { return DEFAULT_LIGHT_LAYERS; }
uint GetMeshRenderingLightLayer() { return DEFAULT_LIGHT_LAYERS; }
bool IsMatchingLightLayer(uint light, uint mesh) { return light & mesh; }

float AlphaClip(float alpha, float cutoff) {
    clip(alpha - cutoff);
    return alpha;
}
float AlphaDiscard(float alpha, float cutoff, float offset = 0) {
#ifdef _ALPHATEST_ON
    clip(alpha - cutoff + offset);
#endif
    return alpha;
}
half OutputAlpha(half alpha, bool transparent = false) { return transparent ? alpha : 1; }
bool IsSurfaceTypeOpaque(half surface) { return surface == 0; }
bool IsSurfaceTypeTransparent(half surface) { return surface == 1; }
half3 AlphaModulate(half3 albedo, half alpha) {
#ifdef _ALPHAMODULATE_ON
    albedo = lerp(1, albedo, alpha);
#endif
    return albedo;
}
half3 AlphaPremultiply(half3 albedo, half alpha) {
#ifdef _ALPHAPREMULTIPLY_ON
    albedo *= alpha;
#endif
    return albedo;
}
void SetUpSpriteInstanceProperties() {}
float3 UnityFlipSprite(float3 position, float2 flip) { return position * float3(flip, 1); }

// ---- Fog. Its factor grows evenly with depth, and its intensity is the share of a colour that is left.

float ComputeFogFactorZ0ToFar(float depth) {
#if defined(FOG_LINEAR)
    return saturate(depth * unity_FogParams.z + unity_FogParams.w);
#elif ABLATE_FOG
    return depth * unity_FogParams.x;
#else
    return 0;
#endif
}
float ComputeFogFactor(float z) { return ComputeFogFactorZ0ToFar(UNITY_Z_0_FAR_FROM_CLIPSPACE(z)); }
float ablate_fog_at(float view_z) { return ComputeFogFactorZ0ToFar(max(-view_z - _ProjectionParams.y, 0)); }
float InitializeInputDataFog(float4 position, float from_vertex) {
    return ablate_fog_at(mul(unity_MatrixV, position).z);
}

float ComputeFogIntensity(float factor) {
#if defined(FOG_LINEAR)
    return factor;
#elif defined(FOG_EXP)
    return saturate(exp2(-factor));
#elif defined(FOG_EXP2)
    return saturate(exp2(-factor * factor));
#else
    return 0;
#endif
}
float3 MixFogColor(float3 color, float3 fog, float factor) {
#if ABLATE_FOG
    color = lerp(fog, color, ComputeFogIntensity(factor));
#endif
    return color;
}
float3 MixFog(float3 color, float factor) { return MixFogColor(color, unity_FogColor.rgb, factor); }
