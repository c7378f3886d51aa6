// The fields of an IEEE binary64 number, and rounding to one. Unpacked, a number is a significand that leads at bit 63
// and the biased exponent of that bit.

#define __F64_SIGN 0x8000000000000000ul
#define __F64_INFINITY 0x7ff0000000000000ul
#define __F64_QUIET 0x0008000000000000ul
#define __F64_NAN 0x7ff8000000000000ul
#define __F64_SIZE(x) ((x) & 0x7ffffffffffffffful)
#define __F64_IS_NAN(x) (__F64_SIZE(x) > __F64_INFINITY)
#define __F64_IS_FINITE(x) (__HIGH(__F64_SIZE(x)) < 0x7ff00000u)

// The modes of rounding. For a negative number, the one that rounds sizes up is the next after `__UPWARD`.
#define __NEAREST_EVEN 0
#define __TOWARD_ZERO 1
#define __UPWARD 2
#define __DOWNWARD 3
#define __NEAREST_AWAY 4

// The 53-bit significand, and the exponent of bit 52. A subnormal has the exponent 1 and leading zeros.
__attribute__((always_inline)) ulong __f64_fields(ulong x, int* exponent) {
  ulong size = __F64_SIZE(x);
  *exponent = max(__HIGH(size) >> 20, 1u);
  return __JOIN(__HIGH(size) - (*exponent - 1 << 20), size);
}

// The same, for a normal number.
__attribute__((always_inline)) ulong __f64_normal(ulong x, int* exponent) {
  *exponent = __HIGH(x) >> 20 & 0x7ff;
  return x & 0xffffffffffffful | 1ul << 52;
}

__attribute__((always_inline)) ulong __f64_unpack(ulong x, int* exponent) {
  ulong significand = __f64_fields(x, exponent);
  *exponent += 11;
  return __normalize_bits(significand, exponent);
}

// Whether to round a size up. `rest` holds the bits that are cut off, from its top down, and `kept` the last that stay.
__attribute__((always_inline)) bool __rounds_up(uint kept, uint rest, bool negative, int mode) {
  return mode == __NEAREST_EVEN ? (rest | kept & 1) > 0x80000000u : rest != 0 & mode == __UPWARD + negative;
}

// The leading one adds itself to the exponent field, and so does a carry out of the rounding.
__attribute__((always_inline)) ulong __f64_round(ulong significand, int exponent, bool negative, int mode) {
  ulong size = (significand >> 11) + __JOIN(exponent - 1 << 20, 0);
  return size + __rounds_up((uint)size, (uint)significand << 21, negative, mode);
}

__attribute__((always_inline)) ulong __f64_normal_result(ulong significand, int exponent, ulong sign) {
  return __f64_round(significand, exponent, false, __NEAREST_EVEN) | sign & __F64_SIGN;
}

// Rounds to nearest, subnormals included. Overflow gives a value past the finite ones, for an exponent below 4095.
__attribute__((always_inline)) ulong __f64_pack(ulong significand, int exponent) {
  int least = max(exponent, 1);
  return __f64_round(__shift_sticky(significand, least - exponent), least, false, __NEAREST_EVEN);
}

// An operation's result: its packed size, or infinity on overflow, or `other` where the operands were special.
__attribute__((always_inline)) ulong __f64_result(ulong size, bool special, ulong other, ulong sign) {
  size = __JOIN(min(__HIGH(size), 0x7ff00000u), __HIGH(size) < 0x7ff00000u ? (uint)size : 0);
  return (special ? other : size) | sign & __F64_SIGN;
}

// Zero for equal zeros, where the bits may differ.
#define __F64_EITHER_SIZE(a, b) __F64_SIZE((a) | (b))

bool __f64_eq(ulong a, ulong b) {
  return a == b & !__F64_IS_NAN(a) | __F64_EITHER_SIZE(a, b) == 0;
}

// Bits order as signed integers do, but in reverse when both numbers are negative.
__attribute__((always_inline)) bool __f64_before(ulong a, ulong b) {
  return (long)a < (long)b != (long)(a & b) < 0;
}

bool __f64_lt(ulong a, ulong b) {
  return __f64_before(a, b) & a != b & __F64_EITHER_SIZE(a, b) != 0 & !__F64_IS_NAN(a) & !__F64_IS_NAN(b);
}

bool __f64_le(ulong a, ulong b) {
  return (__f64_before(a, b) | a == b | __F64_EITHER_SIZE(a, b) == 0) & !__F64_IS_NAN(a) & !__F64_IS_NAN(b);
}
