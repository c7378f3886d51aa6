/*case
{ "about": "Nothing but 64-bit atomic additions to random places, with the old values unused.",
  "group": "wide atomics",
  "buffers": { "sums": {"type": "long", "length": 100000} },
  "steps": [ {"kernel": "scatter", "global": [16777216], "local": [256], "args": ["sums"]} ],
  "check": {"sums": "exact"} }
case*/
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

kernel void scatter(global long* sums) {
  uint hash = (uint)get_global_id(0) * 2654435761u;
  hash ^= hash >> 15;
  atom_add(sums + hash % 100000, (int)(hash * 2246822519u) * 1000L);
}
