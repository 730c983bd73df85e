// The programs of the standard particle shaders: a surface function, an unlit pass and a shadow caster.

#define UNITY_STANDARD_PARTICLES_INCLUDED
#include "UnityPBSLighting.cginc"
#include "dither.cginc"
#include "tint.hlsl"

sampler2D _MainTex, _BumpMap, _EmissionMap, _MetallicGlossMap, _CameraDepthTexture, _GrabTexture;
// The two that fade hold where the fade starts, and one over its length.
float4 _MainTex_ST, _SoftParticleFadeParams, _CameraFadeParams;
half4 _Color, _EmissionColor, _ColorAddSubDiff;
half _Cutoff, _Metallic, _Glossiness, _BumpScale, _DistortionStrengthScaled, _DistortionBlend, _DstBlend;

struct appdata_particles {
    float4 vertex : POSITION; float3 normal : NORMAL; float4 tangent : TANGENT; fixed4 color : COLOR;
    float4 texcoords : TEXCOORD0; float texcoordBlend : TEXCOORD1;
};

// With a flip book, `texcoord2AndBlend` is the next frame's UV and its share. The z of `projectedPosition` is eye
// depth.
struct Input {
    float4 color : COLOR; float2 texcoord; float3 texcoord2AndBlend; float4 projectedPosition; float4 grabPassPosition;
};
struct VertexOutput { float4 vertex : SV_POSITION; UNITY_FOG_COORDS(0) Input particle : TEXCOORD1; };

void vert(inout appdata_particles v, out Input o) {
    float4 position = UnityObjectToClipPos(v.vertex);
    o.color = v.color;
#ifdef _REQUIRE_UV2
    o.texcoord = v.texcoords.xy;
    o.texcoord2AndBlend = float3(v.texcoords.zw, v.texcoordBlend);
#else
    o.texcoord = TRANSFORM_TEX(v.texcoords, _MainTex);
    o.texcoord2AndBlend = 0;
#endif
    o.projectedPosition = ComputeScreenPos(position);
    COMPUTE_EYEDEPTH(o.projectedPosition.z);
    o.grabPassPosition = ComputeGrabScreenPos(position);
}

fixed4 readTexture(sampler2D map, Input i) {
#ifdef _REQUIRE_UV2
    return lerp(tex2D(map, i.texcoord), tex2D(map, i.texcoord2AndBlend.xy), i.texcoord2AndBlend.z);
#else
    return tex2D(map, i.texcoord);
#endif
}

// How much is left of a particle near the camera, or near what is behind it.
half ablate_particle_fade(float4 screen) {
    half fade = 1;
#ifdef _FADING_ON
    fade = saturate((screen.z - _CameraFadeParams.x) * _CameraFadeParams.y);
#ifdef SOFTPARTICLES_ON
    float gap = LinearEyeDepth(SAMPLE_DEPTH_TEXTURE_PROJ(_CameraDepthTexture, screen)) - screen.z;
    if (any(_SoftParticleFadeParams.xy > 0)) {
        fade *= saturate((gap - _SoftParticleFadeParams.x) * _SoftParticleFadeParams.y);
    }
#endif
#endif
    return fade;
}

void surf(Input i, inout SurfaceOutputStandard o) {
    half fade = ablate_particle_fade(i.projectedPosition);
    half4 color = ablate_fade_particle(ablate_tint_particle(readTexture(_MainTex, i) * _Color, i.color,
        _ColorAddSubDiff), fade);
#ifdef _NORMALMAP
    o.Normal = normalize(UnpackScaleNormal(readTexture(_BumpMap, i), _BumpScale));
#endif
#ifdef EFFECT_BUMP
#ifdef _NORMALMAP
    i.grabPassPosition.xy += o.Normal.xy * _DistortionStrengthScaled * color.a;
#endif
    color.rgb = lerp(tex2Dproj(_GrabTexture, i.grabPassPosition).rgb, color.rgb, saturate(color.a - _DistortionBlend));
#endif
#ifdef _ALPHATEST_ON
    clip(color.a - _Cutoff + 0.0001);
#endif
#ifdef _ALPHAMODULATE_ON
    color.rgb = lerp(1, color.rgb, color.a);
#endif
    o.Albedo = color.rgb;
#if defined(_ALPHABLEND_ON) || defined(_ALPHAPREMULTIPLY_ON)
    o.Alpha = color.a;
#else
    o.Alpha = 1;
#endif
#ifdef _EMISSION
    o.Emission = readTexture(_EmissionMap, i).rgb * _EmissionColor.rgb * fade;
#endif
    o.Metallic = _Metallic;
    o.Smoothness = _Glossiness;
#ifdef _METALLICGLOSSMAP
    o.Metallic = readTexture(_MetallicGlossMap, i).r;
    o.Smoothness *= readTexture(_MetallicGlossMap, i).a;
#endif
}

void vertParticleUnlit(appdata_particles v, out VertexOutput o) {
    vert(v, o.particle);
    o.vertex = UnityObjectToClipPos(v.vertex);
    UNITY_TRANSFER_FOG(o, o.vertex);
}

half4 fragParticleUnlit(VertexOutput i) : SV_Target {
    SurfaceOutputStandard s = (SurfaceOutputStandard)0;
    surf(i.particle, s);
    half4 color = half4(s.Albedo + s.Emission, s.Alpha), fog = unity_FogColor;
    // In thick fog it takes the colour that its blending ignores. A `_DstBlend` of 1 adds.
#if defined(_ALPHAMODULATE_ON)
    fog = 1;
#elif defined(_ALPHABLEND_ON)
    if (_DstBlend == 1) fog = 0;
#endif
    UNITY_APPLY_FOG_COLOR(i.fogCoord, color, fog);
    return color;
}

void vertParticleShadowCaster(appdata_particles v, out VertexOutput o) {
    vert(v, o.particle);
    TRANSFER_SHADOW_CASTER_NOPOS(o, o.vertex)
}

half4 fragParticleShadowCaster(VertexOutput i) : SV_Target {
    half metallic = _Metallic;
#ifdef _METALLICGLOSSMAP
    metallic = tex2D(_MetallicGlossMap, i.particle.texcoord).r;
#endif
#ifdef _ALPHATEST_ON
    half cutoff = _Cutoff;
#else
    half cutoff = 0.5;
#endif
    half alpha = readTexture(_MainTex, i.particle).a * i.particle.color.a;
    ablate_clip_caster(alpha, OneMinusReflectivityFromMetallic(metallic), cutoff, i.vertex.xy);
    return 0;
}
