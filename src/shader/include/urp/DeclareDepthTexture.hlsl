// The camera's textures, which are refused where they are read.

#include "urp/Core.hlsl"

Texture2D _CameraDepthTexture, _CameraOpaqueTexture, _CameraNormalsTexture;
SamplerState sampler_CameraDepthTexture, sampler_CameraOpaqueTexture, sampler_CameraNormalsTexture;

float SampleSceneDepth(float2 uv) { return _CameraDepthTexture.Sample(sampler_PointClamp, uv).r; }
float LoadSceneDepth(uint2 pixel) { return _CameraDepthTexture[pixel].r; }
float3 SampleSceneColor(float2 uv) { return _CameraOpaqueTexture.Sample(sampler_PointClamp, uv).rgb; }
float3 LoadSceneColor(uint2 pixel) { return _CameraOpaqueTexture[pixel].rgb; }
float3 SampleSceneNormals(float2 uv) { return _CameraNormalsTexture.Sample(sampler_PointClamp, uv).rgb; }
