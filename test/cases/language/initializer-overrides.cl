/*case
{ "about": "Scalars that fill vector elements, designators that come back to a part, and strings in parentheses.",
  "buffers": { "out": { "type": "int", "length": 48 } },
  "steps": [ { "kernel": "run", "global": [2], "args": ["out"] } ],
  "check": { "out": "exact" } }
case*/
typedef struct { int x, y; } Point;
typedef struct { Point corner; int width, height; } Box;
typedef struct { float3 centre; float radius; } Ball;

constant int2 pairs[] = { 1, 2, { 3, 4 } };
constant struct { char name[4]; int value; } entries[] = { ("ab"), 1, "c", 2 };

kernel void run(global int* out)
{
    int id = get_global_id(0);
    out += id * 24;
    float4 sums[2] = { 1 + id, 5 };
    Ball ball = { 2, 3 + id };
    *out++ = sums[0].w + 10 * sums[1].y;
    *out++ = ball.centre.z + 10 * ball.radius;
    *out++ = sizeof pairs + pairs[1 + id].y;
    *out++ = entries[id].name[0] + entries[id].value;

    Point point = { 3 + id, 4 };
    for (int round = 0; round < 2; round++) {
        Box first = { .corner = point, .corner.x = 9 };
        Box second = { .corner = point, .corner.y = 9, .width = 2 };
        *out++ = first.corner.x + 10 * first.corner.y;
        *out++ = second.corner.x + 10 * second.corner.y + 100 * second.height;
        second.height = 7;
    }

    union { union { char bytes[2]; short both; } inner; int word; } nested = { .inner.bytes[0] = 1, .inner.bytes[1] = 2 };
    union { Point point; long both; } listed[1] = { 1, 2, [0].point.y = 5 };
    union { int word; char bytes[4]; } switched = { .word = -1, .bytes[1] = 3 };
    *out++ = nested.inner.both;
    *out++ = listed[0].point.x + 10 * listed[0].point.y;
    *out++ = switched.word;

    Point ranged[4] = { [0 ... 2] = { 1, 2 }, [1].y = 7 };
    for (int i = 0; i < 4; i++) *out++ = ranged[i].x + 10 * ranged[i].y;

    char text[] = ("abc");
    char first[4] = { "ab", "cd" };
    int scalar = { 4 + id, 5 };
    *out++ = sizeof text + text[id];
    *out++ = first[1] + first[2];
    *out++ = scalar;
}
