/*case
{ "about": "Side effects inside conditions, subscripts, arguments and both sides of compound assignments.",
  "buffers": { "in": { "type": "int", "length": 64, "init": "integers(-50,50)" },
               "out": { "type": "int", "length": 48 } },
  "steps": [ { "kernel": "run", "global": [8], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
int note(int* trace, int value) { *trace = *trace * 5 + (value & 3) + 1; return value; }
void touch(int* trace) { ++*trace; }

__kernel void run(__global const int* in, __global int* out)
{
    int id = get_global_id(0), n = in[id], trace = 0, i = 0, a[4] = { 1, 2, 3, 4 };
    out += id * 6;
    note(&trace, n & 1) && note(&trace, n & 2) || note(&trace, n & 4) && note(&trace, 3);
    n > 0 ? touch(&trace) : (void)note(&trace, 2);
    *out++ = trace;
    a[i++] += 10;
    a[++i] *= a[0]--;
    a[(i++, i)] <<= n & 1 ? i : 1;
    *out++ = a[0] + a[1] * 10 + a[2] * 100 + a[3] * 1000;
    for (i = 0; note(&trace, i) < 3 && (n += 2, n % 5); i++) if (n & 4) continue; else trace ^= 1;
    *out++ = trace + i;
    i = 0;
    do { if (i == 1) continue; trace += i; } while (i++ < (id & 3));
    *out++ = trace;
    *out++ = id && n / id > 2 ? in[id - 1] : id == 0 || 100 % id;
    *(n & 1 ? &a[0] : &i) = 77;
    *out++ = a[0] - i;
}
