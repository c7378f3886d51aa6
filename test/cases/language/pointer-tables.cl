/*case
{ "about": "Tables of pointers into several buffers and variables: sorted, chased through pointers to pointers, and swapped as integers.",
  "buffers": { "in": { "type": "int", "length": 16, "init": "integers(-50,50)" },
               "other": { "type": "int", "length": 16, "init": "integers(-40,60)" },
               "out": { "type": "int", "length": 48 } },
  "steps": [ { "kernel": "run", "global": [8], "args": ["in", "other", "out"] } ],
  "check": { "out": "exact" } }
case*/
typedef struct { __global int* data; int length; } View;

void order(int** a, int** b) { if (**a > **b) { int* held = *a; *a = *b; *b = held; } }
View tail(View v, int skip) { v.data += skip; v.length -= skip; return v; }
int total(View v) { int sum = 0; for (__global int *p = v.data, *end = p + v.length; p != end;) sum += *p++; return sum; }

__kernel void run(__global int* in, __global int* other, __global int* out)
{
    int id = get_global_id(0), a = in[id], b = other[id], more[2] = { in[id + 8], 0 };
    out += id * 6;
    int* sorted[3] = { &a, &b, more };
    for (int pass = 0; pass < 2; pass++)
        for (int** p = sorted; p < sorted + 2; p++) order(p, p + 1);
    *sorted[0] -= 1000;
    int*** indirect = &(int** __private){ sorted + 2 };
    ***indirect += 1000;
    out[0] = a, out[1] = b, out[2] = more[0];
    View views[] = { { in, 10 }, { other + 3, 7 }, { out, 3 } };
    out[3] = total(tail(views[id % 3], id & 1));
    size_t x = (size_t)in, y = (size_t)(other + 1);
    for (int i = 0; i < id; i++) { x ^= y; y ^= x; x ^= y; }
    out[4] = ((__global int*)x)[id] - *(__global int*)y;
    __global int* tagged = (__global int*)((size_t)(views[id & 1].data + id) | (id & 3));
    out[5] = *(__global int*)((size_t)tagged & ~(size_t)3) * 4 + ((size_t)tagged & 3);
}
