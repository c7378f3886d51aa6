/*case
{ "about": "Generic pointers that are compared, subtracted, chosen at run time, kept in memory, cast back and given to built-ins.",
  "options": "-cl-std=CL2.0",
  "buffers": { "v": { "type": "int", "length": 64, "init": "integers(1,99)" }, "total": { "type": "int", "length": 1 },
               "f": { "type": "float", "length": 32, "init": "uniform(1,9)" }, "out": { "type": "int", "length": 160 } },
  "steps": [ { "kernel": "mix_spaces", "global": [16], "local": [8], "args": ["v", "total", "f", "out"] } ],
  "check": { "v": "exact", "total": "exact", "f": "exact", "out": "exact" } }
case*/
#define OVERLOAD __attribute__((overloadable))
typedef struct { int* first; generic int* last; } Span;

int OVERLOAD kind(int* p) { return 1; }
int OVERLOAD kind(local int* p) { return 2; }
int sum(const int* values, int count) { int s = 0; while (count--) s += *values++; return s; }
int* find(Span span, int least) {
  for (int* p = span.first; p != span.last; p++) if (*p >= least) return p;
  return NULL;
}
void swap(int** a, int** b) { int* kept = *a; *a = *b; *b = kept; }
void count(atomic_int* counter, int by) { atomic_fetch_add_explicit(counter, by, memory_order_relaxed); }
float split(float x, float* whole) { return fract(x, whole); }
int4 four(const int* from) { return vload4(0, from); }

kernel void mix_spaces(global int* v, global atomic_int* total, global float* f, global int* out) {
  local int tile[32];
  local atomic_int tally;
  local Span spans[8];
  int id = get_global_id(0), l = get_local_id(0);
  int own[4];
  global int* row = v + 4 * id;
  out += 10 * id;
  if (l == 0) atomic_init(&tally, 0);
  vstore4(four(row).wzyx, 0, own);
  vstore4(four(own) + 1, l, tile);
  spans[l] = l & 1 ? (Span){ row, row + 4 } : (Span){ tile + 4 * l, tile + 4 * l + 4 };
  barrier(CLK_LOCAL_MEM_FENCE);

  int* any = id % 3 == 0 ? (int*)row : id % 3 == 1 ? (int*)own : tile + 4 * l;
  Span next = spans[(l + 1) % 8];
  int* found = find(next, 60);
  out[0] = sum(any, 4);
  out[1] = found ? found - next.first : -1;
  out[2] = (any == row) + 2 * (own == any) + 4 * !found;
  out[3] = kind(any) + 10 * kind(tile) + 100 * kind(row);
  count(&tally, id);
  count(total, own[0]);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  int *a = own, *b = row;
  for (int k = 0; k < id % 4; k++) swap(&a, &b);
  a[1] += 1000;
  out[4] = own[1];
  out[5] = id & 1 ? ((global int*)a)[2] : ((private int*)a)[2];
  out[6] = atomic_load(&tally);
  out[7] = ((const uchar*)any)[4];
  out[8] = row + 3 - (int*)row;
  float whole;
  f[2 * id] = split(f[2 * id], id & 2 ? &whole : (float*)(f + 2 * id + 1));
  out[9] = id & 2 ? whole : 0;
}
