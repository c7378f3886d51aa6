/*case
{ "about": "A 7x7 filter from __constant memory, with clamped edges.",
  "group": "everyday",
  "buffers": {
    "x": {"type": "float", "length": 16777216, "init": "uniform(0,1)"},
    "weights": {"type": "float", "length": 49, "init": "uniform(0,1)"},
    "out": {"type": "float", "length": 16777216} },
  "steps": [ {"kernel": "convolve", "global": [4096, 4096], "local": [16, 16], "args": ["x", "weights", "out", {"int": 4096}, {"int": 4096}, {"int": 3}]} ],
  "check": {"out": {"rel": 0.0001, "abs": 0.0001}} }
case*/
__kernel void convolve(__global const float* x, __constant float* weights, __global float* out, int width, int height, int radius)
{
    int column = get_global_id(0), row = get_global_id(1), at = 0;
    float sum = 0;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
            sum += weights[at++] * x[clamp(row + dy, 0, height - 1) * width + clamp(column + dx, 0, width - 1)];
    out[row * width + column] = sum;
}
