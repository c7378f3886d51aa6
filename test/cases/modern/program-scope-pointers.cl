/*case
{ "about": "A stack whose nodes come from a program-scope pool and stay linked by pointers from launch to launch.",
  "options": "-cl-std=CL2.0",
  "buffers": { "v": { "type": "int", "length": 12, "init": "integers(1,99)" }, "out": { "type": "int", "length": 24 } },
  "steps": [ { "kernel": "push", "global": [1], "args": ["v", { "int": 5 }] }, { "kernel": "push", "global": [1], "args": ["v", { "int": 7 }] },
             { "kernel": "list", "global": [1], "args": ["out"] } ],
  "check": { "out": "exact" } }
case*/
typedef struct Node { int value; global struct Node* next; } Node;

extern Node pool[16];
Node bottom = { -1, NULL };
global Node* top = &bottom;
global Node* spare = pool + 2;
Node pool[16];
int pushes;
int pushes;
char odd_size[3] = { 1, 2, 3 };
long8 aligned = (long8)7;
atomic_int taken = ATOMIC_VAR_INIT(100);
const int weights[4] = { 3, 5, 7, 11 };
const short offsets[] = { 10, 20, 30 };
float never_written[3] = { 0.5f, 1.5f, 2.5f };
global int* constant counter = &pushes;

int serial(void) { static int next = 1; return next++; }
int weigh(const int* table, int i) { return table[i & 3]; }

kernel void push(global const int* v, int count) {
  static int read;
  for (int k = 0; k < count; k++, read++) {
    *spare = (Node){ v[read] * weigh(weights, read) + offsets[read % 3] + 1000 * serial(), top };
    top = spare++;
    odd_size[read % 3] += 2 * never_written[k % 3];
  }
  aligned.s5 += count;
  ++*counter;
  atomic_fetch_add(&taken, count);
}

kernel void list(global int* out) {
  for (Node* node = top; node; node = node->next) *out++ = node->value;
  global const int* table = weights;
  *out++ = table[pushes];
  *out++ = spare - pool;
  *out++ = serial();
  *out++ = odd_size[0] + 10 * odd_size[1] + 100 * odd_size[2];
  *out++ = aligned.s4 + aligned.s5;
  *out++ = atomic_load(&taken);
}
