// What the two functions of a graph get and give. Everything is worked out, and the compiler drops what no node reads.

#ifdef BUILTIN_TARGET_API
#include "graph/Shims.hlsl"
#endif
#include "urp/ShaderGraphFunctions.hlsl"
#include "urp/ShaderPass.hlsl"
#include "urp/Texture.hlsl"

#define FEATURES_GRAPH_VERTEX
#define CUSTOMINTERPOLATOR_VARYPASSTHROUGH_FUNC
#define ATTRIBUTES_NEED_NORMAL
#define VARYINGS_NEED_POSITION_WS
#define VARYINGS_NEED_NORMAL_WS
#define VARYINGS_NEED_TANGENT_WS
#define VARYINGS_NEED_TEXCOORD0
#define VARYINGS_NEED_TEXCOORD1
#define VARYINGS_NEED_TEXCOORD2
#define VARYINGS_NEED_TEXCOORD3
#define VARYINGS_NEED_COLOR
#define ABLATE_CLIPS_EARLY

struct Attributes {
    float3 positionOS : POSITION; float3 normalOS : NORMAL; float4 tangentOS : TANGENT; float4 color : COLOR;
    float4 uv0 : TEXCOORD0; float4 uv1 : TEXCOORD1; float4 uv2 : TEXCOORD2; float4 uv3 : TEXCOORD3;
    uint vertexID : SV_VertexID;
};
struct Varyings {
    float4 positionCS : SV_POSITION; float3 positionWS : WORLD; float3 normalWS : NORMAL; float4 tangentWS : TANGENT;
    float4 texCoord0 : TEXCOORD0; float4 texCoord1 : TEXCOORD1; float4 texCoord2 : TEXCOORD2; float4 texCoord3 : TEXCOORD3;
    float4 color : COLOR; float3 sh : AMBIENT; float4 fogFactorAndVertexLight : LIGHTS; GraphInterpolators custom : CUSTOM;
#ifdef GRAPH_HAS_FACE
    bool cullFace : SV_IsFrontFace;
#endif
};
#define PackedVaryings Varyings
#define PackVaryings(varyings) varyings
#define UnpackVaryings(varyings) varyings

// One vector, in each space.
struct GraphSpaces { float3 object, view, world, tangent; };

struct GraphInputs {
    GraphSpaces position, normal, tangent, bitangent, to_camera;
    // The rows are the tangent, the bitangent and the normal in the world.
    float3x3 basis;
    float4 screen, uv0, uv1, uv2, uv3, color;
    float is_front, vertex_id;
    GraphInterpolators custom;
};

struct VertexDescription { float3 Position, Normal, Tangent; GraphInterpolators custom; };
struct SurfaceDescription {
    float3 BaseColor, Emission, Specular, NormalTS, NormalOS, NormalWS;
    float4 SpriteColor;
    float Alpha, AlphaClipThreshold, Metallic, Smoothness, Occlusion, CoatMask, CoatSmoothness;
};

GraphSpaces graph_direction(float3 world, float3 tangent) {
    GraphSpaces spaces = { TransformWorldToObjectDir(world), TransformWorldToViewDir(world), world, tangent };
    return spaces;
}

// The arguments are in the world.
GraphInputs graph_inputs(float3 position, float3 normal, float3 tangent, float3 bitangent) {
    GraphInputs inputs = (GraphInputs)0;
    GraphSpaces place = { TransformWorldToObject(position), TransformWorldToView(position), position, 0, 0, 0 };
    inputs.position = place;
    inputs.basis = float3x3(tangent, bitangent, normal);
    inputs.tangent = graph_direction(tangent, float3(1, 0, 0));
    inputs.bitangent = graph_direction(bitangent, float3(0, 1, 0));
    inputs.normal = graph_direction(normal, float3(0, 0, 1));
    inputs.normal.object = TransformWorldToObjectNormal(normal);
    // Until Unity 2021.2 it had the length of the way to the camera.
    float3 to_camera = GRAPH_UNITY < 202120 ? _WorldSpaceCameraPos - position : GetWorldSpaceNormalizeViewDir(position);
    inputs.to_camera = graph_direction(to_camera, mul(inputs.basis, to_camera));
    inputs.screen = ComputeScreenPos(TransformWorldToHClip(position), _ProjectionParams.x);
    inputs.is_front = 1;
    return inputs;
}

GraphInputs BuildVertexDescriptionInputs(Attributes v) {
    float3 bitangent = normalize(CreateTangentToWorld(v.normalOS, v.tangentOS.xyz, v.tangentOS.w > 0 ? 1 : -1)[1]);
    GraphInputs inputs = graph_inputs(TransformObjectToWorld(v.positionOS), TransformObjectToWorldNormal(v.normalOS),
        TransformObjectToWorldDir(v.tangentOS.xyz), TransformObjectToWorldDir(bitangent));
    inputs.position.object = v.positionOS;
    inputs.normal.object = v.normalOS;
    inputs.tangent.object = v.tangentOS.xyz;
    inputs.bitangent.object = bitangent;
    inputs.uv0 = v.uv0; inputs.uv1 = v.uv1; inputs.uv2 = v.uv2; inputs.uv3 = v.uv3;
    inputs.color = v.color;
    inputs.vertex_id = v.vertexID;
    return inputs;
}

GraphInputs BuildSurfaceDescriptionInputs(Varyings i) {
#if SHADERPASS == SHADERPASS_DRAWPROCEDURAL
    // A pass over the screen sees the surface that was drawn at each pixel.
    float2 uv = i.texCoord0.xy;
    float4 seen = mul(UNITY_MATRIX_I_VP, float4((uv * 2 - 1) * float2(1, _ProjectionParams.x), SampleSceneDepth(uv), 1));
    GraphInputs inputs = graph_inputs(seen.xyz / seen.w, SampleSceneNormals(uv), float3(0, 1, 0), 0);
    inputs.screen = float4(uv, 0, 1);
#else
    float3x3 basis = BuildTangentToWorld(i.tangentWS, i.normalWS);
    GraphInputs inputs = graph_inputs(i.positionWS, basis[2], basis[0], basis[1]);
#endif
    inputs.uv0 = i.texCoord0; inputs.uv1 = i.texCoord1; inputs.uv2 = i.texCoord2; inputs.uv3 = i.texCoord3;
    inputs.color = i.color;
    inputs.custom = i.custom;
#ifdef GRAPH_HAS_FACE
    inputs.is_front = i.cullFace;
#endif
    return inputs;
}

void CustomInterpolatorPassThroughFunc(inout Varyings o, VertexDescription moved) { o.custom = moved.custom; }

// A colour that was picked in sRGB, or one that is kept in linear light, in the project's colour space.
float4 graph_from_srgb(float4 color) { return IsGammaSpace() ? color : SRGBToLinear(color); }
float4 graph_from_linear(float4 color) { return IsGammaSpace() ? LinearToSRGB(color) : color; }

// What the blocks give that a graph lacks.
VertexDescription graph_plain_vertex(GraphInputs inputs) {
    VertexDescription plain = { inputs.position.object, inputs.normal.object, inputs.tangent.object, (GraphInterpolators)0 };
    return plain;
}
SurfaceDescription graph_plain_surface(GraphInputs inputs) {
    SurfaceDescription plain = (SurfaceDescription)0;
    plain.BaseColor = plain.Specular = graph_from_srgb(0.5).rgb;
    plain.SpriteColor = plain.Alpha = plain.Occlusion = plain.CoatSmoothness = 1;
    plain.AlphaClipThreshold = plain.Smoothness = 0.5;
    return plain;
}

void graph_clip(SurfaceDescription surface) {
#ifdef _ALPHATEST_ON
    clip(surface.Alpha - surface.AlphaClipThreshold);
#endif
}
