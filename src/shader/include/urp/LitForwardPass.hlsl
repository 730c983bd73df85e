// The colour pass of URP's Lit and Simple Lit shaders. What it calls from LitInput.hlsl may be a shader's own.

#include "urp/Lighting.hlsl"

struct Attributes {
    float4 positionOS : POSITION; float3 normalOS : NORMAL; float4 tangentOS : TANGENT; float2 texcoord : TEXCOORD0;
    float2 staticLightmapUV : TEXCOORD1; float2 dynamicLightmapUV : TEXCOORD2;
};
struct Varyings {
    float2 uv : TEXCOORD0; float3 positionWS : TEXCOORD1; half3 normalWS : TEXCOORD2; half4 tangentWS : TEXCOORD3;
    half fogFactor : TEXCOORD4; half4 fogFactorAndVertexLight : TEXCOORD5; float4 shadowCoord : TEXCOORD6;
    half3 viewDirTS : TEXCOORD7; half3 vertexSH : TEXCOORD8; float4 positionCS : SV_POSITION;
};

Varyings LitPassVertex(Attributes v) {
    Varyings o = (Varyings)0;
    o.uv = TRANSFORM_TEX(v.texcoord, _BaseMap);
    o.positionWS = TransformObjectToWorld(v.positionOS.xyz);
    o.positionCS = TransformWorldToHClip(o.positionWS);
    o.normalWS = TransformObjectToWorldNormal(v.normalOS);
    o.tangentWS = half4(TransformObjectToWorldDir(v.tangentOS.xyz), v.tangentOS.w * GetOddNegativeScale());
    o.viewDirTS = GetViewDirectionTangentSpace(o.tangentWS, o.normalWS, GetWorldSpaceNormalizeViewDir(o.positionWS));
    o.shadowCoord = TransformWorldToShadowCoord(o.positionWS);
    o.vertexSH = SampleSHVertex(o.normalWS);
    o.fogFactorAndVertexLight.yzw = VertexLighting(o.positionWS, o.normalWS);
    return o;
}

void InitializeInputData(Varyings i, half3 bump, out InputData place) {
    half3x3 frame = ablate_tangent_frame(i.normalWS, i.tangentWS);
#if defined(_NORMALMAP) || defined(_DETAIL)
    i.normalWS = mul(bump, frame);
#endif
    place = ablate_input_data(i.positionWS, i.normalWS, i.positionCS, i.vertexSH, i.fogFactorAndVertexLight.yzw);
    place.tangentToWorld = frame;
}
// From URP 17 on, shaders call this after the one above, which has already done its work.
void InitializeBakedGIData(Varyings i, inout InputData place) {}

half4 LitPassFragment(Varyings i) : SV_Target {
#ifdef _PARALLAXMAP
    ApplyPerPixelDisplacement(i.viewDirTS, i.uv);
#endif
    SurfaceData surface;
    InputData place;
    InitializeStandardLitSurfaceData(i.uv, surface);
    InitializeInputData(i, surface.normalTS, place);
    return ablate_finish(UniversalFragmentPBR(place, surface), place, _Surface);
}

Varyings LitPassVertexSimple(Attributes v) { return LitPassVertex(v); }

half4 LitPassFragmentSimple(Varyings i) : SV_Target {
    SurfaceData surface;
    InputData place;
    InitializeSimpleLitSurfaceData(i.uv, surface);
    InitializeInputData(i, surface.normalTS, place);
    return ablate_finish(UniversalFragmentBlinnPhong(place, surface), place, _Surface);
}

// From URP 14 on, the colour is a parameter.
void LitPassFragment(Varyings i, out half4 color : SV_Target) { color = LitPassFragment(i); }
void LitPassFragmentSimple(Varyings i, out half4 color : SV_Target) { color = LitPassFragmentSimple(i); }
