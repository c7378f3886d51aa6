// Edit this kernel, then press Run. Its arguments appear below as controls.
kernel void mandelbrot(global uchar4* pixels, float2 centre, float span, int limit)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 size = (float2)(get_global_size(0), get_global_size(1));
    float2 c = centre + (convert_float2(at) - size / 2) * span / size.x, z = 0;

    int n = 0;
    for (; n < limit && dot(z, z) < 256; n++)
        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;

    float t = native_sqrt(n + 4 - native_log2(native_log2(dot(z, z))));
    float3 rgb = 0.5f + 0.5f * native_cos(0.62f * t + (float3)(1.6f, 2.3f, 2.9f));
    float4 colour = (float4)(n < limit ? rgb : 0.06f, 1);
    pixels[at.y * get_global_size(0) + at.x] = convert_uchar4_sat(255 * colour);
}
