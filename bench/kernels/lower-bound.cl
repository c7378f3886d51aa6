/*case
{ "about": "Binary searches for random keys, so every load waits for the last.",
  "group": "everyday",
  "buffers": {
    "sorted": {"type": "int", "length": 4194304, "init": "iota"},
    "keys": {"type": "int", "length": 8388608, "init": "integers(0,4000000)"},
    "out": {"type": "int", "length": 8388608} },
  "steps": [ {"kernel": "lower_bound", "global": [8388608], "local": [256], "args": ["sorted", "keys", "out", {"int": 4194304}]} ],
  "check": {"out": "exact"} }
case*/
__kernel void lower_bound(__global const int* sorted, __global const int* keys, __global int* out, int count)
{
    int i = get_global_id(0), low = 0, high = count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < keys[i]) low = middle + 1;
        else high = middle;
    }
    out[i] = low;
}
