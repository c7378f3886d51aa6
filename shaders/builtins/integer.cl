// The integer functions that are more than a few instructions.

lanetype clz(lanetype x) {
  if (sizeof(x) == 8) return __leading_zeros(x);
  uint spare = 32 - 8 * sizeof(x);
  return __word_zeros((uint)x & ~0u >> spare) - spare;
}

ulong mul_hi(ulong x, ulong y) {
  return __mul_hi64(x, y);
}

// Reading a negative factor as unsigned adds 2^64 times the other factor to the product.
long mul_hi(long x, long y) {
  return (long)mul_hi((ulong)x, (ulong)y) - ((x >> 63) & y) - ((y >> 63) & x);
}

ulong mad_sat(ulong x, ulong y, ulong z) {
  return mul_hi(x, y) != 0 ? ~0UL : add_sat(x * y, z);
}

long mad_sat(long x, long y, long z) {
  ulong low = (ulong)x * (ulong)y + (ulong)z;
  long high = mul_hi(x, y) + (z >> 63) + (low < (ulong)z);
  bool fits = high == (long)low >> 63;
  return fits ? (long)low : (high >> 63) ^ 0x7fffffffffffffffL;
}

// clang's own functions. Each serves every width, and only the first takes a signed `x`.

lanetype __builtin_abs(lanetype x) { return abs(x); }

int __builtin_clz(lanetype x) { return clz(x); }

int __builtin_ctz(lanetype x) { return popcount(~x & x - 1); }

int __builtin_ffs(lanetype x) { return x ? popcount(x ^ x - 1) : 0; }

int __builtin_parity(lanetype x) { return popcount(x) & 1; }

int __builtin_popcount(lanetype x) { return popcount(x); }

lanetype __builtin_rotateleft(lanetype x, lanetype count) { return rotate(x, count); }

lanetype __builtin_rotateright(lanetype x, lanetype count) { return rotate(x, -count); }

// Reverses x as a `ulong`, by a function that reverses a word, and drops the zeros that this brings to the bottom.
#define __REVERSED(x, reverse) (__JOIN(reverse((uint)x), reverse(__HIGH((ulong)x))) >> 64 - 8 * sizeof(x))
#define __SWAP_BYTES(word) (rotate(word & 0xff00ff, 24) | rotate(word, 8) & 0xff00ff)

lanetype __builtin_bswap(lanetype x) { return __REVERSED(x, __SWAP_BYTES); }

lanetype __builtin_bitreverse(lanetype x) { return __REVERSED(x, __wgsl_reverseBits); }
