// URP's particles: unlit, under Blinn and Phong's model, or physically based.
Shader "$NAME" {
    Properties {
        [MainTexture] _BaseMap ("Texture", 2D) = "white" {}
        [MainColor] _BaseColor ("Tint", Color) = (1, 1, 1, 1)
        _Cutoff ("Least alpha that is drawn", Range(0, 1)) = 0.5
        [Gamma] _Metallic ("Metalness", Range(0, 1)) = 0  // for /Lit
        _Smoothness ("Smoothness", Range(0, 1)) = 0.5  // for /Lit
        _MetallicGlossMap ("Metalness and smoothness", 2D) = "white" {}  // for /Lit
        _SpecColor ("Colour and smoothness of highlights", Color) = (1, 1, 1, 1)  // for Simple
        _SpecGlossMap ("The same as a map", 2D) = "white" {}  // for Simple
        _BumpMap ("Normals", 2D) = "bump" {}
        _BumpScale ("Strength of the normals", Float) = 1  // for /Lit
        [HDR] _EmissionColor ("Emitted colour", Color) = (0, 0, 0, 1)
        _EmissionMap ("Emission", 2D) = "white" {}
        _DistortionBlend ("Alpha below which only the distortion shows", Range(0, 1)) = 0.5
        [HideInInspector] _DistortionStrengthScaled ("", Float) = 0.1
        [HideInInspector] _SoftParticleFadeParams ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _CameraFadeParams ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _BaseColorAddSubDiff ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _Surface ("", Float) = 0
        [HideInInspector] _Cull ("", Float) = 2
        [HideInInspector] _BlendOp ("", Float) = 0
        [HideInInspector] _SrcBlend ("", Float) = 1
        [HideInInspector] _DstBlend ("", Float) = 0
        [HideInInspector] _SrcBlendAlpha ("", Float) = 1
        [HideInInspector] _DstBlendAlpha ("", Float) = 0
        [HideInInspector] _ZWrite ("", Float) = 1
    }

    HLSLINCLUDE
    #pragma shader_feature_local _SURFACE_TYPE_TRANSPARENT
    #pragma shader_feature_local _ALPHATEST_ON
    #pragma shader_feature_local _ _ALPHAPREMULTIPLY_ON _ALPHAMODULATE_ON
    #pragma shader_feature_local _ _COLOROVERLAY_ON _COLORCOLOR_ON _COLORADDSUBDIFF_ON
    #pragma shader_feature_local _FLIPBOOKBLENDING_ON
    #pragma shader_feature_local _NORMALMAP
    #pragma shader_feature_local _EMISSION
    #pragma shader_feature_local _METALLICSPECGLOSSMAP  // for /Lit
    #pragma shader_feature_local _ _SPECGLOSSMAP _SPECULAR_COLOR  // for Simple
    #pragma shader_feature_local _GLOSSINESS_FROM_BASE_ALPHA  // for Simple
    #pragma shader_feature_local _RECEIVE_SHADOWS_OFF  // for Lit
    #include "Packages/com.unity.render-pipelines.universal/Shaders/Particles/ParticlesLitInput.hlsl"  // for /Lit
    #include "Packages/com.unity.render-pipelines.universal/Shaders/Particles/ParticlesSimpleLitInput.hlsl"  // for Simple
    #include "Packages/com.unity.render-pipelines.universal/Shaders/Particles/ParticlesUnlitInput.hlsl"  // for Unlit
    ENDHLSL

    SubShader {
        Tags { "RenderType" = "Opaque" "RenderPipeline" = "UniversalPipeline" "PreviewType" = "Plane" }
        Cull [_Cull]
        Pass {
            Name "ForwardLit"
            Tags { "LightMode" = "UniversalForward" }  // for Lit
            BlendOp [_BlendOp] Blend [_SrcBlend] [_DstBlend], [_SrcBlendAlpha] [_DstBlendAlpha] ZWrite [_ZWrite]
            HLSLPROGRAM
            #pragma shader_feature_local _SOFTPARTICLES_ON
            #pragma shader_feature_local _FADING_ON
            #pragma shader_feature_local _DISTORTION_ON
            #pragma multi_compile_fog
            #pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE  // for Lit
            #pragma multi_compile _ _ADDITIONAL_LIGHTS  // for Lit
            #pragma multi_compile _ _ADDITIONAL_LIGHT_SHADOWS  // for Lit
            #pragma multi_compile _ _SHADOWS_SOFT  // for Lit
            #pragma vertex ParticlesLitVertex  // for Lit
            #pragma fragment ParticlesLitFragment  // for Lit
            #pragma vertex vertParticleUnlit  // for Unlit
            #pragma fragment fragParticleUnlit  // for Unlit
            #include "Packages/com.unity.render-pipelines.universal/Shaders/Particles/ParticlesLitForwardPass.hlsl"  // for /Lit
            #include "Packages/com.unity.render-pipelines.universal/Shaders/Particles/ParticlesSimpleLitForwardPass.hlsl"  // for Simple
            #include "Packages/com.unity.render-pipelines.universal/Shaders/Particles/ParticlesUnlitForwardPass.hlsl"  // for Unlit
            ENDHLSL
        }
        Pass {
            Name "DepthOnly"
            Tags { "LightMode" = "DepthOnly" }
            ColorMask 0
            HLSLPROGRAM
            #pragma vertex DepthOnlyVertex
            #pragma fragment DepthOnlyFragment
            #include "Packages/com.unity.render-pipelines.universal/Shaders/Particles/ParticlesDepthOnlyPass.hlsl"
            ENDHLSL
        }
    }
}
