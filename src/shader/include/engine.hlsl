// What the built-in pipeline and URP have in common: conventions, the engine's uniforms, and instancing and stereo,
// of which there is none.

#define UNITY_UV_STARTS_AT_TOP 1
#define UNITY_REVERSED_Z 1
#define UNITY_NEAR_CLIP_VALUE (1.0)
#define UNITY_Z_0_FAR_FROM_CLIPSPACE(depth) max((1 - (depth) / _ProjectionParams.y) * _ProjectionParams.z, 0)
#define UNITY_SPECCUBE_LOD_STEPS (6)
#define UNITY_BRANCH [branch]
#define UNITY_FLATTEN [flatten]
#define UNITY_UNROLL [unroll]
#define UNITY_UNROLLX(n) [unroll(n)]
#define UNITY_LOOP [loop]
#define UNITY_FASTOPT [fastopt]
#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };

#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define DEFAULT_UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_INSTANCE_ID
#define UNITY_SETUP_INSTANCE_ID(input)
#define DEFAULT_UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_TRANSFER_INSTANCE_ID(input, output)
#define UNITY_GET_INSTANCE_ID(input) 0
#define UNITY_INSTANCING_BUFFER_START(name) cbuffer name {
#define UNITY_INSTANCING_BUFFER_END(name) }
#define UNITY_INSTANCING_CBUFFER_START(name) cbuffer name {
#define UNITY_INSTANCING_CBUFFER_END }
#define UNITY_DEFINE_INSTANCED_PROP(type, name) type name;
// Before Unity 2017.3 it took the name alone.
#define UNITY_ACCESS_INSTANCED_PROP(...) ABLATE_SECOND(__VA_ARGS__, __VA_ARGS__)
#define ABLATE_SECOND(first, second, ...) second

#define UNITY_VERTEX_OUTPUT_STEREO
#define DEFAULT_UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_VERTEX_OUTPUT_STEREO_EYE_INDEX
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_INITIALIZE_OUTPUT_STEREO_EYE_INDEX(output)
#define UNITY_TRANSFER_VERTEX_OUTPUT_STEREO(input, output)
#define DEFAULT_UNITY_TRANSFER_VERTEX_OUTPUT_STEREO(input, output)
#define UnityStereoTransformScreenSpaceTex(uv) uv
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
static const uint unity_StereoEyeIndex = 0;
static const float4 unity_StereoScaleOffset[2] = { 1, 1, 0, 0, 1, 1, 0, 0 };

#define ABLATE_TO_LINEAR(c) ((c) <= 0.04045 ? (c) / 12.92 : pow(((c) + 0.055) / 1.055, 2.4))
#define ABLATE_TO_SRGB(c) ((c) <= 0.0031308 ? (c) * 12.92 : 1.055 * pow(c, 1 / 2.4) - 0.055)

// The uniforms that ablate sets, and those that follow from them.
float4 _Time, _SinTime, _CosTime, unity_DeltaTime;
float4 _ProjectionParams, _ScreenParams, _ZBufferParams, unity_OrthoParams;
float3 _WorldSpaceCameraPos;
float4x4 unity_ObjectToWorld, unity_WorldToObject, unity_MatrixV, unity_MatrixInvV, unity_MatrixVP, unity_MatrixInvVP;
float4x4 glstate_matrix_projection, unity_MatrixInvP;
float4x4 unity_CameraProjection, unity_CameraInvProjection, unity_WorldToCamera, unity_CameraToWorld;
float4 unity_WorldTransformParams, _WorldSpaceLightPos0, unity_AmbientSky;
half4 _LightColor0;

#define UNITY_MATRIX_M unity_ObjectToWorld
#define UNITY_MATRIX_I_M unity_WorldToObject
#define UNITY_MATRIX_V unity_MatrixV
#define UNITY_MATRIX_I_V unity_MatrixInvV
#define UNITY_MATRIX_P glstate_matrix_projection
#define UNITY_MATRIX_I_P unity_MatrixInvP
#define UNITY_MATRIX_VP unity_MatrixVP
#define UNITY_MATRIX_I_VP unity_MatrixInvVP
#define UNITY_MATRIX_MV unity_MatrixMV
#define UNITY_MATRIX_MVP unity_MatrixMVP
#define UNITY_MATRIX_T_MV unity_MatrixTMV
#define UNITY_MATRIX_IT_MV unity_MatrixITMV
static float4x4 unity_MatrixMV = mul(unity_MatrixV, unity_ObjectToWorld);
static float4x4 unity_MatrixMVP = mul(unity_MatrixVP, unity_ObjectToWorld);
static float4x4 unity_MatrixTMV = transpose(unity_MatrixMV);
static float4x4 unity_MatrixITMV = transpose(mul(unity_WorldToObject, unity_MatrixInvV));

float4 ablate_plane(float4 weights) {
    float4 plane = mul(weights, unity_MatrixVP);
    return plane / length(plane.xyz);
}
// Left, right, bottom, top, near and far, facing inward.
static float4 unity_CameraWorldClipPlanes[6] = {
    ablate_plane(float4(1, 0, 0, 1)), ablate_plane(float4(-1, 0, 0, 1)), ablate_plane(float4(0, 1, 0, 1)),
    ablate_plane(float4(0, -1, 0, 1)), ablate_plane(float4(0, 0, -1, 1)), ablate_plane(float4(0, 0, 1, 0))
};

// Ambient light as colours, and as spherical harmonics in linear light.
#define UNITY_LIGHTMODEL_AMBIENT (glstate_lightmodel_ambient * 2)
half4 unity_AmbientEquator, unity_AmbientGround, glstate_lightmodel_ambient;
half4 unity_SHAr, unity_SHAg, unity_SHAb, unity_SHBr, unity_SHBg, unity_SHBb, unity_SHC;
static half4 unity_ProbesOcclusion = 1;

float4 unity_FogColor, unity_FogParams;
// There is no LOD group or lightmap, and one reflection probe, which has no box.
float4 unity_LODFade, unity_LightmapST, unity_DynamicLightmapST, unity_RenderingLayer;
float4 unity_SpecCube0_HDR, unity_SpecCube0_BoxMin, unity_SpecCube0_BoxMax, unity_SpecCube0_ProbePosition;
float4 unity_SpecCube1_HDR, unity_SpecCube1_BoxMin, unity_SpecCube1_BoxMax, unity_SpecCube1_ProbePosition;
TextureCube unity_SpecCube0, unity_SpecCube1;
Texture2D unity_Lightmap, unity_LightmapInd, unity_DynamicLightmap, unity_ShadowMask;
SamplerState samplerunity_SpecCube0, samplerunity_SpecCube1, samplerunity_Lightmap, samplerunity_DynamicLightmap;

#define ABLATE_FOG (defined(FOG_LINEAR) || defined(FOG_EXP) || defined(FOG_EXP2))

#ifdef UNITY_COLORSPACE_GAMMA
#define ABLATE_IS_GAMMA true
#else
#define ABLATE_IS_GAMMA false
#endif
bool IsGammaSpace() { return ABLATE_IS_GAMMA; }

float4 ablate_screen_position(float4 clip) {
    return float4((clip.xy * float2(1, _ProjectionParams.x) + clip.w) * 0.5, clip.zw);
}

// A tangent-space normal from x in red times alpha, and y in green: it serves for every import format.
half3 ablate_unpack_normal(half4 texel, half scale) {
    half2 xy = (half2(texel.r * texel.a, texel.g) * 2 - 1) * scale;
    return half3(xy, sqrt(1 - saturate(dot(xy, xy))));
}

// The constant and linear bands of spherical harmonics, and the quadratic one.
half3 ablate_sh_linear(half4 normal, half4 r, half4 g, half4 b) { return mul(half3x4(r, g, b), normal); }
half3 ablate_sh_quadratic(half3 n, half4 r, half4 g, half4 b, half4 last) {
    return mul(half3x4(r, g, b), n.xyzz * n.yzzx) + last.rgb * (n.x * n.x - n.y * n.y);
}

// How far to move a UV so that a surface seems to have the height `sampled`. The 0.42 limits it at grazing angles.
float2 ablate_parallax(half sampled, half height, half3 view) {
    view = normalize(view);
    return (sampled * height - height / 2) * view.xy / (view.z + 0.42);
}

// The direction from a probe to where a reflected ray leaves its box, if the probe has one.
float3 BoxProjectedCubemapDirection(float3 ray, float3 position, float4 probe, float4 low, float4 high) {
    float3 unit = normalize(ray), distances = ((unit > 0 ? high.xyz : low.xyz) - position) / unit;
    return probe.w > 0 ? position - probe.xyz + unit * min(distances.x, min(distances.y, distances.z)) : ray;
}
