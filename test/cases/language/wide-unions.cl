/*case
{ "about": "Unions that view doubles, longs and wide vectors as bytes, in private and in global memory.",
  "buffers": { "in": { "type": "int", "length": 64, "init": "integers(-50,50)" },
               "out": { "type": "ulong", "length": 128 } },
  "steps": [ { "kernel": "run", "global": [8], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
typedef union { double real; ulong bits; uint2 words; uchar bytes[8]; struct { short low; char middle[3]; } parts; } Number;
typedef union { long8 longs; uchar16 bytes[4]; float16 floats; int cells[4][4]; } Block;
typedef struct { char kind; union { double3 point; ushort8 codes; } as; } Tagged;

__kernel void run(__global const int* in, __global ulong* out)
{
    int id = get_global_id(0), n = in[id];
    out += id * 16;
    Number x = { n / 7.0 };
    x.bytes[id] ^= 0x11;
    x.parts.middle[id % 3]--;
    __global Number* numbers = (__global Number*)out;
    numbers[0] = x;
    numbers[1].words = x.words.yx;
    numbers[2].real = 1.5;
    numbers[2].parts.low = n;
    Block block = { (long8)(n, id, -1, 1L << 40, (long4)(x.bits)) };
    block.cells[id & 3][id >> 1] += 5;
    block.bytes[id & 1].odd = block.bytes[3].hi;
    block.longs.s17 >>= id;
    ((__global long8*)out)[1] = block.longs * (long8)(3) + (block.longs > 0L);
    Tagged t = { 1, { (double3)(n, 0.1, id) } }, copy;
    t.as.point.zx *= 2.5;
    copy = t;
    out[3] = copy.as.codes[id] + copy.kind;
    vstore3(as_ulong3(copy.as.point), 0, out + 4);
    out[7] = as_uint(block.floats.s6);
}
