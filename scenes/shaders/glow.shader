// Added light, for particles and halos. With the `age` stream, noise eats a particle away as it grows old.
Shader "Ablate/Scenes/Glow"
{
    Properties
    {
        _Color ("Colour", Color) = (1, 1, 1, 1)
        _Noise ("Noise (R)", 2D) = "white" {}
    }
    SubShader
    {
        Tags { "Queue" = "Transparent" }
        Blend One One, Zero One
        ZWrite Off
        Cull Off
        Pass
        {
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #include "UnityCG.cginc"

            sampler2D _Noise;
            float4 _Color;

            struct v2f
            {
                float4 position : SV_POSITION;
                float4 color : COLOR;
                float4 uvAgeRandom : TEXCOORD0;
            };

            v2f vert(float4 vertex : POSITION, float4 color : COLOR, float4 uvAgeRandom : TEXCOORD0)
            {
                v2f o;
                o.position = UnityObjectToClipPos(vertex);
                o.color = color * _Color;
                o.uvAgeRandom = uvAgeRandom;
                return o;
            }

            float4 frag(v2f i) : SV_Target
            {
                float2 fromCentre = i.uvAgeRandom.xy * 2 - 1;
                float disc = saturate(1 - dot(fromCentre, fromCentre));
                float noise = tex2D(_Noise, i.uvAgeRandom.xy * 0.3 + i.uvAgeRandom.w * float2(7, 3)).r;
                float left = saturate((noise - i.uvAgeRandom.z * 0.8) * 5);
                return i.color * (i.color.a * disc * disc * left);
            }
            ENDCG
        }
    }
}
