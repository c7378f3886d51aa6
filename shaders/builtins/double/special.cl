// The error and gamma functions of `double`. Each is its asymptotic form times a factor that changes slowly.

// A polynomial in (x - m) / (x + m), which lies between -1 and 1, given m / (x + m).
__wide __wide_mapped_polynomial(__constant long* terms, int count, int small, __wide share) {
  ulong fixed = __wide_to_fixed(share);
  bool negative = (long)fixed < 0;
  long value = __fixed_polynomial(terms, count, small, negative ? fixed << 1 : ~(fixed << 1), negative);
  return __wide_normalize(value, 1, false);
}

// erfc(x) e^(x^2), of the size. There is a polynomial for each eighth of an octave of x + 1.
__wide __wide_tail_factor(__wide x) {
  ulong above = (__WIDE_BITS(x) >> clamp(5 - x.z, 1, 63)) + (1ul << 58);
  uint octave = (as_uint((float)(int)(__HIGH(above) >> 26)) >> 23) - 127;
  above = __shift_up(above, 5 - octave);
  // Past the last piece the factor is of no account, since erfc is zero.
  __constant int* term = __TAIL_TERMS + min(8 * octave + (__HIGH(above) >> 28 & 7), __TAIL_PIECES - 1u);
  int4 t = __balanced_limbs((above & (1ul << 60) - 1) - (1l << 59)), s = 0;
  for (int k = 0; k < __TAIL_COUNT; k++, term += 2 * __TAIL_PIECES) {
    s = __limb_step(s, t, (int4)(term[0], 0, term[__TAIL_PIECES], 0));
  }
  // At zero the sum is 1/2, and has run into its limb's sign.
  ulong sum = __from_limbs(s) & (1l << 62) - 1;
  uint zeros = __word_zeros(__HIGH(sum));
  return __wide_of(__shift_up(sum, zeros), 2 - octave - zeros, false);
}

// erfc of the size.
__wide __wide_tail(__wide x) {
  // The exponential multiplies this product's error by up to 750, so it is taken in full.
  __wide scaled = __wide_align(__mul_hi64(__WIDE_BITS(x), __WIDE_BITS(__WIDE_LOG2_E)), x.z + 1, false);
  return __wide_mul(__wide_exp2(scaled, __wide_signed(x, true)), __wide_tail_factor(x));
}

double erf(double x) {
  __wide v = __widen(x);
  __wide result = __wide_odd_polynomial(__ERROR_TERMS, __ERROR_COUNT, __ERROR_SMALL, v);
  if (v.z >= -2) result = __wide_signed(__wide_sub(__WIDE_ONE, __wide_tail(v)), v.w);
  return __wide_round(result, __DOUBLE_IS_NAN(x));
}

double erfc(double x) {
  __wide v = __widen(x), tail = __wide_tail(v);
  __wide mirrored = __wide_align((1ul << 63) - (__WIDE_BITS(tail) >> min(1 - tail.z, 63)), 1, false);
  // Beside zero, a rounding error could take the tail past 1, and there it is its own mirror image.
  return __wide_round(v.w & v.z > -56 ? mirrored : tail, __DOUBLE_IS_NAN(x));
}

// Gamma as a factor times 2^(base power). It is |x|! / x for a positive x, and pi / (|x|! sinpi(x)) for a negative one.
// The `base` comes out less a whole number of `octaves`, and so keeps more places.
__wide __gamma_factor(__wide x, int octaves, __wide* base, __wide* power) {
  __wide size = __wide_signed(x, false);
  *base = __wide_sub(__wide_log2(__wide_scale(__wide_add(size, __WIDE_ONE), -octaves)), __WIDE_LOG2_E);
  *power = __wide_signed(__wide_add(size, __WIDE_POWER(-1)), x.w);
  __wide share = __wide_div(__WIDE_POWER(1), __wide_add(size, __WIDE_POWER(1)));
  __wide above = __wide_mapped_polynomial(__FACTORIAL_TERMS, __FACTORIAL_COUNT, __FACTORIAL_SMALL, share), below = x;
  if (x.w) {
    below = __wide_mul(above, __wide_sinpi(x));
    above = __WIDE_PI;
  }
  return __wide_div(above, below);
}

double tgamma(double x) {
  __wide v = __widen(x), base, power;
  int octaves = clamp(v.z - 2, 0, 8);
  __wide factor = __gamma_factor(v, octaves, &base, &power);
  __wide growth = __wide_mul(__wide_exp2(base, power), __wide_exp2(__wide_from_int(octaves), power));
  __wide result = __WIDE_IS_INFINITE(v) ? v : __wide_mul(factor, growth);
  return __wide_round(result, __DOUBLE_IS_NAN(x) | __WIDE_IS_NEGATIVE(v) & __WIDE_IS_INFINITE(factor));
}

double lgamma_r(double x, int* sign) {
  __wide v = __widen(x), base, power, factor = __gamma_factor(v, 0, &base, &power);
  *sign = __WIDE_IS_INFINITE(factor) | __DOUBLE_IS_NAN(x) ? 0 : 1 - 2 * factor.w;
  __wide result = __wide_mul(__wide_add(__wide_mul(base, power), __wide_log2(factor)), __WIDE_LN2);
  // That sum cancels beside the zeros at 1 and 2.
  int zero = as_ulong(x) > 0x3ff8000000000000ul;
  __wide offset = __wide_sub(v, __WIDE_POWER(zero));
  if (offset.z < -4) {
    __constant long* terms = __GAMMA_ZEROS_TERMS + zero * __GAMMA_ZEROS_COUNT;
    long slope = __fixed_polynomial(terms, __GAMMA_ZEROS_COUNT, __GAMMA_ZEROS_SMALL, __wide_to_fixed(offset), offset.w);
    result = __WIDE_IS_ZERO(offset) ? offset : __wide_mul(offset, __wide_from_fixed(slope, 62));
  }
  return __wide_round(__WIDE_IS_INFINITE(v) ? __wide_signed(v, false) : result, __DOUBLE_IS_NAN(x));
}

double lgamma(double x) {
  int sign;
  return lgamma_r(x, &sign);
}
