// Colour spaces.

#define UNITY_COLOR_INCLUDED
#include "urp/Common.hlsl"
#include "tint.hlsl"

#define ABLATE_CURVE(name, formula) \
    float name(float c) { return formula; } \
    float2 name(float2 c) { return formula; } \
    float3 name(float3 c) { return formula; } \
    float4 name(float4 c) { return float4(name(c.rgb), c.a); }
ABLATE_CURVE(SRGBToLinear, ABLATE_TO_LINEAR(c))
ABLATE_CURVE(LinearToSRGB, ABLATE_TO_SRGB(c))
ABLATE_CURVE(Gamma22ToLinear, pow(abs(c), 2.2))
ABLATE_CURVE(LinearToGamma22, pow(abs(c), 1 / 2.2))
ABLATE_CURVE(Gamma20ToLinear, c * c)
ABLATE_CURVE(LinearToGamma20, sqrt(c))
// Ian Taylor's approximations.
ABLATE_CURVE(FastSRGBToLinear, c * (c * (c * 0.305306011 + 0.682171111) + 0.012522878))
ABLATE_CURVE(FastLinearToSRGB, saturate(1.055 * pow(abs(c), 1 / 2.4) - 0.055))

float Luminance(float3 color) { return dot(color, float3(0.2126729, 0.7151522, 0.072175)); }

float3 Desaturate(float3 color, float saturation) { return lerp(dot(color, 1 / 3.0), color, saturation); }
float3 RgbToHsv(float3 color) { return ablate_to_hsv(color); }
float3 HsvToRgb(float3 color) { return ablate_from_hsv(color); }
float RotateHue(float hue, float low, float high) { return hue < low ? hue + high : hue > high ? hue - high : hue; }
half3 DecodeHDREnvironment(half4 texel, half4 decode) {
    return texel.rgb * decode.x * PositivePow(max(lerp(1, texel.a, decode.w), 0), decode.y);
}
