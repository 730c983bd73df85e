// The colour pass of URP's Unlit shader.

#include "urp/Lighting.hlsl"

struct Attributes { float4 positionOS : POSITION; float2 uv : TEXCOORD0; };
struct Varyings { float2 uv : TEXCOORD0; float fogCoord : TEXCOORD1; float4 positionCS : SV_POSITION; };

Varyings UnlitPassVertex(Attributes v) {
    VertexPositionInputs position = GetVertexPositionInputs(v.positionOS.xyz);
    Varyings o = { TRANSFORM_TEX(v.uv, _BaseMap), position.positionVS.z, position.positionCS };
    return o;
}

half4 UnlitPassFragment(Varyings i) : SV_Target {
    half4 base = _BaseMap.Sample(sampler_BaseMap, i.uv) * _BaseColor;
    half4 color = UniversalFragmentUnlit((InputData)0, AlphaModulate(base.rgb, base.a), AlphaDiscard(base.a, _Cutoff));
    return half4(MixFog(color.rgb, ablate_fog_at(i.fogCoord)),
        OutputAlpha(color.a, IsSurfaceTypeTransparent(_Surface)));
}
void UnlitPassFragment(Varyings i, out half4 color : SV_Target) { color = UnlitPassFragment(i); }
