// What URP's materials say of a point.

struct SurfaceData {
    half3 albedo; half3 specular; half metallic; half smoothness; half3 normalTS; half3 emission; half occlusion;
    half alpha; half clearCoatMask; half clearCoatSmoothness;
};
