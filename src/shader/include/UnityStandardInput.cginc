// The Standard shader's properties, and what they say of a point. A float4 of UVs has those of the detail in zw.

#define UNITY_STANDARD_INPUT_INCLUDED
#include "UnityPBSLighting.cginc"

#if defined(_NORMALMAP) || defined(_PARALLAXMAP)
#define _TANGENT_TO_WORLD 1
#endif
#if defined(_DETAIL_MULX2) || defined(_DETAIL_MUL) || defined(_DETAIL_ADD) || defined(_DETAIL_LERP)
#define _DETAIL 1
#endif

sampler2D _MainTex, _MetallicGlossMap, _SpecGlossMap, _BumpMap, _ParallaxMap, _OcclusionMap, _EmissionMap;
sampler2D _DetailMask, _DetailAlbedoMap, _DetailNormalMap;
float4 _MainTex_ST, _DetailAlbedoMap_ST;
half4 _Color, _EmissionColor;
half _Cutoff, _Metallic, _Glossiness, _GlossMapScale, _BumpScale, _Parallax, _OcclusionStrength;
half _DetailNormalMapScale, _UVSec;

struct VertexInput {
    float4 vertex : POSITION; half3 normal : NORMAL; half4 tangent : TANGENT; float2 uv0 : TEXCOORD0;
    float2 uv1 : TEXCOORD1;
};

float4 TexCoords(VertexInput v) {
    float2 detail = _UVSec == 0 ? v.uv0 : v.uv1;
    return float4(TRANSFORM_TEX(v.uv0, _MainTex), TRANSFORM_TEX(detail, _DetailAlbedoMap));
}

float4 Parallax(float4 uvs, half3 view) {
#if defined(_PARALLAXMAP) && SHADER_TARGET >= 30
    uvs += ablate_parallax(tex2D(_ParallaxMap, uvs.xy).g, _Parallax, view).xyxy;
#endif
    return uvs;
}

half DetailMask(float2 uv) { return tex2D(_DetailMask, uv).a; }

half3 Albedo(float4 uvs) {
    half3 albedo = tex2D(_MainTex, uvs.xy).rgb * _Color.rgb;
#ifdef _DETAIL
    half3 detail = tex2D(_DetailAlbedoMap, uvs.zw).rgb;
#if defined(_DETAIL_MULX2)
    detail *= albedo * unity_ColorSpaceDouble.rgb;
#elif defined(_DETAIL_MUL)
    detail *= albedo;
#elif defined(_DETAIL_ADD)
    detail += albedo;
#endif
    albedo = lerp(albedo, detail, SHADER_TARGET < 30 ? 1 : DetailMask(uvs.xy));
#endif
    return albedo;
}

// The albedo's alpha is either opacity or smoothness.
#ifdef _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A
half Alpha(float2 uv) { return _Color.a; }
half ablate_smoothness(float2 uv, half otherwise) { return tex2D(_MainTex, uv).a * _GlossMapScale; }
#else
half Alpha(float2 uv) { return tex2D(_MainTex, uv).a * _Color.a; }
half ablate_smoothness(float2 uv, half otherwise) { return otherwise; }
#endif

half4 SpecularGloss(float2 uv) {
#ifdef _SPECGLOSSMAP
    half4 own = tex2D(_SpecGlossMap, uv) * half4(1, 1, 1, _GlossMapScale);
#else
    half4 own = half4(_SpecColor.rgb, _Glossiness);
#endif
    return half4(own.rgb, ablate_smoothness(uv, own.a));
}

half2 MetallicGloss(float2 uv) {
#ifdef _METALLICGLOSSMAP
    half2 own = tex2D(_MetallicGlossMap, uv).ra * half2(1, _GlossMapScale);
#else
    half2 own = half2(_Metallic, _Glossiness);
#endif
    return half2(own.x, ablate_smoothness(uv, own.y));
}

half2 MetallicRough(float2 uv) {
#ifdef _SPECGLOSSMAP
    return half2(MetallicGloss(uv).x, 1 - tex2D(_SpecGlossMap, uv).r);
#else
    return half2(MetallicGloss(uv).x, 1 - _Glossiness);
#endif
}

half Occlusion(float2 uv) { return LerpOneTo(tex2D(_OcclusionMap, uv).g, SHADER_TARGET < 30 ? 1 : _OcclusionStrength); }

half3 Emission(float2 uv) {
#ifdef _EMISSION
    return tex2D(_EmissionMap, uv).rgb * _EmissionColor.rgb;
#else
    return 0;
#endif
}

half3 NormalInTangentSpace(float4 uvs) {
    half3 normal = UnpackScaleNormal(tex2D(_BumpMap, uvs.xy), _BumpScale);
#if defined(_DETAIL) && SHADER_TARGET >= 30
    half3 detail = UnpackScaleNormal(tex2D(_DetailNormalMap, uvs.zw), _DetailNormalMapScale);
#ifndef _DETAIL_LERP
    detail = BlendNormals(normal, detail);
#endif
    normal = lerp(normal, detail, DetailMask(uvs.xy));
#endif
    return normal;
}

// The three workflows. A shader names its own with UNITY_SETUP_BRDF_INPUT.
#ifndef UNITY_SETUP_BRDF_INPUT
#define UNITY_SETUP_BRDF_INPUT SpecularSetup
#endif

struct FragmentCommonData {
    half3 diffColor, specColor; half oneMinusReflectivity, smoothness; float3 normalWorld, eyeVec; half alpha;
    float3 posWorld;
};

FragmentCommonData ablate_metallic_setup(half3 albedo, half2 metallic_gloss) {
    FragmentCommonData s = (FragmentCommonData)0;
    s.diffColor = DiffuseAndSpecularFromMetallic(albedo, metallic_gloss.x, s.specColor, s.oneMinusReflectivity);
    s.smoothness = metallic_gloss.y;
    return s;
}
FragmentCommonData MetallicSetup(float4 uvs) { return ablate_metallic_setup(Albedo(uvs), MetallicGloss(uvs.xy)); }
FragmentCommonData RoughnessSetup(float4 uvs) { return ablate_metallic_setup(Albedo(uvs), MetallicRough(uvs.xy)); }
FragmentCommonData SpecularSetup(float4 uvs) {
    FragmentCommonData s = (FragmentCommonData)0;
    half4 gloss = SpecularGloss(uvs.xy);
    s.diffColor = EnergyConservationBetweenDiffuseAndSpecular(Albedo(uvs), gloss.rgb, s.oneMinusReflectivity);
    s.specColor = gloss.rgb;
    s.smoothness = gloss.a;
    return s;
}

// The view in tangent space, where there is parallax.
half3 ablate_parallax_view(VertexInput v) {
#ifdef _PARALLAXMAP
    TANGENT_SPACE_ROTATION;
    return mul(rotation, ObjSpaceViewDir(v.vertex));
#else
    return 0;
#endif
}
