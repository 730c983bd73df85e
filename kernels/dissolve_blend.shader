// Alpha-blended, and transparent where the mask is above _AlphaFactor, so 1 is whole. It draws back faces only.
Shader "Ablate/DissolveBlend"
{
    Properties
    {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Albedo", 2D) = "white" {}
        _Mask ("Mask (red)", 2D) = "white" {}
        _AlphaFactor ("Amount shown", Float) = 0
    }
    SubShader
    {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" }
        Pass
        {
            Cull Front
            ZWrite Off
            Blend SrcAlpha OneMinusSrcAlpha

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #include "UnityCG.cginc"

            sampler2D _MainTex, _Mask;
            float4 _Color, _MainTex_ST, _Mask_ST;
            float _AlphaFactor;

            struct Varyings
            {
                float4 position : SV_POSITION;
                float2 albedoUV : TEXCOORD0;
                float2 maskUV : TEXCOORD1;
            };

            Varyings vert(appdata_base v)
            {
                Varyings o;
                o.position = UnityObjectToClipPos(v.vertex);
                o.albedoUV = TRANSFORM_TEX(v.texcoord, _MainTex);
                o.maskUV = TRANSFORM_TEX(v.texcoord, _Mask);
                return o;
            }

            float4 frag(Varyings i) : SV_Target
            {
                float shown = step(tex2D(_Mask, i.maskUV).r, _AlphaFactor);
                float4 color = _Color * tex2D(_MainTex, i.albedoUV);
                return float4(color.rgb, color.a * shown);
            }
            ENDCG
        }
    }
}
