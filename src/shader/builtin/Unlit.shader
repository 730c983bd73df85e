// A texture or a colour, with no light and no shadow.
Shader "$NAME" {
    Properties {
        _Color ("Colour", Color) = (1, 1, 1, 1)  // for Color, GUI
        _MainTex ("Texture", 2D) = "white" {}  // for not Color, not Flare
        _MainTex ("Texture", 2D) = "black" {}  // for Flare
        _Cutoff ("Least alpha that is drawn", Range(0, 1)) = 0.5  // for Cutout
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }  // for Texture, Color, Mobile
        Tags { "RenderType" = "TransparentCutout" "Queue" = "AlphaTest" }  // for Cutout
        Tags { "RenderType" = "Transparent" "Queue" = "Transparent" }  // for Transparent$, GUI, Flare
        Pass {
            ZWrite Off Blend SrcAlpha OneMinusSrcAlpha  // for Transparent$, GUI
            ZWrite Off Blend One One  // for Flare
            ZTest Always Cull Off  // for GUI, Flare
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_fog  // for Unlit
            #include "UnityCG.cginc"

            sampler2D _MainTex;
            float4 _MainTex_ST, _Color;
            float _Cutoff;

            struct Varyings {
                float4 position : SV_POSITION; float4 color : COLOR; float2 uv : TEXCOORD0; UNITY_FOG_COORDS(1)
            };

            Varyings vert(appdata_full v) {
                Varyings o;
                o.position = UnityObjectToClipPos(v.vertex);
                o.color = v.color;
                o.uv = TRANSFORM_TEX(v.texcoord, _MainTex);
                UNITY_TRANSFER_FOG(o, o.position);
                return o;
            }

            float4 frag(Varyings i) : SV_Target {
                float4 color = _Color;  // for Color
                float4 color = tex2D(_MainTex, i.uv);  // for not Color
                color = float4(1, 1, 1, color.a) * i.color * _Color;  // for GUI
                color.rgb *= i.color.rgb;  // for Flare
                color.a = 1;  // for Texture, Color, Mobile
                clip(color.a - _Cutoff);  // for Cutout
                UNITY_APPLY_FOG(i.fogCoord, color);
                return color;
            }
            ENDCG
        }
    }
}
