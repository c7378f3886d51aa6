/*case
{ "about": "The high bits of size_t from sizeof, casts, members and elements, through every kind of operator.",
  "buffers": { "out": { "type": "long", "length": 96 } },
  "steps": [ { "kernel": "run", "global": [4], "args": ["out", { "int": 100000 }, { "long": "-3" }] } ],
  "check": { "out": "exact" } }
case*/
typedef struct { size_t count; } Sized;

kernel void run(global long* out, int large, long below)
{
    size_t id = get_global_id(0);
    out += id * 24;
    *out++ = ((uint2)(id, id >> 32)).y;
    *out++ = -id;
    *out++ = ~id;
    *out++ = id & 1 ? id - 6 : 0;
    *out++ = (0x123456789abcdefUL + id) & ~(sizeof(ulong) - 1);
    *out++ = (int)id - sizeof(int);
    *out++ = (size_t)large * large;
    *out++ = (size_t)1 << (large % 60);
    *out++ = (uint)((size_t)1 << 40 >> 20);
    *out++ = (size_t)-large;
    *out++ = (below < id) + 2 * (below < sizeof(int));
    *out++ = convert_long(id * large * large);
    *out++ = id / -large + id % -large;
    *out++ = (id - 6) / 2;
    long sum = 0;
    sum += id - 6;
    *out++ = sum;
    size_t shifted = id + 1;
    shifted >>= 32;
    *out++ = shifted;
    const size_t page = 1 << 19;
    *out++ = page * large;
    Sized sized = { id };
    size_t sizes[1] = { id };
    *out++ = sized.count - 6;
    *out++ = sizes[0] - 6;
    // These are meant to wrap.
    const uint mask = -sizeof(int);
    size_t none = -1;
    *out++ = mask;
    *out++ = (uint)(sizeof(int) - 8);
    *out++ = none == (size_t)-1;
}
