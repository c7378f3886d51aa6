// The `float` error and gamma functions.

float __erf_near(float x) {
  float square = x * x;
  return x * __wgsl_fma(__erf_series(square), square, M_2_SQRTPI_F);
}

float erf(float x) {
  float far = 1.0f - __wgsl_exp2(__erf_tail_series(__wgsl_min(fabs(x), 4.0f) - 2.0f));
  return __size(x) < as_uint(1.0f) || __is_nan(x) ? __erf_near(x) : copysign(far, x);
}

float erfc(float x) {
  float size = __wgsl_min(fabs(x), 10.0f), square = __fence(size * size);
  // The exponential would magnify the rounding of the square, so that is taken out again.
  float scaled = __erfc_series((size - 2.0f) / (size + 2.0f)) / (2.0f * size + 1.0f);
  float tail = __fence(__wgsl_fma(scaled, -__residual(size, size, -square), scaled)) * exp(-square);
  return __size(x) < as_uint(0.5f) || __is_nan(x) ? 1.0f - __erf_near(x) : as_int(x) < 0 ? 2.0f - tail : tail;
}

// start * first * (first - 1) * ..., with `count` factors after `start`, and the roundings compensated.
float __falling_product(float start, float first, int count) {
  float high = start, low = 0.0f, factor = first;
  for (int k = 0; k < count; k++) {
    float product = __fence(high * factor);
    low = __wgsl_fma(low, factor, __fence(__residual(high, factor, -product)));
    high = product;
    factor = __fence(factor - 1.0f);
  }
  return high + low;
}

// 1 / gamma(1 + f) - 1
float __gamma_excess(float f) { return __fence(f * __gamma_series(f)); }

float tgamma(float x) {
  // Past these ends the result is zero or infinite. The recurrence steps from x to 1 + f.
  float z = __wgsl_clamp(x, -40.5f, 36.0f), n = __wgsl_round(z), f = __fence(z - n);
  float scale = fabs(z) > 20.0f ? 0x1p-64f : 1.0f, inverse = 1.0f + __gamma_excess(f);
  bool upward = n > 0.0f;
  float product = __falling_product(scale, upward ? z - 1.0f : f, upward ? (int)n - 1 : 1 - (int)n);
  float quotient = __fence((upward ? product : 1.0f) / (upward ? inverse : product * inverse));
  float result = quotient * (upward && z > 20.0f ? 0x1p64f : scale);
  bool invalid = __is_nan(x) || (as_int(x) < 0 && __wgsl_floor(x) == x);
  return __size(x) < as_uint(FLT_MIN) ? copysign(INFINITY, x) : invalid ? NAN : result;
}

// gamma(z) - 1, which keeps its accuracy beside the zeros at 1 and 2, for z from -0.5 to 3.5.
float __gamma_less_one(float z) {
  float n = __wgsl_round(z), f = __fence(z - n), excess = __gamma_excess(f);
  float product_less_one = n > 2.0f ? __wgsl_fma(f, f + 3.0f, 1.0f) : n > 1.0f ? f : 0.0f;
  float ratio = (__fence(product_less_one) - excess) / (1.0f + excess);
  return __fence(n == 0.0f ? (ratio + 1.0f) / fabs(f) - 1.0f : ratio);
}

// log |gamma(x)| for x under -0.5, given that of -x: gamma(x) gamma(-x) = -pi / (x sin(pi x)).
float __reflect_lgamma(float x, float opposite) {
  return __wgsl_floor(x) == x ? INFINITY : -log(fabs(x * sinpi(x)) * M_1_PI_F) - opposite;
}

float lgamma(float x) {
  bool reflected = x < -0.5f;
  float z = reflected ? -x : x, inverse = 1.0f / __wgsl_min(z, 0x1p64f);
  float logarithm = __log1p(z < 3.5f ? __gamma_less_one(z) : __fence(z - 1.0f), 0);
  float stirling = __wgsl_fma(__stirling_series(inverse * inverse), inverse, __LOG_ROOT_TWO_PI_F - 0.5f);
  float result = z < 3.5f ? logarithm : __wgsl_fma(z - 0.5f, __fence(logarithm - 1.0f), stirling);
  if (reflected) result = __reflect_lgamma(x, result);
  return __is_nan(x) ? x : __is_positive_normal(fabs(x)) ? result : INFINITY;
}

float lgamma_r(float x, int* sign) {
  float z = __flushed(x), below = __wgsl_floor(z);
  *sign = z > 0.0f ? 1 : below == z ? 0 : (int)below & 1 ? -1 : 1;
  return lgamma(x);
}
