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
  return (long)__mul_hi64((ulong)x, (ulong)y) - ((x >> 63) & y) - ((y >> 63) & x);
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
