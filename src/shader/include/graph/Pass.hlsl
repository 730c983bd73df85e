// The two stages of each pass of a graph, or of a shader that Shader Graph generated.

#include "graph/Varyings.hlsl"

PackedVaryings vert(Attributes v) { return PackVaryings(BuildVaryings(v)); }

#if !defined(ABLATE_MASTER_NODE)
#define ABLATE_GRAPH_COLOR(s) s.BaseColor
#elif SHADERPASS == SHADERPASS_FORWARD
#define ABLATE_GRAPH_COLOR(s) s.Albedo
#else
#define ABLATE_GRAPH_COLOR(s) s.Color
#endif

#ifdef ABLATE_MASTER_NODE
#define ABLATE_GRAPH_NORMAL(space) Normal
#else
#define ABLATE_GRAPH_NORMAL(space) Normal##space
#endif

half ablate_graph_alpha(SurfaceDescription s) {
#if defined(_ALPHATEST_ON) || defined(_AlphaClip)
#ifndef ABLATE_CLIPS_EARLY
    clip(s.Alpha - s.AlphaClipThreshold);
#endif
#if UNITY_VERSION >= 202220 && !defined(_AlphaClip) && !defined(_SURFACE_TYPE_TRANSPARENT) && !defined(BUILTIN_TARGET_API)
    // Later releases of URP keep an opaque surface's alpha out of the picture.
    return 1;
#else
    return s.Alpha;
#endif
#elif defined(_SURFACE_TYPE_TRANSPARENT)
    return s.Alpha;
#else
    return 1;
#endif
}

float3 ablate_graph_normal(Varyings i, SurfaceDescription s) {
#if !defined(_NORMALMAP)
    return i.normalWS;
#elif defined(_NORMAL_DROPOFF_WS)
    return s.ABLATE_GRAPH_NORMAL(WS);
#elif defined(_NORMAL_DROPOFF_OS)
    return TransformObjectToWorldNormal(s.ABLATE_GRAPH_NORMAL(OS));
#else
    return mul(s.ABLATE_GRAPH_NORMAL(TS), CreateTangentToWorld(i.normalWS, i.tangentWS.xyz, i.tangentWS.w > 0 ? 1 : -1));
#endif
}

#ifdef BUILTIN_TARGET_API
half4 ablate_graph_lit(Varyings i, SurfaceDescription s) {
    SurfaceOutputStandard surface = {
        s.BaseColor, normalize(ablate_graph_normal(i, s)), s.Emission, saturate(s.Metallic), saturate(s.Smoothness), s.Occlusion,
        saturate(ablate_graph_alpha(s))
    };
    v2f_surf at = (v2f_surf)0;
    at.pos = UnityWorldToClipPos(i.positionWS);
    at._ShadowCoord = ComputeScreenPos(at.pos);
    UNITY_LIGHT_ATTENUATION(attenuation, at, i.positionWS)
    UnityGI gi = { _LightColor0.rgb * attenuation, normalize(UnityWorldSpaceLightDir(i.positionWS)), 0, (UnityIndirect)0 };
    float3 view = normalize(UnityWorldSpaceViewDir(i.positionWS));
    half3 emission = 0;
#ifndef UNITY_PASS_FORWARDADD
    half3 mirrored = Unity_GlossyEnvironment(unity_SpecCube0, samplerunity_SpecCube0, unity_SpecCube0_HDR,
        reflect(-view, surface.Normal), 1 - surface.Smoothness);
    gi.indirect.diffuse = max(ShadeSH9(half4(surface.Normal, 1)), 0) * s.Occlusion;
    gi.indirect.specular = mirrored * s.Occlusion;
    emission = s.Emission;
#endif
    half4 color = LightingStandard(surface, view, gi) + half4(emission, 0);
    UNITY_APPLY_FOG(at.pos.z, color);
    return color;
}
#else
half4 ablate_graph_lit(Varyings i, SurfaceDescription s) {
    SurfaceData surface = ablate_surface(ABLATE_GRAPH_COLOR(s), saturate(ablate_graph_alpha(s)));
    surface.albedo = AlphaModulate(surface.albedo, surface.alpha);
#ifdef _SPECULAR_SETUP
    surface.specular = s.Specular;
#else
    surface.metallic = saturate(s.Metallic);
#endif
#ifdef _CLEARCOAT
    surface.clearCoatMask = saturate(s.CoatMask);
    surface.clearCoatSmoothness = saturate(s.CoatSmoothness);
#endif
    surface.smoothness = saturate(s.Smoothness);
    surface.occlusion = s.Occlusion;
    surface.emission = s.Emission;
    InputData place = ablate_input_data(i.positionWS, ablate_graph_normal(i, s), i.positionCS, i.sh, i.fogFactorAndVertexLight.yzw);
    return ablate_finish(UniversalFragmentPBR(place, surface), place, 1);
}
#endif

half4 frag(PackedVaryings packed) : SV_Target {
    Varyings i = UnpackVaryings(packed);
    SurfaceDescription s = BuildSurfaceDescription(i);
#ifdef _DISABLE_COLOR_TINT
    i.color = 1;
#endif
#if SHADERPASS == SHADERPASS_FORWARD
    return ablate_graph_lit(i, s);
#elif SHADERPASS == SHADERPASS_UNLIT
    half alpha = ablate_graph_alpha(s);
    return half4(AlphaPremultiply(AlphaModulate(ABLATE_GRAPH_COLOR(s), alpha), alpha), alpha);
#elif SHADERPASS == SHADERPASS_2D
    return half4(ABLATE_GRAPH_COLOR(s), ablate_graph_alpha(s));
#elif SHADERPASS == SHADERPASS_SPRITEUNLIT || SHADERPASS == SHADERPASS_SPRITELIT || SHADERPASS == SHADERPASS_SPRITEFORWARD
#if defined(ABLATE_MASTER_NODE)
    return s.Color * i.color;
#elif defined(UNIVERSAL_USELEGACYSPRITEBLOCKS)
    return s.SpriteColor * i.color;
#else
    ablate_graph_alpha(s);
    return half4(s.BaseColor, s.Alpha) * i.color;
#endif
#elif SHADERPASS == SHADERPASS_CUSTOM_UI
    half alpha = ablate_graph_alpha(s) * i.color.a;
    return half4((s.BaseColor + s.Emission) * i.color.rgb * alpha, alpha);
#elif SHADERPASS == SHADERPASS_DRAWPROCEDURAL
    return half4(s.BaseColor, s.Alpha);
#elif SHADERPASS == SHADERPASS_DEPTHNORMALS || SHADERPASS == SHADERPASS_DEPTHNORMALSONLY
    ablate_graph_alpha(s);
    return half4(normalize(ablate_graph_normal(i, s)), 0);
#else
    ablate_graph_alpha(s);
    return 0;
#endif
}
