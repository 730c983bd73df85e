// A soft rim glows, cools through embers to char, and gives way to the surface.
// Whole at _Amount 0 and gone at 1 for any noise; no setting makes a NaN.
Shader "Ablate/Dissolve"
{
    Properties
    {
        _MainTex ("Albedo", 2D) = "white" {}
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _Shading ("Shading", Range(0, 1)) = 0.85

        [Header(Dissolve)]
        _Amount ("Amount", Range(0, 1)) = 0.5
        _NoiseTex ("Noise (sRGB off)", 2D) = "linearGray" {}
        _NoiseChannel ("Noise channel weights", Vector) = (1, 0, 0, 0)
        _Direction ("Direction in object space (xyz), half length (w)", Vector) = (0, 1, 0, 0.5)
        _DirectionWeight ("Direction weight", Range(0, 1)) = 0

        [Header(Edge)]
        _Softness ("Softness", Range(0, 0.25)) = 0.006
        _EdgeWidth ("Width", Range(0, 0.5)) = 0.2
        [HDR] _GlowColor ("Glow", Color) = (4, 1.6, 0.9, 1)
        _EmberColor ("Ember", Color) = (1, 0.24, 0.02, 1)
        _CharColor ("Char", Color) = (0.07, 0.03, 0.03, 0.9)

        [Enum(UnityEngine.Rendering.CullMode)] _Cull ("Cull", Float) = 0
    }

    // The surface and its shadow share these, so that they cut the same holes.
    CGINCLUDE
    #include "UnityCG.cginc"

    // The least width that is divided by. It makes a band far thinner than one step of 8-bit noise.
    #define THINNEST (1.0 / 8192.0)

    sampler2D _MainTex, _NoiseTex;
    float4 _MainTex_ST, _NoiseTex_ST;
    float4 _Color, _NoiseChannel, _Direction, _GlowColor, _EmberColor, _CharColor;
    float _Shading, _Amount, _DirectionWeight, _Softness, _EdgeWidth;
    static float softness = max(_Softness, THINNEST), width = max(_EdgeWidth, THINNEST);

    // 0 where the dissolve starts and 1 where it ends, w either side of the object's origin.
    float alongDirection(float3 position)
    {
        float span = max(length(_Direction.xyz) * _Direction.w * 2, THINNEST);
        return dot(position, _Direction.xyz) / span + 0.5;
    }

    // Discards what has gone, and gives how far behind the front the rest is.
    float cut(float2 noiseUV, float along)
    {
        float noiseValue = dot(tex2D(_NoiseTex, noiseUV), _NoiseChannel);
        float height = lerp(saturate(noiseValue), saturate(along), saturate(_DirectionWeight));

        // The front starts a whole band below the lowest height, and ends on the highest.
        float behind = height - 1 + (1 - _Amount) * (1 + softness + width);
        if (behind <= 0) discard;
        return behind;
    }
    ENDCG

    SubShader
    {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" }
        Cull [_Cull]

        Pass
        {
            Tags { "LightMode" = "ForwardBase" }
            Blend SrcAlpha OneMinusSrcAlpha, One OneMinusSrcAlpha

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma target 3.0

            struct Varyings
            {
                float4 position : SV_POSITION;
                float2 albedoUV : TEXCOORD0;
                float2 noiseUV : TEXCOORD1;
                float along : TEXCOORD2;
                float facing : TEXCOORD3;
            };

            Varyings vert(appdata_base v)
            {
                Varyings o;
                o.position = UnityObjectToClipPos(v.vertex);
                o.albedoUV = TRANSFORM_TEX(v.texcoord, _MainTex);
                o.noiseUV = TRANSFORM_TEX(v.texcoord, _NoiseTex);
                o.along = alongDirection(v.vertex.xyz);

                // The cosine of the angle to the light. A normal goes through the inverse transpose.
                float3 normal = unity_WorldToObject[0].xyz * v.normal.x + unity_WorldToObject[1].xyz * v.normal.y
                    + unity_WorldToObject[2].xyz * v.normal.z;
                o.facing = dot(normal, _WorldSpaceLightPos0.xyz) / max(length(normal), THINNEST * THINNEST);
                return o;
            }

            float ease(float from, float to, float x)
            {
                float t = saturate((x - from) * (1 / (to - from)));
                return t * t * (3 - 2 * t);
            }

            float4 frag(Varyings i, float face : VFACE) : SV_Target
            {
                float behind = cut(i.noiseUV, i.along);
                float cooled = (behind - softness) * (1 / width);

                float4 albedo = tex2D(_MainTex, i.albedoUV) * _Color;
                // Half-Lambert outside; the inside is in shadow.
                float wrapped = i.facing * 0.5 + 0.5;
                float light = face > 0 ? wrapped * wrapped : 0.3 - wrapped * 0.25;
                float3 color = albedo.rgb * lerp(1, light, _Shading);

                color = lerp(color, _CharColor.rgb, _CharColor.a * (1 - ease(0.5, 1, cooled)));
                color = lerp(color, _EmberColor.rgb, _EmberColor.a * (1 - ease(0.125, 0.625, cooled)));
                color += _GlowColor.rgb * (_GlowColor.a * (1 - ease(-0.25, 0.25, cooled)));
                return float4(color, albedo.a * saturate(behind * (1 / softness)));
            }
            ENDCG
        }

        Pass
        {
            Tags { "LightMode" = "ShadowCaster" }

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma target 3.0
            #pragma multi_compile_shadowcaster

            struct Varyings
            {
                V2F_SHADOW_CASTER;
                float2 noiseUV : TEXCOORD1;
                float along : TEXCOORD2;
            };

            Varyings vert(appdata_base v)
            {
                Varyings o;
                TRANSFER_SHADOW_CASTER_NORMALOFFSET(o)
                o.noiseUV = TRANSFORM_TEX(v.texcoord, _NoiseTex);
                o.along = alongDirection(v.vertex.xyz);
                return o;
            }

            float4 frag(Varyings i) : SV_Target
            {
                cut(i.noiseUV, i.along);
                SHADOW_CASTER_FRAGMENT(i)
            }
            ENDCG
        }
    }
}
