// URP's lighting of sprites. There are no 2D lights, and without any a sprite keeps its own colour.

#include "urp/Core.hlsl"

#define SHAPE_LIGHT(index)
#define SETUP_DEBUG_DATA_2D(...)

struct SurfaceData2D { half3 albedo; half alpha; half4 mask; half3 normalTS; };
struct InputData2D { float2 uv; half2 lightingUV; };

void InitializeSurfaceData(half3 albedo, half alpha, half4 mask, half3 normal, out SurfaceData2D surface) {
    SurfaceData2D given = { albedo, alpha, mask, normal };
    surface = given;
}
void InitializeSurfaceData(half3 albedo, half alpha, half4 mask, out SurfaceData2D surface) {
    InitializeSurfaceData(albedo, alpha, mask, half3(0, 0, 1), surface);
}
void InitializeSurfaceData(half3 albedo, half alpha, out SurfaceData2D surface) {
    InitializeSurfaceData(albedo, alpha, 1, surface);
}
void InitializeInputData(float2 uv, half2 screen, out InputData2D place) { place = (InputData2D)float4(uv, screen); }
void InitializeInputData(float2 uv, out InputData2D place) { InitializeInputData(uv, 0, place); }

half4 CombinedShapeLightShared(half4 color, half4 mask, half2 screen) {
    if (color.a == 0) discard;
    return max(color, 0);
}
half4 CombinedShapeLightShared(SurfaceData2D surface, InputData2D place) {
    return CombinedShapeLightShared(half4(surface.albedo, surface.alpha), surface.mask, place.lightingUV);
}
