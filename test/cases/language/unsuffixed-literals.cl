/*case
{ "about": "Unsuffixed literals in a program without double: constant arithmetic keeps double's range and precision.",
  "buffers": { "in": { "type": "int", "length": 64, "init": "integers(-50,50)" },
               "out": { "type": "long", "length": 64 } },
  "steps": [ { "kernel": "run", "global": [8], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
__kernel void run(__global const int* in, __global long* out)
{
    int id = get_global_id(0);
    float x = in[id];
    out += id * 8;
    *out++ = (long)1e15 + (uint)4294967295.0;
    *out++ = (int)(0.1 * 30) + (int)(16777217.0 + 2);
    *out++ = as_int((float)(2.0 * M_PI / 360.0));
    *out++ = x * 0.5 * 4 + (long)((id + 123456789012L) * 0.5) % 1000;
    *out++ = (x * 1e30f < 1e300) + 2 * (fabs(x) > 1e-300);
    *out++ = (id & 1 ? 0.25 : 2) * 8;
    *out++ = 1e200 / 1e198;
    *out++ = sizeof(1.0);
}
