// What the code from Shader Graph and Amplify Shader Editor calls.

#include "urp/Lighting.hlsl"
#include "urp/DeclareDepthTexture.hlsl"

#define SHADERGRAPH_SAMPLE_SCENE_DEPTH SampleSceneDepth
#define SHADERGRAPH_SAMPLE_SCENE_COLOR SampleSceneColor
#define SHADERGRAPH_AMBIENT_SKY unity_AmbientSky
#define SHADERGRAPH_AMBIENT_EQUATOR unity_AmbientEquator
#define SHADERGRAPH_AMBIENT_GROUND unity_AmbientGround
#define SHADERGRAPH_OBJECT_POSITION unity_ObjectToWorld._m03_m13_m23
#define SHADERGRAPH_BAKED_GI(position, normal, ...) SampleSH(normal)
#define SHADERGRAPH_REFLECTION_PROBE(view, normal, level) ablate_read_probe(reflect(-(view), normal), level)
#define SHADERGRAPH_MAIN_LIGHT_DIRECTION() (-_MainLightPosition.xyz)
#define SHADERGRAPH_FOG ablate_graph_fog

void ablate_graph_fog(float3 position, out float4 color, out float density) {
    color = unity_FogColor;
    density = MixFogColor(0, 1, ablate_fog_at(TransformWorldToView(TransformObjectToWorld(position)).z)).r;
}

float4 ComputeScreenPos(float4 clip, float flip) { return float4((clip.xy * float2(1, flip) + clip.w) * 0.5, clip.zw); }
float3x3 BuildTangentToWorld(float4 tangent, float3 normal) {
    return CreateTangentToWorld(normal, tangent.xyz, tangent.w > 0 ? 1 : -1) / length(normal);
}

struct Gradient { int type; int colorsLength; int alphasLength; float4 colors[8]; float2 alphas[8]; };

Gradient NewGradient(int type, int colors, int alphas,
        float4 c0, float4 c1, float4 c2, float4 c3, float4 c4, float4 c5, float4 c6, float4 c7,
        float2 a0, float2 a1, float2 a2, float2 a3, float2 a4, float2 a5, float2 a6, float2 a7) {
    Gradient gradient = { type, colors, alphas, c0, c1, c2, c3, c4, c5, c6, c7, a0, a1, a2, a3, a4, a5, a6, a7 };
    return gradient;
}
