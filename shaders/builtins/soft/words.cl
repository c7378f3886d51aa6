// Steps on 64-bit integers that the emulated types share, shaped for a machine that has only 32-bit words and only the
// low half of a product. None of them branches: drivers inline every call, and branches slow their compilers.
// For the same reason, the code for `double` and `long` joins conditions with `&` and `|`.

#define __HIGH(x) ((uint)((x) >> 32))
#define __JOIN(high, low) ((ulong)(uint)(high) << 32 | (uint)(low))

// Shifts right by any count, and sets the lowest bit if a set bit was lost.
__attribute__((always_inline)) ulong __shift_sticky(ulong x, uint count) {
  bool far = count > 31;
  uint high = far ? 0 : __HIGH(x), low = far ? __HIGH(x) : (uint)x, part = min(count, 63u) & 31;
  // Multiplying by 2^(32 - part) is a left shift that may also be by 32.
  uint up = 2u << (part ^ 31);
  uint lost = low * up | (far ? (uint)x : 0);
  return __JOIN(high >> part, high * up + (low >> part) | min(lost, 1u));
}

// Chromium expands `countLeadingZeros` into some twenty operations, so this reads a float's exponent. With no two set
// bits side by side, the conversion cannot round up to the next power of two.
__attribute__((always_inline)) uint __word_zeros(uint x) {
  return min(158 - (as_uint((float)(x & ~(x >> 1))) >> 23), 32u);
}

__attribute__((always_inline)) int __leading_zeros(ulong x) {
  bool far = __HIGH(x) == 0;
  return __word_zeros(far ? (uint)x : __HIGH(x)) + (far ? 32 : 0);
}

// For a count below 32.
__attribute__((always_inline)) ulong __shift_up(ulong x, uint count) {
  return __JOIN(__HIGH(x) << count | (uint)x >> 1 >> ~count, (uint)x << count);
}

// Moves the leading one to bit 63, and lowers the exponent to match. Zero stays zero.
__attribute__((always_inline)) ulong __normalize_bits(ulong x, int* exponent) {
  bool far = __HIGH(x) == 0;
  x = far ? x << 32 : x;
  uint count = __word_zeros(__HIGH(x));
  *exponent -= far ? count + 32 : count;
  return __shift_up(x, count);
}

// The low 64 bits of a product with a digit below 2^16.
__attribute__((always_inline)) ulong __times_digit(ulong x, uint digit) {
  uint low = (uint)x;
  uint carry = digit * (low >> 16) + (digit * (low & 0xffff) >> 16) >> 16;
  return __JOIN(digit * __HIGH(x) + carry, digit * low);
}

ulong __mul_hi64(ulong a, ulong b) {
  ulong a0 = (uint)a, a1 = a >> 32, b0 = (uint)b, b1 = b >> 32;
  ulong first = a1 * b0 + (a0 * b0 >> 32);
  ulong second = a0 * b1 + (uint)first;
  return a1 * b1 + (first >> 32) + (second >> 32);
}

__attribute__((always_inline)) ulong __negate_if(ulong x, bool negate) {
  return negate ? -x : x;
}
