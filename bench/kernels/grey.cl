/*case
{ "about": "Three bytes in and one out for each pixel of a guarded 2D range.",
  "group": "everyday",
  "buffers": {
    "rgb": {"type": "uchar", "length": 50331648, "init": "bits"},
    "out": {"type": "uchar", "length": 16777216} },
  "steps": [ {"kernel": "grey", "global": [4096, 4096], "local": [16, 16], "args": ["rgb", "out", {"int": 4096}, {"int": 4096}]} ],
  "check": {"out": "exact"} }
case*/
__kernel void grey(__global const uchar* rgb, __global uchar* out, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    int pixel = y * width + x;
    out[pixel] = (77 * rgb[3 * pixel] + 150 * rgb[3 * pixel + 1] + 29 * rgb[3 * pixel + 2]) >> 8;
}
