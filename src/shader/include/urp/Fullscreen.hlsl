// The vertex stages of full-screen passes that draw a mesh.

#include "urp/Core.hlsl"
#include "urp/Color.hlsl"

struct Attributes { float4 positionOS : POSITION; float2 uv : TEXCOORD0; };
struct Varyings { float4 positionCS : SV_POSITION; float2 uv : TEXCOORD0; };

Varyings FullscreenVert(Attributes input) {
    Varyings output = { TransformObjectToHClip(input.positionOS), input.uv };
    return output;
}
Varyings Vert(Attributes input) { return FullscreenVert(input); }
half GetLuminance(half3 color) { return Luminance(color); }
