// The older particle shaders: one for each way of blending.
Shader "$NAME" {
    Properties {
        _TintColor ("Tint, where grey changes nothing", Color) = (0.5, 0.5, 0.5, 0.5)  // for Additive$, Blended$, ~, not Mobile
        _MainTex ("Texture", 2D) = "white" {}
        _InvFade ("Hardness where it meets a surface", Range(0.01, 3)) = 1  // for not Mobile
    }
    SubShader {
        Tags { "RenderType" = "Transparent" "Queue" = "Transparent" "PreviewType" = "Plane" }
        Pass {
            Cull Off ZWrite Off
            ColorMask RGB  // for not Mobile, not /Multiply$
            Blend SrcAlpha One  // for Additive$
            Blend One OneMinusSrcColor  // for Soft
            Blend SrcAlpha OneMinusSrcAlpha  // for Blended$
            Blend One OneMinusSrcAlpha  // for Premultiply, ~
            Blend Zero SrcColor  // for /Multiply$
            Blend DstColor SrcColor  // for Double
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_particles  // for not Mobile
            #pragma multi_compile_fog  // for not Premultiply
            #include "UnityCG.cginc"

            sampler2D _MainTex, _CameraDepthTexture;
            float4 _MainTex_ST, _TintColor;
            float _InvFade;

            struct Varyings {
                float4 position : SV_POSITION; float4 color : COLOR; float2 uv : TEXCOORD0; float4 screen : TEXCOORD1;
                UNITY_FOG_COORDS(2)
            };

            Varyings vert(appdata_full v) {
                Varyings o;
                o.position = UnityObjectToClipPos(v.vertex);
                o.color = v.color;
                o.uv = TRANSFORM_TEX(v.texcoord, _MainTex);
                o.screen = ComputeScreenPos(o.position);
                COMPUTE_EYEDEPTH(o.screen.z);
                UNITY_TRANSFER_FOG(o, o.position);
                return o;
            }

            float4 frag(Varyings i) : SV_Target {
                float4 texel = tex2D(_MainTex, i.uv), tint = i.color;
            #ifdef SOFTPARTICLES_ON
                float gap = LinearEyeDepth(SAMPLE_DEPTH_TEXTURE_PROJ(_CameraDepthTexture, i.screen)) - i.screen.z;
                tint.a *= saturate(_InvFade * gap);  // for not ~
                tint *= saturate(_InvFade * gap);  // for ~
            #endif
                tint *= 2 * _TintColor;  // for Additive$, Blended$, ~, not Mobile
                float4 color = tint * texel;
                color.a = saturate(color.a);  // for Additive$, Blended$
                color.a = tint.a * (1 - texel.a);  // for ~
                color.rgb *= color.a;  // for Soft
                color *= tint.a;  // for Premultiply
                color = lerp(1, color, color.a);  // for /Multiply$
                color = lerp(0.5, color * float4(2, 2, 2, 1), color.a);  // for Double

                // In thick fog it takes the colour that its blending ignores.
                float4 fog = 0;  // for Additive
                float4 fog = 1;  // for /Multiply$
                float4 fog = 0.5;  // for Double
                float4 fog = unity_FogColor;  // for Blended
                UNITY_APPLY_FOG_COLOR(i.fogCoord, color, fog);
                return color;
            }
            ENDCG
        }
    }
}
