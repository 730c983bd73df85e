// Sunlight scattered once by the air, after Sean O'Neil's chapter in GPU Gems 2, with Unity's constants.
// The planet's radius is 1. As in Unity, the air is worked out at each vertex, and only the sun at each pixel.
Shader "$NAME" {
    Properties {
        [KeywordEnum(None, Simple, High Quality)] _SunDisk ("Kind of sun", Int) = 2
        _SunSize ("Size of the sun", Range(0, 1)) = 0.04
        _SunSizeConvergence ("Sharpness of the sun", Range(1, 10)) = 5
        _AtmosphereThickness ("Density of the air", Range(0, 5)) = 1
        _SkyTint ("Tint of the sky", Color) = (0.5, 0.5, 0.5, 1)
        _GroundColor ("Colour of the ground", Color) = (0.369, 0.349, 0.341, 1)
        _Exposure ("Exposure", Range(0, 8)) = 1.3
    }
    SubShader {
        Tags { "RenderType" = "Background" "Queue" = "Background" "PreviewType" = "Skybox" }
        Pass {
            Cull Off ZWrite Off
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_local _SUNDISK_NONE _SUNDISK_SIMPLE _SUNDISK_HIGH_QUALITY
            #include "UnityCG.cginc"
            #include "UnityLightingCommon.cginc"

            float3 _SkyTint, _GroundColor;
            float _SunSize, _SunSizeConvergence, _AtmosphereThickness, _Exposure;

            static const float AIR_HEIGHT = 0.025, EYE_HEIGHT = 0.0001, MIE = 0.001, SUNLIGHT = 20;
            // The air thins by a factor of e over this share of its height.
            static const float SCALE_HEIGHT = 0.25;

            // Rayleigh's coefficient for each channel. The tint moves their wavelengths.
            float3 rayleigh() {
                float3 tint = IsGammaSpace() ? _SkyTint : pow(_SkyTint, 1 / 2.2);
                return 0.0025 * pow(_AtmosphereThickness, 2.5) / pow(float3(0.8, 0.72, 0.625) - 0.3 * tint, 4);
            }
            float density(float height) { return exp(-height / (AIR_HEIGHT * SCALE_HEIGHT)); }
            // O'Neil's fit of the optical depth from the ground to space, by the cosine to the zenith.
            float depth_to_space(float cosine) {
                float x = 1 - cosine;
                return SCALE_HEIGHT * exp((((5.25 * x - 6.8) * x + 3.83) * x + 0.459) * x - 0.00287);
            }
            float3 transmittance(float depth) { return exp(-clamp(depth, 0, 50) * UNITY_FOUR_PI * (rayleigh() + MIE)); }

            // The light scattered towards the eye, and what is left of the sun's or the ground's own.
            struct Air { float3 scattered, direct; };

            Air above_horizon(float3 eye, float3 ray, float3 sun) {
                float stride = (sqrt(pow(1 + AIR_HEIGHT, 2) - 1 + ray.y * ray.y) - ray.y) / 2;
                float3 gathered = 0;
                for (int n = 0; n < 2; n++) {
                    float3 place = eye + (n + 0.5) * stride * ray, up = normalize(place);
                    float here = density(length(place) - 1);
                    float from_eye = density(EYE_HEIGHT) * depth_to_space(ray.y) - here * depth_to_space(dot(ray, up));
                    gathered += transmittance(from_eye + here * depth_to_space(dot(sun, up))) * here
                        * stride / AIR_HEIGHT;
                }
                Air air = { gathered * rayleigh() * SUNLIGHT, gathered * MIE * SUNLIGHT };
                return air;
            }

            Air below_horizon(float3 eye, float3 ray, float3 sun) {
                float reach = EYE_HEIGHT / max(-ray.y, 0.001);
                float3 ground = eye + reach * ray;
                float here = density(length(eye + reach / 4 * ray) - 1);
                float back = depth_to_space(dot(-ray, ground)), sunward = depth_to_space(dot(sun, ground));
                float3 left = transmittance(here * (sunward + back) - exp(-EYE_HEIGHT / SCALE_HEIGHT) * back);
                Air air = { left * here * reach / 2 / AIR_HEIGHT * (rayleigh() + MIE) * SUNLIGHT, saturate(left) };
                return air;
            }

            struct Varyings {
                float4 position : SV_POSITION;
                float3 ray : TEXCOORD0, sky : TEXCOORD1, ground : TEXCOORD2, sun : TEXCOORD3;
            };

            Varyings vert(float3 vertex : POSITION) {
                float3 eye = float3(0, 1 + EYE_HEIGHT, 0), ray = UnityObjectToWorldDir(vertex);
                float3 sun = _WorldSpaceLightPos0.xyz;
                Air air = below_horizon(eye, ray, sun);
                if (ray.y >= 0) air = above_horizon(eye, ray, sun);
                Varyings o;
                o.position = UnityObjectToClipPos(vertex);
                o.ray = ray;
                o.sky = _Exposure * air.scattered * 0.75 * (1 + dot(sun, ray) * dot(sun, ray));
                float3 albedo = IsGammaSpace() ? _GroundColor * _GroundColor : _GroundColor;
                o.ground = _Exposure * (air.scattered + air.direct * albedo);
            #ifdef _SUNDISK_SIMPLE
                o.sun = 27 * saturate(400 * SUNLIGHT * air.direct);
            #else
                o.sun = 15 * saturate(air.direct);
            #endif
                o.sun *= _LightColor0.rgb / clamp(length(_LightColor0.rgb), 0.25, 1);
                return o;
            }

            float sun_disk(float3 ray) {
            #if defined(_SUNDISK_SIMPLE)
                return pow(1 - smoothstep(0, _SunSize, distance(_WorldSpaceLightPos0.xyz, ray)), 2);
            #elif defined(_SUNDISK_HIGH_QUALITY)
                // The Cornette-Shanks phase function, whose exponent is made to give the size.
                const float g = 0.99;
                float cosine = pow(saturate(dot(_WorldSpaceLightPos0.xyz, ray)), _SunSizeConvergence);
                float spread = max(pow(1 + g * g - 2 * g * cosine, 10 * pow(_SunSize, 0.65)), 1e-4);
                return 1.5 * (1 - g * g) / (2 + g * g) * (1 + cosine * cosine) / spread;
            #else
                return 0;
            #endif
            }

            float4 frag(Varyings i) : SV_Target {
            #ifdef _SUNDISK_HIGH_QUALITY
                i.ray = normalize(i.ray);
            #endif
                float3 color = lerp(i.sky, i.ground, saturate(-i.ray.y / 0.02));
                if (i.ray.y > 0) color += i.sun * sun_disk(i.ray);
                return float4(IsGammaSpace() ? sqrt(color) : color, 1);
            }
            ENDCG
        }
    }
}
