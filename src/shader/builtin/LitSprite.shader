// A sprite under Lambert's law.
Shader "$NAME" {
    Properties {
        [PerRendererData] _MainTex ("Sprite", 2D) = "white" {}
        _Color ("Tint", Color) = (1, 1, 1, 1)
        [HideInInspector] _RendererColor ("", Color) = (1, 1, 1, 1)
        [HideInInspector] _Flip ("", Vector) = (1, 1, 1, 1)
    }
    SubShader {
        Tags { "RenderType" = "Transparent" "Queue" = "Transparent" "PreviewType" = "Plane" }
        Cull Off ZWrite Off Blend One OneMinusSrcAlpha
        CGPROGRAM
        #pragma surface surface Lambert vertex:flip keepalpha nofog
        #include "UnitySprites.cginc"

        struct Input { float2 uv_MainTex; float4 color : COLOR; };

        void flip(inout appdata_full v) { v.vertex = UnityFlipSprite(v.vertex.xyz, _Flip); }

        void surface(Input i, inout SurfaceOutput o) {
            float4 color = SampleSpriteTexture(i.uv_MainTex) * i.color * _Color * _RendererColor;
            o.Albedo = color.rgb * color.a;
            o.Alpha = color.a;
        }
        ENDCG
    }
}
