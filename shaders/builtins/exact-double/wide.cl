// The working format of the `double` functions: a 64-bit significand, an exponent with no practical limit, and no
// special values. Its operations are about half the length of emulated IEEE ones, and err by a few parts in 2^62.
//
// A zero is merely tiny and an infinity merely huge, so most special values come out of the ordinary formulas. An exact
// cancellation is far tinier still, and stays so when multiplied by infinity. Callers test for NaN themselves.

// The significand's low and high words, the power of two that its leading bit is worth, and 1 if negative.
typedef int4 __wide;

#define __WIDE_EXTREME 65536
#define __WIDE_BITS(v) __JOIN((v).y, (v).x)
#define __WIDE_POWER(power) __wide_of(__F64_SIGN, power, false)
#define __WIDE_ONE __WIDE_POWER(0)
#define __WIDE_IS_ZERO(v) ((v).z < -__WIDE_EXTREME / 2)
#define __WIDE_IS_INFINITE(v) ((v).z > __WIDE_EXTREME / 2)
#define __WIDE_IS_NEGATIVE(v) ((v).w != 0 & !__WIDE_IS_ZERO(v))

#define __DOUBLE_SIZE(x) __F64_SIZE(as_ulong(x))
#define __DOUBLE_IS_NAN(x) __F64_IS_NAN(as_ulong(x))
#define __DOUBLE_IS_FINITE(x) __F64_IS_FINITE(as_ulong(x))
#define __DOUBLE_ONE 0x3ff0000000000000ul

__attribute__((always_inline)) __wide __wide_of(ulong significand, int power, bool negative) {
  return (int4)((int)significand, (int)__HIGH(significand), power, (int)negative);
}

__attribute__((always_inline)) __wide __wide_signed(__wide v, bool negative) {
  return __wide_of(__WIDE_BITS(v), v.z, negative);
}

__attribute__((always_inline)) __wide __wide_flip(__wide v, bool flip) {
  return __wide_signed(v, v.w ^ flip);
}

// Times 2^power.
__attribute__((always_inline)) __wide __wide_scale(__wide v, int power) {
  return __wide_of(__WIDE_BITS(v), v.z + power, v.w);
}

// From bits whose top one, set or not, is worth 2^power.
__attribute__((always_inline)) __wide __wide_normalize(ulong bits, int power, bool negative) {
  ulong significand = __normalize_bits(bits, &power);
  bool zero = __HIGH(significand) == 0;
  return __wide_of(significand | __F64_SIGN, zero ? -16 * __WIDE_EXTREME : power, negative & !zero);
}

__attribute__((always_inline)) __wide __wide_from_fixed(long value, int places) {
  return __wide_normalize(__negate_if(value, value < 0), 63 - places, value < 0);
}

// For a size under 2^24, which a float holds exactly.
__attribute__((always_inline)) __wide __wide_from_int(int value) {
  uint bits = as_uint((float)value);
  int power = value == 0 ? -16 * __WIDE_EXTREME : (int)(bits >> 23 & 255) - 127;
  return __wide_of(__JOIN(bits << 8, 0) | __F64_SIGN, power, value < 0);
}

// The size with 64 places, held just under one.
__attribute__((always_inline)) ulong __wide_to_fixed(__wide v) {
  return v.z >= 0 ? ~0ul : __WIDE_BITS(v) >> min(~v.z, 63);
}

__wide __widen_any(ulong bits) {
  int exponent;
  ulong significand = __f64_unpack(bits, &exponent);
  int power = exponent == 0x7ff ? __WIDE_EXTREME : __HIGH(significand) == 0 ? -__WIDE_EXTREME : exponent - 1023;
  return __wide_of(significand | __F64_SIGN, power, (long)bits < 0);
}

__wide __widen(double x) {
  ulong bits = as_ulong(x);
  uint exponent = __HIGH(bits) >> 20 & 0x7ff;
  __wide v = __wide_of(bits << 11 | __F64_SIGN, exponent - 1023, (long)bits < 0);
  if (!__has_quick_paths() || exponent - 1 >= 0x7fe) v = __widen_any(bits);
  return v;
}

ulong __wide_round_any(__wide v, bool invalid) {
  ulong size = __f64_pack(__WIDE_BITS(v), min(v.z + 1023, 0x7ff));
  return __f64_result(size, invalid, __F64_NAN, v.w & !invalid ? __F64_SIGN : 0);
}

// The nearest `double`, or NaN if `invalid`.
double __wide_round(__wide v, bool invalid) {
  ulong bits = __f64_normal_result(__WIDE_BITS(v), v.z + 1023, __JOIN(v.w << 31, 0));
  if (!__has_quick_paths() || (uint)(v.z + 1022) >= 0x7fe | invalid) bits = __wide_round_any(v, invalid);
  return as_double(bits);
}

// The high half of a product, at most 3 too small or 1 too large, from the ten products of 16-bit limbs that matter.
__attribute__((always_inline)) ulong __fixed_mul(ulong a, ulong b) {
  uint a0 = (uint)a & 0xffff, a1 = (uint)a >> 16, a2 = __HIGH(a) & 0xffff, a3 = __HIGH(a) >> 16;
  uint b0 = (uint)b & 0xffff, b1 = (uint)b >> 16, b2 = __HIGH(b) & 0xffff, b3 = __HIGH(b) >> 16;
  uint p32 = a3 * b2, p23 = a2 * b3, p31 = a3 * b1, p22 = a2 * b2, p13 = a1 * b3;
  uint under = (a3 * b0 >> 2) + (a2 * b1 >> 2) + (a1 * b2 >> 2) + (a0 * b3 >> 2) >> 14;
  uint low = (p32 + p23 << 16) + p31 + p22 + p13 + under + 1;
  // A rough sum that cannot overflow, less the part that `low` holds, tells how much `low` has carried out.
  uint rough = (p32 >> 2) + (p23 >> 2) + (p31 >> 18) + (p22 >> 18) + (p13 >> 18);
  return __JOIN(a3 * b3 + (rough + 16 - (low >> 18) >> 14), low);
}

// From bits that lead at 63, where they are worth 2^power, or at 62.
__attribute__((always_inline)) __wide __wide_align(ulong bits, int power, bool negative) {
  bool under = (long)bits >= 0;
  return __wide_of(under ? bits << 1 : bits, power - under, negative);
}

__wide __wide_mul(__wide a, __wide b) {
  return __wide_align(__fixed_mul(__WIDE_BITS(a), __WIDE_BITS(b)), a.z + b.z + 1, a.w ^ b.w);
}

__wide __wide_div(__wide a, __wide b) {
  return __wide_align(__quotient(__WIDE_BITS(a) >> 2, __WIDE_BITS(b) >> 2, false), a.z - b.z, a.w ^ b.w);
}

// Of the size, with the same sign.
__wide __wide_sqrt(__wide v) {
  return __wide_of(__root(v.z & 1 ? __WIDE_BITS(v) >> 2 : __WIDE_BITS(v) >> 3) << 3, v.z >> 1, v.w);
}

// Compares sizes.
__attribute__((always_inline)) bool __wide_below(__wide a, __wide b) {
  return a.z < b.z | a.z == b.z & __WIDE_BITS(a) < __WIDE_BITS(b);
}

__wide __wide_add(__wide a, __wide b) {
  bool swap = __wide_below(a, b);
  __wide large = swap ? b : a, small = swap ? a : b;
  ulong addend = __WIDE_BITS(small) >> 1 >> min(large.z - small.z, 63);
  return __wide_normalize((__WIDE_BITS(large) >> 1) + __negate_if(addend, a.w ^ b.w), large.z + 1, large.w);
}

__attribute__((always_inline)) __wide __wide_sub(__wide a, __wide b) {
  return __wide_add(a, __wide_flip(b, true));
}

// Takes away the nearest whole number, and tells whether that is odd.
__attribute__((always_inline)) __wide __wide_fraction(__wide v, bool* odd) {
  ulong fromUnits = v.z < 0 | v.z > 63 ? 0 : __WIDE_BITS(v) << v.z;
  long rest = v.z == -1 ? __WIDE_BITS(v) : fromUnits << 1;
  *odd = v.z >= -1 & ((long)fromUnits ^ rest) < 0;
  return v.z < -1 ? v : __wide_flip(__wide_from_fixed(rest, 64), v.w);
}
