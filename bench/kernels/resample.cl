/*case
{ "about": "Scales an image with a linear sampler.",
  "group": "everyday",
  "buffers": {
    "source": {"type": "uchar", "length": 16777216, "init": "bits", "image": {"order": "RGBA", "type": "UNORM_INT8", "width": 2048, "height": 2048}},
    "out": {"type": "float", "length": 16777216} },
  "steps": [ {"kernel": "resample", "global": [2048, 2048], "local": [16, 16], "args": ["source", "out", {"float": 0.75}]} ],
  "check": {"out": {"rel": 0, "abs": 0.01}} }
case*/
__constant sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

__kernel void resample(__read_only image2d_t source, __global float4* out, float scale)
{
    int x = get_global_id(0), y = get_global_id(1);
    out[y * get_global_size(0) + x] = read_imagef(source, smooth, (float2)(x, y) * scale);
}
