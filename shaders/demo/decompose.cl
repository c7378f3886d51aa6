// Splits a signal into parts, in double. Arrays with one row for each part have rows of get_global_size(0).

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// A key is one part's share of the reference at one sample. It is computed once.
kernel void set_decomposition_key(global const double* reference, global const double* parts, global double* keys)
{
    size_t i = get_global_id(0), at = get_global_id(1) * get_global_size(0) + i;
    keys[at] = parts[at] / reference[i];
}

kernel void decompose(global const double* values, global const double* keys, global double* results)
{
    size_t i = get_global_id(0), at = get_global_id(1) * get_global_size(0) + i;
    results[at] = values[i] * keys[at];
}

// Stands in for a live source.
kernel void sample_signal(global double* values, float phase)
{
    float x = get_global_id(0) * 2 * M_PI_F / get_global_size(0);
    values[get_global_id(0)] = 0.5f * native_sin(7 * x - 3 * phase) + 0.3f * native_sin(18 * x + 4 * phase)
                             + 0.15f * native_sin(47 * x - 11 * phase);
}

// Lays out the signal, then each part, in its own band of the canvas.
kernel void trace(global const double* values, global const double* results, uint samples, global float2* points)
{
    uint column = get_global_id(0), columns = get_global_size(0), band = get_global_id(1);
    uint i = column * (samples / columns);
    float height = band == 0 ? values[i] : results[(band - 1) * samples + i];
    points[band * columns + column] = (float2)(column / (columns - 1.0f), (band + 0.54f - 0.42f * height) / get_global_size(1));
}
