// The core of the Universal Render Pipeline: its variables, and the functions that read them.

#define UNIVERSAL_PIPELINE_CORE_INCLUDED
#include "urp/SpaceTransforms.hlsl"

#define SHADER_LIBRARY_VERSION_MAJOR 14
#define SHADER_LIBRARY_VERSION_MINOR 0
#define VERSION_GREATER_EQUAL(major, minor) (14 > (major) || 14 == (major) && 0 >= (minor))
#define VERSION_LOWER(major, minor) (!VERSION_GREATER_EQUAL(major, minor))
#define VERSION_EQUAL(major, minor) (14 == (major) && 0 == (minor))

#define SHADERPASS_FORWARD (0)
#define SHADERPASS_GBUFFER (1)
#define SHADERPASS_DEPTHONLY (2)
#define SHADERPASS_SHADOWCASTER (3)
#define SHADERPASS_META (4)
#define SHADERPASS_2D (5)
#define SHADERPASS_UNLIT (6)
#define SHADERPASS_SPRITELIT (7)
#define SHADERPASS_SPRITENORMAL (8)
#define SHADERPASS_SPRITEFORWARD (9)
#define SHADERPASS_SPRITEUNLIT (10)
#define SHADERPASS_DEPTHNORMALSONLY (11)
#define SHADERPASS_DEPTHNORMALS (12)

#define TEXTURE2D_X TEXTURE2D
#define TEXTURE2D_X_HALF TEXTURE2D
#define TEXTURE2D_X_FLOAT TEXTURE2D
#define TEXTURE2D_X_PARAM TEXTURE2D_PARAM
#define TEXTURE2D_X_ARGS TEXTURE2D_ARGS
#define SAMPLE_TEXTURE2D_X SAMPLE_TEXTURE2D
#define SAMPLE_TEXTURE2D_X_LOD SAMPLE_TEXTURE2D_LOD
#define LOAD_TEXTURE2D_X LOAD_TEXTURE2D
#define LOAD_TEXTURE2D_X_LOD LOAD_TEXTURE2D_LOD
#define UnityStereoTransformScreenSpaceTex(uv) uv
#define UNITY_Z_0_FAR_FROM_CLIPSPACE(z) max((1 - (z) / _ProjectionParams.y) * _ProjectionParams.z, 0)

static float4 _TimeParameters = float4(_Time.y, _SinTime.w, _CosTime.w, 0);
static float4 _ScaledScreenParams = _ScreenParams, _ScreenSize = float4(_ScreenParams.xy, 1 / _ScreenParams.xy);
static float4 _MainLightPosition = _WorldSpaceLightPos0;
static half4 _MainLightColor = _LightColor0, _GlossyEnvironmentColor = unity_AmbientSky;
// No additional lights, and the main one is not culled.
static half4 unity_LightData = half4(0, 0, 1, 0), _AdditionalLightsCount = 0;
static float4 _ScaleBiasRt = float4(1, 0, 1, 1);
static float2 _GlobalMipBias = float2(0, 1);
float _AlphaToMaskAvailable;
float4 unity_SpriteColor, unity_SpriteProps;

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
// SV_Position counts from the top, and these from the bottom.
void TransformScreenUV(inout float2 uv, float height) { uv.y = height - uv.y; }
void TransformScreenUV(inout float2 uv) { TransformScreenUV(uv, _ScreenParams.y); }
void TransformNormalizedScreenUV(inout float2 uv) { TransformScreenUV(uv, 1); }
float2 GetNormalizedScreenSpaceUV(float2 pixel) { return float2(0, 1) + float2(1, -1) * pixel / _ScreenParams.xy; }

float AlphaDiscard(float alpha, float cutoff, float offset = 0) {
#ifdef _ALPHATEST_ON
    clip(alpha - cutoff + offset);
#endif
    return alpha;
}
half OutputAlpha(half alpha, bool transparent = false) { return transparent ? alpha : 1; }
bool IsSurfaceTypeTransparent(half surface) { return surface == 1; }
half3 AlphaModulate(half3 albedo, half alpha) {
#ifdef _ALPHAMODULATE_ON
    albedo = lerp(1, albedo, alpha);
#endif
    return albedo;
}
float3 UnityFlipSprite(float3 position, float2 flip) { return position * float3(flip, 1); }

// Fog is off.
float ComputeFogFactor(float z) { return 0; }
float ComputeFogFactorZ0ToFar(float z) { return 0; }
float ComputeFogIntensity(float factor) { return 0; }
float InitializeInputDataFog(float4 position, float factor) { return 0; }
float3 MixFog(float3 color, float factor) { return color; }
float3 MixFogColor(float3 color, float3 fog, float factor) { return color; }
