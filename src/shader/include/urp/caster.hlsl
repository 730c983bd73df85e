// Where a vertex goes in a shadow map.

#include "urp/Shadows.hlsl"

float3 _LightDirection, _LightPosition;

float4 ablate_caster_position(float3 position, float3 normal) {
#ifdef _CASTING_PUNCTUAL_LIGHT_SHADOW
    float3 to_light = normalize(_LightPosition - position);
#else
    float3 to_light = _LightDirection;
#endif
    return ApplyShadowClamping(TransformWorldToHClip(ApplyShadowBias(position, normal, to_light)));
}
