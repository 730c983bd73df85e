// The pass for the camera's normals, with Lit's normal map.

#define ABLATE_BUMP_SCALE _BumpScale
#include "urp/DepthOnlyPass.hlsl"
