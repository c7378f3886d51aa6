// Correctly rounded arithmetic on `double`, in a form that is kept from one operation to the next.
//
// The significand is x 2^28 + y, in two's complement, with y from 0 to 2^28 - 1. Its size is from 2^55 to 2^56, both
// included, and its last three bits are zero, which leaves room for rounding. z is the biased exponent of bit 55. The
// top bit of w is the sign, which a zero could not otherwise have. A subnormal number is normalised like any other.
//
// Rounding to nearest is symmetric, so it works on two's complement as it stands. No limb is full, so no carry is lost,
// and limbs of 14 bits multiply without one. What is rare stands behind a branch, which is nearly free on a GPU.

typedef int4 __unpacked;

#define __LIMB 0xfffffff
#define __HALF_LIMB 0x3fff
#define __TOP_EXPONENT 0x7fe

// The exponents of the special values. Two of them still add up to one that tells what they were.
#define __ZERO_EXPONENT (-(1 << 14))
#define __INFINITE_EXPONENT (1 << 16)
#define __NAN_EXPONENT (1 << 18)
// A NaN that has been through an operation, and so gains the quiet bit when it is packed.
#define __QUIET_EXPONENT (__NAN_EXPONENT + 1)

#define __SIGNIFICAND(v) (((long)(v).x << 28) + (uint)(v).y)
#define __IS_SPECIAL(v) ((uint)((v).z + 64) > 4096)
#define __INFINITE_LIMBS(sign) (int2)(((sign) >> 31 | 1) << 27, 0)
// A result's exponent, where `v` is the operand that is not finite. An `invalid` operation turns infinity into NaN.
#define __SPECIAL_EXPONENT(v, invalid) (invalid | v.z > __INFINITE_EXPONENT ? __QUIET_EXPONENT : __INFINITE_EXPONENT)

__attribute__((always_inline)) __unpacked __unpacked_neg(__unpacked v) {
  return (int4)((-v.y >> 28) - v.x, -v.y & __LIMB, v.z, ~v.w);
}

// From a 53-bit size. The sign is the top bit of `sign`.
__attribute__((always_inline)) __unpacked __unpacked_of(ulong size, int exponent, int sign) {
  int factor = sign >> 31 | 1, low = ((uint)size << 3 & __LIMB) * factor;
  return (int4)((int)(size >> 25) * factor + (low >> 28), low & __LIMB, exponent, sign);
}

__unpacked __unpacked_extreme(ulong bits) {
  int exponent;
  ulong size = __f64_unpack(bits, &exponent) >> 11;
  int special = __F64_IS_NAN(bits) ? __NAN_EXPONENT : __INFINITE_EXPONENT;
  return __unpacked_of(size, exponent == 0x7ff ? special : size == 0 ? __ZERO_EXPONENT : exponent, __HIGH(bits));
}

__unpacked __unpacked_unpack(double x) {
  ulong bits = as_ulong(x);
  int exponent = __HIGH(bits) >> 20 & 0x7ff;
  __unpacked v = __unpacked_of(bits & 0xffffffffffffful | 1ul << 52, exponent, __HIGH(bits));
  if ((uint)(exponent - 1) >= __TOP_EXPONENT) v = __unpacked_extreme(bits);
  return v;
}

// The size of a number that is zero, subnormal or not finite, from its 53-bit significand.
ulong __unpacked_extreme_size(ulong significand, int exponent) {
  ulong special = significand | __F64_INFINITY | (exponent == __QUIET_EXPONENT ? __F64_QUIET : 0);
  return exponent > 0 ? special : significand >> min(1 - exponent, 63);
}

// The size of the significand, without its last three bits.
__attribute__((always_inline)) ulong __unpacked_size(__unpacked v) {
  int factor = v.x >> 31 | 1, low = v.y * factor;
  uint high = v.x * factor + (low >> 28);
  return __JOIN(high >> 7, high << 25 | (low & __LIMB) >> 3);
}

double __unpacked_pack(__unpacked v) {
  ulong significand = __unpacked_size(v);
  ulong size = significand + __JOIN(v.z - 1 << 20, 0);
  if ((uint)(v.z - 1) >= __TOP_EXPONENT) size = __unpacked_extreme_size(significand, v.z);
  return as_double(size | __JOIN(v.w & 0x80000000u, 0));
}

// How far to shift a sum up so that it leads at bit 56. It is over 23 if that is unknown, and -1 for 2^57 itself.
__attribute__((always_inline)) int __unpacked_spare_bits(int high) {
  return 150 - (as_int((float)(high >> 5 ^ high >> 31)) >> 23);
}

// One step towards normalising a sum that has lost over 23 leading bits, and so is exact.
__attribute__((always_inline)) int3 __unpacked_raised(int3 v) {
  return (uint)(v.x + 32) < 64 ? (int3)(v.x << 23 | v.y >> 5, v.y << 23 & __LIMB, v.z - 23) : v;
}

// Readies a sum that has cancelled, may overflow or is not finite for the ordinary rounding. Gives its limbs, its
// exponent and its spare bits.
int4 __unpacked_rare_sum(int3 sum, __unpacked large) {
  bool zero = (sum.x | sum.y) == 0;
  if (large.z >= __INFINITE_EXPONENT) return (int4)(large.xy, __SPECIAL_EXPONENT(large, zero), 1);
  if (zero) return (int4)(0, 0, __ZERO_EXPONENT, 1);
  sum = __unpacked_raised(__unpacked_raised(sum));
  int spare = max(__unpacked_spare_bits(sum.x), 0);
  bool carries = abs(__SIGNIFICAND(sum)) << spare >= (1ul << 57) - 8;
  if (sum.z + 1 - spare + carries > __TOP_EXPONENT) return (int4)(__INFINITE_LIMBS(sum.x), __INFINITE_EXPONENT, 1);
  return (int4)(sum, spare);
}

// Adds limbs that are first shifted down by up to 28 places. Their last bit then says if any was lost, here or
// `before`. Gives the sum's limbs, its exponent and its spare bits.
__attribute__((always_inline)) int4 __unpacked_shifted_sum(__unpacked large, int2 small, uint places, uint before) {
  uint up = (1u << 28) >> places, lost = 16 * up * small.y | before;
  int low = large.y + (small.x * up & __LIMB | small.y >> places | min(lost, 1u));
  int high = large.x + (small.x >> places) + (low >> 28);
  return (int4)(high, low & __LIMB, large.z, __unpacked_spare_bits(high));
}

#define __IS_RARE_SUM(sum) ((uint)(sum).w > 23 | (sum).z >= __TOP_EXPONENT - 1)

__unpacked __unpacked_add(__unpacked a, __unpacked b) {
  bool swap = a.z < b.z;
  __unpacked large = swap ? b : a;
  int2 small = swap ? a.xy : b.xy;
  uint gap = 2 * large.z - a.z - b.z;
  int4 sum = __unpacked_shifted_sum(large, small, gap, 0);
  // One branch serves both cases, since a driver would turn a short one into selects.
  if (gap > 28 | __IS_RARE_SUM(sum)) {
    int2 lowered = (int2)(small.x >> 28, small.x & __LIMB);
    if (gap > 28) sum = __unpacked_shifted_sum(large, lowered, min(gap - 28, 28u), small.y);
    if (__IS_RARE_SUM(sum)) sum = __unpacked_rare_sum(sum.xyz, large);
  }

  // The sum has one bit more than the result, so the limbs part one place higher.
  uint scale = 1u << sum.w, below = (sum.x * (1u << 28) + sum.y) * scale & 0x1fffffff;
  below += 7 + (below >> 4 & 1);
  int high = ((int)(sum.x * scale + (sum.y >> 28 - sum.w)) >> 1) + (below >> 29);
  return (int4)(high, below >> 1 & __LIMB - 7, sum.z + 1 - sum.w, high | a.w & b.w);
}

// Rounds a normalised significand whose last bit is sticky.
__attribute__((always_inline)) __unpacked __unpacked_rounded(int3 v, int sign) {
  int low = v.y + 3 + (v.y >> 3 & 1);
  return (int4)(v.x + (low >> 28), low & __LIMB - 7, v.z, sign);
}

// Readies a product that may be subnormal or overflow, or whose operands may be special, for the ordinary rounding.
int3 __unpacked_rare_product(int3 product, __unpacked a, __unpacked b) {
  if (product.z < -64) return (int3)(0, 0, __ZERO_EXPONENT);
  if (product.z > __INFINITE_EXPONENT / 2) {
    __unpacked special = a.z < b.z ? b : a;
    // The limbs must agree with the sign, since a sum takes its own from them.
    if ((special.w ^ a.w ^ b.w) < 0) special = __unpacked_neg(special);
    return (int3)(special.xy, __SPECIAL_EXPONENT(special, product.x == 0));
  }
  long value = __SIGNIFICAND(product), unit = 1l << clamp(4 - product.z, 3, 60);
  value = value + (unit >> 1) - ((value & unit) == 0) & -unit;
  bool overflows = product.z + (abs(value) == 1ul << 56) > __TOP_EXPONENT;
  if (overflows) return (int3)(__INFINITE_LIMBS(product.x), __INFINITE_EXPONENT);
  return (int3)(value >> 28, value & __LIMB, value == 0 ? __ZERO_EXPONENT : product.z);
}

__unpacked __unpacked_mul(__unpacked a, __unpacked b) {
  int a0 = a.y & __HALF_LIMB, a1 = a.y >> 14, a2 = a.x & __HALF_LIMB, a3 = a.x >> 14;
  int b0 = b.y & __HALF_LIMB, b1 = b.y >> 14, b2 = b.x & __HALF_LIMB, b3 = b.x >> 14;
  int c2 = ((a0 * b0 >> 14) + a0 * b1 + a1 * b0 >> 14) + a0 * b2 + a1 * b1 + a2 * b0;
  int c3 = (c2 >> 14) + a0 * b3 + a1 * b2 + a2 * b1 + a3 * b0;
  int c4 = (c3 >> 14) + a1 * b3 + a2 * b2 + a3 * b1, c5 = a2 * b3 + a3 * b2;
  int high = ((c4 >> 14) + c5 >> 14) + a3 * b3;
  // The bits of the four lowest columns, at the top of a word.
  uint lost = (uint)a.y * b.y * 16 | (uint)(c2 | c3) << 18;
  int low = (uint)c5 * (1u << 14) + c4 & __LIMB | min(lost, 1u);

  int scale = (uint)(high + (1 << 27)) < 1u << 28 ? 2 : 1;
  int3 product = (int3)(high * scale, low * scale, a.z + b.z - 1021 - scale);
  if ((uint)(product.z - 1) >= __TOP_EXPONENT - 1) product = __unpacked_rare_product(product, a, b);
  return __unpacked_rounded(product, a.w ^ b.w);
}

// The product with a positive power of two.
__unpacked __unpacked_scale(__unpacked v, __unpacked factor) {
  __unpacked product = (int4)(v.xy, v.z + factor.z - 1023, v.w);
  if ((uint)(product.z - 1) >= __TOP_EXPONENT - 1) {
    product = __unpacked_rounded(__unpacked_rare_product(product.xyz, v, factor), v.w);
  }
  return product;
}

// A quotient is as rare as the product with the divisor's reciprocal, which turns zero into infinity and back.
int3 __unpacked_rare_quotient(int3 quotient, __unpacked a, __unpacked b) {
  if (b.z == __ZERO_EXPONENT) b = (int4)(__INFINITE_LIMBS(b.w), __INFINITE_EXPONENT, b.w);
  else if (b.z == __INFINITE_EXPONENT) b.z = __ZERO_EXPONENT;
  if (__IS_SPECIAL(b)) quotient.z = a.z + b.z;
  if (min(a.z, b.z) == __ZERO_EXPONENT) quotient.x = 0;
  return __unpacked_rare_product(quotient, a, b);
}

__unpacked __unpacked_div(__unpacked a, __unpacked b) {
  ulong dividend = __unpacked_size(a) << 9, divisor = __unpacked_size(b) << 9;
  // A size that has been rounded up to 2^62 has no low word.
  uint over = __HIGH(dividend) >> 30, under = __HIGH(divisor) >> 30;
  ulong bits = __quotient(__JOIN(__HIGH(dividend) >> over, dividend), __JOIN(__HIGH(divisor) >> under, divisor), true);
  uint whole = __HIGH(bits) >> 31, shift = 7 + whole, sign = a.w ^ b.w;
  int factor = (int)sign >> 31 | 1;
  int low = ((__HIGH(bits) << -shift | (uint)bits >> shift) & __LIMB | min((uint)bits << -shift, 1u)) * factor;
  int3 quotient = (int3)((int)(__HIGH(bits) >> shift - 4) * factor + (low >> 28), low & __LIMB, a.z - b.z + 1022);
  quotient.z += over - under + whole;
  bool rare = (uint)(quotient.z - 1) >= __TOP_EXPONENT - 1 | __IS_SPECIAL(b);
  if (rare) quotient = __unpacked_rare_quotient(quotient, a, b);
  return __unpacked_rounded(quotient, sign);
}
