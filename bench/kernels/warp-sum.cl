/*case
{ "about": "A reduction whose last steps are warp-synchronous.",
  "group": "together",
  "buffers": {
    "values": {"type": "uint", "length": 67108864, "init": "bits"},
    "sums": {"type": "uint", "length": 131072} },
  "steps": [ {"kernel": "sum", "global": [33554432], "local": [256], "args": ["values", "sums"]} ],
  "check": {"sums": "exact"} }
case*/
kernel void sum(global const uint* values, global uint* sums) {
  local uint t[256];
  uint l = get_local_id(0), i = get_group_id(0) * 512 + l;
  t[l] = values[i] + values[i + 256];
  for (uint s = 128; s >= 32; s /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < s) t[l] += t[l + s];
  }
  volatile local uint* v = t;
  if (l < 16) for (uint s = 16; s > 0; s /= 2) v[l] += v[l + s];
  if (l == 0) sums[get_group_id(0)] = v[0];
}
