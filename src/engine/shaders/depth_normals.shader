// What the built-in pipeline draws `_CameraDepthNormalsTexture` with. It takes the place of an
// object's own shader, so a dissolve's holes are missing there, as they are in Unity.
Shader "Hidden/ablate/Depth and normals" {
    CGINCLUDE
    #pragma vertex place
    #pragma fragment paint
    #include "UnityCG.cginc"

    sampler2D _MainTex;
    float4 _MainTex_ST, _Color;
    float _Cutoff;

    struct Surface {
        float4 position : SV_POSITION;
        float4 normal_and_depth : TEXCOORD0;
        float2 uv : TEXCOORD1;
    };

    Surface place(appdata_base v) {
        Surface surface;
        surface.position = UnityObjectToClipPos(v.vertex);
        surface.normal_and_depth = float4(COMPUTE_VIEW_NORMAL, COMPUTE_DEPTH_01);
        surface.uv = TRANSFORM_TEX(v.texcoord, _MainTex);
        return surface;
    }

    float4 encoded(Surface surface) { return EncodeDepthNormal(surface.normal_and_depth.w, surface.normal_and_depth.xyz); }
    ENDCG
    SubShader {
        Pass {
            Name "Opaque"
            CGPROGRAM
            float4 paint(Surface surface) : SV_Target { return encoded(surface); }
            ENDCG
        }
        Pass {
            Name "TransparentCutout"
            CGPROGRAM
            float4 paint(Surface surface) : SV_Target {
                clip(tex2D(_MainTex, surface.uv).a * _Color.a - _Cutoff);
                return encoded(surface);
            }
            ENDCG
        }
    }
}
