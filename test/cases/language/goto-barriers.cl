/*case
{ "about": "Barriers in a loop made by a backward goto, and after a forward goto that the whole group takes.",
  "buffers": { "in": { "type": "int", "length": 64, "init": "integers(-50,50)" },
               "out": { "type": "int", "length": 64 } },
  "steps": [ { "kernel": "run", "global": [64], "local": [16], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
__kernel void run(__global const int* in, __global int* out)
{
    __local int sums[16];
    int id = get_local_id(0), stride = 8;
    sums[id] = in[get_global_id(0)];
    if (in[get_group_id(0)] < -20) goto publish;
halve:
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id >= stride) goto skip;
    sums[id] += sums[id + stride];
skip:
    if (stride >>= 1) goto halve;
publish:
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = sums[id & 1];
}
