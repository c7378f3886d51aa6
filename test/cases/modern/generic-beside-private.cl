/*case
{ "about": "Neighbouring accesses through a generic pointer are not joined past a direct one to the same private array.",
  "options": "-cl-std=CL2.0",
  "buffers": { "choices": { "type": "int", "length": 32, "init": "integers(0,4)" },
               "shared": { "type": "int", "length": 128, "init": "iota" },
               "out": { "type": "int", "length": 96 } },
  "steps": [ { "kernel": "interleave", "global": [32], "args": ["choices", "shared", "out"] } ],
  "check": { "shared": "exact", "out": "exact" } }
case*/
kernel void interleave(global const int* choices, global int* shared, global int* out) {
  int id = get_global_id(0), choice = choices[id];
  int own[4] __attribute__((aligned(16))) = {1, 2, 3, 4};
  int* p = choice & 1 ? (int*)own : (int*)(shared + 4 * id);
  p[0] = 50;
  int stored = own[choice & 2];
  p[1] = 60;
  int before = p[2];
  if (choice > 1) own[choice] = 9;
  int after = p[3];
  vstore3((int3)(stored, before, after), id, out);
}
