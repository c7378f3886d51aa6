/*case
{ "about": "An interpreter with a private stack of tagged values, a byte-addressed heap and a switch inside a loop.",
  "buffers": { "in": { "type": "uchar", "length": 240, "init": "bits" },
               "out": { "type": "long", "length": 64 } },
  "steps": [ { "kernel": "run", "global": [64], "args": ["in", "out"] } ],
  "check": { "out": "exact" } }
case*/
enum Op { PUSH, ADD, DUP, SWAP, STORE, LOAD, SKIP, WIDEN };
typedef struct { uchar wide; union { int narrow; long value; }; } Value;
typedef struct { Value stack[6]; uchar depth; uchar heap[24] __attribute__((aligned(4))); } Machine;

static long number(const Value* v) { return v->wide ? v->value : v->narrow; }
static bool push(Machine* m, Value v) { if (m->depth == 6) return false; m->stack[m->depth++] = v; return true; }
static Value pop(Machine* m) { return m->depth ? m->stack[--m->depth] : (Value){ .narrow = 1 }; }

__kernel void run(__global const uchar* in, __global long* out)
{
    Machine m = { 0 };
    __global const uchar *pc = in + get_global_id(0) * 3, *end = pc + 40;
    while (pc < end) {
        uchar operand = *pc >> 3;
        Value top = pop(&m);
        switch ((enum Op)(*pc++ & 7)) {
        case DUP: if (!push(&m, top)) goto full;
        default: break;
        case PUSH: push(&m, top); top = (Value){ .narrow = operand - 9 }; break;
        case ADD: { Value under = pop(&m); top.value = number(&top) * 3 + number(&under); top.wide = 1; break; }
        case STORE: ((short*)m.heap)[operand % 12] = number(&top); continue;
        case LOAD: top = (Value){ .narrow = ((int*)m.heap)[operand % 6] + m.heap[operand % 24] }; break;
        case SKIP: pc += number(&top) & 1; continue;
        case WIDEN: top = (Value){ 1, { .value = (ulong)number(&top) << operand } };
        }
        if (!push(&m, top)) break;
    }
full:;
    ulong hash = m.depth;
    while (m.depth) { Value v = pop(&m); hash = hash * 31 + number(&v); }
    out[get_global_id(0)] = hash;
}
