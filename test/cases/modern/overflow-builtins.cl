/*case
{ "about": "The overflow built-ins on every pair of edge values, with mixed signs and widths.",
  "buffers": { "edges": { "type": "long", "length": 16, "init": ["0", "1", "-1", "2", "127", "-128", "65535", "46341", "2147483647", "-2147483648", "4294967295", "4294967296", "3037000500", "-3037000500", "9223372036854775807", "-9223372036854775808"] },
               "flags": { "type": "uint", "length": 256 }, "sums": { "type": "ulong", "length": 256 } },
  "steps": [ { "kernel": "check", "global": [16, 16], "args": ["edges", "flags", "sums"] } ],
  "check": { "flags": "exact", "sums": "exact" } }
case*/
#define TRY(name, A, B, R) { R r; seen = 2 * seen + __builtin_##name##_overflow((A)x, (B)y, &r); sum = 31 * sum + r; }
#define ALL(A, B, R) TRY(add, A, B, R) TRY(sub, A, B, R) TRY(mul, A, B, R)

kernel void check(global const long* edges, global uint* flags, global ulong* sums) {
  long x = edges[get_global_id(0)], y = edges[get_global_id(1)];
  uint seen = 0, at = 16 * get_global_id(1) + get_global_id(0);
  ulong sum = 0;
  ALL(int, int, int) ALL(uint, uint, uint) ALL(long, long, long) ALL(ulong, ulong, ulong)
  ALL(int, uint, int) ALL(char, ushort, uchar) ALL(ulong, int, long) ALL(uint, uint, long) ALL(long, ulong, short)
  TRY(sadd, int, int, int) TRY(usub, uint, uint, uint) TRY(smull, long, long, long) TRY(umul, ushort, int, uint)
  flags[at] = seen;
  sums[at] = sum;
}
