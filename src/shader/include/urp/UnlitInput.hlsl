// The properties of URP's own materials.

#include "urp/SurfaceInput.hlsl"

float4 _BaseMap_ST;
half4 _BaseColor, _SpecColor, _EmissionColor;
half _Cutoff, _Surface, _Smoothness, _Metallic, _BumpScale, _OcclusionStrength;
