/*case
{ "about": "Structs of bytes, bools and pointers in __local memory, copied whole between neighbours and address spaces.",
  "buffers": { "in": { "type": "int", "length": 64, "init": "integers(-50,50)" },
               "out": { "type": "uchar", "length": 320 } },
  "steps": [ { "kernel": "run", "global": [64], "local": [16], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
typedef struct { uchar key[3]; bool odd; char sign; } Small;
typedef struct { __global const int* source; __local Small* partner; } Route;

__kernel void run(__global const int* in, __global uchar* out)
{
    __local Small cells[2][8];
    __local Route routes[16];
    __local bool flags[16];
    __local uchar3 colours[16];
    int id = get_local_id(0), n = in[get_global_id(0)];
    Small own = { { n, id, n * id }, n & 1, n < 0 ? -1 : 1 };
    cells[id & 1][id >> 1] = own;
    routes[id] = (Route){ in + 63 - id, &cells[id >> 3][id & 7] };
    flags[id] = n & 6;
    colours[id] = (uchar3)(id);
    barrier(CLK_LOCAL_MEM_FENCE);
    Route route = routes[(id + 5) & 15];
    route.partner->key[id % 3] += *route.source;
    colours[id ^ 1].y += flags[15 - id];
    barrier(CLK_LOCAL_MEM_FENCE);
    cells[id & 1][id >> 1].sign *= colours[id].y + colours[id].z;
    ((__global Small*)out)[get_global_id(0)] = cells[id & 1][id >> 1];
}
