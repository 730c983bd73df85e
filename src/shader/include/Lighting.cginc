// The two plain lighting models of surface shaders.

#define LIGHTING_INCLUDED
#define UNITY_LIGHT_FUNCTION_APPLY_INDIRECT
#include "UnityGlobalIllumination.cginc"

struct SurfaceOutput { fixed3 Albedo; fixed3 Normal; fixed3 Emission; half Specular; fixed Gloss; fixed Alpha; };

fixed4 UnityLambertLight(SurfaceOutput s, UnityLight light) {
    return fixed4(s.Albedo * light.color * max(dot(s.Normal, light.dir), 0), s.Alpha);
}
fixed4 UnityBlinnPhongLight(SurfaceOutput s, half3 view, UnityLight light) {
    float highlight = s.Gloss * pow(max(dot(s.Normal, normalize(light.dir + view)), 0), 128 * s.Specular);
    return UnityLambertLight(s, light) + fixed4(light.color * _SpecColor.rgb * highlight, 0);
}

fixed4 LightingLambert(SurfaceOutput s, UnityGI gi) {
    return UnityLambertLight(s, gi.light) + fixed4(s.Albedo * gi.indirect.diffuse, 0);
}
fixed4 LightingBlinnPhong(SurfaceOutput s, half3 view, UnityGI gi) {
    return UnityBlinnPhongLight(s, view, gi.light) + fixed4(s.Albedo * gi.indirect.diffuse, 0);
}

void LightingLambert_GI(SurfaceOutput s, UnityGIInput place, inout UnityGI gi) {
    gi = UnityGI_Base(place, 1, s.Normal);
}
void LightingBlinnPhong_GI(SurfaceOutput s, UnityGIInput place, inout UnityGI gi) {
    gi = UnityGI_Base(place, 1, s.Normal);
}
