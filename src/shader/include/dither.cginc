// The shadow of a surface that is partly clear.

#include "UnityStandardUtils.cginc"

// Patterns of 4 by 4 pixels, which cover more from one of its 16 slices to the next.
sampler3D _DitherMaskLOD;

// `rest` is the share of light that the surface does not reflect.
void ablate_clip_caster(half alpha, half rest, half cutoff, float2 pixel) {
#if defined(_ALPHABLEND_ON) || defined(_ALPHAPREMULTIPLY_ON)
    PreMultiplyAlpha(0, alpha, rest, alpha);
#if SHADER_TARGET >= 30
    clip(tex3D(_DitherMaskLOD, float3(pixel / 4, alpha * (15 / 16.0))).a - 0.01);
#else
    clip(alpha - cutoff);
#endif
#elif defined(_ALPHATEST_ON)
    clip(alpha - cutoff);
#endif
}
