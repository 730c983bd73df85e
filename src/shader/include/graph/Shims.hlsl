// Code that Shader Graph generates for the built-in pipeline calls both pipelines' libraries.

#include "urp/ShaderGraphFunctions.hlsl"
#include "Lighting.cginc"
#include "UnityPBSLighting.cginc"
#include "AutoLight.cginc"

// It also has functions that copy to and from this struct, which the passes here have no use for.
struct v2f_surf {
    float4 pos; float3 worldNormal, worldPos, viewDir; float4 lmap; half3 sh; float1 fogCoord;
    float4 _LightCoord, _ShadowCoord;
    float4 tSpace0, tSpace1, tSpace2;
};
#define COPY_FROM_LIGHT_COORDS(to, from)
#define COPY_TO_LIGHT_COORDS(to, from)
