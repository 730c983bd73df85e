// Images and text on a Canvas, under its stencil masks and its clipping rectangle.
Shader "$NAME" {
    Properties {
        [PerRendererData] _MainTex ("Image", 2D) = "white" {}
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _Stencil ("Stencil reference", Float) = 0
        _StencilComp ("Stencil test", Float) = 8
        _StencilOp ("What a pass does to the stencil", Float) = 0
        _StencilReadMask ("Stencil bits read", Float) = 255
        _StencilWriteMask ("Stencil bits written", Float) = 255
        _ColorMask ("Channels written", Float) = 15
        [Toggle(UNITY_UI_ALPHACLIP)] _UseUIAlphaClip ("Discard what is clear", Float) = 0
    }
    SubShader {
        Tags { "RenderType" = "Transparent" "Queue" = "Transparent" "PreviewType" = "Plane" }
        Pass {
            Name "Default"
            Cull Off ZWrite Off ZTest [unity_GUIZTestMode] Blend One OneMinusSrcAlpha ColorMask [_ColorMask]
            Stencil { Ref [_Stencil] Comp [_StencilComp] Pass [_StencilOp] ReadMask [_StencilReadMask] WriteMask [_StencilWriteMask] }
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_local _ UNITY_UI_CLIP_RECT
            #pragma multi_compile_local _ UNITY_UI_ALPHACLIP
            #include "UnityCG.cginc"

            sampler2D _MainTex;
            float4 _MainTex_ST, _Color, _TextureSampleAdd, _ClipRect;
            float _UIMaskSoftnessX, _UIMaskSoftnessY;

            struct Varyings {
                float4 position : SV_POSITION; float4 color : COLOR; float2 uv : TEXCOORD0; float3 place : TEXCOORD1;
            };

            Varyings vert(appdata_full v) {
                float4 position = UnityObjectToClipPos(v.vertex);
                Varyings o = { position, v.color * _Color, TRANSFORM_TEX(v.texcoord, _MainTex), v.vertex.xy,
                    position.w };
                return o;
            }

            // 1 inside the rectangle, falling to 0 at its sides over a pixel and its softness.
            float inside(float3 place) {
                float2 pixel = place.z / abs(mul((float2x2)UNITY_MATRIX_P, _ScreenParams.xy));
                float2 margin = min(place.xy - _ClipRect.xy, _ClipRect.zw - place.xy);
                float2 fade = saturate(2 * margin / (float2(_UIMaskSoftnessX, _UIMaskSoftnessY) + 4 * pixel));
                return fade.x * fade.y;
            }

            float4 frag(Varyings i) : SV_Target {
                i.color.a = round(i.color.a * 255) / 255;
                float4 color = (tex2D(_MainTex, i.uv) + _TextureSampleAdd) * i.color;
            #ifdef UNITY_UI_CLIP_RECT
                color.a *= inside(i.place);
            #endif
            #ifdef UNITY_UI_ALPHACLIP
                clip(color.a - 0.001);
            #endif
                return float4(color.rgb * color.a, color.a);
            }
            ENDCG
        }
    }
}
