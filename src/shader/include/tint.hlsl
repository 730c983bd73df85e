// Hue, saturation and value, and the ways in which both pipelines' particles take their colour.

// `tiny` keeps grey and black from a division by zero.
float3 ablate_to_hsv(float3 c, float tiny = 1e-4) {
    float value = max(max(c.r, c.g), c.b), chroma = value - min(min(c.r, c.g), c.b);
    float3 sixths = float3(0, 2, 4) + (c.gbr - c.brg) / (chroma + tiny / 6);
    float hue = value == c.r ? sixths.r : value == c.g ? sixths.g : sixths.b;
    return float3(frac(hue / 6), chroma / (value + tiny), value);
}
float3 ablate_from_hsv(float3 c) {
    float3 pure = saturate(abs(frac(c.x + float3(3, 2, 1) / 3) * 6 - 3) - 1);
    return c.z * lerp(1, pure, c.y);
}

// In `sum`, x is 1 to add and -1 to subtract, and y is 1 to take the size of the result.
half4 ablate_tint_particle(half4 base, half4 tint, half4 sum) {
#if defined(_COLOROVERLAY_ON)
    half3 color = base.rgb <= 0.5 ? 2 * base.rgb * tint.rgb : 1 - 2 * (1 - base.rgb) * (1 - tint.rgb);
#elif defined(_COLORCOLOR_ON)
    half3 color = ablate_from_hsv(half3(ablate_to_hsv(tint.rgb).xy, ablate_to_hsv(base.rgb).z));
#elif defined(_COLORADDSUBDIFF_ON)
    half3 color = base.rgb + tint.rgb * sum.x;
    color = lerp(color, abs(color), sum.y);
#else
    half3 color = base.rgb * tint.rgb;
#endif
    return half4(color, base.a * tint.a);
}

// Fading a premultiplied colour takes all its channels.
half4 ablate_fade_particle(half4 color, half fade) {
#ifdef _ALPHAPREMULTIPLY_ON
    return color * fade;
#else
    return half4(color.rgb, color.a * fade);
#endif
}
