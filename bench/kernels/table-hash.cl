/*case
{ "about": "Walks bytes through a __constant table.",
  "group": "everyday",
  "buffers": {
    "bytes": {"type": "uchar", "length": 33554432, "init": "bits"},
    "out": {"type": "uint", "length": 1048576} },
  "steps": [ {"kernel": "table_hash", "global": [1048576], "local": [256], "args": ["bytes", "out", {"int": 32}]} ],
  "check": {"out": "exact"} }
case*/
#define ROW(n) (n) * 2654435761u, (n + 1) * 2654435761u, (n + 2) * 2654435761u, (n + 3) * 2654435761u
#define BLOCK(n) ROW(n), ROW(n + 4), ROW(n + 8), ROW(n + 12)
__constant uint table[64] = { BLOCK(1), BLOCK(17), BLOCK(33), BLOCK(49) };

__kernel void table_hash(__global const uchar* bytes, __global uint* out, int length)
{
    __global const uchar* p = bytes + get_global_id(0) * length;
    uint hash = ~0u;
    for (__global const uchar* end = p + length; p < end; p++) hash = table[(hash ^ *p) & 63] ^ (hash >> 6);
    out[get_global_id(0)] = hash;
}
