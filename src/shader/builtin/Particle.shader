// The built-in pipeline's standard particles, lit and unlit.
Shader "$NAME" {
    Properties {
        _MainTex ("Texture", 2D) = "white" {}
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _Cutoff ("Least alpha that is drawn", Range(0, 1)) = 0.5
        [Gamma] _Metallic ("Metalness", Range(0, 1)) = 0  // for Surface
        _Glossiness ("Smoothness", Range(0, 1)) = 0.5  // for Surface
        _MetallicGlossMap ("Metalness and smoothness", 2D) = "white" {}  // for Surface
        _BumpMap ("Normals", 2D) = "bump" {}
        _BumpScale ("Strength of the normals", Float) = 1
        _EmissionColor ("Emitted colour", Color) = (0, 0, 0, 1)
        _EmissionMap ("Emission", 2D) = "white" {}
        _DistortionBlend ("Alpha below which only the distortion shows", Range(0, 1)) = 0.5
        [HideInInspector] _DistortionStrengthScaled ("", Float) = 0
        [HideInInspector] _SoftParticleFadeParams ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _CameraFadeParams ("", Vector) = (0, 0, 0, 0)
        [HideInInspector] _ColorAddSubDiff ("", Vector) = (0, 0, 0, 0)  // for Unlit
        [HideInInspector] _BlendOp ("", Float) = 0
        [HideInInspector] _SrcBlend ("", Float) = 1
        [HideInInspector] _DstBlend ("", Float) = 0
        [HideInInspector] _ZWrite ("", Float) = 1
        [HideInInspector] _Cull ("", Float) = 2
    }

    CGINCLUDE
    #pragma target 3.0  // for Surface
    #pragma shader_feature_local _ _ALPHATEST_ON _ALPHABLEND_ON _ALPHAPREMULTIPLY_ON _ALPHAMODULATE_ON
    #pragma shader_feature_local _ _COLOROVERLAY_ON _COLORCOLOR_ON _COLORADDSUBDIFF_ON  // for Unlit
    #pragma shader_feature_local _METALLICGLOSSMAP  // for Surface
    #pragma shader_feature_local _NORMALMAP
    #pragma shader_feature_local _FADING_ON
    #pragma shader_feature_local _REQUIRE_UV2
    #pragma shader_feature_local EFFECT_BUMP
    #pragma shader_feature _EMISSION
    ENDCG

    SubShader {
        Tags { "RenderType" = "Opaque" "PreviewType" = "Plane" }
        BlendOp [_BlendOp] Blend [_SrcBlend] [_DstBlend] ZWrite [_ZWrite] Cull [_Cull]
        GrabPass { Tags { "LightMode" = "GrabPass" } "_GrabTexture" }
        Pass {
            Name "ShadowCaster"
            Tags { "LightMode" = "ShadowCaster" }
            BlendOp Add Blend Off ZWrite On Cull Off
            CGPROGRAM
            #pragma vertex vertParticleShadowCaster
            #pragma fragment fragParticleShadowCaster
            #pragma multi_compile_shadowcaster
            #include "UnityStandardParticleShadow.cginc"
            ENDCG
        }
        Pass {  // for Unlit
            ColorMask RGB
            CGPROGRAM
            #pragma vertex vertParticleUnlit
            #pragma fragment fragParticleUnlit
            #pragma multi_compile_particles
            #pragma multi_compile_fog
            #include "UnityStandardParticles.cginc"
            ENDCG
        }
        CGPROGRAM  // for Surface
        #pragma surface surf Standard vertex:vert keepalpha noforwardadd  // for Surface
        #pragma multi_compile_particles  // for Surface
        #include "UnityStandardParticles.cginc"  // for Surface
        ENDCG  // for Surface
    }
}
