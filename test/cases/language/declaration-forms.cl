/*case
{ "about": "Layout attributes on tags, enums past int or ahead of their lists, scopes, 'a ?: b', and undefined names in dead code.",
  "buffers": { "out": { "type": "long", "length": 48 } },
  "steps": [ { "kernel": "run", "global": [2], "args": ["out"] } ],
  "check": { "out": "exact" } }
case*/
#define HAS_EXTRAS 0

struct Padded { short three[3]; } __attribute__((aligned));
struct __attribute__((packed)) Early;
struct Early { char tag; int value; };
enum __attribute__((aligned(8))) Spaced { ONLY };
struct HoldsEnum { char tag; enum Spaced spaced; };
struct Unpacked { char tag;
#pragma pack(1)
    int value; };
#pragma pack()

typedef enum Colour Colour;
enum Colour { RED, GREEN };
enum Wide { BELOW = -1, ABOVE = 0xffffffff };
enum Huge { SMALL = 1, HUGE = 0x100000000 };

__extension__ typedef void Nothing;
constant int shared = 7;
int extra(int value);
extern constant int extras[];

int three(Nothing) { return 3; }
int second(int first, __typeof__(first) other, enum { OWN = 10 } unused) { return other + OWN; }
enum { OWN = 100 };

kernel void run(global long* out)
{
    int id = get_global_id(0);
    out += id * 24;
    *out++ = sizeof(struct Padded);
    *out++ = sizeof(struct Early);
    *out++ = sizeof(struct HoldsEnum);
    *out++ = sizeof(struct Unpacked);
    Colour colour = id ? GREEN : RED;
    *out++ = colour - 1;
    *out++ = ABOVE + 1;
    *out++ = (HUGE - 0x100000001 < 0) + 2 * (SMALL - 2 < 0);
    *out++ = three() + second(1, id, 0) + OWN;
    *out++ = L'a';

    int shared = id;
    {
        extern constant int shared;
        *out++ = shared;
    }

    int calls = id;
    *out++ = calls++ ?: 9;
    *out++ = calls;
    *out++ = 0 ?: id ?: 1L << 40;
    int2 lanes = (int2)(id, -id) ?: (int2)(7);
    *out++ = lanes.x + 10 * lanes.y;

    if (HAS_EXTRAS) *out++ = extra(id) + extras[id];
    else if (!HAS_EXTRAS) *out++ = HAS_EXTRAS ? extra(id) : 5;
    else *out++ = extra(id);
    while (HAS_EXTRAS) extra(id);
}
