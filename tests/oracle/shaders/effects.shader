// Small effects that between them use every part of the IR. A keyword picks one.
Shader "Tests/Effects" {
    Properties {
        _MainTex ("Albedo", 2D) = "white" {}
        _Noise ("Noise", 2D) = "white" {}
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _Amount ("Amount", Range(0, 1)) = 0.4
        _Scale ("Scale", Float) = 6
        _Factor ("Offset factor", Float) = 0
        _Units ("Offset units", Float) = 0
    }
    SubShader {
        Pass {
            Cull Off
            Offset [_Factor], [_Units]

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma target 5.0
            #pragma multi_compile DISTORT WAVES POLAR FACETS SCREEN MARCH BITS LEVELS WOBBLE HALF HASH SCATTER ENDLESS
            #include "UnityCG.cginc"

            sampler2D _MainTex, _Noise;
            float4 _Color;
            float _Amount, _Scale;

            struct v2f {
                float4 pos : SV_POSITION;
                float2 uv : TEXCOORD0;
                float3 world : TEXCOORD1;
                float3 normal : TEXCOORD2;
                nointerpolation float2 corner : TEXCOORD3;
                noperspective float2 affine : TEXCOORD4;
            };

            float hash(float2 p) {
                return frac(sin(dot(p, float2(12.9898, 78.233))) * 43758.5453);
            }

            v2f vert(appdata_base v) {
                #if defined(WOBBLE)
                v.vertex.xyz += v.normal * 0.05 * sin(v.vertex.y * _Scale + _Time.y);
                v.vertex.xyz += v.normal * 0.02 * tex2Dlod(_Noise, float4(v.texcoord.xy, 0, 1)).r;
                #elif defined(SCATTER)
                v.vertex.xyz += v.normal * hash(v.texcoord.xy + 1);
                #endif
                v2f o;
                o.pos = UnityObjectToClipPos(v.vertex);
                o.uv = o.corner = o.affine = v.texcoord.xy;
                o.world = mul(unity_ObjectToWorld, v.vertex).xyz;
                o.normal = UnityObjectToWorldNormal(v.normal);
                return o;
            }

            float4 frag(v2f i, bool front : SV_IsFrontFace) : SV_Target {
                float4 color = tex2D(_MainTex, i.uv);
                float noise = tex2D(_Noise, i.uv).r;
                #if defined(DISTORT)
                color = tex2D(_MainTex, i.uv + (noise - 0.5) * 0.1);
                clip(color.g - _Amount);
                #elif defined(WAVES)
                float height = 0.5 + 0.25 * (sin(i.world.x * _Scale) + cos(i.world.y * _Scale + _Time.y));
                clip(height - _Amount);
                color = lerp(4, color, smoothstep(0, 0.1, height - _Amount));
                #elif defined(POLAR)
                float2 d = i.uv - 0.5;
                color = float4(atan2(d.y, d.x) / 6.3 + 0.5, exp(-length(d) * _Scale), pow(noise, 2.2), sqrt(noise));
                #elif defined(FACETS)
                float3 facet = normalize(cross(ddy(i.world), ddx(i.world)));
                color = float4(abs(facet) * (front ? 1 : 0.5), 20 * (abs(ddx_fine(i.uv.x)) + abs(ddy_fine(i.uv.y))));
                #elif defined(SCREEN)
                clip(frac(dot(floor(i.pos.xy), float2(0.25, 0.5))) + 0.2 - _Amount);
                color = float4(i.corner.x, i.affine.y, i.pos.z, 1 / i.pos.w);
                #elif defined(MARCH)
                float depth = 0;
                [loop] for (int turn = 0; turn < _Scale; turn++) {
                    if (depth > noise) break;
                    depth += 0.11;
                    clip(0.7 - depth);
                }
                color.rgb *= depth;
                #elif defined(BITS)
                uint2 cell = (uint2)abs(i.uv * _Scale + 0.3);
                uint bits = (cell.x * 1597334677u) ^ (cell.y * 3812015801u);
                bits = (bits ^ (bits >> 15)) * 2246822519u;
                color = float4(bits / 4294967296.0, (bits & 255u) / 255.0, (bits % 7u) / 7.0, 1);
                #elif defined(LEVELS)
                color.r = tex2Dlod(_MainTex, float4(i.uv, 0, _Scale * 0.3)).r;
                color.g = tex2Dbias(_MainTex, float4(i.uv, 0, _Amount * 4 - 1)).g;
                color.b = tex2Dgrad(_MainTex, i.uv, ddx(i.uv) * 2, ddy(i.uv) * 2).b;
                #elif defined(HALF)
                half stripes = i.uv.x * 2 + 8;
                color = float4(frac(stripes).xxx, 1);
                #elif defined(HASH)
                noise = hash(i.uv);
                clip(noise - _Amount);
                #elif defined(ENDLESS)
                while (noise > -1) noise = noise * 0.5 + 0.1;
                color.r = noise;
                #endif
                return color * _Color;
            }
            ENDCG
        }
    }
}
