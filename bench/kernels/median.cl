/*case
{ "about": "Sorts a private array with run-time indices.",
  "group": "everyday",
  "buffers": {
    "x": {"type": "float", "length": 4194320, "init": "uniform(0,1)"},
    "out": {"type": "float", "length": 4194304} },
  "steps": [ {"kernel": "median", "global": [4194304], "local": [256], "args": ["x", "out"]} ],
  "check": {"out": "exact"} }
case*/
__kernel void median(__global const float* x, __global float* out)
{
    float window[15];
    for (int i = 0; i < 15; i++) {
        float value = x[get_global_id(0) + i];
        int at = i;
        for (; at > 0 && window[at - 1] > value; at--) window[at] = window[at - 1];
        window[at] = value;
    }
    out[get_global_id(0)] = window[7];
}
