// A lit dissolve. `addshadow` makes a shadow caster from `surf`, so the shadow has the same holes.
Shader "Ablate/Ember"
{
    Properties
    {
        _MainTex ("Albedo", 2D) = "white" {}
        _Smoothness ("Smoothness", Range(0, 1)) = 0.7
        _Amount ("Amount", Range(0, 1)) = 0.5
        _NoiseTex ("Noise (sRGB off)", 2D) = "linearGray" {}
        _EdgeWidth ("Edge width", Range(0.001, 0.3)) = 0.06
        [HDR] _EdgeColor ("Edge", Color) = (14, 3, 0.5, 1)
    }

    SubShader
    {
        Tags { "Queue" = "AlphaTest" "RenderType" = "TransparentCutout" }
        Cull Off

        CGPROGRAM
        #pragma surface surf Standard addshadow fullforwardshadows
        #pragma target 3.0

        sampler2D _MainTex, _NoiseTex;
        float _Smoothness, _Amount, _EdgeWidth;
        float3 _EdgeColor;

        struct Input
        {
            float2 uv_MainTex;
            float2 uv_NoiseTex;
            float facing : VFACE;
        };

        void surf(Input i, inout SurfaceOutputStandard o)
        {
            // The front starts an edge below the lowest noise, and ends on the highest.
            float behind = tex2D(_NoiseTex, i.uv_NoiseTex).r - 1 + (1 - _Amount) * (1 + _EdgeWidth);
            if (behind <= 0) discard;
            float heat = 1 - saturate(behind / _EdgeWidth);

            o.Albedo = tex2D(_MainTex, i.uv_MainTex).rgb * (1 - heat);
            o.Emission = _EdgeColor * (heat * heat * heat);
            o.Smoothness = _Smoothness * (1 - heat);
            o.Normal = float3(0, 0, sign(i.facing));
        }
        ENDCG
    }
}
