/*case
{ "about": "Packed, aligned and pragma-packed structs: their layout, unaligned members and copies.",
  "buffers": { "in": { "type": "uchar", "length": 200, "init": "bits" },
               "out": { "type": "uchar", "length": 264 } },
  "steps": [ { "kernel": "run", "global": [8], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
typedef struct __attribute__((packed)) { uchar kind; uint value; short pair[2]; float2 point; long big; } Packed;
struct Mixed { char a; int b __attribute__((packed)); char c; int d __attribute__((aligned(16))); };
typedef struct { char c; } __attribute__((aligned(32))) Aligned;
#pragma pack(push, 2)
struct Two { char a; int b; char c; long d; };
#pragma pack(pop)
struct Natural { char a; int b; };
struct Outer { char lead; Packed inner; struct Two two; };
enum __attribute__((packed)) Small { LOW, HIGH = 200 };
typedef int loose_int __attribute__((aligned(1)));
#define OFFSET(type, member) ((int)(size_t)&((type*)0)->member)

Packed bump(Packed p) { p.value += p.kind; p.pair[1] = -p.pair[0]; p.big ^= 1L << 40; return p; }

__kernel void run(__global const uchar* in, __global uchar* out)
{
    int id = get_global_id(0);
    __global Packed* results = (__global Packed*)(out + 64);
    Packed p = ((__global const Packed*)in)[id];
    p.point = (float2)(id, -1.5f);
    results[id] = bump(p);
    results[id].pair[id & 1] += *(__global const loose_int*)(in + id);
    results[id].point.y *= 2;
    results[id].kind += *(results[id].pair + 1) + *&results[id].value;
    if (id) return;
    int sizes[] = { sizeof(Packed), sizeof(struct Mixed), sizeof(Aligned), sizeof(struct Two), sizeof(struct Natural),
                    sizeof(struct Outer), sizeof(enum Small), OFFSET(struct Mixed, b), OFFSET(struct Mixed, d),
                    OFFSET(struct Outer, inner.pair[1]), __builtin_offsetof(struct Outer, two.d), __alignof__(Aligned) };
    for (int i = 0; i < sizeof sizes / sizeof *sizes; i++) out[i] = sizes[i];
}
