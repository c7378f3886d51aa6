/*case
{ "about": "With 64-bit addresses: the sizes and layouts of size_t, its kin and pointers, and arithmetic past 32 bits in variables.",
  "libraryOptions": "-cleat-address-bits=64",
  "buffers": { "jobs": { "type": "ulong", "length": 32, "init": "bits" }, "out": { "type": "ulong", "length": 96 } },
  "steps": [ { "kernel": "measure", "global": [8], "local": [4], "args": ["jobs", "out"] } ],
  "check": { "out": "exact" } }
case*/
typedef struct { char tag; size_t count; global ulong* unused; ptrdiff_t step; } Job;
typedef struct { int a; global ulong* slots[2]; int b; } Pair;
constant char* constant names[] = { "ab", "cd", "ef" };

size_t djb2(size_t hash, uint c) { return hash * 33 + c; }

kernel void measure(global const Job* jobs, global ulong* out) {
  size_t id = get_global_id(0), hash = 5381;
  Job job = jobs[id];
  out += 12 * id;
  for (size_t k = 0; k < 9; k++) hash = djb2(hash, k + id);
  union { ulong bits; global ulong* pointer; } both = { ~0UL };
  both.pointer = 0;
  Pair pair = { 1, { out + 8, out + 9 }, 2 }, copy = pair;
  out[0] = sizeof(Job) + 100 * sizeof(Pair) + 10000 * sizeof(&id) + 1000000 * sizeof(sizeof id);
  out[1] = __builtin_offsetof(Pair, b) + 100 * sizeof names + 10000 * sizeof(out - out) + 1000000 * sizeof(get_local_size(0));
  out[2] = hash % 1000003;
  out[3] = job.count / 7 + (job.step < 0);
  out[4] = (get_local_id(0) - 2) >> 40;
  out[5] = both.bits;
  out[6] = out - (out + id);
  out[7] = names[id % 3][1] + sizeof(intptr_t) + as_size_t((uint2)(1, 2));
  *copy.slots[id & 1] = copy.a + copy.b;
  *(global ulong*)((uintptr_t)out + 10 * sizeof *out) = -sizeof(int);
  out[11] = id - 1 < 100;
}
