/*case
{ "about": "Atomics on struct members and through a pointer chosen at run time, beside byte stores to the same buffer.",
  "buffers": { "in": { "type": "int", "length": 64, "init": "integers(-50,50)" },
               "spare": { "type": "int", "length": 1 },
               "out": { "type": "int", "length": 28 } },
  "steps": [ { "kernel": "run", "global": [64], "local": [16], "args": ["in", "spare", "out"] } ],
  "check": { "out": "exact" } }
case*/
typedef struct { uchar seen[16]; int count; uint most; } Bin;

void tally(volatile __global int* counter, int by) { atomic_add(counter, by); }

__kernel void run(__global const int* in, __global int* spare, __global int* out)
{
    __local union { int total; uchar bytes[4]; } group;
    int id = get_global_id(0), n = in[id];
    __global Bin* bin = (__global Bin*)out + id / 16;
    if (get_local_id(0) < 4) group.bytes[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&group.total, n);
    bin->seen[id % 16] = n;
    tally(n < 0 ? spare : &bin->count, n);
    atomic_max(&bin->most, n & 31);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) out[24 + get_group_id(0)] = group.total + group.bytes[3];
}
