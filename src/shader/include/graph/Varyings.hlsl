// The vertex stage of a graph, or of a shader that was saved from Shader Graph's "View Generated Shader".
// That text has the structs and the graph's own functions, and says by macros which members exist.

#include "urp/Lighting.hlsl"
#include "urp/caster.hlsl"

// Before Shader Graph 10, the one macro that was defined named the pass, and a master node named the results.
#ifndef SHADERPASS
#define ABLATE_MASTER_NODE
#define ABLATE_VERTEX(name) Vertex##name
#if defined(SHADERPASS_FORWARD)
#define SHADERPASS SHADERPASS_FORWARD
#elif defined(SHADERPASS_SHADOWCASTER)
#define SHADERPASS SHADERPASS_SHADOWCASTER
#elif defined(SHADERPASS_DEPTHONLY)
#define SHADERPASS SHADERPASS_DEPTHONLY
#elif defined(SHADERPASS_UNLIT)
#define SHADERPASS SHADERPASS_UNLIT
#else
#define SHADERPASS SHADERPASS_SPRITEUNLIT
#endif
#else
#define ABLATE_VERTEX(name) name
#endif
#include "urp/ShaderPass.hlsl"

Varyings BuildVaryings(Attributes v) {
    Varyings o = (Varyings)0;
    float3 normal = 0;
#ifdef FEATURES_GRAPH_VERTEX
    VertexDescription moved = VertexDescriptionFunction(BuildVertexDescriptionInputs(v));
    v.positionOS = moved.ABLATE_VERTEX(Position);
#ifdef CUSTOMINTERPOLATOR_VARYPASSTHROUGH_FUNC
    CustomInterpolatorPassThroughFunc(o, moved);
#endif
#ifdef VARYINGS_NEED_NORMAL_WS
    v.normalOS = moved.ABLATE_VERTEX(Normal);
#endif
#ifdef VARYINGS_NEED_TANGENT_WS
    v.tangentOS.xyz = moved.ABLATE_VERTEX(Tangent);
#endif
#endif
#ifdef ATTRIBUTES_NEED_NORMAL
    normal = TransformObjectToWorldNormal(v.normalOS);
#endif
    VertexPositionInputs position = GetVertexPositionInputs(v.positionOS);

#if SHADERPASS == SHADERPASS_DRAWPROCEDURAL
    // The mesh's square of UVs covers the screen.
    o.positionCS = float4((v.uv0.xy * 2 - 1) * float2(1, _ProjectionParams.x), 1, 1);
#elif SHADERPASS != SHADERPASS_SHADOWCASTER
    o.positionCS = position.positionCS;
#elif defined(BUILTIN_TARGET_API)
    o.positionCS = UnityApplyLinearShadowBias(UnityClipSpaceShadowCasterPos(v.positionOS, v.normalOS));
#else
    o.positionCS = ablate_caster_position(position.positionWS, normal);
#endif

#ifdef VARYINGS_NEED_POSITION_WS
    o.positionWS = position.positionWS;
#endif
#ifdef VARYINGS_NEED_NORMAL_WS
    o.normalWS = normal;
#endif
#ifdef VARYINGS_NEED_TANGENT_WS
    o.tangentWS = float4(TransformObjectToWorldDir(v.tangentOS.xyz), v.tangentOS.w);
#endif
#ifdef VARYINGS_NEED_BITANGENT_WS
    o.bitangentWS = GetVertexNormalInputs(v.normalOS, v.tangentOS).bitangentWS;
#endif
#ifdef VARYINGS_NEED_TEXCOORD0
    o.texCoord0 = v.uv0;
#endif
#ifdef VARYINGS_NEED_TEXCOORD1
    o.texCoord1 = v.uv1;
#endif
#ifdef VARYINGS_NEED_TEXCOORD2
    o.texCoord2 = v.uv2;
#endif
#ifdef VARYINGS_NEED_TEXCOORD3
    o.texCoord3 = v.uv3;
#endif
#ifdef VARYINGS_NEED_COLOR
    o.color = v.color;
#endif
#ifdef VARYINGS_NEED_VIEWDIRECTION_WS
    o.viewDirectionWS = GetWorldSpaceViewDir(position.positionWS);
#endif
#ifdef VARYINGS_NEED_SCREENPOSITION
    o.screenPosition = position.positionNDC;
#endif
#if SHADERPASS == SHADERPASS_FORWARD && !defined(BUILTIN_TARGET_API)
    o.sh = SampleSHVertex(normal);
    o.fogFactorAndVertexLight.yzw = VertexLighting(position.positionWS, normal);
#endif
    return o;
}

SurfaceDescription BuildSurfaceDescription(Varyings i) { return SurfaceDescriptionFunction(BuildSurfaceDescriptionInputs(i)); }
