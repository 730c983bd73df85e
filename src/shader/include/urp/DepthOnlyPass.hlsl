// URP's passes without colour: for a shadow map, the camera's depth, and its normals.
// They read the material only if it clips, so a shader need declare nothing else to use them.

#include "urp/caster.hlsl"

#ifndef _BaseMap_ST
float4 _BaseMap_ST;
#endif

// Unity's three files differ in what they call the position and the normal.
struct Attributes {
    float4 positionOS : POSITION, position : POSITION; float3 normalOS : NORMAL, normal : NORMAL;
    float4 tangentOS : TANGENT; float2 texcoord : TEXCOORD0;
};
struct Varyings {
    float2 uv : TEXCOORD0; half3 normalWS : TEXCOORD2; half4 tangentWS : TEXCOORD4; float4 positionCS : SV_POSITION;
};

Varyings ablate_depth_vertex(Attributes v, float4 position) {
    half4 tangent = half4(TransformObjectToWorldDir(v.tangentOS.xyz), v.tangentOS.w * GetOddNegativeScale());
    Varyings o = { TRANSFORM_TEX(v.texcoord, _BaseMap), TransformObjectToWorldNormal(v.normal), tangent, position };
    return o;
}
float4 GetShadowPositionHClip(Attributes v) {
    return ablate_caster_position(TransformObjectToWorld(v.positionOS.xyz), TransformObjectToWorldNormal(v.normalOS));
}
Varyings ShadowPassVertex(Attributes v) { return ablate_depth_vertex(v, GetShadowPositionHClip(v)); }
Varyings DepthOnlyVertex(Attributes v) { return ablate_depth_vertex(v, TransformObjectToHClip(v.position.xyz)); }
Varyings DepthNormalsVertex(Attributes v) { return ablate_depth_vertex(v, TransformObjectToHClip(v.positionOS.xyz)); }

half4 ShadowPassFragment(Varyings i) : SV_Target {
#ifdef _ALPHATEST_ON
    Alpha(SampleAlbedoAlpha(i.uv, _BaseMap, sampler_BaseMap).a, _BaseColor, _Cutoff);
#endif
    return 0;
}
half4 DepthOnlyFragment(Varyings i) : SV_Target { return ShadowPassFragment(i); }

half4 DepthNormalsFragment(Varyings i) : SV_Target {
    ShadowPassFragment(i);
#if defined(ABLATE_BUMP_SCALE) && defined(_NORMALMAP)
    i.normalWS = mul(SampleNormal(i.uv, _BumpMap, sampler_BumpMap, ABLATE_BUMP_SCALE),
        ablate_tangent_frame(i.normalWS, i.tangentWS));
#endif
    return half4(normalize(i.normalWS), 0);
}
void DepthNormalsFragment(Varyings i, out half4 normal : SV_Target) { normal = DepthNormalsFragment(i); }
