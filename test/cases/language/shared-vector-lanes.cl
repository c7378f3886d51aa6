/*case
{ "about": "Neighbouring work-items store neighbouring lanes of one vector, and neighbouring members of one struct.",
  "options": "-cl-opt-disable",
  "buffers": { "in": { "type": "int", "length": 64, "init": "integers(-50,50)" },
               "out": { "type": "int", "length": 44 } },
  "steps": [ { "kernel": "run", "global": [16], "local": [16], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
// Recorded without optimisation, because PoCL 3.1 with it stores the wrong work-item's values in `hi`.
typedef struct { char a, b; short c; uchar2 d; ushort e; } Fields;

__kernel void run(__global const int* in, __global int* out)
{
    __local short4 shared[4];
    int id = get_global_id(0), n = in[id];
    __global int4* words = (__global int4*)out + id / 4;
    __global uchar4* bytes = (__global uchar4*)(out + 16) + id / 4;
    __global Fields* fields = (__global Fields*)(out + 20) + id / 4;
    switch (id & 3) {
    case 0: words->x = n; bytes->wx = (uchar2)(n, 1); fields->a = n; shared[id / 4].x = n; break;
    case 1: words->y = n; bytes->y = n; fields->b = n; fields->d.y = 7; shared[id / 4].y = n; break;
    case 2: words->hi = (int2)(n, id); fields->c = n; shared[id / 4].z = n; break;
    case 3: bytes->z = n; fields->d.x = n; fields->e = n; shared[id / 4].w = n; break;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    short4 all = shared[3 - id / 4];
    out[28 + id] = all.x + all.y * 3 + all.z * 5 + all.w * 7;
}
