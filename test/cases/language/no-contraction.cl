/*case
{ "about": "Under FP_CONTRACT OFF a product is rounded before it is added.",
  "buffers": { "in": { "type": "float", "length": 64, "init": "uniform(1,2)" },
               "out": { "type": "float", "length": 64 } },
  "steps": [ { "kernel": "run", "global": [64], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
#pragma OPENCL FP_CONTRACT OFF

__kernel void run(__global const float* in, __global float* out)
{
    int id = get_global_id(0);
    float a = in[id], b = in[63 - id], sum = -(a * b) * 1.0000001f;
    sum += a * b;
    out[id] = sum + (a * a - b * b);
}
