// A surface whose render state comes from properties, and whose keywords each use one feature of render passes.
// A test puts a GrabPass in place of the comment that says so.
Shader "Test/Passes"
{
    Properties
    {
        _MainTex ("", 2D) = "white" {}
        _Color ("", Color) = (1, 1, 1, 1)
        _Cutoff ("", Float) = 0
        _Depth ("Added to the depth", Float) = 0
        _Cull ("", Float) = 0
        _ZTest ("", Float) = 4
        _ZWrite ("", Float) = 1
        _ZClip ("", Float) = 1
        _AlphaToMask ("", Float) = 0
        _DstBlend ("", Float) = 0
        _StencilComp ("", Float) = 8
        _StencilPass ("", Float) = 0
    }
    SubShader
    {
        Tags { "RenderType" = "Opaque" }
        CGINCLUDE
        #include "UnityCG.cginc"
        sampler2D _MainTex, _GrabTexture, _CameraDepthTexture;
        float4 _Color;
        float _Cutoff, _Depth;

        struct Varyings
        {
            float4 position : SV_POSITION;
        #ifdef CENTROID
            centroid
        #endif
            float2 uv : TEXCOORD0;
            float4 screen : TEXCOORD1;
            float4 grab : TEXCOORD2;
        };

        Varyings vert(float4 position : POSITION, float2 uv : TEXCOORD0)
        {
            Varyings o;
            o.position = UnityObjectToClipPos(position);
            o.uv = uv;
            o.screen = ComputeScreenPos(o.position);
            o.grab = ComputeGrabScreenPos(o.position);
            return o;
        }
        ENDCG

        // GrabPass
        Pass
        {
            Cull [_Cull] ZTest [_ZTest] ZWrite [_ZWrite] ZClip [_ZClip] AlphaToMask [_AlphaToMask]
            Blend One [_DstBlend]
            Stencil { Ref 1 Comp [_StencilComp] Pass [_StencilPass] }
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma shader_feature CENTROID
            #pragma shader_feature _ GRAB SCENE_DEPTH UV
            #pragma shader_feature _ DEPTH DEPTH_GREATER DEPTH_LESS

            float4 frag(Varyings i
            #if defined(DEPTH)
                , out float depth : SV_Depth
            #elif defined(DEPTH_GREATER)
                , out float depth : SV_DepthGreaterEqual
            #elif defined(DEPTH_LESS)
                , out float depth : SV_DepthLessEqual
            #endif
            ) : SV_Target
            {
                float4 color = tex2D(_MainTex, i.uv);
                clip(color.r - _Cutoff);
            #if defined(DEPTH) || defined(DEPTH_GREATER) || defined(DEPTH_LESS)
                depth = i.position.z + _Depth * color.g;
            #endif
            #if defined(GRAB)
                color *= tex2Dproj(_GrabTexture, i.grab);
            #elif defined(SCENE_DEPTH)
                color.rgb *= tex2Dproj(_CameraDepthTexture, i.screen).r;
            #elif defined(UV)
                color.rg = i.uv;
            #endif
                return color * _Color;
            }
            ENDCG
        }
        Pass
        {
            Tags { "LightMode" = "ShadowCaster" }
            Cull [_Cull]
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag

            float4 frag(Varyings i) : SV_Target
            {
                clip(tex2D(_MainTex, i.uv).r - _Cutoff);
                return 0;
            }
            ENDCG
        }
    }
}
