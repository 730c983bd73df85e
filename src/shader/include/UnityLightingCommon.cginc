// What lighting models are given.

#define UNITY_LIGHTING_COMMON_INCLUDED
#include "UnityShaderVariables.cginc"

fixed4 _SpecColor;

struct UnityLight { half3 color; half3 dir; half ndotl; };
struct UnityIndirect { half3 diffuse; half3 specular; };
struct UnityGI { UnityLight light; UnityIndirect indirect; };
struct UnityGIInput {
    UnityLight light; float3 worldPos; half3 worldViewDir; half atten; half3 ambient; float4 lightmapUV;
    float4 boxMin[2], boxMax[2], probePosition[2], probeHDR[2];
};
