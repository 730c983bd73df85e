// A cube map's reflection in a pass of its own, which other shaders borrow, and then light at vertices.
Shader "$NAME" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Albedo, and how much is reflected", 2D) = "white" {}
        _Cube ("What is reflected", Cube) = "" {}
        _ReflectColor ("Tint of the reflection", Color) = (1, 1, 1, 0.5)
        _BumpMap ("Normals", 2D) = "bump" {}  // for Bumped
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        Pass {
            Name "BASE"
            Tags { "LightMode" = "Always" }
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_fog
            #include "UnityStandardUtils.cginc"

            sampler2D _MainTex, _BumpMap;
            samplerCUBE _Cube;
            float4 _MainTex_ST, _BumpMap_ST, _ReflectColor;

            struct Varyings {
                float4 position : SV_POSITION; float2 uv : TEXCOORD0; float3 ray : TEXCOORD1; UNITY_FOG_COORDS(2)
                float3x3 frame : TEXCOORD3;  // for Bumped
            };

            Varyings vert(appdata_tan v) {
                float3 normal = UnityObjectToWorldNormal(v.normal);
                Varyings o;
                o.position = UnityObjectToClipPos(v.vertex);
                o.uv = v.texcoord.xy;
                o.ray = -WorldSpaceViewDir(v.vertex);
                o.ray = reflect(o.ray, normal);  // for not Bumped
                o.frame = CreateTangentToWorldPerVertex(normal, UnityObjectToWorldDir(v.tangent.xyz), v.tangent.w);  // for Bumped
                UNITY_TRANSFER_FOG(o, o.position);
                return o;
            }

            float4 frag(Varyings i) : SV_Target {
                i.ray = reflect(i.ray, mul(UnpackNormal(tex2D(_BumpMap, TRANSFORM_TEX(i.uv, _BumpMap))), i.frame));  // for Bumped
                float4 texel = tex2D(_MainTex, TRANSFORM_TEX(i.uv, _MainTex));
                float4 color = float4(texCUBE(_Cube, i.ray).rgb * _ReflectColor.rgb * texel.a, 1);
                color.rgb += UNITY_LIGHTMODEL_AMBIENT.rgb * texel.rgb;  // for Bumped
                UNITY_APPLY_FOG(i.fogCoord, color);
                return color;
            }
            ENDCG
        }
        Pass {  // for VertexLit
            Tags { "LightMode" = "Vertex" }
            ZWrite Off Blend One One Fog { Color (0, 0, 0, 0) }
            Lighting On
            Material { Diffuse [_Color] Ambient [_Color] }
            SetTexture [_MainTex] { Combine primary * texture Double }
        }
    }
    Fallback "Legacy Shaders/VertexLit"
}
