// Skies from pictures. Each is one pass that looks its colour up by direction, so any mesh around the camera will do.
Shader "$NAME" {
    Properties {
        _Tint ("Tint, where grey changes nothing", Color) = (0.5, 0.5, 0.5, 0.5)  // for not Mobile
        [Gamma] _Exposure ("Exposure", Range(0, 8)) = 1  // for not Mobile
        _Rotation ("Degrees about y", Range(0, 360)) = 0  // for not Mobile
        [NoScaleOffset] _Tex ("Cube", Cube) = "grey" {}  // for Cubemap
        [NoScaleOffset] _MainTex ("Panorama", 2D) = "grey" {}  // for Panoramic
        _ImageType ("1 if it is half a turn wide", Float) = 0  // for Panoramic
        _MirrorOnBack ("1 if that half is repeated", Float) = 0  // for Panoramic
        _Layout ("1 for eyes side by side, 2 for one above the other", Float) = 0  // for Panoramic
        [NoScaleOffset] _LeftTex ("+x", 2D) = "grey" {}  // for Sided, Mobile
        [NoScaleOffset] _RightTex ("-x", 2D) = "grey" {}  // for Sided, Mobile
        [NoScaleOffset] _UpTex ("+y", 2D) = "grey" {}  // for Sided, Mobile
        [NoScaleOffset] _DownTex ("-y", 2D) = "grey" {}  // for Sided, Mobile
        [NoScaleOffset] _FrontTex ("+z", 2D) = "grey" {}  // for Sided, Mobile
        [NoScaleOffset] _BackTex ("-z", 2D) = "grey" {}  // for Sided, Mobile
    }
    SubShader {
        Tags { "RenderType" = "Background" "Queue" = "Background" "PreviewType" = "Skybox" }
        Pass {
            Cull Off ZWrite Off
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_local _ _MAPPING_6_FRAMES_LAYOUT  // for Panoramic
            #include "UnityCG.cginc"

            samplerCUBE _Tex;
            sampler2D _MainTex, _LeftTex, _RightTex, _UpTex, _DownTex, _FrontTex, _BackTex;
            float4 _Tint, _MainTex_TexelSize;
            float _Exposure, _Rotation, _ImageType, _MirrorOnBack, _Layout;

            struct Varyings { float4 position : SV_POSITION; float3 ray : TEXCOORD0; };

            Varyings vert(float3 ray : POSITION) {
                Varyings o = { UnityObjectToClipPos(ray), ray };
                float sine = sin(radians(_Rotation)), cosine = cos(radians(_Rotation));  // for not Mobile
                o.ray.xz = cosine * ray.xz + sine * float2(ray.z, -ray.x);  // for not Mobile
                return o;
            }

            // Which side of a cube a ray meets, in the order +x, -x, +y, -y, +z, -z.
            int side_of(float3 ray) {
                float3 size = abs(ray);
                return size.x > max(size.y, size.z) ? (ray.x < 0) : size.y > size.z ? 2 + (ray.y < 0) : 4 + (ray.z < 0);
            }

            // Where it meets the plane of a side, from -1 to 1, as seen from within.
            float2 on_side(float3 ray, int side) {
                float3 turned = side < 2 ? float3(-ray.z, ray.y, ray.x) : side < 4 ? float3(ray.x, -ray.z, ray.y) : ray;
                float2 place = turned.xy / abs(turned.z);
                return side % 2 == 0 ? place : side == 3 ? place * float2(1, -1) : place * float2(-1, 1);
            }

            float3 six_sides(float3 ray) {
                int side = side_of(ray);
                #define SIDE(n, map) side == n ? tex2D(map, on_side(ray, n) * 0.5 + 0.5).rgb :
                return SIDE(0, _LeftTex) SIDE(1, _RightTex) SIDE(2, _UpTex)
                    SIDE(3, _DownTex) SIDE(4, _FrontTex) SIDE(5, _BackTex) 0;
            }

            // The six sides in one picture, whose shape tells a row from a column or either cross.
            float3 unfolded_cube(float3 ray) {
                const float2 wide_cross[6] = { 2, 1, 0, 1, 1, 2, 1, 0, 1, 1, 3, 1 };
                const float2 tall_cross[6] = { 2, 2, 0, 2, 1, 3, 1, 1, 1, 2, 1, 0 };
                int side = side_of(ray);
                float aspect = _MainTex_TexelSize.z / _MainTex_TexelSize.w;
                float4 cell = aspect > 11 / 3.0 ? float4(side, 0, 6, 1) : aspect > 1 ? float4(wide_cross[side], 4, 3)
                    : aspect > 11 / 24.0 ? float4(tall_cross[side], 3, 4) : float4(0, 5 - side, 1, 6);
                // The foot of a tall cross is upside down.
                float2 place = on_side(ray, side) * (side == 5 && cell.z == 3 ? -0.5 : 0.5) + 0.5;
                float2 margin = 0.5 * _MainTex_TexelSize.xy * cell.zw;
                return tex2D(_MainTex, (cell.xy + clamp(place, margin, 1 - margin)) / cell.zw).rgb;
            }

            float3 panorama(float3 ray) {
            #ifdef _MAPPING_6_FRAMES_LAYOUT
                return unfolded_cube(ray);
            #else
                float2 uv = float2(0.5 - atan2(ray.z, ray.x) / UNITY_TWO_PI, 1 - acos(normalize(ray).y) / UNITY_PI);
                bool is_missing = _ImageType != 0 && _MirrorOnBack == 0 && uv.x > 0.5;
                uv.x = frac(_ImageType != 0 ? 2 * uv.x : uv.x);
                // Of a stereo pair, the left eye's.
                uv = _Layout == 1 ? uv * float2(0.5, 1) : _Layout == 2 ? float2(uv.x, 0.5 + 0.5 * uv.y) : uv;
                return is_missing ? 0 : tex2D(_MainTex, uv).rgb;
            #endif
            }

            float4 frag(Varyings i) : SV_Target {
                float3 color = texCUBE(_Tex, i.ray).rgb;  // for Cubemap
                float3 color = panorama(i.ray);  // for Panoramic
                float3 color = six_sides(i.ray);  // for Sided, Mobile
                color *= _Tint.rgb * unity_ColorSpaceDouble.rgb * _Exposure;  // for not Mobile
                return float4(color, 1);
            }
            ENDCG
        }
    }
}
