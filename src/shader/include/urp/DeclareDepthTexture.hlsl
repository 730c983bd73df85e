// What the camera has drawn of the opaque objects: their depth, colour and normals.

#include "urp/Core.hlsl"

Texture2D _CameraDepthTexture, _CameraOpaqueTexture, _CameraNormalsTexture;
SamplerState sampler_CameraDepthTexture, sampler_CameraOpaqueTexture, sampler_CameraNormalsTexture;

float SampleSceneDepth(float2 uv, SamplerState state) { return _CameraDepthTexture.Sample(state, uv).r; }
float SampleSceneDepth(float2 uv) { return SampleSceneDepth(uv, sampler_PointClamp); }
float LoadSceneDepth(uint2 pixel) { return _CameraDepthTexture[pixel].r; }
float3 SampleSceneColor(float2 uv) { return _CameraOpaqueTexture.Sample(sampler_CameraOpaqueTexture, uv).rgb; }
float3 LoadSceneColor(uint2 pixel) { return _CameraOpaqueTexture[pixel].rgb; }
float3 SampleSceneNormals(float2 uv) { return _CameraNormalsTexture.Sample(sampler_PointClamp, uv).rgb; }
float3 LoadSceneNormals(uint2 pixel) { return _CameraNormalsTexture[pixel].rgb; }
