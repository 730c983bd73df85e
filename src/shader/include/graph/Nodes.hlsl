// The longer sums behind Shader Graph's nodes, which src/graph/nodes.txt calls.

#include "graph/Inputs.hlsl"
#include "graph/Noise.hlsl"

float4 graph_padded(float v) { return float4(v, 0, 0, 0); }
float4 graph_padded(float2 v) { return float4(v, 0, 0); }
float4 graph_padded(float3 v) { return float4(v, 0); }
float4 graph_padded(float4 v) { return v; }
float4x4 graph_padded(float2x2 m) { return float4x4(m[0], 0, 0, m[1], 0, 0, (float4)0, (float4)0); }
float4x4 graph_padded(float3x3 m) { return float4x4(m[0], 0, m[1], 0, m[2], 0, (float4)0); }
float4x4 graph_padded(float4x4 m) { return m; }

// ---- Spaces and the camera

float4 unity_RendererBounds_Min, unity_RendererBounds_Max;

#define GRAPH_OBJECT 0
#define GRAPH_VIEW 1
#define GRAPH_WORLD 2
#define GRAPH_TANGENT 3
#define GRAPH_ABSOLUTE 4
#define GRAPH_POINT 0
#define GRAPH_DIRECTION 1
#define GRAPH_NORMAL 2

// By way of the world. The `early` node has no choice of `unit`: its spaces decide. Its tangent space has no origin.
float3 graph_transform(GraphInputs at, float3 v, int from, int to, int kind, bool unit, bool early) {
    bool is_point = kind == GRAPH_POINT;
    float3 origin = is_point && !early ? at.position.world : 0;
    if (early) {
        unit = to == GRAPH_TANGENT || !is_point && (from == GRAPH_OBJECT || to == GRAPH_OBJECT
            || from == GRAPH_TANGENT && to == GRAPH_WORLD);
        unit = unit && from != to;
    } else {
        unit = unit && !is_point;
    }
    if (from != to) {
        if (from == GRAPH_OBJECT) {
            v = is_point ? TransformObjectToWorld(v)
                : kind == GRAPH_NORMAL ? TransformObjectToWorldNormal(v, false) : TransformObjectToWorldDir(v, false);
        } else if (from == GRAPH_VIEW) {
            v = is_point || early && to >= GRAPH_TANGENT ? TransformViewToWorld(v) : TransformViewToWorldDir(v);
        } else if (from == GRAPH_TANGENT) {
            v = mul(v, at.basis) + origin;
        }
        if (to == GRAPH_OBJECT) {
            v = is_point ? TransformWorldToObject(v)
                : kind == GRAPH_NORMAL ? TransformWorldToObjectNormal(v, false) : TransformWorldToObjectDir(v, false);
        } else if (to == GRAPH_VIEW) {
            v = is_point ? TransformWorldToView(v) : TransformWorldToViewDir(v);
        } else if (to == GRAPH_TANGENT) {
            v = TransformWorldToTangent(v - origin, at.basis, false);
        }
    }
    return unit ? SafeNormalize(v) : v;
}

// What Unity makes of the first list of matrices, some of which are gone.
float4x4 graph_early_matrix(int choice, float4x4 later) {
    return choice < 0 ? later : choice == 1 ? UNITY_MATRIX_V : choice == 2 ? UNITY_MATRIX_P
        : choice == 3 ? UNITY_MATRIX_VP : choice == 7 ? UNITY_MATRIX_I_M : UNITY_MATRIX_M;
}

float3 graph_view_vector(float3 position) {
    float3 way = _WorldSpaceCameraPos - position, forward = GetViewForwardDir();
    return IsPerspectiveProjection() ? way : forward * dot(way, forward);
}

// The modes are default, raw, centre, tiled and pixel.
float4 graph_screen_position(float4 raw, int mode) {
    float2 uv = raw.xy / raw.w, centred = uv * 2 - 1;
    float2 tiled = frac(centred * float2(_ScreenParams.x / _ScreenParams.y, 1));
    return mode == 1 ? raw : float4(mode == 0 ? uv : mode == 2 ? centred : mode == 3 ? tiled : uv * _ScreenParams.xy, 0, 0);
}

float graph_eye_depth(float raw) {
    return GRAPH_UNITY < 202220 || IsPerspectiveProjection() ? LinearEyeDepth(raw, _ZBufferParams) : LinearDepthToEyeDepth(raw);
}

float graph_fog(float3 position) {
    float4 color;
    float density;
    SHADERGRAPH_FOG(position, color, density);
    return density;
}

#if SHADERPASS == SHADERPASS_DRAWPROCEDURAL
Texture2D _BlitTexture;
#endif

// ---- Vectors

// Anticlockwise.
float2 graph_rotate(float2 v, float angle) { return v * cos(angle) + float2(-v.y, v.x) * sin(angle); }
// Rodrigues' formula.
float3 graph_rotate(float3 v, float3 axis, float angle) {
    return v * cos(angle) + cross(axis, v) * sin(angle) + axis * dot(axis, v) * (1 - cos(angle));
}

// The bent ray by Snell's law, and a Fresnel term. Past the critical angle a `safe` ray grazes, and another reflects.
float4 graph_refract(float3 ray, float3 normal, float ratio, bool safe) {
    float facing = -dot(ray, normal), squared = 1 - Sq(ratio) * (1 - Sq(facing)), leaving = sqrt(max(squared, 0));
    float3 bent = safe || squared >= 0 ? ratio * ray + (ratio * facing - leaving) * normal : reflect(ray, normal);
    float entering = (1 - Sq((1 - ratio) / (1 + ratio))) * (1 - pow(1 - facing, 5));
    float2 sides = float2(ratio * facing, facing), others = float2(leaving, ratio * leaving);
    float mirrored = dot(Sq((sides - others) / (sides + others)), 0.5);
    return float4(bent, saturate(ratio <= 1 ? entering : squared >= 0 ? mirrored : !safe));
}

// ---- Colours

float3 graph_to_hsv(float3 color) { return ablate_to_hsv(color, 1e-10); }
float3 graph_from_hsv(float3 color) { return ablate_from_hsv(color); }

// Björn Ottosson's Oklab, less its last matrix, which makes no difference to a blend.
float3 graph_to_cones(float3 color) {
    return pow(max(mul(float3x3(0.4122214708, 0.5363325363, 0.0514459929, 0.2119034982, 0.6806995451, 0.1073969566,
        0.0883024619, 0.2817188376, 0.6299787005), color), 0), 1 / 3.0);
}
float3 graph_from_cones(float3 cones) {
    return mul(float3x3(4.0767416621, -3.3077115913, 0.2309699292, -1.2684380046, 2.6097574011, -0.3413193965,
        -0.0041960863, -0.7034186147, 1.7076147010), cones * cones * cones);
}

// How far `time` has gone from one key to the next.
float graph_between(float from, float to, float time, bool is_fixed) {
    float share = saturate((time - from) / (to - from));
    return is_fixed ? step(0.01, share) : share;
}

// Its type is 0 to blend, 1 to step, and 2 to blend as the eye sees it.
float4 graph_gradient(Gradient keys, float time) {
    bool is_fixed = keys.type == 1, is_perceptual = keys.type == 2;
    float3 color = is_perceptual ? graph_to_cones(keys.colors[0].rgb) : keys.colors[0].rgb;
    for (int n = 1; n < keys.colorsLength; n++) {
        float4 key = keys.colors[n];
        float share = graph_between(keys.colors[n - 1].w, key.w, time, is_fixed);
        color = lerp(color, is_perceptual ? graph_to_cones(key.rgb) : key.rgb, share);
    }
    float alpha = keys.alphas[0].x;
    for (int m = 1; m < keys.alphasLength; m++) {
        alpha = lerp(alpha, keys.alphas[m].x, graph_between(keys.alphas[m - 1].y, keys.alphas[m].y, time, is_fixed));
    }
    return float4(is_perceptual ? graph_from_cones(color) : color, alpha);
}

// A fit to Mitchell Charity's table, which fades to black below 1000 K.
float3 graph_blackbody(float kelvin) {
    float2 falling = float2(56100000, 35200000) * pow(kelvin, -1.5) + float2(148, 184);
    float2 rising = float2(100.04, 194.18) * log(kelvin) - float2(623.6, 1448.6);
    return saturate(float3(falling.x, kelvin > 6500 ? falling.y : rising.x, rising.y) / 255) * min(kelvin / 1000, 1);
}

// Von Kries' adaptation: each kind of cone is scaled so that the white which the arguments pick becomes D65.
float3 graph_white_balance(float3 color, float temperature, float tint) {
    float x = 0.31271 - temperature * (temperature < 0 ? 1 / 6.0 : 1 / 12.0);
    float y = (2.87 - 3 * x) * x - 0.27509507 + tint / 12;
    float3x3 cat02 = { 0.7328, 0.4296, -0.1624, -0.7036, 1.6975, 0.0061, 0.003, 0.0136, 0.9834 };
    float3x3 to_cones = { 0.390405, 0.549941, 0.00892632, 0.0708416, 0.963172, 0.00135775, 0.0231082, 0.128021, 0.936245 };
    float3x3 to_color = { 2.85847, -1.62879, -0.024891, -0.210182, 1.1582, 0.000324281, -0.041812, -0.118169, 1.06867 };
    float3 gains = float3(0.949237, 1.03542, 1.08728) / mul(cat02, float3(x, y, 1 - x - y) / y);
    return mul(to_color, mul(to_cones, color) * gains);
}

// The threshold of a 4x4 Bayer matrix, in seventeenths.
float graph_bayer(float2 pixel) {
    uint2 bits = pixel;
    uint differing = bits.x ^ bits.y;
    return (1 + (differing & 1) * 8 + (bits.x & 1) * 4 + (differing & 2) + (bits.x >> 1 & 1)) / 17.0;
}

// ---- Normals and textures

// Morten Mikkelsen's surface gradient, from how the height and the position change across the screen.
float3 graph_bump(GraphInputs at, float height, float strength) {
    float3 normal = at.normal.world, across = ddx(at.position.world);
    float3 for_x = cross(ddy(at.position.world), normal), for_y = cross(normal, across);
    float area = dot(across, for_x);
    float3 gradient = (ddx(height) * for_x + ddy(height) * for_y) / CopySign(max(abs(area), 1.192093e-15), area);
    return SafeNormalize(normal - strength * gradient);
}

float3 graph_slope(Texture2D map, SamplerState state, float2 uv, float reach, float strength) {
    float2 beside = float2(map.Sample(state, uv + float2(reach, 0)).r, map.Sample(state, uv + float2(0, reach)).r);
    return normalize(float3((map.Sample(state, uv).r - beside) * strength, 1));
}

// A texture laid along each axis. A normal map is joined to `normal` by Ben Golus' whiteout blend.
float4 graph_triplanar(Texture2D map, SamplerState state, float3 at, float3 normal, float sharpness, bool holds_normals) {
    // The limit keeps the largest weight above the least float.
    float3 weights = SafePositivePow(normal, (float3)min(sharpness, 158));
    weights /= dot(weights, 1);
    float4 x = map.Sample(state, at.zy), y = map.Sample(state, at.xz), z = map.Sample(state, at.xy);
    if (holds_normals) {
        float3 a = UnpackNormal(x), b = UnpackNormal(y), c = UnpackNormal(z);
        x.zyx = float3(a.xy + normal.zy, a.z * normal.x);
        y.xzy = float3(b.xy + normal.xz, b.z * normal.y);
        z.xyz = float3(c.xy + normal.xy, c.z * normal.z);
    }
    return x * weights.x + y * weights.y + z * weights.z;
}

// Follows a ray down from height 1 until it is under the map, then closes in by the secant method. `run` is how
// far it moves in all. Gives the change of UV, and the height there.
float3 graph_march(Texture2D map, SamplerState state, int channel, float level, float2 uv, float2 run, int steps) {
    // Each is a height of the ray, and how far above the map it is there.
    float2 above = float2(1, 1 - map.SampleLevel(state, uv, level)[channel]), below = above;
    for (int n = 1; n <= steps + 1; n++) {
        float depth = (float)n / steps;
        above = below;
        below = float2(1 - depth, 1 - depth - map.SampleLevel(state, uv + run * depth, level)[channel]);
        if (below.y < 0) break;
    }
    float3 hit;
    for (int tries = 0; tries < 3; tries++) {
        float height = (above.x * below.y - below.x * above.y) / (below.y - above.y);
        hit.xy = run * (1 - height);
        hit.z = map.SampleLevel(state, uv + hit.xy, level)[channel];
        float2 guess = float2(height, height - hit.z);
        if (abs(guess.y) <= 0.01) break;
        if (guess.y < 0) below = guess; else above = guess;
    }
    return hit;
}

// The column and the row of a flipbook's tile.
float2 graph_tile(float tile, float2 size) {
    tile = floor(fmod(tile + 1e-5, size.x * size.y));
    float row = floor(tile * (1 / size.x));
    return float2(tile - size.x * row, row);
}

// ---- Shapes

// 1 where `reach` is under 1, with an edge a pixel wide.
float graph_inside(float reach) { return saturate((1 - reach) / fwidth(reach)); }

// It fades to grey where the squares grow too small to see.
float graph_checker(float2 at) {
    float2 pixel = sqrt(Sq(ddx(at)) + Sq(ddy(at)));
    float2 sides = clamp((4 * abs(frac(at + 0.25) - 0.5) - 1) * (0.35 / pixel), -1, 1);
    return saturate(0.5 + 0.5 * sides.x * sides.y * sqrt(saturate(1.1 - max(pixel.x, pixel.y))));
}

float graph_rectangle(float2 at, float2 size) {
    float2 outside = abs(at) - size, inside = 1 - outside / fwidth(outside);
    return saturate(min(inside.x, inside.y));
}

// How much of the pixel it covers.
float graph_covered_rectangle(float2 at, float2 size) {
    float2 pixel = min(fwidth(at), 0.5), covered = min(saturate(0.5 + (size - abs(at)) / pixel), 2 * size / pixel);
    return covered.x * covered.y;
}

// The `reach` of a regular polygon whose corners lie on the unit circle, and which has a side at the bottom.
float graph_polygon(float2 at, float sides) {
    float angle = atan2(at.x, -at.y), sector = TWO_PI / sides;
    return cos(floor(0.5 + angle / sector) * sector - angle) * length(at) / cos(sector / 2);
}

// The same, where each corner is an arc that takes the share `roundness` of the angle.
float graph_rounded_polygon(float2 at, float sides, float roundness) {
    float half_sector = PI / sides, rounded = clamp(roundness, 1e-6, 1) * half_sector, straight = half_sector - rounded;
    float radius = length(at) / cos(half_sector);
    float angle = abs(fmod(atan2(at.y, at.x) + 2.5 * PI + half_sector, 2 * half_sector) - half_sector);
    float inset = tan(straight) / tan(half_sector), to_centre = inset / cos(half_sector), to_arc = 1 - inset;
    float bend = half_sector * (1 - (angle - straight) / rounded);
    float outline = sqrt(Sq(to_centre) + Sq(to_arc) + 2 * to_centre * to_arc * cos(bend));
    return angle > straight ? radius / outline : radius * cos(angle);
}
