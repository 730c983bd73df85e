// The part of UnityCG.cginc for fog. Its factor is the share of a colour that is left.

#if defined(UNITY_PASS_SHADOWCASTER) || defined(UNITY_PASS_DEFERRED)
#undef FOG_LINEAR
#undef FOG_EXP
#undef FOG_EXP2
#endif

float ablate_fog_factor(float depth) {
#if defined(FOG_LINEAR)
    return depth * unity_FogParams.z + unity_FogParams.w;
#elif defined(FOG_EXP)
    return exp2(-unity_FogParams.y * depth);
#elif defined(FOG_EXP2)
    return exp2(-pow(unity_FogParams.x * depth, 2));
#else
    return 0;
#endif
}

#define UNITY_CALC_FOG_FACTOR_RAW(depth) float unityFogFactor = ablate_fog_factor(depth)
#define UNITY_CALC_FOG_FACTOR(z) UNITY_CALC_FOG_FACTOR_RAW(UNITY_Z_0_FAR_FROM_CLIPSPACE(z))
#define UNITY_FOG_LERP_COLOR(color, fog, factor) color.rgb = lerp((fog).rgb, (color).rgb, saturate(factor))
#define UNITY_FOG_COORDS_PACKED(set, type) type fogCoord : TEXCOORD##set;

// Below shader model 3 the vertex stage passes the factor on, and otherwise the depth.
#if !ABLATE_FOG
#define UNITY_FOG_COORDS(set)
#define ABLATE_SEND_FOG(place, clip)
#define ABLATE_TAKE_FOG(place)
#define UNITY_APPLY_FOG_COLOR(coordinate, color, fog)
#else
#define UNITY_FOG_COORDS(set) UNITY_FOG_COORDS_PACKED(set, float1)
#define ABLATE_TAKE_FOG(place) float _unity_fogCoord = place
#if SHADER_TARGET < 30
#define ABLATE_SEND_FOG(place, clip) UNITY_CALC_FOG_FACTOR((clip).z); place = unityFogFactor
#define UNITY_APPLY_FOG_COLOR(coordinate, color, fog) UNITY_FOG_LERP_COLOR(color, fog, (coordinate).x)
#else
#define ABLATE_SEND_FOG(place, clip) place = (clip).z
#define UNITY_APPLY_FOG_COLOR(coordinate, color, fog) \
    UNITY_CALC_FOG_FACTOR((coordinate).x); UNITY_FOG_LERP_COLOR(color, fog, unityFogFactor)
#endif
#endif

#define UNITY_TRANSFER_FOG(output, clip) ABLATE_SEND_FOG(output.fogCoord.x, clip)
#define UNITY_TRANSFER_FOG_COMBINED_WITH_TSPACE(output, clip) ABLATE_SEND_FOG(output.tSpace2.y, clip)
#define UNITY_TRANSFER_FOG_COMBINED_WITH_WORLD_POS(output, clip) ABLATE_SEND_FOG(output.worldPos.w, clip)
#define UNITY_TRANSFER_FOG_COMBINED_WITH_EYE_VEC(output, clip) ABLATE_SEND_FOG(output.eyeVec.w, clip)
#define UNITY_EXTRACT_FOG(input) ABLATE_TAKE_FOG(input.fogCoord)
#define UNITY_EXTRACT_FOG_FROM_TSPACE(input) ABLATE_TAKE_FOG(input.tSpace2.y)
#define UNITY_EXTRACT_FOG_FROM_WORLD_POS(input) ABLATE_TAKE_FOG(input.worldPos.w)
#define UNITY_EXTRACT_FOG_FROM_EYE_VEC(input) ABLATE_TAKE_FOG(input.eyeVec.w)

// The base pass has added the fog's own colour, so further lights only fade.
#ifdef UNITY_PASS_FORWARDADD
#define UNITY_APPLY_FOG(coordinate, color) UNITY_APPLY_FOG_COLOR(coordinate, color, (fixed4)0)
#else
#define UNITY_APPLY_FOG(coordinate, color) UNITY_APPLY_FOG_COLOR(coordinate, color, unity_FogColor)
#endif

// Code that Unity generated from a surface shader reads its tangent frame with this.
#define UNITY_EXTRACT_TBN(input) \
    fixed3 _unity_tbn_0 = input.tSpace0.xyz, _unity_tbn_1 = input.tSpace1.xyz, _unity_tbn_2 = input.tSpace2.xyz
