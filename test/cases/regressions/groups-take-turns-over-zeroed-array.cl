/*case
{ "about": "A huge private array makes groups take turns. A small one, kept in group memory, starts as zeros in each.",
  "buffers": { "out": { "type": "int", "length": 64 } },
  "steps": [ { "kernel": "tally", "global": [2048], "local": [32], "args": ["out", { "int": 8 }] } ],
  "check": { "out": "exact" } }
case*/
kernel void tally(global int* out, int n) {
  int id = get_global_id(0);
  int huge[30000];
  int counts[8] = {0};
  huge[id * 7 + n] = id;
  counts[(id + get_group_id(0) / 3) & 7] += n;
  int sum = huge[id * 7 + 8];
  for (int i = 0; i < n; i++) sum += counts[i] * (i + 1);
  atomic_add(out + get_group_id(0), sum);
}
