// The helpers of the built-in pipeline.

#define UNITY_CG_INCLUDED
#include "UnityShaderVariables.cginc"

#define UNITY_PI 3.14159265359
#define UNITY_TWO_PI 6.28318530718
#define UNITY_FOUR_PI 12.56637061436
#define UNITY_HALF_PI 1.57079632679
#define UNITY_INV_PI 0.31830988618
#define UNITY_INV_TWO_PI 0.15915494309
#define UNITY_INV_FOUR_PI 0.07957747155
#define UNITY_INV_HALF_PI 0.63661977237
#define UNITY_HALF_MIN 6.103515625e-5

// ---- Vertices

struct appdata_base { float4 vertex : POSITION; float3 normal : NORMAL; float4 texcoord : TEXCOORD0; };
struct appdata_tan {
    float4 vertex : POSITION; float4 tangent : TANGENT; float3 normal : NORMAL; float4 texcoord : TEXCOORD0;
};
struct appdata_full {
    float4 vertex : POSITION; float4 tangent : TANGENT; float3 normal : NORMAL; float4 texcoord : TEXCOORD0;
    float4 texcoord1 : TEXCOORD1; float4 texcoord2 : TEXCOORD2; float4 texcoord3 : TEXCOORD3; fixed4 color : COLOR;
};
struct appdata_img { float4 vertex : POSITION; half2 texcoord : TEXCOORD0; };
struct v2f_img { float4 pos : SV_POSITION; half2 uv : TEXCOORD0; };
struct v2f_vertex_lit { float2 uv : TEXCOORD0; fixed4 diff : COLOR0; fixed4 spec : COLOR1; };

v2f_img vert_img(appdata_img v) {
    v2f_img o = { UnityObjectToClipPos(v.vertex), v.texcoord };
    return o;
}

#define TRANSFORM_TEX(uv, name) (uv.xy * name##_ST.xy + name##_ST.zw)
#define TRANSFORM_UV(set) v.texcoord.xy
float2 MultiplyUV(float4x4 m, float2 uv) { return mul(m, float4(uv, 0, 0)).xy; }

// ---- Spaces

float4 UnityWorldToClipPos(float3 position) { return mul(unity_MatrixVP, float4(position, 1)); }
float4 UnityViewToClipPos(float3 position) { return mul(UNITY_MATRIX_P, float4(position, 1)); }
float3 UnityWorldToViewPos(float3 position) { return mul(unity_MatrixV, float4(position, 1)).xyz; }
float3 UnityObjectToViewPos(float3 position) {
    return mul(unity_MatrixV, mul(unity_ObjectToWorld, float4(position, 1))).xyz;
}
float3 UnityObjectToWorldDir(float3 direction) { return normalize(mul((float3x3)unity_ObjectToWorld, direction)); }
float3 UnityWorldToObjectDir(float3 direction) { return normalize(mul((float3x3)unity_WorldToObject, direction)); }
float3 UnityObjectToWorldNormal(float3 normal) { return normalize(mul(normal, (float3x3)unity_WorldToObject)); }
float2 TransformViewToProjection(float2 offset) { return mul((float2x2)UNITY_MATRIX_P, offset); }
float3 TransformViewToProjection(float3 offset) { return mul((float3x3)UNITY_MATRIX_P, offset); }

float3 UnityWorldSpaceViewDir(float3 position) { return _WorldSpaceCameraPos - position; }
float3 WorldSpaceViewDir(float4 vertex) { return UnityWorldSpaceViewDir(mul(unity_ObjectToWorld, vertex).xyz); }
float3 ObjSpaceViewDir(float4 vertex) {
    return mul(unity_WorldToObject, float4(_WorldSpaceCameraPos, 1)).xyz - vertex.xyz;
}
// The light's w is 0 if it is directional, and 1 if it has a place.
#ifdef USING_DIRECTIONAL_LIGHT
#define ABLATE_TO_LIGHT(light, from) light.xyz
#else
#define ABLATE_TO_LIGHT(light, from) light.xyz - from * _WorldSpaceLightPos0.w
#endif
float3 UnityWorldSpaceLightDir(float3 position) { return ABLATE_TO_LIGHT(_WorldSpaceLightPos0, position); }
float3 WorldSpaceLightDir(float4 vertex) { return UnityWorldSpaceLightDir(mul(unity_ObjectToWorld, vertex).xyz); }
float3 ObjSpaceLightDir(float4 vertex) {
    return ABLATE_TO_LIGHT(mul(unity_WorldToObject, _WorldSpaceLightPos0), vertex.xyz);
}

#define SCALED_NORMAL v.normal
#define TANGENT_SPACE_ROTATION \
    float3 binormal = v.tangent.w * cross(normalize(v.normal), normalize(v.tangent.xyz)); \
    float3x3 rotation = { v.tangent.xyz, binormal, v.normal }

// ---- The screen and depth

#define V2F_SCREEN_TYPE float4
float4 ComputeScreenPos(float4 clip) { return ablate_screen_position(clip); }
float4 ComputeNonStereoScreenPos(float4 clip) { return ablate_screen_position(clip); }
float4 ComputeGrabScreenPos(float4 clip) { return float4((clip.xy * float2(1, -1) + clip.w) * 0.5, clip.zw); }
float4 UnityPixelSnap(float4 clip) {
    float2 pixels = _ScreenParams.xy * 0.5;
    return float4(round(clip.xy / clip.w * pixels) / pixels * clip.w, clip.zw);
}
#define TransformStereoScreenSpaceTex(uv, w) uv
#define UnityStereoClamp(uv, scaleOffset) uv
float2 UnityStereoScreenSpaceUVAdjust(float2 uv, float4 st) { return uv * st.xy + st.zw; }
float4 UnityStereoScreenSpaceUVAdjust(float4 uv, float4 st) { return uv * st.xyxy + st.zwzw; }

float Linear01Depth(float z) { return 1 / (_ZBufferParams.x * z + _ZBufferParams.y); }
float LinearEyeDepth(float z) { return 1 / (_ZBufferParams.z * z + _ZBufferParams.w); }
#define DECODE_EYEDEPTH(z) LinearEyeDepth(z)
#define COMPUTE_EYEDEPTH(depth) depth = -UnityObjectToViewPos(v.vertex).z
#define COMPUTE_DEPTH_01 -(UnityObjectToViewPos(v.vertex).z * _ProjectionParams.w)
#define COMPUTE_VIEW_NORMAL normalize(mul((float3x3)UNITY_MATRIX_IT_MV, v.normal))
#define UNITY_TRANSFER_DEPTH(depth)
#define UNITY_OUTPUT_DEPTH(depth) return 0

// ---- Colour

#ifdef UNITY_COLORSPACE_GAMMA
#define unity_ColorSpaceGrey fixed4(0.5, 0.5, 0.5, 0.5)
#define unity_ColorSpaceDouble fixed4(2, 2, 2, 2)
#define unity_ColorSpaceDielectricSpec half4(0.220916301, 0.220916301, 0.220916301, 0.779083699)
#define unity_ColorSpaceLuminance half4(0.22, 0.707, 0.071, 0)
#else
#define unity_ColorSpaceGrey fixed4(0.214041144, 0.214041144, 0.214041144, 0.5)
#define unity_ColorSpaceDouble fixed4(4.5947938, 4.5947938, 4.5947938, 2)
#define unity_ColorSpaceDielectricSpec half4(0.04, 0.04, 0.04, 0.96)
#define unity_ColorSpaceLuminance half4(0.0396819152, 0.45802179, 0.00609653955, 1)
#endif

float GammaToLinearSpaceExact(float c) { return c < 1 ? ABLATE_TO_LINEAR(c) : pow(c, 2.2); }
float LinearToGammaSpaceExact(float c) { return c < 1 ? ABLATE_TO_SRGB(max(c, 0)) : pow(c, 1 / 2.2); }
// Ian Taylor's approximations of the sRGB curve, which Unity uses.
half3 GammaToLinearSpace(half3 c) { return c * (c * (c * 0.305306011 + 0.682171111) + 0.012522878); }
half3 LinearToGammaSpace(half3 c) { return max(1.055 * pow(max(c, 0), 1 / 2.4) - 0.055, 0); }
half Luminance(half3 color) { return dot(color, unity_ColorSpaceLuminance.rgb); }
half LinearRgbToLuminance(half3 color) { return dot(color, half3(0.2126729, 0.7151522, 0.072175)); }
#define UNITY_OPAQUE_ALPHA(alpha) alpha = 1.0

half3 DecodeHDR(half4 texel, half4 decode, int is_gamma = ABLATE_IS_GAMMA) {
    half alpha = lerp(1, texel.a, decode.w);
    return texel.rgb * decode.x * (is_gamma ? alpha : pow(alpha, decode.y));
}
half4 UnityEncodeRGBM(half3 color, float range) {
    color /= range;
    float scale = ceil(max(max(color.r, color.g), max(color.b, 0.02)) * 255) / 255;
    return half4(color / scale, scale);
}

// A desktop's lightmaps hold floats, which need no decoding.
half4 unity_Lightmap_HDR, unity_DynamicLightmap_HDR;
half3 DecodeLightmap(fixed4 texel, half4 decode = 1) { return texel.rgb; }
half3 DecodeLightmapDoubleLDR(fixed4 texel, half4 decode) { return texel.rgb * decode.x; }
half3 DecodeLightmapRGBM(half4 texel, half4 decode) { return DecodeHDR(texel, half4(decode.xyz, 1)); }
half3 DecodeRealtimeLightmap(fixed4 texel) {
    return pow(texel.rgb * texel.a * unity_DynamicLightmap_HDR.x, unity_DynamicLightmap_HDR.y);
}
half3 DecodeDirectionalLightmap(half3 color, fixed4 direction, half3 normal) {
    return color * (dot(normal, direction.xyz - 0.5) + 0.5) / max(direction.w, 1e-4);
}

// ---- Numbers packed in texels

float4 EncodeFloatRGBA(float x) {
    float4 digits = frac(x * float4(1, 255, 65025, 16581375));
    return digits - digits.yzww / 255;
}
float DecodeFloatRGBA(float4 digits) { return dot(digits, 1 / float4(1, 255, 65025, 16581375)); }
float2 EncodeFloatRG(float x) {
    float2 digits = frac(x * float2(1, 255));
    return digits - float2(digits.y / 255, 0);
}
float DecodeFloatRG(float2 digits) { return dot(digits, float2(1, 1 / 255.0)); }
float UnpackHeightmap(float4 texel) { return texel.r; }
float4 PackHeightmap(float height) { return height; }
// A stereographic projection.
float2 EncodeViewNormalStereo(float3 normal) { return normal.xy / (normal.z + 1) / 1.7777 * 0.5 + 0.5; }
float3 DecodeViewNormalStereo(float4 texel) {
    float2 plane = (texel.xy * 2 - 1) * 1.7777;
    float scale = 2 / (dot(plane, plane) + 1);
    return float3(plane * scale, scale - 1);
}
float4 EncodeDepthNormal(float depth, float3 normal) {
    return float4(EncodeViewNormalStereo(normal), EncodeFloatRG(depth));
}
void DecodeDepthNormal(float4 texel, out float depth, out float3 normal) {
    depth = DecodeFloatRG(texel.zw);
    normal = DecodeViewNormalStereo(texel);
}

fixed3 UnpackNormal(fixed4 texel) { return ablate_unpack_normal(texel, 1); }
fixed3 UnpackNormalmapRGorAG(fixed4 texel) { return ablate_unpack_normal(texel, 1); }
fixed3 UnpackNormalWithScale(fixed4 texel, float scale) { return ablate_unpack_normal(texel, scale); }
fixed3 UnpackNormalDXT5nm(fixed4 texel) { return ablate_unpack_normal(fixed4(1, texel.gba), 1); }
float2 ParallaxOffset(half sampled, half height, half3 view) { return ablate_parallax(sampled, height, view); }

// There are no LOD groups to fade between.
#define UNITY_APPLY_DITHER_CROSSFADE(position)
#define UNITY_TRANSFER_DITHER_CROSSFADE_HPOS(output, clip)
#define UNITY_DITHER_CROSSFADE_COORDS
#define UNITY_DITHER_CROSSFADE_COORDS_IDX(set)
#define UNITY_TRANSFER_DITHER_CROSSFADE(output, vertex)

#include "ambient.cginc"
#include "fog.cginc"
#include "caster.cginc"
