/*case
{ "about": "A scan in each group that swaps two __local pointers.",
  "group": "everyday",
  "buffers": {
    "x": {"type": "int", "length": 16777216, "init": "integers(0,100)"},
    "out": {"type": "int", "length": 16777216} },
  "steps": [ {"kernel": "swap_scan", "global": [16777216], "local": [256], "args": ["x", "out", {"local": 1024}, {"local": 1024}]} ],
  "check": {"out": "exact"} }
case*/
__kernel void swap_scan(__global const int* x, __global int* out, __local int* from, __local int* to)
{
    int lane = get_local_id(0);
    from[lane] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int reach = 1; reach < get_local_size(0); reach *= 2) {
        to[lane] = lane >= reach ? from[lane] + from[lane - reach] : from[lane];
        barrier(CLK_LOCAL_MEM_FENCE);
        __local int* old = from;
        from = to;
        to = old;
    }
    out[get_global_id(0)] = from[lane];
}
