/*case
{ "about": "Chains of 200 else-ifs and 150 conditionals, and a sum of 1,024 terms.",
  "buffers": { "in": { "type": "int", "length": 64, "init": "integers(-50,50)" },
               "out": { "type": "int", "length": 256 } },
  "steps": [ { "kernel": "run", "global": [64], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
#define TEN(m, n) m(n##0) m(n##1) m(n##2) m(n##3) m(n##4) m(n##5) m(n##6) m(n##7) m(n##8) m(n##9)
#define FIFTY(m, n) TEN(m, n##0) TEN(m, n##1) TEN(m, n##2) TEN(m, n##3) TEN(m, n##4)
#define ARM(n) else if (key == n) result = n % 7 * in[n % 64];
#define CHOICE(n) key < n ? in[n % 61] :
#define TIMES4(x) x x x x

__kernel void run(__global const int* in, __global int4* out)
{
    int id = get_global_id(0), key = 100 + id * 7, result = -1;
    if (key < 0) result = 0;
    FIFTY(ARM, 1) FIFTY(ARM, 2) FIFTY(ARM, 3) FIFTY(ARM, 4)
    else result = 12345;
    int chosen = FIFTY(CHOICE, 1) FIFTY(CHOICE, 2) FIFTY(CHOICE, 3) 77;
    int sum = 1 TIMES4(TIMES4(TIMES4(TIMES4(+ id - key + result - chosen))));
    int all = id TIMES4(TIMES4(TIMES4(&& key != result)));
    out[id] = (int4)(result, chosen, sum, all);
}
