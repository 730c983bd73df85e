// URP's sprites. There are no 2D lights, and without any Unity draws a lit sprite as an unlit one.
Shader "$NAME" {
    Properties {
        _MainTex ("Sprite", 2D) = "white" {}
        [HideInInspector] _Color ("", Color) = (1, 1, 1, 1)
        [HideInInspector] _RendererColor ("", Color) = (1, 1, 1, 1)
    }

    HLSLINCLUDE
    #pragma vertex vert
    #pragma fragment frag
    #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"

    sampler2D _MainTex;
    float4 _MainTex_ST, _Color, _RendererColor;

    struct Varyings { float4 position : SV_POSITION; float4 color : COLOR; float2 uv : TEXCOORD0; };

    Varyings vert(float3 position : POSITION, float4 color : COLOR, float2 uv : TEXCOORD0) {
        Varyings o = { TransformObjectToHClip(position), color * _Color * _RendererColor, TRANSFORM_TEX(uv, _MainTex) };
        return o;
    }

    float4 frag(Varyings i) : SV_Target { return tex2D(_MainTex, i.uv) * i.color; }
    ENDHLSL

    SubShader {
        Tags { "RenderType" = "Transparent" "Queue" = "Transparent" "RenderPipeline" = "UniversalPipeline" "PreviewType" = "Plane" }
        Cull Off ZWrite Off Blend SrcAlpha OneMinusSrcAlpha, One OneMinusSrcAlpha
        Pass {
            Tags { "LightMode" = "Universal2D" }
            HLSLPROGRAM
            ENDHLSL
        }
        Pass {
            Tags { "LightMode" = "UniversalForward" }
            HLSLPROGRAM
            ENDHLSL
        }
    }
}
