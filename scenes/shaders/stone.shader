// Stone blocks in fog, under the scene's light and one coloured glow. It needs no UVs.
Shader "Ablate/Scenes/Stone"
{
    Properties
    {
        _Color ("Colour", Color) = (0.36, 0.4, 0.5, 1)
        _Blocks ("Blocks (R)", 2D) = "white" {}
        _FogColor ("Fog", Color) = (0.055, 0.07, 0.12, 1)
        _GlowColor ("Glow", Color) = (0, 0, 0, 1)
        _GlowPlace ("Glow's place and reach", Vector) = (0, 1, 0, 2)
        _Shadow ("Shadow's x, z, radius and darkness", Vector) = (0, 0, 1, 0)
    }
    SubShader
    {
        Pass
        {
            Tags { "LightMode" = "ForwardBase" }
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #include "UnityCG.cginc"

            sampler2D _Blocks;
            float4 _Color, _FogColor, _GlowColor, _GlowPlace, _Shadow;

            struct v2f
            {
                float4 position : SV_POSITION;
                float3 world : TEXCOORD0;
                float3 normal : TEXCOORD1;
                float2 uv : TEXCOORD2;
            };

            v2f vert(appdata_base v)
            {
                v2f o;
                o.position = UnityObjectToClipPos(v.vertex);
                o.world = mul(unity_ObjectToWorld, v.vertex).xyz;
                o.normal = UnityObjectToWorldNormal(v.normal);
                o.uv = (abs(o.normal.y) > 0.5 ? o.world.xz : float2(o.world.x + o.world.z, o.world.y)) / 4;
                return o;
            }

            float4 frag(v2f i) : SV_Target
            {
                float3 toGlow = (_GlowPlace.xyz - i.world) / _GlowPlace.w;
                float falloff = 1 / (1 + dot(toGlow, toGlow));
                float glow = falloff * falloff * saturate(dot(i.normal, toGlow) * 1.5 + 0.4) * 4;
                float3 light = 0.3 + 0.55 * saturate(dot(i.normal, _WorldSpaceLightPos0.xyz)) + _GlowColor.rgb * glow;

                float shadow = 1 - _Shadow.w * (1 - smoothstep(0.2, 1, distance(i.world.xz, _Shadow.xy) / _Shadow.z));
                float3 color = _Color.rgb * (0.35 + 0.65 * tex2D(_Blocks, i.uv).r) * light * shadow;
                float fog = saturate(length(i.world * float3(1, 1.6, 1)) / 15);
                return float4(lerp(color, _FogColor.rgb, fog * (2 - fog)), 1);
            }
            ENDCG
        }
    }
}
