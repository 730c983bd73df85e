// How much of a pass's one light reaches a point: its falloff, its cookie and its shadow.
// The older macros pass coordinates between the stages. Those that start with UNITY_ work from the world position.

#define AUTOLIGHT_INCLUDED
#include "UnityShadowLibrary.cginc"

#if !defined(POINT) && !defined(SPOT) && !defined(DIRECTIONAL) && !defined(POINT_COOKIE) && !defined(DIRECTIONAL_COOKIE)
#define DIRECTIONAL 1
#endif

// ---- Shadows. Those of a directional light have been gathered into a picture of the screen.

#if defined(SHADOWS_SCREEN)
sampler2D _ShadowMapTexture;
fixed unitySampleShadow(float4 at) { return UNITY_SAMPLE_SCREEN_SHADOW(_ShadowMapTexture, at); }
#define ABLATE_SHADOW_COORD(world, clip) ComputeScreenPos(clip)
#define ABLATE_SHADOW(at) unitySampleShadow(at)
#elif defined(SHADOWS_DEPTH) && defined(SPOT)
#define ABLATE_SHADOW_COORD(world, clip) mul(unity_WorldToShadow[0], world)
#define ABLATE_SHADOW(at) UnitySampleShadowmap(at)
#elif defined(SHADOWS_CUBE)
#define ABLATE_SHADOW_COORD(world, clip) float4((world).xyz - _LightPositionRange.xyz, 1)
#define ABLATE_SHADOW(at) UnitySampleShadowmap((at).xyz)
#endif

#ifdef ABLATE_SHADOW
#define SHADOW_COORDS(set) float4 _ShadowCoord : TEXCOORD##set;
#define TRANSFER_SHADOW(output) \
    output._ShadowCoord = ABLATE_SHADOW_COORD(mul(unity_ObjectToWorld, v.vertex), output.pos);
#define TRANSFER_SHADOW_WPOS(output, world) output._ShadowCoord = ABLATE_SHADOW_COORD(float4(world.xyz, 1), output.pos);
#define READ_SHADOW_COORDS(input) input._ShadowCoord
#define SHADOW_ATTENUATION(input) ABLATE_SHADOW(input._ShadowCoord)
#else
#define SHADOW_COORDS(set)
#define TRANSFER_SHADOW(output)
#define TRANSFER_SHADOW_WPOS(output, world)
#define READ_SHADOW_COORDS(input) 0
#define SHADOW_ATTENUATION(input) 1.0
#endif

half UnityComputeForwardShadows(float2 lightmap_uv, float3 position, float4 screen) {
#if defined(SHADOWS_SCREEN)
    half lit = ABLATE_SHADOW(screen);
#elif defined(ABLATE_SHADOW)
    half lit = ABLATE_SHADOW(ABLATE_SHADOW_COORD(float4(position, 1), 0));
#else
    half lit = 1;
#endif
    float depth = dot(_WorldSpaceCameraPos - position, unity_MatrixV[2].xyz);
    return UnityMixRealtimeAndBakedShadows(lit, 1,
        UnityComputeShadowFade(UnityComputeShadowFadeDistance(position, depth)));
}

#define UNITY_READ_SHADOW_COORDS(input) 0
#define UNITY_SHADOW_COORDS(set) float4 _ShadowCoord : TEXCOORD##set;
#if defined(SHADOWS_SCREEN)
#define UNITY_TRANSFER_SHADOW(output, uv) TRANSFER_SHADOW(output)
#define UNITY_SHADOW_ATTENUATION(input, position) UnityComputeForwardShadows(0, position, input._ShadowCoord)
#elif defined(ABLATE_SHADOW)
#define UNITY_TRANSFER_SHADOW(output, uv)
#define UNITY_SHADOW_ATTENUATION(input, position) UnityComputeForwardShadows(0, position, 0)
#else
#define UNITY_TRANSFER_SHADOW(output, uv)
#define UNITY_SHADOW_ATTENUATION(input, position) 1.0
#endif

// ---- Falloff and cookies, at a point in the light's own space, where its range is 1.
// The falloff is a texture by the square of the distance.

#ifdef POINT_COOKIE
samplerCUBE _LightTexture0;
#else
sampler2D _LightTexture0;
#endif
sampler2D _LightTextureB0;

#if defined(POINT)
#define ABLATE_LIGHT_COORD float3
fixed ablate_reach(float3 at) { return tex2D(_LightTexture0, dot(at, at).xx).r; }
#elif defined(POINT_COOKIE)
#define ABLATE_LIGHT_COORD float3
fixed ablate_reach(float3 at) { return tex2D(_LightTextureB0, dot(at, at).xx).r * texCUBE(_LightTexture0, at).a; }
#elif defined(SPOT)
#define ABLATE_LIGHT_COORD float4
fixed UnitySpotCookie(float4 at) { return tex2D(_LightTexture0, at.xy / at.w + 0.5).a; }
fixed UnitySpotAttenuate(float3 at) { return tex2D(_LightTextureB0, dot(at, at).xx).r; }
fixed ablate_reach(float4 at) { return (at.z > 0) * UnitySpotCookie(at) * UnitySpotAttenuate(at.xyz); }
#elif defined(DIRECTIONAL_COOKIE)
#define ABLATE_LIGHT_COORD float2
fixed ablate_reach(float2 at) { return tex2D(_LightTexture0, at).a; }
#endif

#ifdef ABLATE_LIGHT_COORD
#define DECLARE_LIGHT_COORDS(set) ABLATE_LIGHT_COORD _LightCoord : TEXCOORD##set;
#define COMPUTE_LIGHT_COORDS(output) output._LightCoord = mul(unity_WorldToLight, mul(unity_ObjectToWorld, v.vertex));
#define LIGHT_ATTENUATION(input) (ablate_reach(input._LightCoord) * SHADOW_ATTENUATION(input))
// Shaders read `lightCoord` and `shadow` after it.
#define UNITY_LIGHT_ATTENUATION(name, input, position) \
    ABLATE_LIGHT_COORD lightCoord = mul(unity_WorldToLight, float4(position, 1)); \
    fixed shadow = UNITY_SHADOW_ATTENUATION(input, position), name = ablate_reach(lightCoord) * shadow;
#else
#define DECLARE_LIGHT_COORDS(set)
#define COMPUTE_LIGHT_COORDS(output)
#define LIGHT_ATTENUATION(input) SHADOW_ATTENUATION(input)
#define UNITY_LIGHT_ATTENUATION(name, input, position) fixed name = UNITY_SHADOW_ATTENUATION(input, position);
#endif

#define LIGHTING_COORDS(light, shadow) DECLARE_LIGHT_COORDS(light) SHADOW_COORDS(shadow)
#define UNITY_LIGHTING_COORDS(light, shadow) DECLARE_LIGHT_COORDS(light) UNITY_SHADOW_COORDS(shadow)
#define TRANSFER_VERTEX_TO_FRAGMENT(output) COMPUTE_LIGHT_COORDS(output) TRANSFER_SHADOW(output)
#define UNITY_TRANSFER_LIGHTING(output, uv) COMPUTE_LIGHT_COORDS(output) UNITY_TRANSFER_SHADOW(output, uv)
