// Exponentials, logarithms, powers and roots of `double`.

// The size of a b: as its first 64 bits, of which `before` stand before the point, and as a whole number and a
// fraction. The product is exact, since its whole part takes ten bits from the fraction.
__attribute__((always_inline)) ulong __split_product(__wide a, __wide b, int* before, int* whole, ulong* fraction) {
  ulong high = __mul_hi64(__WIDE_BITS(a), __WIDE_BITS(b));
  uint next = __HIGH(__WIDE_BITS(a) * __WIDE_BITS(b));
  // With 17 bits before the point, a power is out of every range already.
  *before = min(a.z + b.z + 2, 17);
  *fraction = *before > 0 ? __shift_up(high, *before) | next >> -*before : high >> min(-*before, 63);
  *whole = *before > 0 ? __HIGH(high) >> -*before : 0;
  return high;
}

// 2^(a b): the nearest of 128 steps in an octave, and a short polynomial for the rest.
__wide __wide_exp2(__wide a, __wide b) {
  int before, whole;
  ulong fraction;
  __split_product(a, b, &before, &whole, &fraction);
  int flip = -(a.w ^ b.w);
  ulong rounded = (fraction ^ (long)flip) + (1ul << 56);
  whole = (whole ^ flip) + (__HIGH(rounded) < 1 << 24);
  int4 t = __balanced_limbs((rounded << 7 >> 11) - (1l << 52)), s = __limbs_of(__STEP_TERMS[0]);
  __attribute__((opencl_unroll_hint))
  for (int k = 1; k <= __STEP_COUNT; k++) s = __limb_step(s, t, __limbs_of(k < __STEP_COUNT ? __STEP_TERMS[k] : 0));
  long step = __HALF_STEPS[__HIGH(rounded) >> 25];
  s = __limb_step(s, __balanced_limbs(step >> 2), __limbs_of(step));
  return __wide_align(__from_limbs(s) << 2, whole, false);
}

// Near zero it must be x times a slope, so one polynomial serves the whole octave.
__wide __wide_expm1(__wide x) {
  int before, whole;
  ulong fraction;
  ulong product = __split_product(x, __WIDE_LOG2_E, &before, &whole, &fraction);
  bool past = (long)fraction < 0, down = x.w != past;
  ulong size = __negate_if(fraction, past);
  whole += past;
  long slope = __fixed_polynomial(__POWER_TERMS, __POWER_COUNT, __POWER_SMALL, size, down);
  __wide power = __wide_align((1l << 62) + __fixed_scale(slope, size, down) << 1, x.w ? -whole : whole, false);
  __wide small = __wide_mul(__wide_align(product, before - 1, x.w), __wide_normalize(slope, 1, false));
  return whole == 0 ? small : __wide_sub(power, __WIDE_ONE);
}

// log2 of the size of x, or of 1 + x if asked. Zero and infinity give results that overflow, but that a zero cancels.
__attribute__((always_inline)) __wide __wide_logarithm(__wide x, bool plusOne) {
  __wide v = plusOne ? __wide_add(x, __WIDE_ONE) : x;
  // Takes out the power of two that leaves a number between the square roots of 1/2 and 2.
  bool halve = (uint)v.y > 0xb504f333u;
  int power = v.z + halve;
  long near = halve ? __WIDE_BITS(v) >> 2 : __WIDE_BITS(v) >> 1;
  __wide above = plusOne & power == 0 ? x : __wide_from_fixed(near - (1l << 62), 62);
  __wide ratio = __wide_div(above, __wide_align(near + (1ul << 62), 1, false));
  __wide rest = __wide_scale(__wide_odd_polynomial(__LOGARITHM_TERMS, __LOGARITHM_COUNT, __LOGARITHM_SMALL, ratio), 1);
  bool extreme = __WIDE_IS_ZERO(v) | __WIDE_IS_INFINITE(v);
  return __wide_scale(__wide_add(__wide_from_int(power), rest), extreme ? __WIDE_EXTREME / 4 : 0);
}

__wide __wide_log2(__wide x) {
  return __wide_logarithm(x, false);
}

__wide __wide_log1p(__wide x) {
  return __wide_mul(__wide_logarithm(x, true), __WIDE_LN2);
}

double exp(double x) {
  return __wide_round(__wide_exp2(__widen(x), __WIDE_LOG2_E), __DOUBLE_IS_NAN(x));
}

double exp2(double x) {
  return __wide_round(__wide_exp2(__widen(x), __WIDE_ONE), __DOUBLE_IS_NAN(x));
}

double exp10(double x) {
  return __wide_round(__wide_exp2(__widen(x), __WIDE_LOG2_10), __DOUBLE_IS_NAN(x));
}

double expm1(double x) {
  return __wide_round(__wide_expm1(__widen(x)), __DOUBLE_IS_NAN(x));
}

// As integers, the numbers below zero and the NaNs all lie above infinity.
#define __HAS_NO_LOGARITHM(x) (as_ulong(x) > __F64_INFINITY & as_ulong(x) != __F64_SIGN)

double log(double x) {
  return __wide_round(__wide_mul(__wide_log2(__widen(x)), __WIDE_LN2), __HAS_NO_LOGARITHM(x));
}

double log2(double x) {
  return __wide_round(__wide_log2(__widen(x)), __HAS_NO_LOGARITHM(x));
}

double log10(double x) {
  return __wide_round(__wide_mul(__wide_log2(__widen(x)), __WIDE_LOG10_2), __HAS_NO_LOGARITHM(x));
}

double log1p(double x) {
  return __wide_round(__wide_log1p(__widen(x)), __DOUBLE_IS_NAN(x) | as_ulong(x) > (__F64_SIGN | __DOUBLE_ONE));
}

// |x|^y, with the sign of x if `odd`.
__wide __wide_pow(__wide x, __wide y, bool odd) {
  return __wide_signed(__wide_exp2(__wide_log2(x), y), x.w & odd);
}

double pow(double x, double y) {
  __wide base = __widen(x), power = __widen(y);
  bool odd;
  __wide fraction = __wide_fraction(power, &odd);
  bool whole = __WIDE_IS_ZERO(fraction);
  bool invalid = __DOUBLE_IS_NAN(x) & !__WIDE_IS_ZERO(power) | __DOUBLE_IS_NAN(y) & as_ulong(x) != __DOUBLE_ONE;
  invalid |= __WIDE_IS_NEGATIVE(base) & !__WIDE_IS_INFINITE(base) & !whole;
  return __wide_round(__wide_pow(base, power, whole & odd), invalid);
}

double powr(double x, double y) {
  __wide base = __widen(x), power = __widen(y);
  bool invalid = __HAS_NO_LOGARITHM(x) | __DOUBLE_IS_NAN(y) | as_ulong(x) == __DOUBLE_ONE & __WIDE_IS_INFINITE(power);
  invalid |= (__WIDE_IS_ZERO(base) | __WIDE_IS_INFINITE(base)) & __WIDE_IS_ZERO(power);
  return __wide_round(__wide_pow(base, power, false), invalid);
}

double pown(double x, int n) {
  return __wide_round(__wide_pow(__widen(x), __wide_from_fixed(n, 0), n & 1), __DOUBLE_IS_NAN(x) & n != 0);
}

double rootn(double x, int n) {
  bool invalid = n == 0 | (n & 1 ? __DOUBLE_IS_NAN(x) : __HAS_NO_LOGARITHM(x));
  return __wide_round(__wide_pow(__widen(x), __wide_div(__WIDE_ONE, __wide_from_fixed(n, 0)), n & 1), invalid);
}

double cbrt(double x) {
  __wide v = __widen(x);
  int power = v.z / 3;
  __wide root = __wide_pow(__wide_scale(v, -3 * power), __WIDE_THIRD, true);
  return __wide_round(__wide_scale(root, power), __DOUBLE_IS_NAN(x));
}

double rsqrt(double x) {
  return __wide_round(__wide_div(__WIDE_ONE, __wide_sqrt(__widen(x))), __HAS_NO_LOGARITHM(x));
}

double hypot(double x, double y) {
  __wide a = __widen(x), b = __widen(y);
  bool infinite = __DOUBLE_SIZE(x) == __F64_INFINITY | __DOUBLE_SIZE(y) == __F64_INFINITY;
  bool invalid = (__DOUBLE_IS_NAN(x) | __DOUBLE_IS_NAN(y)) & !infinite;
  return __wide_round(__wide_sqrt(__wide_add(__wide_mul(a, a), __wide_mul(b, b))), invalid);
}
