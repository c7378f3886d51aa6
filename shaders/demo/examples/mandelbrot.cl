// Edit this, or the arguments under Steps, then press Run.
kernel void mandelbrot(global uchar4* pixels,
                       float2 centre, float span, int limit)
{
    int x = get_global_id(0), width = get_global_size(0);
    int y = get_global_id(1), height = get_global_size(1);
    float2 offset = (float2)(x - width / 2, y - height / 2);
    float2 c = centre + offset * span / width, z = 0;

    int n = 0;
    for (; n < limit && dot(z, z) < 256; n++)
        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;

    float t = native_sqrt(n + 4 - native_log2(native_log2(dot(z, z))));
    float3 wave = native_cos(0.62f * t + (float3)(1.6f, 2.3f, 2.9f));
    float3 rgb = n < limit ? 127 + 127 * wave : 15;
    pixels[y * width + x] = (uchar4)(convert_uchar3_sat(rgb), 255);
}
