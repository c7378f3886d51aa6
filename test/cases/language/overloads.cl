/*case
{ "about": "Overloadable functions chosen by type and address space, and inline in every position.",
  "buffers": { "in": { "type": "int", "length": 64, "init": "integers(-50,50)" },
               "out": { "type": "int", "length": 14 } },
  "steps": [ { "kernel": "run", "global": [1], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
#define OVERLOAD __attribute__((overloadable))
int OVERLOAD kind(int x) { return 1; }
int OVERLOAD kind(uint x) { return 2; }
OVERLOAD int kind(float x) { return 3; }
int kind(long x) OVERLOAD;
int OVERLOAD kind(long x) { return 4; }
int OVERLOAD kind(float4 x) { return 5; }
int OVERLOAD kind(__global const int* p) { return 6; }
int OVERLOAD kind(int* p) { return 7; }
int OVERLOAD kind(const int* p) { return 8; }
int OVERLOAD kind(int a, int b) { return 9; }

typedef struct { float re, im; } Complex;
float OVERLOAD dot(Complex a, Complex b) { return a.re * b.re + a.im * b.im; }

static inline int one(void) { return 1; }
int static inline two() { return 2; }
inline static __attribute__((always_inline)) unsigned three(void) { return 3; }
long unsigned static int __attribute__((noinline)) four(void) { return 4; }

__kernel void run(__global const int* in, __global int* out)
{
    int n = in[0];
    const int fixed = 3;
    Complex c = { n, 2 };
    int kinds[] = { kind((char)n), kind((ushort)n), kind(n + 1u), kind(1.0f), kind(1L << n % 2), kind((float4)n), kind(in),
                    kind(&n), kind(&fixed), kind(1, 2.0f), kind(n > 0), dot(c, c), dot((float2)n, (float2)2),
                    one() + two() + three() + four() };
    for (int i = 0; i < 14; i++) out[i] = kinds[i];
}
