// The lit shaders from before Standard, and their plainer forms for phones.
Shader "$NAME" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)  // for not Mobile
        _MainTex ("Albedo, and gloss or opacity", 2D) = "white" {}
        _SpecColor ("Colour of highlights", Color) = (0.5, 0.5, 0.5, 1)  // for Specular, not Mobile
        _Shininess ("Sharpness of highlights", Range(0.01, 1)) = 0.078125  // for Specular
        _BumpMap ("Normals", 2D) = "bump" {}  // for Bumped, Parallax
        _ParallaxMap ("Heights, in alpha", 2D) = "black" {}  // for Parallax
        _Parallax ("Scale of the heights", Range(0.005, 0.08)) = 0.02  // for Parallax
        _Detail ("Detail of the albedo", 2D) = "gray" {}  // for Detail
        _DecalTex ("Decal", 2D) = "black" {}  // for Decal
        _Illum ("Glow, in alpha", 2D) = "white" {}  // for Illumin
        _Cube ("What is reflected", Cube) = "" {}  // for Reflective
        _ReflectColor ("Tint of the reflection", Color) = (1, 1, 1, 0.5)  // for Reflective
        _Cutoff ("Least alpha that is drawn", Range(0, 1)) = 0.5  // for Cutout
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }  // for not Transparent
        Tags { "RenderType" = "Transparent" "Queue" = "Transparent" }  // for Transparent, not Cutout
        Tags { "RenderType" = "TransparentCutout" "Queue" = "AlphaTest" }  // for Cutout
        CGPROGRAM
        #pragma surface surface Lambert  // for not Specular, not Transparent, not Mobile
        #pragma surface surface Lambert alpha:fade  // for Transparent, not Cutout, not Specular
        #pragma surface surface Lambert alphatest:_Cutoff  // for Cutout, not Specular
        #pragma surface surface Lambert noforwardadd  // for Mobile, not Specular
        #pragma surface surface BlinnPhong  // for Specular, not Transparent, not Mobile
        #pragma surface surface BlinnPhong alpha:fade  // for Transparent, not Cutout, not Diffuse
        #pragma surface surface BlinnPhong alphatest:_Cutoff  // for Cutout, not Diffuse
        #pragma surface surface Halfway noforwardadd halfasview  // for Mobile/Bumped Specular$
        #pragma surface surface Halfway noforwardadd halfasview novertexlights  // for Directional
        #pragma target 3.0  // for Bumped Specular, Parallax, not Mobile

        sampler2D _MainTex, _BumpMap, _ParallaxMap, _Detail, _DecalTex, _Illum;
        samplerCUBE _Cube;
        float4 _Color, _ReflectColor;
        float _Shininess, _Parallax;

        // Blinn and Phong's model with white highlights, and the halfway vector from the vertex stage.
        float4 LightingHalfway(SurfaceOutput s, float3 light, float3 halfway, float attenuation) {
            float highlight = s.Gloss * pow(max(dot(s.Normal, halfway), 0), 128 * s.Specular);
            return float4((s.Albedo * max(dot(s.Normal, light), 0) + highlight) * _LightColor0.rgb * attenuation, 1);
        }

        struct Input {
            float2 uv_MainTex;
            float2 uv_BumpMap;  // for Bumped, Parallax, not Mobile
            float2 uv_Detail;  // for Detail
            float2 uv_DecalTex;  // for Decal
            float2 uv_Illum;  // for Illumin
            float3 viewDir;  // for Parallax
            float3 worldRefl;  // for Reflective
            INTERNAL_DATA  // for Reflective/Bumped, Reflective/Parallax
        };

        void surface(Input i, inout SurfaceOutput o) {
            float2 shift = 0;
            shift = ParallaxOffset(tex2D(_ParallaxMap, i.uv_BumpMap).a, _Parallax, i.viewDir);  // for Parallax
            float4 texel = tex2D(_MainTex, i.uv_MainTex + shift), color = texel;
            float4 decal = tex2D(_DecalTex, i.uv_DecalTex);  // for Decal
            color.rgb = lerp(color.rgb, decal.rgb, decal.a);  // for Decal
            color *= _Color;  // for not Mobile
            color.rgb *= tex2D(_Detail, i.uv_Detail).rgb * unity_ColorSpaceDouble.rgb;  // for Detail
            o.Albedo = color.rgb;
            o.Alpha = color.a;
            o.Gloss = texel.a;  // for Specular
            o.Specular = _Shininess;  // for Specular
            o.Normal = UnpackNormal(tex2D(_BumpMap, i.uv_BumpMap + shift));  // for Bumped, Parallax, not Mobile
            o.Normal = UnpackNormal(tex2D(_BumpMap, i.uv_MainTex));  // for Mobile/Bumped
            o.Emission = color.rgb * tex2D(_Illum, i.uv_Illum + shift).a;  // for Illumin
            i.worldRefl = WorldReflectionVector(i, o.Normal);  // for Reflective/Bumped, Reflective/Parallax
            o.Emission = texCUBE(_Cube, i.worldRefl).rgb * texel.a * _ReflectColor.rgb;  // for Reflective
        }
        ENDCG
    }
    Fallback "Legacy Shaders/VertexLit"  // for not Transparent, not Mobile
    Fallback "Legacy Shaders/Transparent/Cutout/VertexLit"  // for Cutout
    Fallback "Mobile/VertexLit"  // for Mobile
}
