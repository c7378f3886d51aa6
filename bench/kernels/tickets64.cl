/*case
{ "about": "Every work-item draws from one 64-bit counter, and uses what it drew.",
  "group": "locked atomics",
  "buffers": { "counter": {"type": "ulong", "length": 1}, "drawn": {"type": "ulong", "length": 65536} },
  "steps": [ {"kernel": "draw", "global": [65536], "local": [256], "args": ["counter", "drawn"]} ],
  "check": {"counter": "exact"} }
case*/
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

kernel void draw(global ulong* counter, global ulong* drawn) {
  uint i = get_global_id(0);
  drawn[i] = atom_add(counter, (ulong)i * 2654435761u);
}
