// Attenuation and shadows. The one light is directional and casts no shadows, so everything is lit.

#define AUTOLIGHT_INCLUDED
#include "UnityShaderVariables.cginc"

#define unityShadowCoord float
#define unityShadowCoord2 float2
#define unityShadowCoord3 float3
#define unityShadowCoord4 float4
#define unityShadowCoord4x4 float4x4

#define SHADOW_COORDS(set)
#define UNITY_SHADOW_COORDS(set)
#define DECLARE_LIGHT_COORDS(set)
#define LIGHTING_COORDS(light, shadow)
#define UNITY_LIGHTING_COORDS(light, shadow)
#define TRANSFER_SHADOW(output)
#define UNITY_TRANSFER_SHADOW(output, uv)
#define COMPUTE_LIGHT_COORDS(output)
#define TRANSFER_VERTEX_TO_FRAGMENT(output)
#define UNITY_TRANSFER_LIGHTING(output, uv)
#define READ_SHADOW_COORDS(input) 0
#define UNITY_READ_SHADOW_COORDS(input) 0
#define SHADOW_ATTENUATION(input) 1.0
#define UNITY_SHADOW_ATTENUATION(input, position) 1.0
#define LIGHT_ATTENUATION(input) 1.0
#define UNITY_LIGHT_ATTENUATION(name, input, position) fixed name = 1.0;
