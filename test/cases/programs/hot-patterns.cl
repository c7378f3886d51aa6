/*case
{ "about": "What only a hot shader does: a stack that outgrows its fast start, shorts whose pairs straddle words, a mirrored tile, and products with addends.",
  "buffers": {
    "seeds": {"type": "uint", "length": 260, "init": "bits"},
    "sums": {"type": "uint", "length": 260},
    "cells": {"type": "ushort", "length": 1560, "init": "bits"},
    "dots": {"type": "uint", "length": 128},
    "wide": {"type": "ulong", "length": 260} },
  "steps": [
    {"kernel": "unwind", "global": [260], "args": ["seeds", "sums"]},
    {"kernel": "stream", "global": [260], "args": ["seeds", "cells"]},
    {"kernel": "sweep", "global": [16, 8], "local": [8, 4], "args": ["seeds", "dots", {"int": 2}]},
    {"kernel": "multiply", "global": [260], "args": ["seeds", "wide"]} ],
  "check": {"sums": "exact", "cells": "exact", "dots": "exact", "wide": "exact"} }
case*/
#define WIDTH 260
#define ROWS 6

kernel void unwind(global const uint* seeds, global uint* sums)
{
    uint stack[32], sum = 0;
    int top = 0;
    for (uint left = seeds[get_global_id(0)] >> get_global_id(0) % 32; left; left >>= 1) stack[top++] = left;
    while (top > 0) sum = sum * 31 + stack[--top];
    sums[get_global_id(0)] = sum;
}

// Each row is turned by its own number, and scattered work-items take no part.
kernel void stream(global const uint* seeds, global ushort* cells)
{
    const uint x = get_global_id(0), seed = seeds[x];
    if (seed % 7 == 0) return;
    uint places[ROWS];
    ushort held[ROWS];
    for (int row = 0; row < ROWS; row++) {
        places[row] = row * WIDTH + (x + WIDTH - 1 + row) % WIDTH;
        held[row] = cells[places[row]];
    }
    // So much work that an invocation takes two work-items, and not four.
    for (int row = 0; row < ROWS; row++) {
        uint mixed = held[ROWS - 1 - row];
#pragma unroll
        for (int turn = 0; turn < 40; turn++) mixed = (mixed ^ mixed >> 7) * 0x2c1b3c6du + seed;
        cells[places[row]] = mixed;
    }
}

kernel void sweep(global const uint* seeds, global uint* dots, int rounds)
{
    local uint tile[98];
    const int item = get_local_id(1) * 8 + get_local_id(0);
    uint dot = item;
    for (int round = 0; round < rounds; round++) {
        for (int i = item; i < 98; i += 32) tile[i] = seeds[round * 98 + i] + get_group_id(0);
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int i = 0; i < 98; i++) dot = dot * 3 + tile[i];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    dots[get_global_id(1) * 16 + get_global_id(0)] = dot;
}

kernel void multiply(global const uint* seeds, global ulong* wide)
{
    const uint i = get_global_id(0), a = i % 4 ? seeds[i] : UINT_MAX, b = i % 8 ? seeds[259 - i] : UINT_MAX;
    const ulong both = upsample(a, b), full = (ulong)a * b + a + b;
    wide[i] = full ^ (full * 0x9e3779b97f4a7c15UL + both) ^ mul_hi(both, full) ^ mul_hi(both, 0xffff8001c2b2ae3dUL);
}
