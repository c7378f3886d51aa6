// Correctly rounded binary64 arithmetic, to nearest. A NaN operand's payload is passed on.
//
// These have no branches, so that a software adapter builds them quickly. A real GPU uses unpacked.cl instead.

ulong __f64_add(ulong a, ulong b) {
  bool swap = __F64_SIZE(a) < __F64_SIZE(b), subtract = (long)(a ^ b) < 0;
  ulong large = swap ? b : a, small = swap ? a : b;
  int exponent, smallExponent;
  ulong sum = __f64_fields(large, &exponent) << 10, addend = __f64_fields(small, &smallExponent) << 10;
  sum += __negate_if(__shift_sticky(addend, exponent - smallExponent), subtract);
  // A sum that is subnormal is exact, so it is enough to stop normalising there.
  int zeros = min(__leading_zeros(sum), exponent);
  ulong size = __f64_round(sum << zeros, exponent - zeros + 1, false, __NEAREST_EVEN);
  bool finite = exponent < 0x7ff, cancelled = sum == 0;
  ulong other = finite ? 0 : large | (cancelled | __F64_IS_NAN(large) ? __F64_QUIET : 0);
  return __f64_result(size, cancelled | !finite, other, cancelled ? a & b : large);
}

// Multiplies 53-bit significands in limbs of 15 bits, whose columns add up without a carry. The 128 bits of the result
// lead at bit 125 or 126.
__attribute__((always_inline)) ulong __significand_product(ulong a, ulong b, ulong* low) {
  uint a0 = (uint)a & 0x7fff, a1 = (uint)a >> 15 & 0x7fff, a2 = (uint)(a >> 30) & 0x7fff, a3 = __HIGH(a) >> 13;
  uint b0 = (uint)b & 0x7fff, b1 = (uint)b >> 15 & 0x7fff, b23 = (uint)(b >> 30), b2 = b23 & 0x7fff, b3 = b23 >> 15;
  uint c1 = (a0 * b0 >> 15) + a0 * b1 + a1 * b0;
  uint c2 = (c1 >> 15) + a0 * b2 + a1 * b1 + a2 * b0;
  uint c3 = (c2 >> 15) + a0 * b3 + a1 * b2 + a2 * b1 + a3 * b0;
  uint c4 = (c3 >> 15) + a1 * b3 + a2 * b2 + a3 * b1;
  uint bottom = (uint)a * (uint)b;
  *low = __JOIN(c2 << 19 | bottom >> 11, bottom << 21);
  return __JOIN((c4 >> 15) + a2 * b3 + a3 * b23, c4 << 17 | (c3 & 0x7fff) << 2 | c2 >> 13 & 3);
}

// The exact product, with the exponent of its bit 127. Where an operand is zero or not finite, `special` is set and
// `other` is the size of the result.
__attribute__((always_inline)) ulong __f64_product(ulong a, ulong b, ulong* low, int* exponent, bool* special,
    ulong* other, bool ordinary) {
  bool swap = !ordinary && __F64_SIZE(a) < __F64_SIZE(b);
  ulong large = __F64_SIZE(swap ? b : a), small = __F64_SIZE(swap ? a : b);
  int largeExponent, smallExponent;
  // The larger needs no normalising: if it is subnormal too, the product is far too small to matter.
  ulong first = ordinary ? __f64_normal(large, &largeExponent) : __f64_fields(large, &largeExponent);
  ulong second = ordinary ? __f64_normal(small, &smallExponent) : __f64_unpack(small, &smallExponent) >> 11;
  *exponent = largeExponent + smallExponent - 1021;
  bool finite = largeExponent < 0x7ff, zero = small == 0;
  *special = zero | !finite;
  *other = finite ? 0 : large | (zero | large != __F64_INFINITY ? __F64_QUIET : 0);
  return __significand_product(first, second, low);
}

ulong __f64_mul(ulong a, ulong b) {
  ulong low, other;
  int exponent;
  bool special;
  ulong high = __f64_product(a, b, &low, &exponent, &special, &other, false);
  high |= low != 0;
  uint zeros = 2 - (__HIGH(high) >> 30);
  high = __JOIN(__HIGH(high) << zeros | (uint)high >> -zeros, (uint)high << zeros);
  return __f64_result(__f64_pack(high, exponent - zeros), special, other, a ^ b);
}

ulong __f64_div(ulong a, ulong b) {
  int exponent, divisorExponent;
  ulong dividend = __f64_unpack(a, &exponent) >> 2, divisor = __f64_unpack(b, &divisorExponent) >> 2;
  ulong quotient = __quotient(dividend, divisor, true);
  bool under = (long)quotient >= 0;
  quotient = under ? quotient << 1 : quotient;
  exponent += 1023 - divisorExponent - under;
  ulong top = __F64_SIZE(a), bottom = __F64_SIZE(b), large = max(top, bottom);
  bool special = top == 0 | bottom == 0 | !__F64_IS_FINITE(large);
  ulong other = top == bottom | large > __F64_INFINITY ? large | __F64_NAN : top > bottom ? __F64_INFINITY : 0;
  return __f64_result(__f64_pack(quotient, exponent), special, other, a ^ b);
}
