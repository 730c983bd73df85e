// What every CGPROGRAM has without asking. It also serves for HLSLSupport.cginc, UnityShaderUtilities.cginc
// and UnityInstancing.cginc.

#define HLSL_SUPPORT_INCLUDED
#define UNITY_SHADER_VARIABLES_INCLUDED
#include "engine.hlsl"

// What Unity's editor defines for a desktop's highest graphics tier.
#define UNITY_CAN_COMPILE_TESSELLATION 1
#define UNITY_PBS_USE_BRDF1 1
#define UNITY_ENABLE_DETAIL_NORMALMAP 1
#define UNITY_USE_DITHER_MASK_FOR_ALPHABLENDED_SHADOWS 1
#define UNITY_LIGHTMAP_FULL_HDR 1
#define UNITY_ALLOWED_MRT_COUNT 8
#define SHADOWS_NATIVE
#define LIGHTMAP_OFF 1
#define DIRLIGHTMAP_OFF 1
#define DYNAMICLIGHTMAP_OFF 1

#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type)0;
#define UNITY_VPOS_TYPE float4
#define UNITY_POSITION(name) float4 name : SV_POSITION
#define UNITY_PROJ_COORD(coordinates) coordinates
#define UNITY_ATTEN_CHANNEL r
#define UNITY_ALPHA_CHANNEL a
#define UNITY_SAMPLE_1CHANNEL(name, uv) tex2D(name, uv).a
#define UNITY_SAMPLE_DEPTH(texel) (texel).r

#define UNITY_DECLARE_TEX2D(name) Texture2D name; SamplerState sampler##name
#define UNITY_DECLARE_TEX2D_HALF UNITY_DECLARE_TEX2D
#define UNITY_DECLARE_TEX2D_FLOAT UNITY_DECLARE_TEX2D
#define UNITY_DECLARE_TEX2D_NOSAMPLER(name) Texture2D name
#define UNITY_DECLARE_TEX2D_NOSAMPLER_HALF UNITY_DECLARE_TEX2D_NOSAMPLER
#define UNITY_DECLARE_TEX2D_NOSAMPLER_FLOAT UNITY_DECLARE_TEX2D_NOSAMPLER
#define UNITY_SAMPLE_TEX2D(name, uv) name.Sample(sampler##name, uv)
#define UNITY_SAMPLE_TEX2D_LOD(name, uv, level) name.SampleLevel(sampler##name, uv, level)
#define UNITY_SAMPLE_TEX2D_SAMPLER(name, owner, uv) name.Sample(sampler##owner, uv)
#define UNITY_SAMPLE_TEX2D_SAMPLER_LOD(name, owner, uv, level) name.SampleLevel(sampler##owner, uv, level)
#define samplerRECT sampler2D
#define texRECT tex2D
#define texRECTlod tex2Dlod
#define texRECTbias tex2Dbias
#define texRECTproj tex2Dproj
#define UNITY_DECLARE_SCREENSPACE_TEXTURE(name) sampler2D name;
#define UNITY_SAMPLE_SCREENSPACE_TEXTURE(name, uv) tex2D(name, uv)

#define UNITY_DECLARE_DEPTH_TEXTURE(name) sampler2D name
#define SAMPLE_RAW_DEPTH_TEXTURE tex2D
#define SAMPLE_RAW_DEPTH_TEXTURE_PROJ tex2Dproj
#define SAMPLE_RAW_DEPTH_TEXTURE_LOD tex2Dlod
#define SAMPLE_DEPTH_TEXTURE(name, uv) (tex2D(name, uv).r)
#define SAMPLE_DEPTH_TEXTURE_PROJ(name, uv) (tex2Dproj(name, uv).r)
#define SAMPLE_DEPTH_TEXTURE_LOD(name, uv) (tex2Dlod(name, uv).r)
#define UNITY_DECLARE_SHADOWMAP(name) Texture2D name; SamplerComparisonState sampler##name
#define UNITY_SAMPLE_SHADOW(name, at) name.SampleCmpLevelZero(sampler##name, (at).xy, (at).z)
#define UNITY_SAMPLE_SHADOW_PROJ(name, at) UNITY_SAMPLE_SHADOW(name, (at).xyz / (at).w)
#define UNITY_DECLARE_TEXCUBE_SHADOWMAP(name) TextureCube name; SamplerComparisonState sampler##name
#define UNITY_SAMPLE_TEXCUBE_SHADOW(name, at) name.SampleCmpLevelZero(sampler##name, (at).xyz, (at).w)
#define UNITY_DECLARE_SCREENSPACE_SHADOWMAP(name) sampler2D name
#define UNITY_SAMPLE_SCREEN_SHADOW(name, at) tex2Dproj(name, at).r

#define UNITY_DECLARE_TEXCUBE(name) TextureCube name; SamplerState sampler##name
#define UNITY_DECLARE_TEXCUBE_NOSAMPLER(name) TextureCube name
#define UNITY_ARGS_TEXCUBE(name) TextureCube name, SamplerState sampler##name
#define UNITY_PASS_TEXCUBE(name) name, sampler##name
#define UNITY_PASS_TEXCUBE_SAMPLER(name, owner) name, sampler##owner
#define UNITY_ARGS_TEX2DARRAY(name) Texture2DArray name, SamplerState sampler##name
#define UNITY_PASS_TEX2DARRAY UNITY_PASS_TEXCUBE
#define UNITY_DECLARE_TEX3D_HALF UNITY_DECLARE_TEX3D
#define UNITY_DECLARE_TEX3D_FLOAT UNITY_DECLARE_TEX3D
#define UNITY_DECLARE_TEX3D(name) Texture3D name; SamplerState sampler##name
#define UNITY_DECLARE_TEX2DARRAY(name) Texture2DArray name; SamplerState sampler##name
#define UNITY_DECLARE_TEX3D_NOSAMPLER(name) Texture3D name
#define UNITY_DECLARE_TEX2DARRAY_NOSAMPLER(name) Texture2DArray name
#define UNITY_SAMPLE_TEX2DARRAY_SAMPLER UNITY_SAMPLE_TEX2D_SAMPLER
#define UNITY_SAMPLE_TEX2DARRAY_SAMPLER_LOD UNITY_SAMPLE_TEX2D_SAMPLER_LOD
#define UNITY_SAMPLE_TEX3D_SAMPLER UNITY_SAMPLE_TEX2D_SAMPLER
#define UNITY_SAMPLE_TEX3D_SAMPLER_LOD UNITY_SAMPLE_TEX2D_SAMPLER_LOD
#define UNITY_SAMPLE_TEXCUBE UNITY_SAMPLE_TEX2D
#define UNITY_SAMPLE_TEXCUBE_LOD UNITY_SAMPLE_TEX2D_LOD
#define UNITY_SAMPLE_TEXCUBE_SAMPLER UNITY_SAMPLE_TEX2D_SAMPLER
#define UNITY_SAMPLE_TEXCUBE_SAMPLER_LOD UNITY_SAMPLE_TEX2D_SAMPLER_LOD
#define UNITY_SAMPLE_TEX3D UNITY_SAMPLE_TEX2D
#define UNITY_SAMPLE_TEX3D_LOD UNITY_SAMPLE_TEX2D_LOD
#define UNITY_SAMPLE_TEX2DARRAY UNITY_SAMPLE_TEX2D
#define UNITY_SAMPLE_TEX2DARRAY_LOD UNITY_SAMPLE_TEX2D_LOD

#if defined(DIRECTIONAL) || defined(DIRECTIONAL_COOKIE)
#define USING_DIRECTIONAL_LIGHT
#endif

// Lights for the vertex stage, and shadows.
float4 unity_4LightPosX0, unity_4LightPosY0, unity_4LightPosZ0, unity_4LightAtten0, _LightPositionRange;
half4 unity_LightColor[8], unity_LightAtten[8], unity_ShadowColor, unity_IndirectSpecColor, _LightShadowData;
float4 unity_LightPosition[8], unity_SpotDirection[8], unity_LightShadowBias, unity_ShadowFadeCenterAndType;
float4x4 unity_WorldToShadow[4], unity_WorldToLight;
float4 unity_ShadowSplitSpheres[4], unity_ShadowSplitSqRadii;
float4 _LightSplitsNear, _LightSplitsFar, _LightProjectionParams, unity_OcclusionMaskSelector, unity_ProbeVolumeParams;

// Names that Unity's editor rewrites when it imports an old shader.
#define _Object2World unity_ObjectToWorld
#define _World2Object unity_WorldToObject
#define _CameraToWorld unity_CameraToWorld
#define _WorldToCamera unity_WorldToCamera
#define _LightMatrix0 unity_WorldToLight
#define _World2Shadow unity_WorldToShadow[0]
static float4 unity_Scale = 1;
static float4x4 UNITY_MATRIX_TEXTURE0 = float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
#define UNITY_MATRIX_TEXTURE1 UNITY_MATRIX_TEXTURE0
#define UNITY_MATRIX_TEXTURE2 UNITY_MATRIX_TEXTURE0
#define UNITY_MATRIX_TEXTURE3 UNITY_MATRIX_TEXTURE0
#define glstate_matrix_mvp unity_MatrixMVP
#define glstate_matrix_modelview0 unity_MatrixMV
#define glstate_matrix_transpose_modelview0 unity_MatrixTMV
#define glstate_matrix_invtrans_modelview0 unity_MatrixITMV

float4 UnityObjectToClipPos(float3 position) {
    return mul(unity_MatrixVP, mul(unity_ObjectToWorld, float4(position, 1)));
}
