#pragma vertex surface_vertex
#pragma fragment surface_fragment

struct SurfaceVaryings {
#ifdef UNITY_PASS_SHADOWCASTER
    V2F_SHADOW_CASTER;
#else
    float4 pos : SV_POSITION;
    UNITY_SHADOW_COORDS(1)
    UNITY_FOG_COORDS(2)
#endif
    float3 position : TEXCOORD3;
    float3 normal : TEXCOORD4;
    float3 tangent : TEXCOORD5;
    float3 bitangent : TEXCOORD6;
    // The part of the ambient light that is found at the vertices, and the lights that have no pass of their own.
    float3 ambient : TEXCOORD7;
    SURFACE_INPUT data : TEXCOORD8;
};

float4 surface_padded(float2 uv) { return float4(uv, 0, 0); }
float4 surface_padded(float3 uv) { return float4(uv, 0); }
float4 surface_padded(float4 uv) { return uv; }

SurfaceVaryings surface_vertex(SURFACE_APPDATA v) {
    SurfaceVaryings o = (SurfaceVaryings)0;
    SURFACE_MODIFY_VERTEX(v, o.data)
    float4 clipPosition = UnityObjectToClipPos(v.vertex);
    o.position = mul(unity_ObjectToWorld, v.vertex).xyz;
    o.normal = UnityObjectToWorldNormal(v.normal);
#if SURFACE_WRITES_NORMAL
    o.tangent = UnityObjectToWorldDir(v.tangent.xyz);
    o.bitangent = cross(o.normal, o.tangent) * (v.tangent.w * unity_WorldTransformParams.w);
#endif
    SURFACE_VERTEX_INPUTS

#ifdef UNITY_PASS_SHADOWCASTER
    TRANSFER_SHADOW_CASTER_NORMALOFFSET(o)
#else
    o.pos = clipPosition;
    UNITY_TRANSFER_SHADOW(o, float2(0, 0));
    UNITY_TRANSFER_FOG(o, o.pos);
#endif
#ifdef VERTEXLIGHT_ON
    o.ambient = Shade4PointLights(
        unity_4LightPosX0, unity_4LightPosY0, unity_4LightPosZ0,
        unity_LightColor[0].rgb, unity_LightColor[1].rgb, unity_LightColor[2].rgb, unity_LightColor[3].rgb,
        unity_4LightAtten0, o.position, o.normal);
#endif
#if defined(LIGHTPROBE_SH) && SURFACE_USES_GI
    o.ambient = ShadeSHPerVertex(o.normal, o.ambient);
#elif defined(LIGHTPROBE_SH)
    o.ambient += ShadeSH9(float4(o.normal, 1));
#endif
    return o;
}

float4 surface_fragment(SurfaceVaryings i SURFACE_FACE_PARAMETER) : SV_Target {
    float3 toCamera = normalize(UnityWorldSpaceViewDir(i.position));
    float3x3 worldToTangent = float3x3(i.tangent, i.bitangent, i.normal);
    SURFACE_INPUT data = i.data;
    SURFACE_FRAGMENT_INPUTS

    SURFACE_OUTPUT s = (SURFACE_OUTPUT)0;
    s.Normal = SURFACE_WRITES_NORMAL ? float3(0, 0, 1) : i.normal;
    SURFACE_DEFAULTS
    SURFACE_FUNCTION(data, s);
#ifdef SURFACE_CUTOFF
    clip(s.Alpha - SURFACE_CUTOFF);
#endif

#ifdef UNITY_PASS_SHADOWCASTER
    SHADOW_CASTER_FRAGMENT(i)
#else
    #if SURFACE_WRITES_NORMAL
        s.Normal = normalize(mul((float3)s.Normal, worldToTangent));
    #endif
    #ifdef USING_DIRECTIONAL_LIGHT
        float3 toLight = _WorldSpaceLightPos0.xyz;
    #else
        float3 toLight = normalize(UnityWorldSpaceLightDir(i.position));
    #endif
    float3 view = SURFACE_HALF_AS_VIEW ? normalize(toCamera + toLight) : toCamera;
    UNITY_LIGHT_ATTENUATION(attenuation, i, i.position)

    float4 color = 0;
    #if SURFACE_USES_GI
        UnityGI gi = (UnityGI)0;
        gi.light.color = _LightColor0.rgb;
        gi.light.dir = toLight;
        #ifdef UNITY_PASS_FORWARDBASE
            UnityGIInput around = (UnityGIInput)0;
            around.light = gi.light;
            around.worldPos = i.position;
            around.worldViewDir = view;
            around.atten = attenuation;
            around.ambient = i.ambient;
            around.probeHDR[0] = unity_SpecCube0_HDR;
            around.probeHDR[1] = unity_SpecCube1_HDR;
            #if defined(UNITY_SPECCUBE_BLENDING) || defined(UNITY_SPECCUBE_BOX_PROJECTION)
                around.boxMin[0] = unity_SpecCube0_BoxMin;
            #endif
            #ifdef UNITY_SPECCUBE_BOX_PROJECTION
                around.boxMin[1] = unity_SpecCube1_BoxMin;
                around.boxMax[0] = unity_SpecCube0_BoxMax;
                around.boxMax[1] = unity_SpecCube1_BoxMax;
                around.probePosition[0] = unity_SpecCube0_ProbePosition;
                around.probePosition[1] = unity_SpecCube1_ProbePosition;
            #endif
            SURFACE_GI(s, around, gi);
        #else
            gi.light.color *= attenuation;
        #endif
    #else
        color.rgb = s.Albedo * i.ambient;
    #endif
    color += SURFACE_LIGHTING;
    #ifdef UNITY_PASS_FORWARDBASE
        color.rgb += s.Emission;
    #endif

    #ifdef SURFACE_FINAL_COLOR
        SURFACE_FINAL_COLOR(data, s, color);
    #endif
    #if SURFACE_APPLIES_FOG
        UNITY_APPLY_FOG(i.fogCoord, color);
    #endif
    #if !SURFACE_KEEPS_ALPHA
        color.a = 1;
    #endif
    return color;
#endif
}
