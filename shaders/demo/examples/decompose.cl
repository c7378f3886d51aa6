// Buffers stay on the GPU from one kernel to the next,
// and from one run to the next. Press Run again.
kernel void set_keys(global const double* values,
                     global double* keys)
{
    size_t i = get_global_id(0);
    keys[i] = 1 / sqrt(values[i]);
}

kernel void decompose(global const double* values,
                      global const double* keys,
                      global double* results)
{
    size_t i = get_global_id(0);
    results[i] += values[i] * keys[i];
}
