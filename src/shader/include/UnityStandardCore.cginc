// The Standard shader's forward passes. Shaders that add a dissolve to it call these and read their structs.

#define UNITY_STANDARD_CORE_INCLUDED
#include "UnityStandardInput.cginc"
#include "AutoLight.cginc"

// Directions are normalised in one stage only.
half3 NormalizePerVertexNormal(float3 v) { return SHADER_TARGET < 30 ? normalize(v) : v; }
float3 NormalizePerPixelNormal(float3 v) { return SHADER_TARGET < 30 ? v : normalize(v); }

UnityLight MainLight() {
    UnityLight light = { _LightColor0.rgb, _WorldSpaceLightPos0.xyz, 0 };
    return light;
}
UnityLight AdditiveLight(half3 direction, half attenuation) {
    UnityLight light = { _LightColor0.rgb * attenuation, NormalizePerPixelNormal(direction), 0 };
    return light;
}
UnityLight DummyLight() {
    UnityLight light;
    ResetUnityLight(light);
    return light;
}
UnityIndirect ZeroIndirect() { return (UnityIndirect)0; }

// A `frame` is the tangent, bitangent and normal in world space. Its three w hold one more vector.
#define ABLATE_PACKED(frame) float3(frame[0].w, frame[1].w, frame[2].w)

void ablate_pack_frame(VertexInput v, float3 packed, out float4 frame[3]) {
    float3x3 axes = CreateTangentToWorldPerVertex(UnityObjectToWorldNormal(v.normal),
        UnityObjectToWorldDir(v.tangent.xyz), v.tangent.w);
#ifndef _TANGENT_TO_WORLD
    axes[0] = axes[1] = 0;
#endif
    [unroll] for (int n = 0; n < 3; n++) frame[n] = float4(axes[n], packed[n]);
}
half3 WorldNormal(half4 frame[3]) { return normalize(frame[2].xyz); }
half3x3 ExtractTangentToWorldPerPixel(half4 frame[3]) { return half3x3(frame[0].xyz, frame[1].xyz, frame[2].xyz); }

float3 PerPixelWorldNormal(float4 uvs, float4 frame[3]) {
#ifdef _NORMALMAP
    return NormalizePerPixelNormal(mul(NormalInTangentSpace(uvs), ExtractTangentToWorldPerPixel(frame)));
#else
    return WorldNormal(frame);
#endif
}

FragmentCommonData FragmentSetup(inout float4 uvs, float3 from_eye, half3 parallax_view, float4 frame[3],
        float3 position) {
    uvs = Parallax(uvs, parallax_view);
    FragmentCommonData s = UNITY_SETUP_BRDF_INPUT(uvs);
#ifdef _ALPHATEST_ON
    clip(Alpha(uvs.xy) - _Cutoff);
#endif
    s.diffColor = PreMultiplyAlpha(s.diffColor, Alpha(uvs.xy), s.oneMinusReflectivity, s.alpha);
    s.normalWorld = PerPixelWorldNormal(uvs, frame);
    s.eyeVec = NormalizePerPixelNormal(from_eye);
    s.posWorld = position;
    return s;
}

UnityGI FragmentGI(FragmentCommonData s, half occlusion, half4 ambient, half attenuation, UnityLight light,
        bool reflects = true) {
    UnityGIInput place = (UnityGIInput)0;
    place.light = light;
    place.worldPos = s.posWorld;
    place.worldViewDir = -s.eyeVec;
    place.atten = attenuation;
    place.ambient = ambient.rgb;
    place.probeHDR[0] = unity_SpecCube0_HDR;
    return UnityGlobalIllumination(place, occlusion, s.smoothness, s.normalWorld, reflects);
}

half4 VertexGIForward(VertexInput v, float3 position, half3 normal) {
    half3 ambient = 0;
#if UNITY_SHOULD_SAMPLE_SH
#ifdef VERTEXLIGHT_ON
    ambient = Shade4PointLights(unity_4LightPosX0, unity_4LightPosY0, unity_4LightPosZ0, unity_LightColor[0].rgb,
        unity_LightColor[1].rgb, unity_LightColor[2].rgb, unity_LightColor[3].rgb, unity_4LightAtten0, position,
            normal);
#endif
    ambient = ShadeSHPerVertex(normal, ambient);
#endif
    return half4(ambient, 0);
}

half4 OutputForward(half4 color, half alpha) {
#if !defined(_ALPHABLEND_ON) && !defined(_ALPHAPREMULTIPLY_ON)
    alpha = 1;
#endif
    return half4(color.rgb, alpha);
}

half4 ablate_shade(FragmentCommonData s, UnityLight light, UnityIndirect around) {
    return UNITY_BRDF_PBS(s.diffColor, s.specColor, s.oneMinusReflectivity, s.smoothness, s.normalWorld, -s.eyeVec,
        light, around);
}

// What the vertex stages of both passes do alike.
#define ABLATE_START_FORWARD(Output) \
    Output o = (Output)0; \
    o.pos = UnityObjectToClipPos(v.vertex); \
    o.posWorld = mul(unity_ObjectToWorld, v.vertex).xyz; \
    o.tex = TexCoords(v); \
    o.eyeVec.xyz = NormalizePerVertexNormal(o.posWorld - _WorldSpaceCameraPos); \
    UNITY_TRANSFER_LIGHTING(o, v.uv1) \
    UNITY_TRANSFER_FOG_COMBINED_WITH_EYE_VEC(o, o.pos)

// ---- The base pass: the main light, ambient light, reflections and emission

struct VertexOutputForwardBase {
    float4 pos : SV_POSITION; float4 tex : TEXCOORD0; float4 eyeVec : TEXCOORD1;
    float4 tangentToWorldAndPackedData[3] : TEXCOORD2; half4 ambientOrLightmapUV : TEXCOORD5;
    UNITY_LIGHTING_COORDS(6, 7) float3 posWorld : TEXCOORD8;
};

#define IN_WORLDPOS(i) i.posWorld
#define IN_VIEWDIR4PARALLAX(i) ABLATE_PACKED(i.tangentToWorldAndPackedData)
#define FRAGMENT_SETUP(s) \
    FragmentCommonData s = FragmentSetup(i.tex, i.eyeVec.xyz, IN_VIEWDIR4PARALLAX(i), i.tangentToWorldAndPackedData, \
        i.posWorld);

VertexOutputForwardBase vertForwardBase(VertexInput v) {
    ABLATE_START_FORWARD(VertexOutputForwardBase);
#ifdef _PARALLAXMAP
    ablate_pack_frame(v, ablate_parallax_view(v), o.tangentToWorldAndPackedData);
#else
    ablate_pack_frame(v, o.posWorld, o.tangentToWorldAndPackedData);
#endif
    o.ambientOrLightmapUV = VertexGIForward(v, o.posWorld, o.tangentToWorldAndPackedData[2].xyz);
    return o;
}

half4 fragForwardBase(VertexOutputForwardBase i) : SV_Target {
    FRAGMENT_SETUP(s)
    UNITY_LIGHT_ATTENUATION(attenuation, i, s.posWorld)
    UnityGI gi = FragmentGI(s, Occlusion(i.tex.xy), i.ambientOrLightmapUV, attenuation, MainLight());
    half4 color = ablate_shade(s, gi.light, gi.indirect) + half4(Emission(i.tex.xy), 0);
    UNITY_APPLY_FOG(i.eyeVec.w, color);
    return OutputForward(color, s.alpha);
}

// ---- The pass that adds one more light

struct VertexOutputForwardAdd {
    float4 pos : SV_POSITION; float4 tex : TEXCOORD0; float4 eyeVec : TEXCOORD1;
    float4 tangentToWorldAndLightDir[3] : TEXCOORD2; float3 posWorld : TEXCOORD5;
    UNITY_LIGHTING_COORDS(6, 7) half3 viewDirForParallax : TEXCOORD8;
};

#define IN_WORLDPOS_FWDADD(i) i.posWorld
#define IN_VIEWDIR4PARALLAX_FWDADD(i) i.viewDirForParallax
#define IN_LIGHTDIR_FWDADD(i) ABLATE_PACKED(i.tangentToWorldAndLightDir)
#define FRAGMENT_SETUP_FWDADD(s) \
    FragmentCommonData s = FragmentSetup(i.tex, i.eyeVec.xyz, i.viewDirForParallax, i.tangentToWorldAndLightDir, \
        i.posWorld);

VertexOutputForwardAdd vertForwardAdd(VertexInput v) {
    ABLATE_START_FORWARD(VertexOutputForwardAdd);
    ablate_pack_frame(v, NormalizePerVertexNormal(UnityWorldSpaceLightDir(o.posWorld)), o.tangentToWorldAndLightDir);
    o.viewDirForParallax = ablate_parallax_view(v);
    return o;
}

half4 fragForwardAdd(VertexOutputForwardAdd i) : SV_Target {
    FRAGMENT_SETUP_FWDADD(s)
    UNITY_LIGHT_ATTENUATION(attenuation, i, s.posWorld)
    half4 color = ablate_shade(s, AdditiveLight(IN_LIGHTDIR_FWDADD(i), attenuation), ZeroIndirect());
    UNITY_APPLY_FOG_COLOR(i.eyeVec.w, color, (half4)0);
    return OutputForward(color, s.alpha);
}

// ---- Their other names

half4 fragForwardBaseInternal(VertexOutputForwardBase i) { return fragForwardBase(i); }
half4 fragForwardAddInternal(VertexOutputForwardAdd i) { return fragForwardAdd(i); }
VertexOutputForwardBase vertBase(VertexInput v) { return vertForwardBase(v); }
VertexOutputForwardAdd vertAdd(VertexInput v) { return vertForwardAdd(v); }
half4 fragBase(VertexOutputForwardBase i) : SV_Target { return fragForwardBase(i); }
half4 fragAdd(VertexOutputForwardAdd i) : SV_Target { return fragForwardAdd(i); }
