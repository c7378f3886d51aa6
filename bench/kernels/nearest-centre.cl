/*case
{ "about": "The assignment step of k-means, with run-time sizes.",
  "group": "everyday",
  "buffers": {
    "points": {"type": "float", "length": 8388608, "init": "integers(0,64)"},
    "centres": {"type": "float", "length": 512, "init": "integers(0,64)"},
    "out": {"type": "int", "length": 1048576} },
  "steps": [ {"kernel": "nearest_centre", "global": [1048576], "local": [256], "args": ["points", "centres", "out", {"int": 1048576}, {"int": 64}, {"int": 8}]} ],
  "check": {"out": "exact"} }
case*/
__kernel void nearest_centre(__global const float* points, __global const float* centres, __global int* out, int n, int k, int dimensions)
{
    int point = get_global_id(0), best = 0;
    float least = FLT_MAX;
    for (int centre = 0; centre < k; centre++) {
        float distance = 0;
        for (int d = 0; d < dimensions; d++) {
            float gap = points[d * n + point] - centres[centre * dimensions + d];
            distance += gap * gap;
        }
        if (distance < least) { least = distance; best = centre; }
    }
    out[point] = best;
}
