// URP's shaders for meshes. Simple Lit is Blinn and Phong's model, and Complex Lit is Lit under a clear coat.
Shader "$NAME" {
    Properties {
        [MainTexture] _BaseMap ("Albedo and opacity", 2D) = "white" {}
        [MainColor] _BaseColor ("Tint", Color) = (1, 1, 1, 1)
        _Cutoff ("Least alpha that is drawn", Range(0, 1)) = 0.5
        _Smoothness ("Smoothness", Range(0, 1)) = 0.5  // for /Lit, Complex
        _Metallic ("Metalness", Range(0, 1)) = 0  // for /Lit, Complex
        _MetallicGlossMap ("Metalness and smoothness", 2D) = "white" {}  // for /Lit, Complex
        _SpecColor ("Reflectance", Color) = (0.2, 0.2, 0.2, 1)  // for /Lit, Complex
        _SpecColor ("Colour and smoothness of highlights", Color) = (0.5, 0.5, 0.5, 0.5)  // for Simple
        _SpecGlossMap ("Reflectance and smoothness", 2D) = "white" {}  // for Lit
        [ToggleOff] _SpecularHighlights ("Highlights", Float) = 1  // for /Lit, Complex
        [ToggleOff] _EnvironmentReflections ("Reflections", Float) = 1  // for /Lit, Complex
        [Normal] _BumpMap ("Normals", 2D) = "bump" {}  // for Lit
        _BumpScale ("Strength of the normals", Float) = 1  // for /Lit, Complex
        _ParallaxMap ("Heights", 2D) = "black" {}  // for /Lit, Complex
        _Parallax ("Scale of the heights", Range(0.005, 0.08)) = 0.005  // for /Lit, Complex
        _OcclusionMap ("Occlusion", 2D) = "white" {}  // for /Lit, Complex
        _OcclusionStrength ("Strength of the occlusion", Range(0, 1)) = 1  // for /Lit, Complex
        [HDR] _EmissionColor ("Emitted colour", Color) = (0, 0, 0, 1)  // for Lit
        _EmissionMap ("Emission", 2D) = "white" {}  // for Lit
        _DetailMask ("Where there is detail", 2D) = "white" {}  // for /Lit, Complex
        _DetailAlbedoMap ("Detail of the albedo", 2D) = "linearGrey" {}  // for /Lit, Complex
        _DetailAlbedoMapScale ("Strength of that detail", Range(0, 2)) = 1  // for /Lit, Complex
        [Normal] _DetailNormalMap ("Detail of the normals", 2D) = "bump" {}  // for /Lit, Complex
        _DetailNormalMapScale ("Strength of that detail", Range(0, 2)) = 1  // for /Lit, Complex
        _ClearCoatMap ("Amount and smoothness of the coat", 2D) = "white" {}  // for Complex
        _ClearCoatMask ("Amount of the coat", Range(0, 1)) = 0  // for Complex
        _ClearCoatSmoothness ("Smoothness of the coat", Range(0, 1)) = 1  // for Complex
        [HideInInspector] _Surface ("", Float) = 0
        [HideInInspector] _Cull ("", Float) = 2
        [HideInInspector] _SrcBlend ("", Float) = 1
        [HideInInspector] _DstBlend ("", Float) = 0
        [HideInInspector] _SrcBlendAlpha ("", Float) = 1
        [HideInInspector] _DstBlendAlpha ("", Float) = 0
        [HideInInspector] _ZWrite ("", Float) = 1
    }

    HLSLINCLUDE
    #pragma target 4.5
    #pragma shader_feature_local _SURFACE_TYPE_TRANSPARENT
    #pragma shader_feature_local _ALPHATEST_ON
    #pragma shader_feature_local _ _ALPHAPREMULTIPLY_ON _ALPHAMODULATE_ON
    #pragma shader_feature_local _NORMALMAP  // for Lit
    #pragma shader_feature_local _EMISSION  // for Lit
    #pragma shader_feature_local _RECEIVE_SHADOWS_OFF  // for Lit
    #pragma shader_feature_local _ _SPECGLOSSMAP _SPECULAR_COLOR  // for Simple
    #pragma shader_feature_local _GLOSSINESS_FROM_BASE_ALPHA  // for Simple
    #pragma shader_feature_local _SPECULAR_SETUP  // for /Lit, Complex
    #pragma shader_feature_local _METALLICSPECGLOSSMAP  // for /Lit, Complex
    #pragma shader_feature_local _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A  // for /Lit, Complex
    #pragma shader_feature_local _PARALLAXMAP  // for /Lit, Complex
    #pragma shader_feature_local _OCCLUSIONMAP  // for /Lit, Complex
    #pragma shader_feature_local _ _DETAIL_MULX2 _DETAIL_SCALED  // for /Lit, Complex
    #pragma shader_feature_local _SPECULARHIGHLIGHTS_OFF  // for /Lit, Complex
    #pragma shader_feature_local _ENVIRONMENTREFLECTIONS_OFF  // for /Lit, Complex
    #pragma shader_feature_local _ _CLEARCOAT _CLEARCOATMAP  // for Complex
    #include "Packages/com.unity.render-pipelines.universal/Shaders/LitInput.hlsl"  // for /Lit, Complex
    #include "Packages/com.unity.render-pipelines.universal/Shaders/SimpleLitInput.hlsl"  // for Simple
    #include "Packages/com.unity.render-pipelines.universal/Shaders/UnlitInput.hlsl"  // for Unlit
    ENDHLSL

    SubShader {
        Tags { "RenderType" = "Opaque" "RenderPipeline" = "UniversalPipeline" }
        Cull [_Cull]
        Pass {
            Name "ForwardLit"  // for Lit
            Name "Unlit"  // for Unlit
            Tags { "LightMode" = "UniversalForward" }  // for /Lit, Simple
            Tags { "LightMode" = "UniversalForwardOnly" }  // for Complex
            Blend [_SrcBlend] [_DstBlend], [_SrcBlendAlpha] [_DstBlendAlpha]
            ZWrite [_ZWrite]
            HLSLPROGRAM
            #pragma multi_compile_fog
            #pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE  // for Lit
            #pragma multi_compile _ _ADDITIONAL_LIGHTS_VERTEX _ADDITIONAL_LIGHTS  // for Lit
            #pragma multi_compile _ _ADDITIONAL_LIGHT_SHADOWS  // for Lit
            #pragma multi_compile _ _SHADOWS_SOFT  // for Lit
            #pragma vertex LitPassVertex  // for /Lit, Complex
            #pragma fragment LitPassFragment  // for /Lit, Complex
            #include "Packages/com.unity.render-pipelines.universal/Shaders/LitForwardPass.hlsl"  // for /Lit, Complex
            #pragma vertex LitPassVertexSimple  // for Simple
            #pragma fragment LitPassFragmentSimple  // for Simple
            #include "Packages/com.unity.render-pipelines.universal/Shaders/SimpleLitForwardPass.hlsl"  // for Simple
            #pragma vertex UnlitPassVertex  // for Unlit
            #pragma fragment UnlitPassFragment  // for Unlit
            #include "Packages/com.unity.render-pipelines.universal/Shaders/UnlitForwardPass.hlsl"  // for Unlit
            ENDHLSL
        }
        Pass {  // for Lit
            Name "ShadowCaster"
            Tags { "LightMode" = "ShadowCaster" }
            ColorMask 0
            HLSLPROGRAM
            #pragma vertex ShadowPassVertex
            #pragma fragment ShadowPassFragment
            #pragma multi_compile _ _CASTING_PUNCTUAL_LIGHT_SHADOW
            #include "Packages/com.unity.render-pipelines.universal/Shaders/ShadowCasterPass.hlsl"
            ENDHLSL
        }
        Pass {
            Name "DepthOnly"
            Tags { "LightMode" = "DepthOnly" }
            ColorMask 0
            HLSLPROGRAM
            #pragma vertex DepthOnlyVertex
            #pragma fragment DepthOnlyFragment
            #include "Packages/com.unity.render-pipelines.universal/Shaders/DepthOnlyPass.hlsl"
            ENDHLSL
        }
        Pass {
            Name "DepthNormals" Tags { "LightMode" = "DepthNormals" }  // for /Lit, Simple
            Name "DepthNormalsOnly" Tags { "LightMode" = "DepthNormalsOnly" }  // for Complex, Unlit
            HLSLPROGRAM
            #pragma vertex DepthNormalsVertex
            #pragma fragment DepthNormalsFragment
            #include "Packages/com.unity.render-pipelines.universal/Shaders/LitDepthNormalsPass.hlsl"  // for /Lit, Complex
            #include "Packages/com.unity.render-pipelines.universal/Shaders/SimpleLitDepthNormalsPass.hlsl"  // for Simple
            #include "Packages/com.unity.render-pipelines.universal/Shaders/UnlitDepthNormalsPass.hlsl"  // for Unlit
            ENDHLSL
        }
    }
}
