/*case
{ "about": "A 64-bit generator in a struct, called through a pointer.",
  "group": "everyday",
  "buffers": {
    "out": {"type": "uint", "length": 1048576} },
  "steps": [ {"kernel": "dart_throws", "global": [1048576], "local": [256], "args": ["out", {"int": 128}]} ],
  "check": {"out": "exact"} }
case*/
typedef struct { ulong state; } Generator;

static uint draw(Generator* g)
{
    g->state = g->state * 0xd1342543de82ef95UL + 1;
    uint high = g->state >> 32;
    return high ^ (high >> 15);
}

__kernel void dart_throws(__global uint* out, int throws)
{
    Generator g = { get_global_id(0) };
    uint hits = 0;
    for (int i = 0; i < throws; i++) {
        uint x = draw(&g) % 30011, y = draw(&g) % 30011;
        hits += x * x + y * y < 30011u * 30011u;
    }
    out[get_global_id(0)] = hits;
}
