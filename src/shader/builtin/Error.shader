// The magenta of a shader that is missing or broken.
Shader "$NAME" {
    SubShader {
        Pass {
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            float4 vert(float3 position : POSITION) : SV_POSITION { return UnityObjectToClipPos(position); }
            float4 frag() : SV_Target { return float4(1, 0, 1, 1); }
            ENDCG
        }
    }
}
