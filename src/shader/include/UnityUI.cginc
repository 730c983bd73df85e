// The helpers of Unity's UI.

#define UNITY_UI_INCLUDED
#include "engine.hlsl"

float UnityGet2DClipping(float2 position, float4 rectangle) {
    return all(rectangle.xy <= position && position <= rectangle.zw);
}
half4 UnityGetUIDiffuseColor(float2 uv, sampler2D color, sampler2D alpha, half4 add) {
    return half4(tex2D(color, uv).rgb + add.rgb, tex2D(alpha, uv).r + add.a);
}
half3 UIGammaToLinear(half3 color) { return ABLATE_TO_LINEAR(color); }
