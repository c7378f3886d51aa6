// Turns a playground buffer into something to draw. Its elements have LANES values of type T, STRIDE apart.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define GROUP 64

// Finds the least and the greatest finite value in the first lane, with one work-group.
kernel void measure(global const T* data, uint count, global float2* range)
{
    local float2 found[GROUP];
    float2 own = (float2)(FLT_MAX, -FLT_MAX);
    for (uint i = get_local_id(0); i < count; i += GROUP) {
        float value = data[i * STRIDE];
        if (isfinite(value)) own = (float2)(min(own.x, value), max(own.y, value));
    }
    found[get_local_id(0)] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) > 0) return;
    for (int i = 1; i < GROUP; i++) own = (float2)(min(own.x, found[i].x), max(own.y, found[i].y));
    *range = own;
}

float scaled(float value, float2 range)
{
    return range.y > range.x ? (value - range.x) / (range.y - range.x) : 0.5f;
}

kernel void plot(global const T* data, uint count, global const float2* range, global float2* points)
{
    float along = get_global_id(0) / max(1.0f, get_global_size(0) - 1.0f);
    float value = data[min((uint)round(along * (count - 1)), count - 1) * STRIDE];
    points[get_global_id(0)] = isfinite(value) ? (float2)(0.03f + 0.94f * along, 0.9f - 0.8f * scaled(value, *range)) : -2;
}

// Three or four lanes are a colour, with FULL as its brightest. Otherwise the first lane picks from a ramp.
kernel void picture(global const T* data, global const float2* range, global uchar4* pixels)
{
    global const T* element = data + get_global_id(0) * STRIDE;
#if LANES == 3 || LANES == 4
    float3 rgb = (float3)((float)element[0], (float)element[1], (float)element[2]) / FULL;
#else
    float level = scaled(*element, *range);
    float3 rgb = level < 0.5f ? mix((float3)(0.05f, 0.07f, 0.14f), (float3)(0.85f, 0.28f, 0.06f), 2 * level)
                              : mix((float3)(0.85f, 0.28f, 0.06f), (float3)(1.0f, 0.96f, 0.8f), 2 * level - 1);
#endif
    pixels[get_global_id(0)] = convert_uchar4_sat_rte(255 * (float4)(rgb, 1));
}
