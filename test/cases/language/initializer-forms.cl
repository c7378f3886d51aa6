/*case
{ "about": "Elided braces, designators that go back, ranges, unions, strings, vectors in braces and compound literals.",
  "buffers": { "in": { "type": "int", "length": 64, "init": "integers(-50,50)" },
               "out": { "type": "int", "length": 112 } },
  "steps": [ { "kernel": "run", "global": [8], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
typedef struct { int id; char name[6]; short grid[2][2]; int2 at; } Entry;
typedef union { uchar bytes[4]; uint word; } Word;

__constant Entry entries[] = { 1, "ab", 1, 2, 3, 4, (int2)(5, 6), { 2, { 'x' }, { { 7 }, 8 }, { 9, 10 } }, [3].grid[1] = { 11, 12 }, (int2)(13), 14 };
__constant int sparse[] = { [5] = 1, 2, [1] = 3, 4, [5] = 9, [8 ... 10] = 6, 7, };
__constant char names[][4] = { "one", { "two" }, "four" };
__constant Word words[] = { { 1, 2 }, { .word = 0x01020304 }, { .word = -1, .bytes[1] = 5 } };
__constant int4 vectors[2] = { { 1, 2, 3, 4 }, (int4)(5, (int2)(6, 7), 8) * 2 };

int sum(const int* values, int count) { int s = 0; while (count--) s = s * 3 + *values++; return s; }

__kernel void run(__global const int* in, __global int* out)
{
    int id = get_global_id(0), n = in[id];
    out += id * 14;
    __constant Entry* e = entries + id % 5;
    *out++ = sizeof entries / sizeof *e * 100 + sizeof sparse / sizeof(int);
    *out++ = e->id + e->name[0] + e->name[1] * 2 + e->name[5];
    *out++ = e->grid[0][0] + e->grid[0][1] * 10 + e->grid[1][0] * 100 + e->grid[1][1] * 1000 + e->at.x * e->at.y;
    *out++ = sparse[id] * 10 + sparse[id + 4];
    *out++ = names[id % 3][id % 4];
    *out++ = words[id % 3].word;
    *out++ = vectors[id & 1][id >> 1];
    int cube[2][2][3] = { n, 1, 2, { 3 }, [1][1] = { [2] = id }, [0][0][1] = -n };
    *out++ = sum(&cube[0][0][0], 12);
    Entry own = { .grid = { 1, 2, 3, 4 }, .name = "hi", .grid[1] = { n }, .id = id };
    *out++ = own.id + own.name[1] + own.name[2] + own.grid[0][1] + own.grid[1][0] * 7 + own.grid[1][1] + own.at.y;
    *out++ = sum((__private int[]){ n, id, [3] = 5 }, 4);
    int* cell = &(__private int){ n };
    *cell += 2;
    *out++ = *cell + (int){ 4 } + ((int2){ 1, n }).y;
    char text[] = "a\tb\x41\101\0z" "\\\"", exact[2] = "ok";
    *out++ = text[id] + sizeof text * 1000 + exact[id & 1] + "\xff"[0] + '\377' + 'a';
    const uchar table[80] = { 9, 8, 7, [40] = 6, 5, [79] = 4 };
    *out++ = table[id] + table[id + 40] + table[72 + id];
    int zeros[70] = { 0 }, scalar = { n };
    zeros[id] = 1;
    *out++ = sum(zeros, 9) + zeros[69] + scalar;
}
