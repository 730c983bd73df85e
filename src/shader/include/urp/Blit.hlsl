// The vertex stage of full-screen passes that make their own triangle. Its input is a global texture.

#include "urp/Core.hlsl"
#include "urp/Color.hlsl"

Texture2D _BlitTexture;
float4 _BlitTexture_TexelSize;
float _BlitMipLevel;
static float4 _BlitScaleBias = float4(1, 1, 0, 0);

struct Attributes { uint vertexID : SV_VertexID; };
struct Varyings { float4 positionCS : SV_POSITION; float2 texcoord : TEXCOORD0; };

Varyings Vert(Attributes input) {
    Varyings output = { GetFullScreenTriangleVertexPosition(input.vertexID),
        GetFullScreenTriangleTexCoord(input.vertexID) };
    return output;
}
float4 FragBlit(Varyings input, SamplerState state) {
    return _BlitTexture.SampleLevel(state, input.texcoord, _BlitMipLevel);
}
float4 FragNearest(Varyings input) : SV_Target { return FragBlit(input, sampler_PointClamp); }
float4 FragBilinear(Varyings input) : SV_Target { return FragBlit(input, sampler_LinearClamp); }
