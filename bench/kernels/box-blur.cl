/*case
{ "about": "A 3x3 mean over uchar4 pixels.",
  "group": "everyday",
  "buffers": {
    "x": {"type": "uchar", "length": 67108864, "init": "bits"},
    "out": {"type": "uchar", "length": 67108864} },
  "steps": [ {"kernel": "box_blur", "global": [4096, 4096], "local": [16, 16], "args": ["x", "out", {"int": 4096}, {"int": 4096}]} ],
  "check": {"out": {"rel": 0, "abs": 1}} }
case*/
__kernel void box_blur(__global const uchar4* x, __global uchar4* out, int width, int height)
{
    int column = get_global_id(0), row = get_global_id(1);
    float4 sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            sum += convert_float4(x[clamp(row + dy, 0, height - 1) * width + clamp(column + dx, 0, width - 1)]);
    out[row * width + column] = convert_uchar4_sat_rte(sum / 9.0f);
}
