/*case
{ "about": "Tables in __constant that point to strings, to one another and into themselves, and constants made from constants.",
  "buffers": { "out": { "type": "int", "length": 40 } },
  "steps": [ { "kernel": "run", "global": [8], "args": ["out"] } ],
  "check": { "out": "exact" } }
case*/
typedef struct Link { __constant struct Link* next; int value; } Link;
extern __constant int later[];
__constant int primes[] = { 2, 3, 5, 7, 11, 13 };
__constant int count = sizeof primes / sizeof primes[0];
__constant int doubled = count * 2;
__constant char* __constant words[] = { "zero", "one", "two" + 1 };
__constant int* __constant views[] = { primes, &primes[4], primes + 1, later, 0 };
__constant Link ring[3] = { { &ring[2], 1 }, { ring, 20 }, { ring + 1, 300 } };
__constant int later[] = { -1, -2 };

__kernel void run(__global int* out)
{
    __constant short inner[] = { 4, 5, 6 };
    const int size = 3;
    int id = get_global_id(0), scratch[size + count], length = 0;
    out += id * 5;
    for (__constant char* c = words[id % 3]; *c; c++) length = length * 2 + *c;
    *out++ = length;
    *out++ = views[id % 5] ? views[id % 5][1] : doubled;
    __constant Link* link = ring;
    for (int i = 0; i < id; i++) link = link->next;
    *out++ = link->value + (int)(link - ring);
    *out++ = inner[id % size] + sizeof scratch;
    switch (id) { case size: *out = 1; break; case count: *out = 2; break; default: *out = views[0] + 1 == views[2]; }
}
