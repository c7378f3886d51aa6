/*case
{ "about": "A table's index becomes constant late, and WGSL must not evaluate the element and refuse its overflow.",
  "buffers": { "out": { "type": "uint", "length": 1 } },
  "steps": [ { "kernel": "test", "global": [1], "args": ["out"] } ],
  "check": { "out": "exact" } }
case*/
constant uint table[8] = { 5, 0x92846d03, 6, 0xe4165e1d, 7, 2, 0xbd04c15, 2 };

kernel void test(global uint* out) {
  uint4 indices[2] = { (uint4)(1), (uint4)(3, 2, 0x40000, 0xfffffffe) };
  short count = table[(uint)((ulong*)&indices[1])[0] & 7];
  out[0] = as_uint((ushort2)(1) << convert_ushort2((short2)(count)));
}
