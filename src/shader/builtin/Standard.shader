// The built-in pipeline's physically based shader, in its three workflows.
Shader "$NAME" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Albedo", 2D) = "white" {}
        _Cutoff ("Least alpha that is drawn", Range(0, 1)) = 0.5
        _Glossiness ("Smoothness", Range(0, 1)) = 0.5  // for Standard
        _Glossiness ("Roughness", Range(0, 1)) = 0.5  // for Autodesk
        _GlossMapScale ("Scale of a map's smoothness", Range(0, 1)) = 1  // for Standard
        [Gamma] _Metallic ("Metalness", Range(0, 1)) = 0  // for not Specular
        _MetallicGlossMap ("Metalness and smoothness", 2D) = "white" {}  // for not Specular
        _SpecColor ("Reflectance", Color) = (0.2, 0.2, 0.2, 1)  // for Specular
        _SpecGlossMap ("Reflectance and smoothness", 2D) = "white" {}  // for Specular
        _SpecGlossMap ("Roughness", 2D) = "white" {}  // for Autodesk
        [ToggleOff] _SpecularHighlights ("Highlights", Float) = 1
        [ToggleOff] _GlossyReflections ("Reflections", Float) = 1
        [Normal] _BumpMap ("Normals", 2D) = "bump" {}
        _BumpScale ("Strength of the normals", Float) = 1
        _ParallaxMap ("Heights", 2D) = "black" {}
        _Parallax ("Scale of the heights", Range(0.005, 0.08)) = 0.02
        _OcclusionMap ("Occlusion", 2D) = "white" {}
        _OcclusionStrength ("Strength of the occlusion", Range(0, 1)) = 1
        _EmissionColor ("Emitted colour", Color) = (0, 0, 0, 1)
        _EmissionMap ("Emission", 2D) = "white" {}
        _DetailMask ("Where there is detail", 2D) = "white" {}
        _DetailAlbedoMap ("Detail of the albedo", 2D) = "grey" {}
        [Normal] _DetailNormalMap ("Detail of the normals", 2D) = "bump" {}
        _DetailNormalMapScale ("Strength of that detail", Float) = 1
        _UVSec ("UV set of the detail", Float) = 0
        [HideInInspector] _SrcBlend ("", Float) = 1
        [HideInInspector] _DstBlend ("", Float) = 0
        [HideInInspector] _ZWrite ("", Float) = 1
    }

    CGINCLUDE
    #define UNITY_SETUP_BRDF_INPUT MetallicSetup  // for Standard$
    #define UNITY_SETUP_BRDF_INPUT SpecularSetup  // for Specular
    #define UNITY_SETUP_BRDF_INPUT RoughnessSetup  // for Autodesk
    #pragma target 3.0
    #pragma shader_feature_local _ _ALPHATEST_ON _ALPHABLEND_ON _ALPHAPREMULTIPLY_ON
    #pragma shader_feature_local _METALLICGLOSSMAP  // for not Specular
    #pragma shader_feature_local _SPECGLOSSMAP  // for Specular, Autodesk
    #pragma shader_feature_local _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A  // for Standard
    #pragma shader_feature_local _NORMALMAP
    #pragma shader_feature_local _PARALLAXMAP
    #pragma shader_feature_local _DETAIL_MULX2
    #pragma shader_feature_local _SPECULARHIGHLIGHTS_OFF
    #pragma shader_feature_local _GLOSSYREFLECTIONS_OFF
    #pragma shader_feature _EMISSION
    ENDCG

    SubShader {
        Tags { "RenderType" = "Opaque" }
        Pass {
            Name "FORWARD"
            Tags { "LightMode" = "ForwardBase" }
            Blend [_SrcBlend] [_DstBlend]
            ZWrite [_ZWrite]
            CGPROGRAM
            #pragma vertex vertBase
            #pragma fragment fragBase
            #pragma multi_compile_fwdbase
            #pragma multi_compile_fog
            #include "UnityStandardCoreForward.cginc"
            ENDCG
        }
        Pass {
            Name "FORWARD_DELTA"
            Tags { "LightMode" = "ForwardAdd" }
            Blend [_SrcBlend] One
            ZWrite Off
            CGPROGRAM
            #pragma vertex vertAdd
            #pragma fragment fragAdd
            #pragma multi_compile_fwdadd_fullshadows
            #pragma multi_compile_fog
            #include "UnityStandardCoreForward.cginc"
            ENDCG
        }
        Pass {
            Name "ShadowCaster"
            Tags { "LightMode" = "ShadowCaster" }
            CGPROGRAM
            #pragma vertex vertShadowCaster
            #pragma fragment fragShadowCaster
            #pragma multi_compile_shadowcaster
            #include "UnityStandardShadow.cginc"
            ENDCG
        }
    }
}
