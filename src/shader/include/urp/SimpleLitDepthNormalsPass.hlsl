// The pass for the camera's normals, with Simple Lit's normal map.

#define ABLATE_BUMP_SCALE 1
#include "urp/DepthOnlyPass.hlsl"
