// URP's particles under Blinn and Phong's model. Their passes have the same names as the physically based ones.

#define ABLATE_SIMPLE_PARTICLES
#include "urp/ParticlesInput.hlsl"
