// Each work-group adds up its part of the input in local memory.
kernel void group_sums(global const int* input, local int* scratch, global int* sums)
{
    size_t me = get_local_id(0);
    scratch[me] = input[get_global_id(0)];

    for (size_t reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < reach) scratch[me] += scratch[me + reach];
    }
    if (me == 0) sums[get_group_id(0)] = scratch[0];
}
