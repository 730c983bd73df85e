// The helpers of Unity's UI.

#define UNITY_UI_INCLUDED
#include "engine.hlsl"

float UnityGet2DClipping(float2 position, float4 rectangle) {
    return all(rectangle.xy <= position && position <= rectangle.zw);
}
half4 UnityGetUIDiffuseColor(float2 uv, sampler2D color, sampler2D alpha, half4 add) {
    return half4(tex2D(color, uv).rgb + add.rgb, tex2D(alpha, uv).r + add.a);
}
// Unity's fit of the sRGB curve: a line for the darkest 18 levels, and then a cubic.
half3 UIGammaToLinear(half3 c) {
    return c < 18.5 / 255 ? 0.084971 * c - 0.000163029 : ((0.265885 * c + 0.736584) * c - 0.00980184) * c + 0.00319697;
}
