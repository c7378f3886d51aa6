/*case
{ "about": "C's promotions and conversions in compound assignments, literals, enums and bools.",
  "buffers": { "in": { "type": "int", "length": 64, "init": "integers(-50,50)" },
               "out": { "type": "long", "length": 160 } },
  "steps": [ { "kernel": "run", "global": [8], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
enum Plain { ZERO, ONE };
enum Signed { MINUS = -1, NEXT, FAR = 1 << 20, AFTER };
#define IS_UNSIGNED(x) ((x) * 0 - 1 > 0)

__kernel void run(__global const int* in, __global long* out)
{
    int id = get_global_id(0), n = in[id];
    out += id * 20;
    uchar u = n; char c = n * 5; ushort s = n; bool b = n & 2;
    *out++ = u * c + (-u >> 1) + ~s;
    u /= -3; c >>= 1u; s *= 0.75f; *out++ = u + c * 256 + s * 65536L;
    u = 200; u <<= 9; c = -128; c = -c; *out++ = u + c + ((uchar)1 << 9) + (1 << (id + 30L & 31));
    *out++ = (n < 1u) + 2 * (n < 1L) + 4 * ((uint)n < 1L) + 8 * (c < u);
    *out++ = n / 7u + (long)n % 7u;
    b += 2; *out++ = b; b--; *out++ = b; b--; *out++ = b; b ^= id; *out++ = b + b + -b + ~b;
    *out++ = (bool)0.25f + (bool)(1L << 40) + (bool)(n * 256) + (bool)-0.0f;
    *out++ = sizeof(2147483648) + sizeof(0x80000000) * 10 + sizeof('a') * 100 + sizeof(u + u) * 1000 + sizeof(b ? u : c) * 10000;
    *out++ = IS_UNSIGNED(0x80000000) + 2 * IS_UNSIGNED(2147483648) + 4 * IS_UNSIGNED(0xffffffffffffffff) + 8 * IS_UNSIGNED(017);
    enum Plain p = id & 1; enum Signed q = MINUS;
    *out++ = IS_UNSIGNED(p) + 2 * IS_UNSIGNED(q) + 4 * IS_UNSIGNED(ONE) + AFTER + NEXT;
    *out++ = id & 1 ? -1 : 1u;
    *out++ = -2147483648 + (long)(uint)n + (ulong)n;
    int i = n; i += 0.75f; i *= -1.5f; *out++ = i;
    long l = n; l <<= 35; l >>= 3; l |= (uint)n; *out++ = l;
    *out++ = (n > 0) + (n > 10) - (n > 20 | n < -20) * ((n & 1) == (id > 2)) + (float)(n < 0) / 2 * 4;
    *out++ = (char)(u = 250 + id) + (s = -1) + (short)65535;
    *out++ = 0x1.8p1f * 2 + 1e2f + .5f + 010 + 0b101 + 10lu;
}
