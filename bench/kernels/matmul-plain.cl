/*case
{ "about": "The textbook matrix product, with no tiles.",
  "group": "everyday",
  "buffers": {
    "a": {"type": "float", "length": 1048576, "init": "uniform(-1,1)"},
    "b": {"type": "float", "length": 1048576, "init": "uniform(-1,1)"},
    "c": {"type": "float", "length": 1048576} },
  "steps": [ {"kernel": "matmul", "global": [1024, 1024], "local": [16, 16], "args": ["a", "b", "c", {"int": 1024}]} ],
  "check": {"c": {"rel": 0.001, "abs": 0.001}} }
case*/
__kernel void matmul(__global const float* a, __global const float* b, __global float* c, int n)
{
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}
