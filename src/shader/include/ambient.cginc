// The part of UnityCG.cginc for light that has no pass of its own: spherical harmonics, and lights at vertices.

#if defined(LIGHTPROBE_SH) && !defined(UNITY_PASS_FORWARDADD) && !defined(UNITY_PASS_SHADOWCASTER)
#define UNITY_SHOULD_SAMPLE_SH 1
#else
#define UNITY_SHOULD_SAMPLE_SH 0
#endif

half3 ablate_from_linear(half3 color) { return IsGammaSpace() ? LinearToGammaSpace(color) : color; }

half3 SHEvalLinearL0L1(half4 normal) { return ablate_sh_linear(normal, unity_SHAr, unity_SHAg, unity_SHAb); }
half3 SHEvalLinearL2(half4 normal) {
    return ablate_sh_quadratic(normal.xyz, unity_SHBr, unity_SHBg, unity_SHBb, unity_SHC);
}
half3 ShadeSH9(half4 normal) { return ablate_from_linear(SHEvalLinearL0L1(normal) + SHEvalLinearL2(normal)); }
half3 ShadeSH12Order(half4 normal) { return ablate_from_linear(SHEvalLinearL0L1(normal)); }
half3 ShadeSH3Order(half4 normal) { return ablate_from_linear(SHEvalLinearL2(normal)); }

// Four point lights, one in each lane.
float3 Shade4PointLights(float4 x, float4 y, float4 z, float3 color0, float3 color1, float3 color2, float3 color3,
        float4 falloff, float3 position, float3 normal) {
    x -= position.x;
    y -= position.y;
    z -= position.z;
    float4 squared = max(x * x + y * y + z * z, 1e-6);
    float4 facing = max((x * normal.x + y * normal.y + z * normal.z) * rsqrt(squared), 0);
    return mul(facing / (1 + squared * falloff), float4x3(color0, color1, color2, color3));
}

// The lights of a pass whose LightMode is Vertex, which are in view space.
float3 ShadeVertexLightsFull(float4 vertex, float3 normal, int lights, bool spots) {
    float3 position = UnityObjectToViewPos(vertex.xyz), sum = UNITY_LIGHTMODEL_AMBIENT.rgb;
    normal = normalize(mul((float3x3)UNITY_MATRIX_IT_MV, normal));
    for (int n = 0; n < lights; n++) {
        float3 offset = unity_LightPosition[n].xyz - position * unity_LightPosition[n].w;
        float squared = max(dot(offset, offset), 1e-6);
        float3 direction = offset * rsqrt(squared), falloff = unity_LightAtten[n].xyz;
        float cone = spots ? saturate((max(dot(direction, unity_SpotDirection[n].xyz), 0) - falloff.x) * falloff.y) : 1;
        sum += unity_LightColor[n].rgb * max(dot(normal, direction), 0) * cone / (1 + squared * falloff.z);
    }
    return sum;
}
float3 ShadeVertexLights(float4 vertex, float3 normal) { return ShadeVertexLightsFull(vertex, normal, 4, false); }

fixed4 VertexLight(v2f_vertex_lit lit, sampler2D map) {
    fixed4 texel = tex2D(map, lit.uv);
    return texel * lit.diff + fixed4(lit.spec.rgb * texel.a, 0);
}
