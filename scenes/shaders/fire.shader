// Burning ground: two layers of noise flow across each other, and glow where they agree.
Shader "Ablate/Scenes/Fire"
{
    Properties
    {
        _Noise ("Noise (R)", 2D) = "gray" {}
        _Speed ("Speed", Float) = 0.12
        _Coal ("Coal", Color) = (0.2, 0.015, 0.02, 1)
        _Flame ("Flame", Color) = (1, 0.3, 0.02, 1)
        _Core ("Core", Color) = (1, 0.92, 0.45, 1)
    }
    SubShader
    {
        // After the crack's groove, which it must cover.
        Tags { "Queue" = "AlphaTest+3" }
        Blend SrcAlpha OneMinusSrcAlpha, Zero One
        ZWrite Off
        Pass
        {
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #include "UnityCG.cginc"

            sampler2D _Noise;
            float _Speed;
            float4 _Coal, _Flame, _Core;

            struct v2f
            {
                float4 position : SV_POSITION;
                float2 uv : TEXCOORD0;
                float2 ground : TEXCOORD1;
            };

            v2f vert(appdata_base v)
            {
                v2f o;
                o.position = UnityObjectToClipPos(v.vertex);
                o.uv = v.texcoord.xy;
                o.ground = mul(unity_ObjectToWorld, v.vertex).xz * 0.25;
                return o;
            }

            float4 frag(v2f i) : SV_Target
            {
                float flow = _Time.y * _Speed;
                float first = tex2D(_Noise, i.ground + float2(0, flow)).r;
                float second = tex2D(_Noise, i.ground * 1.7 + float2(flow * 0.6, 0.37)).r;
                float heat = 1 - abs(first - second) * 1.9;
                float3 color = lerp(_Coal.rgb, _Flame.rgb, smoothstep(0, 0.75, heat));
                color = lerp(color, _Core.rgb, smoothstep(0.7, 1, heat));
                // It fades out far from the opening, so that its end is never seen.
                return float4(color, smoothstep(1, 0.3, i.uv.y) * smoothstep(0.5, 0.35, abs(i.uv.x - 0.5)));
            }
            ENDCG
        }
    }
}
