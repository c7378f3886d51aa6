/*case
{ "about": "A short function loops for ever on 0, which its caller never passes. It must not run ahead of that test.",
  "buffers": { "x": { "type": "uint", "length": 64, "init": "integers(0,6)" } },
  "steps": [ { "kernel": "logarithms", "global": [64], "args": ["x"] } ],
  "check": { "x": "exact" } }
case*/
uint halvings(uint x) {
  uint count = 0;
  for (; x != 1; x >>= 1) count++;
  return count;
}

kernel void logarithms(global uint* x) {
  uint value = x[get_global_id(0)], result = 99;
  if (value) result = halvings(value);
  x[get_global_id(0)] = result;
}
