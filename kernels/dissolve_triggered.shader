// Whole until a script sets _DissolveStartTime above 0. Then _DissolveSpeed of it burns away each second.
Shader "Ablate/DissolveTriggered"
{
    Properties
    {
        _MainTex ("Albedo", 2D) = "white" {}
        _NoiseTex ("Noise (red)", 2D) = "white" {}
        _DissolveSpeed ("Share gone in a second", Float) = 1
        _EdgeWidth ("Band width", Range(0, 0.5)) = 0.1
        _EdgeColor ("Band tint", Color) = (1, 1, 1, 1)
        _DissolveStartTime ("Start, in seconds since the level loaded", Float) = 0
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
            float _DissolveSpeed, _EdgeWidth, _DissolveStartTime;

            float4 frag(v2f_img i) : SV_Target
            {
                bool triggered = _DissolveStartTime > 0;
                float level = saturate((_Time.y - _DissolveStartTime) * _DissolveSpeed);
                float grain = tex2D(_NoiseTex, i.uv).r;
                if (triggered && grain <= level) discard;

                float4 albedo = tex2D(_MainTex, i.uv);
                float intact = saturate((grain - level) / (_EdgeWidth * level));
                return triggered ? lerp(albedo, albedo * _EdgeColor, 1 - intact) : albedo;
            }
            ENDCG
        }
    }
}
