/*case
{ "about": "Structs as values: returned, chosen, chained, swapped, large, anonymous inside others, and holding pointers.",
  "buffers": { "in": { "type": "int", "length": 64, "init": "integers(-50,50)" },
               "out": { "type": "int", "length": 96 } },
  "steps": [ { "kernel": "run", "global": [8], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
typedef struct { int a, b; } Pair;
typedef struct { int items[100]; char tag; } Large;
typedef struct { union { struct { short low, high; }; int whole; }; bool flag; } Word;
typedef union { __global const int* pointer; int bits[2]; } Either;
typedef struct Node { struct Node* next; int value; } Node;

Pair pair(int a, int b) { return (Pair){ a, b }; }
Pair flip(Pair p) { p = (Pair){ p.b, p.a }; return p; }
Large fill(int n) { Large l = { .tag = 3 }; for (int i = 0; i < 100; i += 3) l.items[i] = n + i; return l; }
int spoil(Large l, int i) { l.items[0] = 0; return l.items[i] + l.tag; }
Pair keep(Pair p, Pair* same) { same->a = 1000; return p; }

__kernel void run(__global const int* in, __global int* out)
{
    int id = get_global_id(0), n = in[id];
    out += id * 12;
    Pair p = pair(n, id), q, r;
    r = q = flip(p);
    p = flip(p);
    *out++ = p.a - q.a + r.b;
    *out++ = (n > 0 ? p : n < -20 ? pair(7, 8) : flip(q)).b;
    *out++ = (q = pair(1, n), q).b + (r = q).a;
    p = keep(p, &p);
    *out++ = p.a;
    Large big = fill(n), other = big;
    *out++ = spoil(big, id) + big.items[0] + other.items[99] + other.items[98];
    *out++ = fill(id).items[id * 3];
    Word w = { .low = n, .high = 2, .flag = 256 }, copy = w;
    *out++ = copy.whole + copy.flag;
    Either e = { in + id }, f = e;
    *out++ = f.pointer[1];
    Node third = { 0, 3 }, second = { &third, n }, first = { n & 1 ? &second : &third, 1 }, start = first;
    int sum = 0;
    for (Node* node = &start; node; node = node->next) sum = sum * 10 + node->value;
    *out++ = sum;
    Pair table[3] = { p, pair(5, 6), [2].b = n };
    for (int i = 0; i < 2; i++) { Pair held = table[i]; table[i] = table[i + 1]; table[i + 1] = held; }
    *out++ = table[id % 3].a * 100 + table[id % 3].b;
    for (int i = 0; i < 2; i++) { Pair fresh = { i }; sum += fresh.b; fresh.b = 50; }
    *out++ = sum;
}
