// The properties of URP's Lit, Simple Lit and Unlit shaders, and what they say of a point.

#include "urp/SurfaceInput.hlsl"

#if defined(_DETAIL_MULX2) || defined(_DETAIL_SCALED)
#define _DETAIL
#endif

Texture2D _MetallicGlossMap, _SpecGlossMap, _ParallaxMap, _OcclusionMap, _ClearCoatMap;
SamplerState sampler_MetallicGlossMap, sampler_SpecGlossMap, sampler_ParallaxMap, sampler_OcclusionMap,
    sampler_ClearCoatMap;
Texture2D _DetailMask, _DetailAlbedoMap, _DetailNormalMap;
SamplerState sampler_DetailMask, sampler_DetailAlbedoMap, sampler_DetailNormalMap;
float4 _BaseMap_ST, _DetailAlbedoMap_ST;
half4 _BaseColor, _SpecColor, _EmissionColor;
half _Cutoff, _Surface, _Smoothness, _Metallic, _BumpScale, _Parallax, _OcclusionStrength;
half _ClearCoatMask, _ClearCoatSmoothness, _DetailAlbedoMapScale, _DetailNormalMapScale;

// Reflectance or metalness, and then smoothness.
half4 SampleMetallicSpecGloss(float2 uv, half albedo_alpha) {
#if defined(_METALLICSPECGLOSSMAP) && defined(_SPECULAR_SETUP)
    half4 gloss = _SpecGlossMap.Sample(sampler_SpecGlossMap, uv);
#elif defined(_METALLICSPECGLOSSMAP)
    half4 gloss = _MetallicGlossMap.Sample(sampler_MetallicGlossMap, uv);
#elif defined(_SPECULAR_SETUP)
    half4 gloss = half4(_SpecColor.rgb, 1);
#else
    half4 gloss = half4(_Metallic.xxx, 1);
#endif
#ifdef _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A
    gloss.a = albedo_alpha;
#endif
    return half4(gloss.rgb, gloss.a * _Smoothness);
}

half SampleOcclusion(float2 uv) {
#ifdef _OCCLUSIONMAP
    return lerp(1, _OcclusionMap.Sample(sampler_OcclusionMap, uv).g, _OcclusionStrength);
#else
    return 1;
#endif
}

// Its amount and its smoothness.
half2 SampleClearCoat(float2 uv) {
#if defined(_CLEARCOATMAP)
    return half2(_ClearCoatMask, _ClearCoatSmoothness) * _ClearCoatMap.Sample(sampler_ClearCoatMap, uv).rg;
#elif defined(_CLEARCOAT)
    return half2(_ClearCoatMask, _ClearCoatSmoothness);
#else
    return half2(0, 1);
#endif
}

void ApplyPerPixelDisplacement(half3 view, inout float2 uv) {
#ifdef _PARALLAXMAP
    uv += ParallaxMapping(_ParallaxMap, sampler_ParallaxMap, view, _Parallax, uv);
#endif
}

half3 ApplyDetailAlbedo(float2 uv, half3 albedo, half mask) {
#ifdef _DETAIL_SCALED
    mask *= _DetailAlbedoMapScale;
#endif
#ifdef _DETAIL
    albedo *= lerp(1, 2 * _DetailAlbedoMap.Sample(sampler_DetailAlbedoMap, uv).rgb, mask);
#endif
    return albedo;
}
half3 ApplyDetailNormal(float2 uv, half3 normal, half mask) {
#ifdef _DETAIL
    half3 detail = normalize(UnpackNormalScale(_DetailNormalMap.Sample(sampler_DetailNormalMap, uv),
        _DetailNormalMapScale));
    normal = lerp(normal, BlendNormalRNM(normal, detail), mask);
#endif
    return normal;
}

void InitializeStandardLitSurfaceData(float2 uv, out SurfaceData surface) {
    half4 base = _BaseMap.Sample(sampler_BaseMap, uv), gloss = SampleMetallicSpecGloss(uv, base.a);
    surface.alpha = Alpha(base.a, _BaseColor, _Cutoff);
    surface.albedo = AlphaModulate(base.rgb * _BaseColor.rgb, surface.alpha);
#ifdef _SPECULAR_SETUP
    surface.metallic = 1;
    surface.specular = gloss.rgb;
#else
    surface.metallic = gloss.r;
    surface.specular = 0;
#endif
    surface.smoothness = gloss.a;
    surface.normalTS = SampleNormal(uv, _BumpMap, sampler_BumpMap, _BumpScale);
    surface.occlusion = SampleOcclusion(uv);
    surface.emission = SampleEmission(uv, _EmissionColor.rgb, _EmissionMap, sampler_EmissionMap);
    surface.clearCoatMask = SampleClearCoat(uv).x;
    surface.clearCoatSmoothness = SampleClearCoat(uv).y;
#ifdef _DETAIL
    half mask = _DetailMask.Sample(sampler_DetailMask, uv).a;
    surface.albedo = ApplyDetailAlbedo(TRANSFORM_TEX(uv, _DetailAlbedoMap), surface.albedo, mask);
    surface.normalTS = ApplyDetailNormal(TRANSFORM_TEX(uv, _DetailAlbedoMap), surface.normalTS, mask);
#endif
}

// The colour of Simple Lit's highlights, and their smoothness.
half4 SampleSpecularSmoothness(float2 uv, half alpha, half4 color, Texture2D map, SamplerState state) {
#if defined(_SPECGLOSSMAP)
    color *= map.Sample(state, uv);
#elif !defined(_SPECULAR_COLOR)
    color = half4(0, 0, 0, 1);
#endif
#ifdef _GLOSSINESS_FROM_BASE_ALPHA
    color.a = alpha;
#endif
    return VERSION_LOWER(12, 0) ? half4(color.rgb, exp2(10 * color.a + 1)) : color;
}

void InitializeSimpleLitSurfaceData(float2 uv, out SurfaceData surface) {
    half4 base = _BaseMap.Sample(sampler_BaseMap, uv) * _BaseColor;
    half4 gloss = SampleSpecularSmoothness(uv, base.a, _SpecColor, _SpecGlossMap, sampler_SpecGlossMap);
    surface = (SurfaceData)0;
    surface.alpha = AlphaDiscard(base.a, _Cutoff);
    surface.albedo = VERSION_LOWER(13, 0) ? AlphaPremultiply(base.rgb, base.a) : AlphaModulate(base.rgb, base.a);
    surface.specular = gloss.rgb;
    surface.smoothness = gloss.a;
    surface.normalTS = SampleNormal(uv, _BumpMap, sampler_BumpMap);
    surface.occlusion = 1;
    surface.emission = SampleEmission(uv, _EmissionColor.rgb, _EmissionMap, sampler_EmissionMap);
}
