// Fixed-function lighting. Most other shaders fall back on these for a shadow caster.
Shader "$NAME" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)  // for Legacy, not Particles
        _MainTex ("Albedo and opacity", 2D) = "white" {}
        _SpecColor ("Colour of highlights", Color) = (1, 1, 1, 1)  // for Legacy, not Particles
        _Shininess ("Sharpness of highlights", Range(0.01, 1)) = 0.7  // for Legacy, not Particles
        _Emission ("Emitted colour", Color) = (0, 0, 0, 0)  // for Legacy, not Particles, not Illumin
        _EmisColor ("Emitted colour", Color) = (0.2, 0.2, 0.2, 0)  // for Particles
        _Illum ("Glow, in alpha", 2D) = "white" {}  // for Illumin
        _Cutoff ("Greatest alpha that is not drawn", Range(0, 1)) = 0.5  // for Cutout
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }  // for not Transparent, not Particles
        Tags { "RenderType" = "Transparent" "Queue" = "Transparent" }  // for Transparent, Particles, not Cutout
        Tags { "RenderType" = "TransparentCutout" "Queue" = "AlphaTest" }  // for Cutout
        Pass {
            Name "BASE"  // for Illumin
            Tags { "LightMode" = "Vertex" }
            ZWrite Off Blend SrcAlpha OneMinusSrcAlpha  // for Transparent, Particles, not Cutout
            ColorMask RGB  // for Transparent, Particles, not Mobile
            AlphaTest Greater [_Cutoff] AlphaToMask On  // for Cutout
            Cull Off ColorMaterial AmbientAndDiffuse  // for Particles
            Lighting On
            SeparateSpecular On  // for Legacy, not Particles
            Material {
                Diffuse [_Color] Specular [_SpecColor] Shininess [_Shininess]  // for Legacy, not Particles
                Ambient [_Color] Emission [_Emission]  // for Legacy, not Particles, not Illumin
                Diffuse (1, 1, 1, 1) Ambient (1, 1, 1, 1)  // for Mobile/VertexLit
                Emission [_EmisColor]  // for Particles
            }
            SetTexture [_Illum] { ConstantColor [_Color] Combine constant lerp(texture) primary }  // for Illumin
            SetTexture [_MainTex] {
                ConstantColor (1, 1, 1, 1)
                Combine primary * texture Double, constant  // for Shaders/VertexLit, Mobile/VertexLit
                Combine primary * texture Double, primary * texture  // for Transparent
                Combine previous * texture, constant  // for Illumin
                Combine primary * texture  // for Particles
            }
        }
        Pass {  // for not Transparent/VertexLit, not Particles
            Name "ShadowCaster"  // for not Cutout
            Name "Caster"  // for Cutout
            Tags { "LightMode" = "ShadowCaster" }
            Cull Off  // for Mobile
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_shadowcaster
            #include "UnityCG.cginc"

            sampler2D _MainTex;
            float4 _MainTex_ST, _Color;
            float _Cutoff;

            struct Varyings { V2F_SHADOW_CASTER; float2 uv : TEXCOORD1; };

            Varyings vert(appdata_base v) {
                Varyings o;
                TRANSFER_SHADOW_CASTER_NORMALOFFSET(o)
                o.uv = TRANSFORM_TEX(v.texcoord, _MainTex);
                return o;
            }

            float4 frag(Varyings i) : SV_Target {
                clip(tex2D(_MainTex, i.uv).a * _Color.a - _Cutoff);  // for Cutout
                SHADOW_CASTER_FRAGMENT(i)
            }
            ENDCG
        }
    }
}
