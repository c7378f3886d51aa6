// Draws the k-d tree's points, and a magnifier over a query's neighbours. An erased point has x < 0.

kernel void erase(global const uint* ids, global float2* points)
{
    points[ids[get_global_id(0)]].x = -1;
}

kernel void count_points(global const float2* points, float2 world, int2 size, volatile global uint* counts)
{
    int2 pixel = convert_int2_rtn(points[get_global_id(0)] / world * convert_float2(size));
    if (all(pixel >= 0 && pixel < size)) atomic_inc(&counts[pixel.y * size.x + pixel.x]);
}

// Replaces each count with a colour.
kernel void shade(global uint* counts, float4 sparse, float4 dense, float opacity)
{
    size_t i = get_global_id(0);
    float ink = counts[i] * opacity;
    float4 colour = mix(sparse, dense, clamp(ink / 3 - 0.2f, 0.0f, 1.0f));
    colour.w = min(ink, 1.0f);
    counts[i] = as_uint(convert_uchar4(255 * colour));
}

// Zooms until the farthest neighbour reaches the lens's rim. A spoke is a pair of points.
kernel void magnify(global const float2* points, global const uint* ids, global const float* distances_squared,
                    float2 query, float2 world, float radius,
                    global float2* centre, global float2* dots, global float4* spokes)
{
    size_t i = get_global_id(0);
    float zoom = max(1.0f, radius * native_rsqrt(distances_squared[get_global_size(0) - 1] + 1e-12f));
    dots[i] = ids[i] == UINT_MAX ? (float2)(-2) : (query + (points[ids[i]] - query) * zoom) / world;
    spokes[i] = (float4)(query / world, dots[i]);
    if (i == 0) *centre = query / world;
}
