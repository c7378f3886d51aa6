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

float lgamma(float x) {
  // Below -0.5, by reflection: gamma(x) gamma(-x) = -pi / (x sin(pi x)).
  bool reflected = x < -0.5f;
  float z = reflected ? -x : x, n = __wgsl_round(__wgsl_min(z, 8.0f)), f = __fence(z - n), excess = __gamma_excess(f);
  // gamma(z) - 1, which keeps its accuracy beside the zeros at 1 and 2.
  float product = n == 0.0f ? 1.0f / fabs(f) : __falling_product(1.0f, z - 1.0f, (int)n - 1);
  float near = __log1p(__fence((__fence(product - 1.0f) - excess) / (1.0f + excess)), 0);

  float inverse = 1.0f / __wgsl_min(z, 0x1p64f);
  float stirling = __LOG_ROOT_TWO_PI_F - 0.5f + inverse * (1.0f / 12 - inverse * inverse * (1.0f / 360));
  float result = z < 8.0f ? near : __wgsl_fma(z - 0.5f, __fence(log(z) - 1.0f), stirling);
  if (reflected) result = -log(fabs(z * sinpi(z)) * M_1_PI_F) - result;
  bool pole = __size(x) < as_uint(FLT_MIN) || (as_int(x) < 0 && __wgsl_floor(x) == x);
  return __is_nan(x) ? x : pole || __size(x) == __INFINITY_BITS_F ? INFINITY : result;
}

float lgamma_r(float x, int* sign) {
  float z = __flushed(x), below = __wgsl_floor(z);
  *sign = z > 0.0f ? 1 : below == z ? 0 : (int)below & 1 ? -1 : 1;
  return lgamma(x);
}
