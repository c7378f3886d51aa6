// WebGPU has neither double nor long. These are exact all the same.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void roots(global double* roots)
{
    int n = get_global_id(0);
    roots[n] = sqrt((double)n);

    if (n == 2) {
        ulong factorial = 1;
        for (int k = 2; k <= 10 * n; k++) factorial *= k;
        printf("sqrt(2) is %.16f as a double, and %.16f as a float\n", roots[n], (float)roots[n]);
        printf("20! is %lu\n", factorial);
    }
}
