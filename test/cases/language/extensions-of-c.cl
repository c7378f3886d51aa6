/*case
{ "about": "Statement expressions, typeof, static assertions, unroll hints, builtin_expect and shadowed names.",
  "buffers": { "in": { "type": "int", "length": 64, "init": "integers(-50,50)" },
               "out": { "type": "int", "length": 48 } },
  "steps": [ { "kernel": "run", "global": [8], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
#define LARGER(a, b) ({ __typeof__(a) first = (a); __typeof__(b) second = (b); first > second ? first : second; })
#define STEPS 4
typedef float real4 __attribute__((ext_vector_type(4)));
typedef int Count;
typedef int Row[3];
_Static_assert(sizeof(real4) == 16, "four floats");

int find(__global const int* in, int least)
{
    for (int i = 0; i < 64; i++) least += ({ if (in[i] > least) return i; if (in[i] < -40) continue; -1; });
    return -1;
}

__kernel __attribute__((vec_type_hint(float4))) __attribute__((work_group_size_hint(8, 1, 1)))
void run(const __global int* __restrict const in, int __global* restrict out)
{
    int id = get_global_id(0), n = in[id], sum = 0;
    out += id * 6;
    *out++ = LARGER(n++, id * 3) + n;
    *out++ = find(in, n + 30);
#pragma unroll
    for (int i = 0; i < STEPS; i++) sum += in[i];
#pragma unroll STEPS / 2
    for (int i = 0; i < id; i++) sum += i;
    _Pragma("unroll 1") while (sum > 10) sum -= 9;
    if (__builtin_expect(sum < 0, 0))
#pragma nounroll
        do sum += 7; while (sum < 0);
    *out++ = sum;
    {
        Count Count = 3, min = 4, length = Count * min;
        struct Count { int Count; } held = { length };
        enum { id = 5 };
        *out++ = held.Count + id + sizeof(Count);
    }
    const Row row = { 1, n, 3 };
    *out++ = row[id % 3] + sizeof(n++) + n + (int)((real4)(n)).z;
    *out++ = __func__[id % 3];
}
