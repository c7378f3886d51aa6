// A Fourier series that approaches a square wave. Try more terms.
kernel void square_wave(global float* wave, int terms)
{
    float x = 4 * M_PI_F * get_global_id(0) / get_global_size(0);
    float sum = 0;
    for (int k = 1; k < 2 * terms; k += 2)
        sum += sin(k * x) / k;
    wave[get_global_id(0)] = 4 / M_PI_F * sum;
}
