// Cuts away noise below _DissolveAmount, behind a band of one colour.
Shader "Ablate/DissolveOneColor"
{
    Properties
    {
        _MainTexture ("Albedo", 2D) = "white" {}
        _DissolveTexture ("Noise (red)", 2D) = "white" {}
        _EdgeColor ("Band colour", Color) = (1, 1, 1, 1)
        _DissolveAmount ("Amount gone", Range(0, 1)) = 1
        _EdgeWidth ("Band width", Range(0, 0.3)) = 0.05
    }
    SubShader
    {
        Pass
        {
            Cull Off

            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment frag
            #include "UnityCG.cginc"

            sampler2D _MainTexture, _DissolveTexture;
            float4 _EdgeColor;
            float _DissolveAmount, _EdgeWidth;

            float4 frag(v2f_img i) : SV_Target
            {
                float margin = tex2D(_DissolveTexture, i.uv).r - _DissolveAmount;
                clip(margin);
                // At amount 0 a whole width is added, which moves the band out of sight.
                float intact = saturate((margin + (1.0 - sign(_DissolveAmount)) * _EdgeWidth) / _EdgeWidth);
                return lerp(tex2D(_MainTexture, i.uv), _EdgeColor, 1 - intact);
            }
            ENDCG
        }
    }
}
