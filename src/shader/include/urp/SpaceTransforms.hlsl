// Positions, directions and normals, from one space to another.

#define UNITY_SPACE_TRANSFORMS_INCLUDED
#include "urp/Common.hlsl"

float4x4 GetObjectToWorldMatrix() { return unity_ObjectToWorld; }
float4x4 GetWorldToObjectMatrix() { return unity_WorldToObject; }
float4x4 GetWorldToViewMatrix() { return unity_MatrixV; }
float4x4 GetViewToWorldMatrix() { return unity_MatrixInvV; }
float4x4 GetWorldToHClipMatrix() { return unity_MatrixVP; }
float4x4 GetViewToHClipMatrix() { return glstate_matrix_projection; }
float GetOddNegativeScale() { return unity_WorldTransformParams.w; }
float3 GetAbsolutePositionWS(float3 position) { return position; }
float3 GetCameraRelativePositionWS(float3 position) { return position; }

float3 TransformObjectToWorld(float3 position) { return mul(unity_ObjectToWorld, float4(position, 1)).xyz; }
float3 TransformWorldToObject(float3 position) { return mul(unity_WorldToObject, float4(position, 1)).xyz; }
float3 TransformWorldToView(float3 position) { return mul(unity_MatrixV, float4(position, 1)).xyz; }
float3 TransformViewToWorld(float3 position) { return mul(unity_MatrixInvV, float4(position, 1)).xyz; }
float4 TransformWorldToHClip(float3 position) { return mul(unity_MatrixVP, float4(position, 1)); }
float4 TransformWViewToHClip(float3 position) { return mul(glstate_matrix_projection, float4(position, 1)); }
float4 TransformObjectToHClip(float3 position) { return TransformWorldToHClip(TransformObjectToWorld(position)); }

// A function that turns a direction by a matrix, and whether it normalises unless told otherwise.
#define ABLATE_TURN(name, product, normalises) \
    float3 name(float3 v, bool unit = normalises) { v = product; return unit ? SafeNormalize(v) : v; }
ABLATE_TURN(TransformObjectToWorldDir, mul((float3x3)unity_ObjectToWorld, v), true)
ABLATE_TURN(TransformWorldToObjectDir, mul((float3x3)unity_WorldToObject, v), true)
ABLATE_TURN(TransformObjectToWorldNormal, mul(v, (float3x3)unity_WorldToObject), true)
ABLATE_TURN(TransformWorldToObjectNormal, mul(v, (float3x3)unity_ObjectToWorld), true)
ABLATE_TURN(TransformWorldToViewDir, mul((float3x3)unity_MatrixV, v), false)
ABLATE_TURN(TransformWorldToViewNormal, mul((float3x3)unity_MatrixV, v), false)
ABLATE_TURN(TransformViewToWorldDir, mul((float3x3)unity_MatrixInvV, v), false)
ABLATE_TURN(TransformViewToWorldNormal, mul((float3x3)unity_MatrixInvV, v), false)
ABLATE_TURN(TransformWorldToHClipDir, mul((float3x3)unity_MatrixVP, v), false)

float3x3 CreateTangentToWorld(float3 normal, float3 tangent, float handedness) {
    return float3x3(tangent, cross(normal, tangent) * handedness * GetOddNegativeScale(), normal);
}
float3 TransformTangentToWorld(float3 v, float3x3 basis, bool unit = false) {
    return unit ? SafeNormalize(mul(v, basis)) : mul(v, basis);
}
// By the inverse, as an interpolated basis is not orthonormal.
float3 TransformWorldToTangent(float3 v, float3x3 basis, bool unit = true) {
    float3x3 cofactors = { cross(basis[1], basis[2]), cross(basis[2], basis[0]), cross(basis[0], basis[1]) };
    v = mul(cofactors, v) / determinant(basis);
    return unit ? SafeNormalize(v) : v;
}
float3 TransformTangentToObject(float3 v, float3x3 basis) { return TransformWorldToObjectNormal(mul(v, basis)); }
float3 TransformObjectToTangent(float3 v, float3x3 basis) {
    return TransformWorldToTangent(TransformObjectToWorldNormal(v, false), basis);
}
// The frame at a pixel, from a tangent whose w already allows for a mirrored object.
half3x3 ablate_tangent_frame(half3 normal, half4 tangent) {
    return half3x3(tangent.xyz, tangent.w * cross(normal, tangent.xyz), normal);
}
