// Exponentials, logarithms, powers and roots of pairs.

// Past `limit`, an exponential has long left the range.
__attribute__((always_inline)) __pair __pair_clamped(__pair x, float limit) {
  return __PAIR_EXCEEDS(x, limit) ? __PAIR(__flip(limit, as_uint(x.x))) : x;
}

// x less n times a constant, whose first two pieces are short enough for exact products.
__attribute__((always_inline)) __pair __pair_less_times(__pair x, float n, float3 pieces) {
  return __pair_add(__pair_less(x, __fence(n * pieces.x)), __fence(-n * pieces.yz));
}

// e^r 2^power, for a size of r up to log(2) / 2.
__pair __pair_near_exp(__pair r, int power) {
  return __pair_scale(__pair_tidy(__pair_horner(__pair_exp_series(r), r, __PAIR_ONE)), power);
}

// e^x 2^offset.
__attribute__((always_inline)) __pair __pair_scaled_exp(__pair x, int offset) {
  __pair v = __pair_clamped(x, 100.0f);
  float n = __wgsl_round(v.x * M_LOG2E_F);
  return __pair_or_nan(__pair_near_exp(__pair_less_times(v, n, __PAIR_LN2_PIECES), (int)n + offset), __is_nan(x.x));
}

// (e^x - 1) 2^offset, for x over -80.
__attribute__((always_inline)) __pair __pair_scaled_expm1(__pair x, int offset) {
  __pair v = __pair_clamped(x, 100.0f);
  float n = __wgsl_round(v.x * M_LOG2E_F);
  __pair r = __pair_less_times(v, n, __PAIR_LN2_PIECES);
  __pair start = __pair_sub(__PAIR_ONE, __PAIR(as_float(127 - min((int)n, 100) << 23)));
  return __pair_scale(__pair_add(start, __pair_untidy_product(__pair_exp_series(r), r)), (int)n + offset);
}

__pair __pair_exp(__pair x) {
  return __pair_scaled_exp(x, 0);
}

__pair __pair_exp2(__pair x) {
  __pair v = __pair_clamped(x, 150.0f);
  float n = __wgsl_round(v.x);
  return __pair_or_nan(__pair_near_exp(__pair_mul(__pair_less(v, n), __PAIR_LN2), (int)n), __is_nan(x.x));
}

__pair __pair_exp10(__pair x) {
  __pair v = __pair_clamped(x, 45.0f);
  float n = __wgsl_round(v.x * __LOG2_10_F);
  __pair result = __pair_near_exp(__pair_mul(__pair_less_times(v, n, __PAIR_LOG10_2_PIECES), __PAIR_LN10), (int)n);
  return __pair_or_nan(__pair_whole_if(result, v.x >= 0 & __pair_is_whole(v)), __is_nan(x.x));
}

__pair __pair_expm1(__pair x) {
  __pair result = x.x < -40.0f ? __PAIR(-1.0f) : __pair_scaled_expm1(x, 0);
  return __is_nan(x.x) | !__PAIR_EXCEEDS(x, 0x1p-55f) ? x : result;
}

// The logarithm of 2^doublings x, or of 2^doublings (1 + x) if asked. It is to base 2 if `binary`, and else natural.
__attribute__((always_inline)) __pair __pair_logarithm(__pair x, bool plusOne, int doublings, bool binary) {
  __pair v = plusOne ? __pair_add(x, __PAIR_ONE) : x;
  int power = __exponent_above(v.x, M_SQRT1_2_F) >> 23;
  __pair above = plusOne & power == 0 ? x : __pair_less(__pair_scale(v, -power), 1.0f);
  __pair ratio = __pair_div(above, __pair_add(above, __PAIR(2.0f)));
  __pair rest = __pair_untidy_product(ratio, __pair_log_series(__pair_mul(ratio, ratio)));
  __pair whole = __PAIR((float)(power + doublings));
  __pair result = binary ? __pair_add(whole, __pair_mul(__pair_tidy(rest), __PAIR_LOG2_E))
                         : __pair_add(__pair_untidy_product(whole, __PAIR_LN2), rest);
  float special = __PAIR_IS_ZERO(v) ? -INFINITY : as_int(v.x) < 0 ? NAN : v.x;
  return __pair_lacks_plain_root(v) ? __PAIR(special) : result;
}

__pair __pair_log(__pair x) {
  return __pair_logarithm(x, false, 0, false);
}

__pair __pair_log2(__pair x) {
  return __pair_logarithm(x, false, 0, true);
}

__pair __pair_log10(__pair x) {
  return __pair_snapped(__pair_mul(__pair_log(x), __PAIR_LOG10_E));
}

__pair __pair_scaled_log1p(__pair x, int doublings) {
  return __pair_logarithm(x, true, doublings, false);
}

__pair __pair_log1p(__pair x) {
  return __PAIR_EXCEEDS(x, 0x1p-55f) ? __pair_scaled_log1p(x, 0) : x;
}

// The product is NaN just where this function is.
__pair __pair_powr(__pair x, __pair y) {
  __pair result = __pair_exp2(__pair_mul(__pair_log2(x), y));
  return __pair_whole_if(result, y.x > 0 & __pair_is_whole(x) & __pair_is_whole(y));
}

bool __is_odd(float whole) {
  return __wgsl_round(0.5f * whole) != __fence(0.5f * whole);
}

__pair __pair_pow(__pair x, __pair y) {
  bool whole = __pair_is_whole(y), odd = whole & __PAIR_IS_FINITE(y) & __is_odd(y.x) != __is_odd(y.y);
  bool negative = as_int(x.x) < 0, unit = __size(x.x) == as_uint(1.0f) & x.y == 0;
  __pair result = __pair_flip(__pair_powr(__pair_size(x), y), odd ? as_uint(x.x) : 0);
  result = __pair_or_nan(result, negative & !whole & __PAIR_IS_FINITE(x) & !__PAIR_IS_ZERO(x));
  return __PAIR_IS_ZERO(y) | unit & (!negative | __PAIR_IS_INFINITE(y)) ? __PAIR_ONE : result;
}

__pair __pair_pown(__pair x, int n) {
  __pair result = __pair_flip(__pair_powr(__pair_size(x), __pair_from_i32(n)), n & 1 ? as_uint(x.x) : 0);
  return n == 0 ? __PAIR_ONE : result;
}

__pair __pair_rootn(__pair x, int n) {
  __pair size = __pair_snapped(__pair_exp2(__pair_div(__pair_log2(n & 1 ? __pair_size(x) : x), __pair_from_i32(n))));
  return __pair_or_nan(__pair_flip(size, n & 1 ? as_uint(x.x) : 0), n == 0);
}

// With y near the result and e = (x / y - y^2) / 3y^2, the result is y (1 + e - e^2).
__pair __pair_cbrt(__pair x) {
  float y = __fence(cbrt(x.x));
  __pair square = __pair_untidy_product(__PAIR(y), __PAIR(y));
  float e = __fence(__pair_sub(__pair_div(x, __PAIR(y)), square).x / (3.0f * square.x));
  __pair root = __pair_snapped(__pair_gather(y, __fence(y * __wgsl_fma(-e, e, e)), true));
  return __PAIR_IS_FINITE(x) & !__PAIR_IS_ZERO(x) ? root : x;
}

__pair __pair_hypot(__pair x, __pair y) {
  int power = (int)(max(__size(x.x), __size(y.x)) >> 23) - 127;
  __pair a = __pair_scale(x, -power), b = __pair_scale(y, -power);
  __pair root = __pair_sqrt(__pair_add(__pair_untidy_product(a, a), __pair_untidy_product(b, b)));
  return __PAIR_IS_INFINITE(x) | __PAIR_IS_INFINITE(y) ? __PAIR(INFINITY) : __pair_scale(root, power);
}
