// Shader Graph's three noises. The pattern is the dissolve, so the constants and the order of operations are Unity's.
// Each has two hashes of a cell: one on integers, which is the same on every GPU, and a `legacy` one on floats.

#include "urp/Hashes.hlsl"

float graph_sine_hash(float2 cell) {
    float hash;
    Hash_LegacySine_2_1_float(cell, hash);
    return hash;
}

// Random heights at the corners of a grid, blended smoothly.
float graph_value_noise(float2 at, bool legacy) {
    float2 cell = floor(at), within = frac(at), blend = within * within * (3 - 2 * within);
    float4 heights;
    for (int n = 0; n < 4; n++) {
        float2 corner = cell + float2(n & 1, n >> 1);
        heights[n] = legacy ? graph_sine_hash(corner) : ablate_tchou_share(corner).x;
    }
    float2 rows = lerp(heights.xz, heights.yw, blend.x);
    return lerp(rows.x, rows.y, blend.y);
}

// Three octaves, of which the finest is the faintest. The sum is at most 7/8.
float graph_simple_noise(float2 uv, float scale, bool legacy) {
    return graph_value_noise(uv * scale, legacy) * 0.125 + graph_value_noise(uv * (scale * 0.5), legacy) * 0.25
        + graph_value_noise(uv * (scale * 0.25), legacy) * 0.5;
}

// Perlin's noise: a random slope at each corner.
float graph_gradient_noise(float2 at, bool legacy) {
    float2 cell = floor(at), within = frac(at);
    float4 heights;
    for (int n = 0; n < 4; n++) {
        float2 offset = float2(n & 1, n >> 1), corner = cell + offset;
        float permuted;
        Hash_LegacyMod_2_1_float(corner, permuted);
        // The integer hash covers only half the range of the legacy one, and so half the directions.
        float random = legacy ? permuted : ablate_tchou_share(corner).x;
        heights[n] = dot(normalize(float2(random - floor(random + 0.5), abs(random) - 0.5)), within - offset);
    }
    float2 blend = within * within * within * (within * (within * 6 - 15) + 10);
    float2 columns = lerp(heights.xy, heights.zw, blend.y);
    return lerp(columns.x, columns.y, blend.x) + 0.5;
}

// Where in its cell a cell's point lies.
float2 graph_cell_point(float2 cell, float angle, bool legacy) {
    float2 wave = sin(mul(cell, float2x2(15.27, 47.63, 99.41, 89.98)));
    // Shader Graph 9 dropped the large factor, which changed the pattern of existing graphs.
    float2 random = legacy ? frac(GRAPH_UNITY < 202020 ? wave * 46839.32 : wave) : ablate_tchou_share(cell).xy;
    return float2(sin(random.y * angle), cos(random.x * angle)) * 0.5 + 0.5;
}

// The distance to the nearest point, and a number that is that point's own.
float2 graph_voronoi(float2 at, float angle, bool legacy) {
    float2 cell = floor(at), within = frac(at), nearest = float2(8, 0);
    for (int n = 0; n < 9; n++) {
        float2 offset = float2(n % 3 - 1, n / 3 - 1), spot = graph_cell_point(offset + cell, angle, legacy);
        float far = distance(offset + spot, within);
        nearest = far < nearest.x ? float2(far, spot.x) : nearest;
    }
    return nearest;
}
