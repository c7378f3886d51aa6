// The `float` hyperbolic functions and their inverses.

// (e^|x| + sign e^-|x|) / 2
float __half_sum(float x, float sign) {
  float size = fabs(x), rising = __scaled_exp(size, -1);
  return __size(x) > as_uint(89.415985f) ? size * 0x1p127f : rising + 0.25f * sign / __wgsl_min(rising, 0x1p64f);
}

float cosh(float x) { return __half_sum(x, 1.0f); }

float sinh(float x) {
  float square = x * x, near = __wgsl_fma(__sinh_series(square), square * x, x);
  return copysign(__size(x) < as_uint(1.0f) ? near : __half_sum(x, -1.0f), x);
}

float tanh(float x) {
  float square = x * x, near = __wgsl_fma(__tanh_series(square), square * x, x);
  // The device's exp2 is close enough, since little of its error survives the subtraction.
  float far = 1.0f - 2.0f / (__wgsl_exp2(__wgsl_min(fabs(x), 10.0f) * (2.0f * M_LOG2E_F)) + 1.0f);
  return copysign(__size(x) < as_uint(1.0f) || __is_nan(x) ? near : far, x);
}

// From here on, asinh and acosh are both log(2x).
bool __dwarfs_one(float x) { return __size(x) > as_uint(0x1p26f); }

float asinh(float x) {
  float size = fabs(x), square = size * size;
  float rise = __dwarfs_one(x) ? size : size + square / (1.0f + __close_sqrt(square + 1.0f));
  return __size(x) >= __INFINITY_BITS_F ? x : copysign(__log1p(__fence(rise), __dwarfs_one(x)), x);
}

float acosh(float x) {
  float above = __fence(x - 1.0f);
  float rise = __dwarfs_one(x) ? x : above + __close_sqrt(__wgsl_fma(above, above, 2.0f * above));
  return as_int(x) < as_int(1.0f) ? NAN : __size(x) >= __INFINITY_BITS_F ? x : __log1p(__fence(rise), __dwarfs_one(x));
}

float atanh(float x) {
  float size = fabs(x), rise = __wgsl_fma(2.0f * size, size / __fence(1.0f - size), 2.0f * size);
  float edge = __size(x) == as_uint(1.0f) ? INFINITY : NAN;
  return copysign(__size(x) < as_uint(1.0f) ? 0.5f * __log1p(__fence(rise), 0) : edge, x);
}
