/*case
{ "about": "A __constant table of 16,384 words, made by macros and read at computed places.",
  "buffers": { "in": { "type": "int", "length": 64, "init": "integers(-50,50)" },
               "out": { "type": "uint", "length": 64 } },
  "steps": [ { "kernel": "run", "global": [64], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
#define T4(n) (n) * 2654435761u, (n + 1) * 40503u, ~(n + 2), (n + 3) << 7,
#define T32(n) T4(n) T4(n + 4) T4(n + 8) T4(n + 12) T4(n + 16) T4(n + 20) T4(n + 24) T4(n + 28)
#define T256(n) { T32(n) T32(n + 32) T32(n + 64) T32(n + 96) T32(n + 128) T32(n + 160) T32(n + 192) T32(n + 224) },
#define T2K(n) T256(n) T256(n + 1) T256(n + 2) T256(n + 3) T256(n + 4) T256(n + 5) T256(n + 6) T256(n + 7)
__constant uint table[][256] = { T2K(0) T2K(10) T2K(200) T2K(3000) T2K(4) T2K(50) T2K(600) T2K(7000) };

__kernel void run(__global const int* in, __global uint* out)
{
    uint hash = in[get_global_id(0)];
    for (int i = 0; i < 8; i++) hash += table[hash >> 8 & 63][hash & 255] + table[63][255];
    out[get_global_id(0)] = hash;
}
