// URP's lighting models, for one light and for all of them.

#define UNIVERSAL_LIGHTING_INCLUDED
#include "urp/GlobalIllumination.hlsl"

half3 ablate_arriving(Light light) { return light.color * (light.distanceAttenuation * light.shadowAttenuation); }

half3 LightingLambert(half3 color, half3 light, half3 normal) { return color * saturate(dot(normal, light)); }
half3 LightingSpecular(half3 color, half3 light, half3 normal, half3 view, half4 specular, half exponent) {
    return color * specular.rgb * pow(saturate(dot(normal, SafeNormalize(light + view))), exponent);
}

half3 CalculateBlinnPhong(Light light, InputData place, SurfaceData surface) {
    half3 color = LightingLambert(ablate_arriving(light), light.direction, place.normalWS) * surface.albedo;
    if (VERSION_GREATER_EQUAL(13, 0)) color = AlphaPremultiply(color, surface.alpha);
#if defined(_SPECGLOSSMAP) || defined(_SPECULAR_COLOR)
    // Before URP 12, callers had made an exponent of the smoothness.
    half exponent = VERSION_LOWER(12, 0) ? surface.smoothness : exp2(10 * surface.smoothness + 1);
    color += LightingSpecular(ablate_arriving(light), light.direction, place.normalWS, place.viewDirectionWS,
        surface.specular.rgbb, exponent);
#endif
    return color;
}

half3 LightingPhysicallyBased(BRDFData base, BRDFData coat, half3 color, half3 to_light, half attenuation, half3 normal,
        half3 view, half amount, bool is_matte) {
    is_matte = is_matte || ABLATE_IS_MATTE;
    half3 share = DirectBRDF(base, normal, to_light, view, is_matte);
    if (ABLATE_HAS_COAT && !is_matte) {
        share = ablate_coated(share, coat.specular * DirectBRDFSpecular(coat, normal, to_light, view), amount,
            ablate_fresnel(normal, view));
    }
    return share * LightingLambert(color * attenuation, to_light, normal);
}
half3 LightingPhysicallyBased(BRDFData base, BRDFData coat, Light light, half3 normal, half3 view, half amount,
        bool is_matte) {
    return LightingPhysicallyBased(base, coat, ablate_arriving(light), light.direction, 1, normal, view, amount,
        is_matte);
}
half3 LightingPhysicallyBased(BRDFData base, Light light, half3 normal, half3 view, bool is_matte = false) {
    return LightingPhysicallyBased(base, base, light, normal, view, 0, is_matte);
}
half3 LightingPhysicallyBased(BRDFData base, half3 color, half3 to_light, half attenuation, half3 normal, half3 view,
        bool is_matte = false) {
    return LightingPhysicallyBased(base, base, color, to_light, attenuation, normal, view, 0, is_matte);
}

// ---- All the lights

half3 VertexLighting(float3 position, half3 normal) {
    half3 sum = 0;
#ifdef _ADDITIONAL_LIGHTS_VERTEX
    for (int n = 0; n < GetAdditionalLightsCount(); n++) {
        Light light = GetAdditionalLight(n, position);
        sum += LightingLambert(light.color * light.distanceAttenuation, light.direction, normal);
    }
#endif
    return sum;
}

struct LightingData { half3 giColor, mainLightColor, additionalLightsColor, vertexLightingColor, emissionColor; };

LightingData CreateLightingData(InputData place, SurfaceData surface) {
    LightingData parts = (LightingData)0;
    parts.giColor = place.bakedGI;
    parts.emissionColor = surface.emission;
    return parts;
}
half3 CalculateLightingColor(LightingData parts, half3 albedo) {
    return (parts.giColor + parts.mainLightColor + parts.additionalLightsColor + parts.vertexLightingColor) * albedo
        + parts.emissionColor;
}
half4 CalculateFinalColor(LightingData parts, half alpha) { return half4(CalculateLightingColor(parts, 1), alpha); }
half4 CalculateFinalColor(LightingData parts, half3 albedo, half alpha, float view_z) {
    return half4(MixFog(CalculateLightingColor(parts, albedo), ablate_fog_at(view_z)), alpha);
}

// Adds `term`, an expression of `light`, to `color` for each light that is worked out at pixels.
#ifdef _ADDITIONAL_LIGHTS
#define ABLATE_FURTHER_LIGHTS GetAdditionalLightsCount()
#else
#define ABLATE_FURTHER_LIGHTS 0
#endif
#define ABLATE_ADD_LIGHTS(color, term) \
    Light light = GetMainLight(place.shadowCoord, place.positionWS, 1); \
    color += term; \
    for (int n = 0; n < ABLATE_FURTHER_LIGHTS; n++) { \
        light = GetAdditionalLight(n, place.positionWS, 1); \
        color += term; \
    }

half4 UniversalFragmentPBR(InputData place, SurfaceData surface) {
    BRDFData base;
    InitializeBRDFData(surface, base);
    BRDFData coat = CreateClearCoatBRDFData(surface, base);
    half3 normal = place.normalWS, view = place.viewDirectionWS;
    half3 color = GlobalIllumination(base, coat, surface.clearCoatMask, place.bakedGI, min(surface.occlusion, 1),
        normal, view);
    ABLATE_ADD_LIGHTS(color, LightingPhysicallyBased(base, coat, light, normal, view, surface.clearCoatMask, false))
#ifdef _ADDITIONAL_LIGHTS_VERTEX
    color += place.vertexLighting * base.diffuse;
#endif
    return half4(color + surface.emission, surface.alpha);
}

half4 UniversalFragmentBlinnPhong(InputData place, SurfaceData surface) {
    half3 color = place.bakedGI * min(surface.occlusion, 1) * surface.albedo;
    ABLATE_ADD_LIGHTS(color, CalculateBlinnPhong(light, place, surface))
#ifdef _ADDITIONAL_LIGHTS_VERTEX
    color += place.vertexLighting * surface.albedo;
#endif
    return half4(color + surface.emission, surface.alpha);
}

// Before URP 13, the keyword meant that these two premultiply.
half3 ablate_plain_albedo(SurfaceData surface) {
    return VERSION_LOWER(13, 0) ? AlphaPremultiply(surface.albedo, surface.alpha) : surface.albedo;
}
half4 UniversalFragmentUnlit(InputData place, SurfaceData surface) {
    return half4(ablate_plain_albedo(surface) + surface.emission, surface.alpha);
}
half4 UniversalFragmentBakedLit(InputData place, SurfaceData surface) {
    place.bakedGI *= min(surface.occlusion, 1);
    return CalculateFinalColor(CreateLightingData(place, surface), ablate_plain_albedo(surface), surface.alpha,
        place.fogCoord);
}

// ---- The same, with the surface in parts

SurfaceData ablate_surface(half3 albedo, half alpha, half3 specular = 0, half metallic = 0, half smoothness = 1,
        half3 emission = 0, half occlusion = 1) {
    SurfaceData surface = { albedo, specular, metallic, smoothness, half3(0, 0, 1), emission, occlusion, alpha, 0, 1 };
    return surface;
}
half4 UniversalFragmentPBR(InputData place, half3 albedo, half metallic, half3 specular, half smoothness,
        half occlusion, half3 emission, half alpha) {
    return UniversalFragmentPBR(place, ablate_surface(albedo, alpha, specular, metallic, smoothness, emission,
        occlusion));
}
half4 UniversalFragmentBlinnPhong(InputData place, half3 albedo, half4 specular, half smoothness, half3 emission,
        half alpha, half3 normal = 0) {
    return UniversalFragmentBlinnPhong(place, ablate_surface(albedo, alpha, specular.rgb, 0, smoothness, emission));
}
half4 UniversalFragmentUnlit(InputData place, half3 albedo, half alpha) {
    return UniversalFragmentUnlit(place, ablate_surface(albedo, alpha));
}
half4 UniversalFragmentBakedLit(InputData place, half3 albedo, half alpha, half3 normal) {
    return UniversalFragmentBakedLit(place, ablate_surface(albedo, alpha));
}
#define LightweightFragmentPBR UniversalFragmentPBR
#define LightweightFragmentBlinnPhong UniversalFragmentBlinnPhong

// What the pipeline's own passes know of a point, given its normal and what its vertices worked out.
InputData ablate_input_data(float3 position, half3 normal, float4 pixel, half3 vertex_ambient, half3 vertex_lights) {
    InputData place = (InputData)0;
    place.positionWS = position;
    place.positionCS = pixel;
    place.normalWS = normalize(normal);
    place.viewDirectionWS = GetWorldSpaceNormalizeViewDir(position);
    place.shadowCoord = TransformWorldToShadowCoord(position);
    place.fogCoord = InitializeInputDataFog(float4(position, 1), 0);
    place.vertexLighting = vertex_lights;
    place.bakedGI = SampleSHPixel(vertex_ambient, place.normalWS);
    place.normalizedScreenSpaceUV = GetNormalizedScreenSpaceUV(pixel.xy);
    place.shadowMask = 1;
    return place;
}

// How they end: with fog, and with an alpha only if the `kind` of surface is transparent.
half4 ablate_finish(half4 color, InputData place, half kind) {
    return half4(MixFog(color.rgb, place.fogCoord), OutputAlpha(color.a, IsSurfaceTypeTransparent(kind)));
}
