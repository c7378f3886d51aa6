/*case
{ "about": "Arithmetic on size_t whose high bits matter: hashes of the id, and differences that are kept in a long.",
  "buffers": { "out": { "type": "long", "length": 192 } },
  "steps": [ { "kernel": "run", "global": [16], "local": [4], "args": ["out", { "int": -7 }, { "uint": 3000000000 }] } ],
  "check": { "out": "exact" } }
case*/
#define BEFORE (-1)

long same(long value) { return value; }

kernel void run(global long* out, int shift, uint stride)
{
    size_t id = get_global_id(0);
    out += id * 12;
    *out++ = get_global_id(0) - 3;
    *out++ = id + shift;
    *out++ = same(get_local_id(0) + BEFORE);
    *out++ = shift * get_group_id(0) - get_local_size(0);
    *out++ = id * stride + 5;
    *out++ = ((long2)(id - 9, 1) + (long2)(id - 4)).x;
    *out++ = (uint)((id * 1103515245 + 12345) >> 16) + (int)(id * 2654435761u % 1000);
    *out++ = id << 32 | get_num_groups(0);
    *out++ = (long)(float)(id * 2654435761u);
    // These are meant to wrap.
    *out++ = (uint)id - 3;
    *out++ = (uint)(id * 2654435761u) >> 8;
    *out++ = stride << id;
}
