/*case
{ "about": "A group sum behind an early return.",
  "group": "everyday",
  "buffers": {
    "x": {"type": "float", "length": 16777216, "init": "uniform(0,1)"},
    "out": {"type": "float", "length": 65536} },
  "steps": [ {"kernel": "guarded_sum", "global": [16777216], "local": [256], "args": ["x", "out", {"int": 16777216}]} ],
  "check": {"out": {"rel": 0.0001, "abs": 0.0001}} }
case*/
__kernel void guarded_sum(__global const float* x, __global float* out, int n)
{
    __local float sums[256];
    int lane = get_local_id(0);
    if (get_global_id(0) >= n) return;
    sums[lane] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
        if (lane < reach) sums[lane] += sums[lane + reach];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lane == 0) out[get_group_id(0)] = sums[0];
}
