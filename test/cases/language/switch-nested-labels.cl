/*case
{ "about": "Duff's device, labels inside an if and a loop, a coroutine, a long selector and case ranges.",
  "buffers": { "in": { "type": "int", "length": 64, "init": "integers(-50,50)" },
               "out": { "type": "int", "length": 256 } },
  "steps": [ { "kernel": "run", "global": [64], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
int duff(__global const int* from, int count)
{
    int sum = 0, n = (count + 3) / 4;
    switch (count % 4) {
    case 0: do { sum = sum * 3 + *from++;
    case 3:      sum = sum * 3 + *from++;
    case 2:      sum = sum * 3 + *from++;
    case 1:      sum = sum * 3 + *from++;
            } while (--n > 0);
    }
    return sum;
}

int tangled(int n)
{
    int r = 0;
    switch (n & 7) {
        int never = 99;
    default:
        if (n > 0) {
    case 1: r += 10;
        } else {
    case 2: r += 20;
            if (n < -25) break;
        }
        for (never = 0; never < 2; never++) {
            r *= 2;
            if (0) { case 5: never = 0; r = 3; }
        }
    case 6: r++;
    }
    return r;
}

typedef struct { int line, i; } Coroutine;
#define YIELD(x) do { c->line = __LINE__; return x; case __LINE__:; } while (0)
int next(Coroutine* c, int n)
{
    switch (c->line) {
    case 0:
        for (c->i = 0; c->i < 3; c->i++) {
            YIELD(c->i + n);
            if (n & 1) YIELD(-c->i);
        }
    }
    return 1000;
}

int wide(long key)
{
    switch (key) {
    case 1L << 32: return 1;
    case 0: return 2;
    case -(1L << 32): case 3L << 32: key++;
    case 2L << 32: return (int)key + 3;
    }
    switch ((uchar)(key >> 32)) { case 4 ... 9: return 8; case 250 ... 255: return 9; }
    switch (key) {}
    return 0;
}

__kernel void run(__global const int* in, __global int4* out)
{
    int id = get_global_id(0), n = in[id], yields = 0;
    Coroutine c = { 0 };
    for (int i = 0; i < 5; i++) yields = yields * 7 + next(&c, n);
    out[id] = (int4)(duff(in, id % 11 + 1), tangled(n), yields, wide((long)(n % 6) * (1L << 32)));
}
