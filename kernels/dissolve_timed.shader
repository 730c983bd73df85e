// Burns away over the first _DissolveSpeed seconds, behind a band that tints the albedo and widens as it goes.
Shader "Ablate/DissolveTimed"
{
    Properties
    {
        _MainTex ("Albedo", 2D) = "white" {}
        _NoiseTex ("Noise (red)", 2D) = "white" {}
        _DissolveSpeed ("Seconds until gone", Float) = 1
        _EdgeWidth ("Band width", Range(0, 0.5)) = 0.1
        _EdgeColor ("Band tint", Color) = (1, 1, 1, 1)
    }
    SubShader
    {
        Pass
        {
            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment frag
            #include "UnityCG.cginc"

            sampler2D _MainTex, _NoiseTex;
            float4 _EdgeColor;
            float _DissolveSpeed, _EdgeWidth;

            float4 frag(v2f_img i) : SV_Target
            {
                float level = saturate(_Time.y / _DissolveSpeed);
                float grain = tex2D(_NoiseTex, i.uv).r;
                if (grain <= level) discard;

                float4 albedo = tex2D(_MainTex, i.uv);
                float intact = saturate((grain - level) / (_EdgeWidth * level));
                return lerp(albedo, albedo * _EdgeColor, 1 - intact);
            }
            ENDCG
        }
    }
}
