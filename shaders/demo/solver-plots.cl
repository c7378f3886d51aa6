// Turns the solver's buffers into something to draw.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// Shows temperature in bands, like a contour map.
kernel void shade(global const double* x, int side, float4 hot, float4 cold, global uchar4* pixels)
{
    int i = get_global_id(0);
    float level = (float)x[i] * 230 / (side * side);
    float strength = min(floor(native_sqrt(fabs(level)) * 10) / 10, 1.0f);
    pixels[i] = convert_uchar4_sat_rte(255 * (float4)((level > 0 ? hot : cold).xyz, strength * strength * 0.7f + strength * 0.3f));
}

// The plot has a band for each two decades, and starts one band above the first residual.
kernel void trace_residual(global const float* decades, global const double* iterations, global float2* points)
{
    int i = get_global_id(0);
    points[i] = i <= (int)*iterations ? (float2)((float)i / get_global_size(0), (decades[i] + 2) / 16) : (float2)(-2);
}
