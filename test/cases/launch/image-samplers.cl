/*case
{ "about": "Every addressing mode with both filters, inside and outside the image, on four channels and on one.",
  "buffers": { "colour": { "type": "float", "length": 140, "init": "uniform(0,1)", "image": { "order": "RGBA", "type": "FLOAT", "width": 7, "height": 5 } },
               "counts": { "type": "uchar", "length": 140, "init": "bits", "image": { "order": "RGBA", "type": "UNSIGNED_INT8", "width": 7, "height": 5 } },
               "grey": { "type": "float", "length": 35, "init": "uniform(0,1)", "image": { "order": "R", "type": "FLOAT", "width": 7, "height": 5 } },
               "places": { "type": "float", "length": 64, "init": "uniform(-1.5,2.5)" },
               "out": { "type": "float", "length": 1664 } },
  "steps": [ { "kernel": "sample_all", "global": [32], "args": ["colour", "counts", "grey", "places", "out"] } ],
  "check": { "out": { "abs": 1e-4 } } }
case*/
#define SAMPLER(name, coordinates, addressing, filter) \
    __constant sampler_t name = CLK_NORMALIZED_COORDS_##coordinates | CLK_ADDRESS_##addressing | CLK_FILTER_##filter
SAMPLER(border, TRUE, CLAMP, NEAREST);
SAMPLER(border_smooth, TRUE, CLAMP, LINEAR);
SAMPLER(edge, TRUE, CLAMP_TO_EDGE, NEAREST);
SAMPLER(edge_smooth, TRUE, CLAMP_TO_EDGE, LINEAR);
SAMPLER(tiled, TRUE, REPEAT, NEAREST);
SAMPLER(tiled_smooth, TRUE, REPEAT, LINEAR);
SAMPLER(mirror, TRUE, MIRRORED_REPEAT, NEAREST);
SAMPLER(mirror_smooth, TRUE, MIRRORED_REPEAT, LINEAR);
SAMPLER(texel_border, FALSE, CLAMP, NEAREST);
SAMPLER(texel_smooth, FALSE, CLAMP_TO_EDGE, LINEAR);

float4 through_helper(read_only image2d_t image, sampler_t sampler, float2 at)
{
    return read_imagef(image, sampler, at);
}

__kernel void sample_all(read_only image2d_t colour, read_only image2d_t counts, read_only image2d_t grey,
                         __global const float2* places, __global float4* out)
{
    float2 at = places[get_global_id(0)];
    out += 13 * get_global_id(0);
    *out++ = read_imagef(colour, border, at);
    *out++ = read_imagef(colour, border_smooth, at * 0.4f + 0.3f);
    *out++ = read_imagef(colour, edge, at);
    *out++ = read_imagef(colour, edge_smooth, at);
    *out++ = read_imagef(colour, tiled, at);
    *out++ = read_imagef(colour, tiled_smooth, at);
    *out++ = read_imagef(colour, mirror, at);
    *out++ = through_helper(colour, mirror_smooth, at);
    *out++ = through_helper(colour, texel_smooth, 3 * at);
    *out++ = read_imagef(colour, texel_border, convert_int2(3 * at));
    *out++ = convert_float4(read_imageui(counts, tiled, at));
    *out++ = convert_float4(read_imageui(counts, texel_border, 3 * at));
    // Alpha is left out: on the border of a one-channel image, PoCL gives 0 where the specification says 1.
    *out++ = read_imagef(grey, texel_border, convert_int2(3 * at)).xyzx;
}
