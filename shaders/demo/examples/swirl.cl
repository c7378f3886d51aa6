// Reads one image through a sampler, and writes another.
kernel void swirl(read_only image2d_t input, sampler_t sampler, write_only image2d_t output, float turns)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 middle = convert_float2(get_image_dim(output)) / 2;
    float2 offset = convert_float2(at) + 0.5f - middle;

    float angle = 2 * M_PI_F * turns * smoothstep(0, 1, 1 - fast_length(offset) / middle.y);
    float c = native_cos(angle), s = native_sin(angle);
    float2 from = middle + (float2)(c * offset.x - s * offset.y, s * offset.x + c * offset.y);
    write_imagef(output, at, read_imagef(input, sampler, from));
}
