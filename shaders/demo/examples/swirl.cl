// Reads one image through a sampler, and writes another.
// Drop a picture of your own on the page, and press Run.
kernel void swirl(read_only image2d_t input, sampler_t sampler,
                  write_only image2d_t output, float turns)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 middle = convert_float2(get_image_dim(output)) / 2;
    float2 offset = convert_float2(at) + 0.5f - middle;

    float pull = smoothstep(0, 1, 1 - fast_length(offset) / middle.y);
    float angle = 2 * M_PI_F * turns * pull;
    float2 across = (float2)(-offset.y, offset.x);
    float2 from = middle + native_cos(angle) * offset
                         + native_sin(angle) * across;
    write_imagef(output, at, read_imagef(input, sampler, from));
}
