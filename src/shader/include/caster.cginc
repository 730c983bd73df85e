// The part of UnityCG.cginc for casting shadows. Every kind of light has a map of depths, so a caster has no colour.
// In `unity_LightShadowBias`, x moves depth, y is 1 to flatten casters onto the near plane, and z shrinks them.

#define SHADOWS_CUBE_IN_DEPTH_TEX

// A surface is shrunk most where the light grazes it.
float4 UnityClipSpaceShadowCasterPos(float4 vertex, float3 normal) {
    float4 world = mul(unity_ObjectToWorld, vertex);
    normal = UnityObjectToWorldNormal(normal);
    float facing = dot(normal, normalize(UnityWorldSpaceLightDir(world.xyz)));
    if (unity_LightShadowBias.z != 0) {
        world.xyz -= normal * (unity_LightShadowBias.z * sqrt(saturate(1 - facing * facing)));
    }
    return mul(unity_MatrixVP, world);
}
float4 UnityClipSpaceShadowCasterPos(float3 vertex, float3 normal) {
    return UnityClipSpaceShadowCasterPos(float4(vertex, 1), normal);
}

float4 UnityApplyLinearShadowBias(float4 clip) {
#ifndef SHADOWS_CUBE
    clip.z += clamp(unity_LightShadowBias.x / clip.w, -1, 0);
#endif
    clip.z = lerp(clip.z, min(clip.z, clip.w), unity_LightShadowBias.y);
    return clip;
}

float4 UnityEncodeCubeShadowDepth(float depth) { return depth; }
float UnityDecodeCubeShadowDepth(float4 texel) { return texel.r; }

#define V2F_SHADOW_CASTER_NOPOS
#define V2F_SHADOW_CASTER_NOPOS_IS_EMPTY
#define V2F_SHADOW_CASTER float4 pos : SV_POSITION
#define TRANSFER_SHADOW_CASTER_NOPOS(output, clip) \
    clip = UnityApplyLinearShadowBias(UnityClipSpaceShadowCasterPos(v.vertex, v.normal));
#define TRANSFER_SHADOW_CASTER_NOPOS_LEGACY(output, clip) \
    clip = UnityApplyLinearShadowBias(UnityObjectToClipPos(v.vertex.xyz));
#define TRANSFER_SHADOW_CASTER_NORMALOFFSET(output) TRANSFER_SHADOW_CASTER_NOPOS(output, output.pos)
#define TRANSFER_SHADOW_CASTER(output) TRANSFER_SHADOW_CASTER_NOPOS_LEGACY(output, output.pos)
#define SHADOW_CASTER_FRAGMENT(input) return 0;
