// The light from all around: ambient light, and the reflection of the sky. There are no lightmaps or probe volumes.

#define UNIVERSAL_GLOBAL_ILLUMINATION_INCLUDED
#include "urp/BRDF.hlsl"
#include "urp/Color.hlsl"
#include "urp/RealtimeLights.hlsl"

half3 SHEvalLinearL0L1(half3 normal, half4 r, half4 g, half4 b) { return ablate_sh_linear(half4(normal, 1), r, g, b); }
half3 SHEvalLinearL2(half3 normal, half4 r, half4 g, half4 b, half4 last) {
    return ablate_sh_quadratic(normal, r, g, b, last);
}
half3 SampleSH9(half4 sh[7], half3 normal) {
    half3 light = SHEvalLinearL0L1(normal, sh[0], sh[1], sh[2]) + SHEvalLinearL2(normal, sh[3], sh[4], sh[5], sh[6]);
    return IsGammaSpace() ? LinearToSRGB(light) : light;
}
half3 SampleSH(half3 normal) {
    half4 sh[7] = { unity_SHAr, unity_SHAg, unity_SHAb, unity_SHBr, unity_SHBg, unity_SHBb, unity_SHC };
    return max(SampleSH9(sh, normal), 0);
}

// Up to URP 14, ambient light is worked out at vertices unless there is a normal map.
#if defined(EVALUATE_SH_VERTEX) || VERSION_LOWER(15, 0) && !defined(_NORMALMAP)
half3 SampleSHVertex(half3 normal) { return SampleSH(normal); }
half3 SampleSHPixel(half3 from_vertex, half3 normal) { return from_vertex; }
#else
half3 SampleSHVertex(half3 normal) { return 0; }
half3 SampleSHPixel(half3 from_vertex, half3 normal) { return SampleSH(normal); }
#endif

half3 SampleProbeSHVertex(float3 position, half3 normal, half3 view) { return SampleSHVertex(normal); }

#define DECLARE_LIGHTMAP_OR_SH(lightmap, sh, set) half3 sh : TEXCOORD##set
#define OUTPUT_LIGHTMAP_UV(uv, scaleOffset, output)
#define OUTPUT_SH(normal, output) output.xyz = SampleSHVertex(normal)
#define OUTPUT_SH4(position, normal, view, ...) ABLATE_OUTPUT_SH(normal, __VA_ARGS__, 0)
#define ABLATE_OUTPUT_SH(normal, output, ...) OUTPUT_SH(normal, output)
#define SAMPLE_GI(lightmap, sh, normal) SampleSHPixel(sh, normal)
void MixRealtimeAndBakedGI(inout Light light, half3 normal, inout half3 ambient, half4 mask = 0) {}
void MixRealtimeAndBakedGI(inout Light light, half3 normal, inout half3 ambient, AmbientOcclusionFactor occlusion) {
    ambient *= occlusion.indirectAmbientOcclusion;
}

half3 ablate_read_probe(half3 direction, half level) {
    return DecodeHDREnvironment(unity_SpecCube0.SampleLevel(samplerunity_SpecCube0, direction, level),
        unity_SpecCube0_HDR);
}
half3 GlossyEnvironmentReflection(half3 direction, half perceptual, half occlusion) {
#ifdef _ENVIRONMENTREFLECTIONS_OFF
    return _GlossyEnvironmentColor.rgb * occlusion;
#else
    return ablate_read_probe(direction, ablate_probe_level(perceptual)) * occlusion;
#endif
}
half3 GlossyEnvironmentReflection(half3 direction, float3 position, half perceptual, half occlusion, float2 uv = 0) {
    return GlossyEnvironmentReflection(direction, perceptual, occlusion);
}

half3 GlobalIllumination(BRDFData base, BRDFData coat, float amount, half3 ambient, half occlusion, half3 normal,
        half3 view) {
    half3 mirrored = reflect(-view, normal);
    half fresnel = ablate_fresnel(normal, view);
    half3 color = EnvironmentBRDF(base, ambient, GlossyEnvironmentReflection(mirrored, base.perceptualRoughness, 1),
        fresnel);
    if (ABLATE_HAS_COAT) {
        half3 shine = EnvironmentBRDF(coat, 0, GlossyEnvironmentReflection(mirrored, coat.perceptualRoughness, 1),
            fresnel);
        color = ablate_coated(color, shine, amount, fresnel);
    }
    return color * occlusion;
}
half3 GlobalIllumination(BRDFData base, BRDFData coat, float amount, half3 ambient, half occlusion, float3 position,
        half3 normal, half3 view, float2 uv = 0) {
    return GlobalIllumination(base, coat, amount, ambient, occlusion, normal, view);
}
half3 GlobalIllumination(BRDFData base, half3 ambient, half occlusion, half3 normal, half3 view) {
    return GlobalIllumination(base, (BRDFData)0, 0, ambient, occlusion, normal, view);
}
half3 GlobalIllumination(BRDFData base, half3 ambient, half occlusion, float3 position, half3 normal, half3 view) {
    return GlobalIllumination(base, ambient, occlusion, normal, view);
}
