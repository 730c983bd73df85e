// The Standard shader's shadow caster.

#define UNITY_STANDARD_SHADOW_INCLUDED
#include "UnityStandardInput.cginc"
#include "dither.cginc"

#define UNITY_STANDARD_USE_SHADOW_UVS 1
#define UNITY_STANDARD_USE_SHADOW_OUTPUT_STRUCT 1

struct VertexOutput { float4 pos : SV_POSITION; };
struct VertexOutputShadowCaster { float2 tex : TEXCOORD1; half3 viewDirForParallax : TEXCOORD2; };

void vertShadowCaster(VertexInput v, out VertexOutput place, out VertexOutputShadowCaster o) {
    TRANSFER_SHADOW_CASTER_NORMALOFFSET(place)
    o.tex = TexCoords(v).xy;
    o.viewDirForParallax = ablate_parallax_view(v);
}

half4 fragShadowCaster(VertexOutput place, VertexOutputShadowCaster i) : SV_Target {
    float4 uvs = Parallax(i.tex.xyxy, i.viewDirForParallax);
    ablate_clip_caster(Alpha(uvs.xy), UNITY_SETUP_BRDF_INPUT(uvs).oneMinusReflectivity, _Cutoff, place.pos.xy);
    return 0;
}
