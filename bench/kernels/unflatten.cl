/*case
{ "about": "Finds 3D coordinates by division, then swaps two axes.",
  "group": "everyday",
  "buffers": {
    "x": {"type": "float", "length": 16777216, "init": "uniform(0,1)"},
    "out": {"type": "float", "length": 16777216} },
  "steps": [ {"kernel": "unflatten", "global": [16000000], "args": ["x", "out", {"int": 250}, {"int": 200}, {"int": 320}]} ],
  "check": {"out": "exact"} }
case*/
__kernel void unflatten(__global const float* x, __global float* out, int nx, int ny, int nz)
{
    int at = get_global_id(0);
    int i = at % nx, j = at / nx % ny, k = at / (nx * ny);
    out[(j * nz + k) * nx + i] = x[at];
}
