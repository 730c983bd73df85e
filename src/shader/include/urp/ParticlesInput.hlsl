// The properties and passes of URP's particle shaders.

#include "urp/Particles.hlsl"
#include "urp/LitInput.hlsl"

// The two that fade hold where the fade starts, and one over its length.
float4 _SoftParticleFadeParams, _CameraFadeParams;
half4 _BaseColorAddSubDiff;
half _DistortionStrengthScaled, _DistortionBlend;

struct AttributesParticle {
    float4 positionOS : POSITION; float3 normalOS : NORMAL; float4 tangentOS : TANGENT; half4 color : COLOR;
    float4 texcoords : TEXCOORD0; float texcoordBlend : TEXCOORD1;
};
struct VaryingsParticle {
    float4 clipPos : SV_POSITION; half4 color : COLOR; float2 texcoord : TEXCOORD0; float4 positionWS : TEXCOORD1;
    half3 normalWS : TEXCOORD2; half4 tangentWS : TEXCOORD3; float3 texcoord2AndBlend : TEXCOORD5;
    float4 projectedPosition : TEXCOORD6; half3 vertexSH : TEXCOORD8;
};

VaryingsParticle vertParticleUnlit(AttributesParticle v) {
    VertexPositionInputs position = GetVertexPositionInputs(v.positionOS.xyz);
    VaryingsParticle o;
    o.clipPos = position.positionCS;
    o.positionWS = float4(position.positionWS, 0);
    o.projectedPosition = position.positionNDC;
    o.color = v.color;
    o.normalWS = TransformObjectToWorldNormal(v.normalOS);
    o.tangentWS = half4(TransformObjectToWorldDir(v.tangentOS.xyz), v.tangentOS.w * GetOddNegativeScale());
    o.vertexSH = SampleSHVertex(o.normalWS);
    GetParticleTexcoords(o.texcoord, o.texcoord2AndBlend, v.texcoords, v.texcoordBlend);
    return o;
}
VaryingsParticle ParticlesLitVertex(AttributesParticle v) { return vertParticleUnlit(v); }
VaryingsParticle DepthOnlyVertex(AttributesParticle v) { return vertParticleUnlit(v); }

#define ABLATE_READ(map) BlendTexture(map, sampler##map, i.texcoord, i.texcoord2AndBlend)

half4 ablate_particle_color(VaryingsParticle i) {
    half4 color = MixParticleColor(ABLATE_READ(_BaseMap) * _BaseColor, i.color, _BaseColorAddSubDiff);
    AlphaDiscard(color.a, _Cutoff);
#ifdef _SOFTPARTICLES_ON
    color.a *= SoftParticles(_SoftParticleFadeParams.x, _SoftParticleFadeParams.y, i.projectedPosition);
#endif
#ifdef _FADING_ON
    color.a *= CameraFade(_CameraFadeParams.x, _CameraFadeParams.y, i.projectedPosition);
#endif
    return color;
}

void ablate_particle(VaryingsParticle i, half bump_scale, out SurfaceData surface, out InputData place) {
    half4 color = ablate_particle_color(i);
    half3 bump = SampleNormalTS(i.texcoord, i.texcoord2AndBlend, _BumpMap, sampler_BumpMap, bump_scale);
#ifdef _DISTORTION_ON
    color.rgb = Distortion(color, bump, _DistortionStrengthScaled, _DistortionBlend, i.projectedPosition);
#endif
    surface = ablate_surface(AlphaModulate(color.rgb, color.a), color.a);
#ifdef _EMISSION
    surface.emission = ABLATE_READ(_EmissionMap).rgb * _EmissionColor.rgb;
#endif
#ifdef _NORMALMAP
    i.normalWS = mul(bump, ablate_tangent_frame(i.normalWS, i.tangentWS));
#endif
    place = ablate_input_data(i.positionWS.xyz, i.normalWS, i.clipPos, i.vertexSH, 0);
}

half4 fragParticleUnlit(VaryingsParticle i) : SV_Target {
    SurfaceData surface;
    InputData place;
    ablate_particle(i, 1, surface, place);
    return ablate_finish(half4(AlphaPremultiply(surface.albedo, surface.alpha) + surface.emission, surface.alpha),
        place, _Surface);
}

half4 ParticlesLitFragment(VaryingsParticle i) : SV_Target {
    SurfaceData surface;
    InputData place;
#ifdef ABLATE_SIMPLE_PARTICLES
    ablate_particle(i, 1, surface, place);
    half4 gloss = SampleSpecularSmoothness(i.texcoord, surface.alpha, _SpecColor, _SpecGlossMap, sampler_SpecGlossMap);
    surface.specular = gloss.rgb;
    surface.smoothness = gloss.a;
    return ablate_finish(UniversalFragmentBlinnPhong(place, surface), place, _Surface);
#else
    ablate_particle(i, _BumpScale, surface, place);
    surface.metallic = _Metallic;
    surface.smoothness = _Smoothness;
#ifdef _METALLICSPECGLOSSMAP
    surface.metallic = ABLATE_READ(_MetallicGlossMap).r;
    surface.smoothness *= ABLATE_READ(_MetallicGlossMap).a;
#endif
    return ablate_finish(UniversalFragmentPBR(place, surface), place, _Surface);
#endif
}

half4 DepthOnlyFragment(VaryingsParticle i) : SV_Target {
    ablate_particle_color(i);
    return 0;
}
