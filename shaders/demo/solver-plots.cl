// Turns the solver's buffers into something to draw.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

float cell(global const double* x, int side, int2 at)
{
    return all(at >= 0 && at < side) ? (float)x[at.y * side + at.x] : 0;
}

// Shows temperature in bands, like a contour map, interpolating between the cells.
kernel void shade(global const double* x, int side, float4 hot, float4 cold, global uchar4* pixels)
{
    float2 place = ((float2)(get_global_id(0), get_global_id(1)) + 0.5f) * (side + 1) / get_global_size(0) - 1;
    int2 at = convert_int2_rtn(place);
    float2 past = place - convert_float2(at);
    float upper = mix(cell(x, side, at), cell(x, side, at + (int2)(1, 0)), past.x);
    float lower = mix(cell(x, side, at + (int2)(0, 1)), cell(x, side, at + 1), past.x);
    float level = mix(upper, lower, past.y) * 230 / (side * side);
    float band = min(floor(native_sqrt(fabs(level)) * 10) / 10, 1.0f);
    float4 colour = (float4)((level > 0 ? hot : cold).xyz, band * (0.7f * band + 0.3f));
    pixels[get_global_id(1) * get_global_size(0) + get_global_id(0)] = convert_uchar4(255 * colour);
}

// The plot has a band for each two decades, and starts one band above the first residual.
kernel void trace_residual(global const float* decades, global const double* iterations, global float2* points)
{
    int i = get_global_id(0);
    points[i] = i <= (int)*iterations ? (float2)((float)i / get_global_size(0), (decades[i] + 2) / 16) : (float2)(-2);
}
