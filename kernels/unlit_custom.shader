// A flat colour whose render state all comes from properties, for depth masks and stencil effects.
Shader "Ablate/UnlitCustom"
{
    Properties
    {
        _Color ("Colour", Color) = (0, 0, 0, 1)
        [Enum(UnityEngine.Rendering.CullMode)] _Cull ("Faces culled", Float) = 2
        [ToggleUI] _ZWrite ("Writes depth", Float) = 0
        [Enum(UnityEngine.Rendering.CompareFunction)] _ZTest ("Depth test", Float) = 4
        [Enum(Nothing, 0, Alpha, 1, Colour, 14, Everything, 15)] _ColorWriteMask ("Channels written", Float) = 15
        [IntRange] _StencilRef ("Stencil value", Range(0, 255)) = 0
        [Enum(UnityEngine.Rendering.CompareFunction)] _StencilTest ("Stencil test", Float) = 0
        [Enum(UnityEngine.Rendering.StencilOp)] _StencilOp ("Stencil change", Float) = 0
        [Enum(UnityEngine.Rendering.BlendMode)] _SrcBlend ("Factor of this colour", Float) = 1
        [Enum(UnityEngine.Rendering.BlendMode)] _DstBlend ("Factor of the target", Float) = 0
    }
    SubShader
    {
        Pass
        {
            Cull [_Cull]
            ZWrite [_ZWrite]
            ZTest [_ZTest]
            ColorMask [_ColorWriteMask]
            Blend [_SrcBlend] [_DstBlend]
            Stencil
            {
                Ref [_StencilRef]
                Comp [_StencilTest]
                Pass [_StencilOp]
            }

            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment frag
            #include "UnityCG.cginc"

            float4 _Color;

            float4 frag(v2f_img i) : SV_Target
            {
                return _Color;
            }
            ENDCG
        }
    }
}
