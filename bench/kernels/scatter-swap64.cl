/*case
{ "about": "Sums at random places, each by a loop of 64-bit compare-and-swap.",
  "group": "locked atomics",
  "buffers": { "sums": {"type": "ulong", "length": 100000} },
  "steps": [ {"kernel": "scatter", "global": [4194304], "local": [256], "args": ["sums"]} ],
  "check": {"sums": "exact"} }
case*/
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

kernel void scatter(global ulong* sums) {
  uint hash = (uint)get_global_id(0) * 2654435761u;
  hash ^= hash >> 15;
  global ulong* sum = sums + hash % 100000;
  ulong expected, found = *sum;
  do {
    expected = found;
    found = atom_cmpxchg(sum, expected, expected + hash * 1000UL);
  } while (found != expected);
}
