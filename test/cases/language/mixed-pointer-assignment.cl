/*case
{ "about": "Assigning between pointer types of one address space is only a warning.",
  "buffers": { "in": { "type": "int", "length": 64, "init": "integers(-50,50)" },
               "out": { "type": "uint", "length": 8 } },
  "steps": [ { "kernel": "run", "global": [8], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
uint first(__global const uint* words) { return *words; }

__kernel void run(__global int* in, __global uint* out)
{
    int id = get_global_id(0);
    __global uchar* bytes = in;
    __global int2* pairs = in;
    out[id] = bytes[id * 5] + pairs[id].y + first(in + id);
}
