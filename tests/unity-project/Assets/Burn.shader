Shader "Sample/Burn" {
    Properties {
        _Color ("Colour", Color) = (1, 1, 1, 1)
        _Amount ("Amount", Range(0, 1)) = 0
    }
    SubShader {
        Tags { "Queue" = "AlphaTest" }
        Pass {
            Cull Off
            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment frag
            #include "UnityCG.cginc"
            float4 _Color;
            float _Amount;
            float4 frag(v2f_img i) : SV_Target {
                float left = 0.5 + 0.49 * sin(i.uv.x * 19) * sin(i.uv.y * 13) - _Amount;
                clip(left);
                return left < 0.05 * sign(_Amount) ? float4(1, 0.4, 0, 1) : _Color;
            }
            ENDCG
        }
    }
}
