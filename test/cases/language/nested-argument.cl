/*case
{ "about": "A kernel argument with nested arrays, a union, a packed part and 64-bit members, indexed at run time and changed.",
  "buffers": { "out": { "type": "long", "length": 32 } },
  "steps": [ { "kernel": "run", "global": [8], "local": [1], "args": ["out", { "bytes": "011000000002feffffff0300010000000100feff0300fcff112233445566778805fb070000000000" }, { "uchar4": [15, 240, 60, 255] }] } ],
  "check": { "out": "exact" } }
case*/
typedef struct __attribute__((packed)) { uchar id; int weight; } Item;
typedef struct { Item items[3]; short grid[2][2]; union { long whole; uchar bytes[8]; } key; char3 offset; } Query;

int weigh(const Item* item) { return item->id * 1000 + item->weight; }

__kernel void run(__global long* out, Query query, uchar4 mask)
{
    int id = get_global_id(0);
    out += id * 4;
    query.items[id % 3].weight += id;
    query.key.bytes[id] &= mask[id & 3];
    out[0] = weigh(query.items + id % 3) + weigh(&query.items[2]);
    out[1] = query.grid[id & 1][id >> 1 & 1];
    out[2] = query.key.whole;
    out[3] = query.offset[id % 3] + sizeof query;
}
