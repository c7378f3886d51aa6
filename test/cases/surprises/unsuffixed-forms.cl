/*case
{ "about": "Unsuffixed literals in casts, assignments, arguments, comparisons and math functions, at values where float gives another integer.",
  "buffers": { "x": { "type": "float", "length": 16, "init": [0.1, 0.7, 0.3, 0.49999997, 2.3, 16777216, 0.9, 1.1, 4.35, 8388609, 0.2, 0.6, 33.3, 1e-3, 0.5, 7] },
               "n": { "type": "int", "length": 16, "init": [10, 1000, 30, 16777217, 100, 2147483647, 90, 243, 125, 33554435, 70, 8, 999999999, 536870912, 50, 3] },
               "out": { "type": "int", "length": 288 } },
  "steps": [ { "kernel": "decide", "global": [16], "args": ["x", "n", "out"] } ],
  "check": { "out": "exact" } }
case*/
int same(int k) { return k; }

kernel void decide(global const float* xs, global const int* ns, global int* out) {
  int i = get_global_id(0), n = ns[i], k = n;
  float x = xs[i];
  out += 18 * i;
  out[0] = (int)(x + 0.5);
  out[1] = x * 10.0;
  out[2] = same(n * 0.7);
  out[3] = floor(x / 0.1);
  out[4] = convert_int_rtp(-x * 100.0);
  out[5] = (x > 0.1) + 2 * (x <= 0.7) + 4 * (0.3 < x) + 8 * (0.9 >= x) + 16 * (x == 0.2) + 32 * (x != 0.5) + 64 * (x < 1e300) + 128 * (x >= 0.7);
  out[6] = (n > 16777216.5) + 2 * (n < 10.0000001) + 4 * (n * 0.1 >= 3) + 8 * (x * 0.1 < 0.01f) + 16 * (n == 16777216.0);
  k *= 0.3;
  out[7] = k;
  k -= x * 1.1;
  out[8] = k;
  out[9] = n * 0.5;
  out[10] = i & 1 ? n * 0.9 : x * 20.0;
  out[11] = (float)(x * 0.5) * 20;
  out[12] = (int)round(pow(3.0, i));
  out[13] = sqrt(n - 1.0);
  out[14] = clamp(n * 0.01, 0.0, 1e8);
  out[15] = -(n / 1.1);
  out[16] = (uchar)(fmin(x, 1.0f) * 250.0);
  out[17] = (long)(n * 1.5) >> 1;
}
