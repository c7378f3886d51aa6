// The error and gamma functions of pairs.

// erfc of the size: e^(-x^2) times a polynomial, of which there is one for each eighth of an octave of x + 1.
__pair __pair_tail(__pair x) {
  __pair v = __pair_size(__pair_clamped(x, 10.0f));
  uint above = as_uint(__fence(v.x + 1.0f));
  float middle = as_float(above & 0xfff00000u | 0x80000u);
  __pair t = __pair_add(v, __PAIR(__fence(1.0f - middle)));
  return __pair_mul(__pair_exp(-__pair_mul(v, v)), __pair_tail_series(t, above - as_uint(1.0f) >> 20));
}

__pair __pair_erf(__pair x) {
  if (!__PAIR_EXCEEDS(x, 0.5f)) return __pair_mul(x, __pair_erf_series(__pair_mul(x, x)));
  return __pair_odd(__pair_sub(__PAIR_ONE, __pair_tail(x)), x);
}

__pair __pair_erfc(__pair x) {
  __pair tail = __PAIR_EXCEEDS(x, 0x1p-50f) ? __pair_tail(x) : __PAIR_ONE;
  return __pair_or_nan(as_int(x.x) < 0 ? __pair_sub(__PAIR(2.0f), tail) : tail, __is_nan(x.x));
}

// Steps from x to within a half of 2, by gamma(x + 1) = x gamma(x). Gives the logarithm of gamma there. `steps` is the
// product of the factors, by which to multiply gamma if x lies above, and else to divide it.
__attribute__((always_inline)) __pair __pair_gamma_near_two(__pair x, __pair* steps, bool* above) {
  float n = __wgsl_round(x.x);
  __pair t = __pair_less(x, n);
  *above = n >= 2;
  *steps = __PAIR_ONE;
  // The factors grow in size from the second on, so the product overflows only if it must.
  for (int k = 0; k < abs_diff((int)n, 2); k++) {
    *steps = __pair_mul(*steps, __pair_add(t, __PAIR((float)(*above ? 2 + k : 1 - k))));
  }
  return __pair_mul(t, __pair_gamma_series(t));
}

__pair __pair_tgamma(__pair x) {
  // Far below zero only the sign is left, which repeats at every second whole number.
  bool far = as_int(x.x) < 0 & __PAIR_EXCEEDS(x, 50.0f), whole = __pair_is_whole(x), above;
  __pair steps, near = __pair_exp(__pair_gamma_near_two(__pair_clamped(x, 50.0f), &steps, &above));
  __pair result = __pair_whole_if(above ? __pair_mul(near, steps) : __pair_div(near, steps), whole);
  if (far) result = __PAIR(__flip(0.0f, as_uint(__pair_sinpi(x).x)));
  if (__PAIR_IS_ZERO(x)) return __PAIR(__flip(INFINITY, as_uint(x.x)));
  return __pair_or_nan(result, __is_nan(x.x) | as_int(x.x) < 0 & whole);
}

// Stirling's series.
__pair __pair_far_lgamma(__pair x) {
  __pair inverse = __pair_div(__PAIR_ONE, x);
  __pair rest = __pair_untidy_product(inverse, __pair_stirling_series(__pair_mul(inverse, inverse)));
  __pair growth = __pair_untidy_product(__pair_sub(x, __PAIR(0.5f)), __pair_sub(__pair_log(x), __PAIR_ONE));
  return __pair_add(growth, __pair_add(__PAIR_STIRLING_CONSTANT, rest));
}

// A rest, and the logarithm of a factor that has the sign of gamma.
__pair __pair_lgamma_r(__pair x, int* sign) {
  __pair rest, factor = __PAIR_ONE;
  bool above = as_int(x.x) >= 0;
  if (__PAIR_EXCEEDS(x, __PAIR_STIRLING_START)) {
    rest = __pair_flip(__pair_far_lgamma(__pair_size(x)), as_uint(x.x));
    if (!above) factor = __pair_mul(__pair_mul(-x, __PAIR_INVERSE_PI), __pair_sinpi(x));
  } else {
    rest = __pair_gamma_near_two(x, &factor, &above);
  }
  bool pole = __PAIR_IS_ZERO(factor) | __PAIR_IS_INFINITE(x) & !above;
  *sign = pole | __is_nan(x.x) ? 0 : as_int(factor.x) >> 31 | 1;
  __pair result = __pair_add(rest, __pair_flip(__pair_log(__pair_size(factor)), above ? 0 : __SIGN_F));
  return pole | __PAIR_IS_INFINITE(x) ? __PAIR(INFINITY) : result;
}

__pair __pair_lgamma(__pair x) {
  int sign;
  return __pair_lgamma_r(x, &sign);
}
