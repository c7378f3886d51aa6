/*case
{ "about": "Pointers cast to integers and back, aligned by masking, subtracted, compared, and mixed with other pointer types.",
  "buffers": { "in": { "type": "int", "length": 64, "init": "integers(-50,50)" },
               "out": { "type": "int", "length": 80 } },
  "steps": [ { "kernel": "run", "global": [8], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
__global int* larger(__global int* a, __global int* b) { return *a > *b ? a : b; }
void add_twice(int* a, const int* b) { *a += *b; *a += *b; }
void redirect(__global int** slot, __global int* to) { *slot = to; }
int row_sum(int (*rows)[3], int row) { return rows[row][0] + (*(rows + row))[1] + 2[row[rows]]; }

__kernel void run(__global int* in, __global int* out)
{
    int id = get_global_id(0), n = in[id];
    out += id * 10;
    uintptr_t address = (uintptr_t)(in + id);
    *out++ = *(__global int*)(address + 8);
    *out++ = *(__global int*)(((size_t)((__global char*)in + id * 3) + 15) & ~(size_t)15);
    *out++ = (ulong)(in + 9) - (ulong)(in + id) + (address & 3);
    *out++ = (larger(in + id, in + 20) - in) * 100 + (in - (in + id)) + (in + 3 < in + id) + (in + id >= &in[4]);
    add_twice(&n, &n);
    *out++ = n;
    __global int* slots[2] = { 0, in };
    redirect(&slots[id & 1], in + 30);
    *out++ = (slots[0] ? *slots[0] : -1) + *slots[1] + !slots[0] + (bool)slots[1] + (slots[0] == NULL);
    __global uint* unsigned_view = (__global void*)in;
    __global void* untyped = in;
    *out++ = unsigned_view[id] / 3 + *(__global short*)(untyped + 2);
    int grid[2][3] = { { 1, 2, 3 }, { n, id, 6 } };
    *out++ = row_sum(grid, id & 1) + (int)(&grid[1][2] - grid[0]) + sizeof *grid;
    __global int* p = in + 40;
    p -= (uchar)id; p += (char)-2; p = p - 1u; p = 1L + p;
    *out++ = *p-- + p[-1];
    *out++ = *--p;
}
