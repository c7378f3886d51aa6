// Buffers stay on the GPU from one kernel to the next,
// and from one run to the next. Press Run again.
kernel void set_keys(global double* x, global double* keys)
{
    int i = get_global_id(0);
    keys[i] = sqrt(x[i]);
}

kernel void use_keys(global double* keys, global double* sums)
{
    int i = get_global_id(0);
    sums[i] += keys[i];
}
