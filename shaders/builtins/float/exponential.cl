// The `float` exponentials and logarithms.

// x * 2^n for a whole n, where the result is normal.
float __add_exponent(float x, float n) { return as_float(as_uint(x) + (as_uint(n + __INTEGER_BIAS_F) << 23)); }

// An exponential's result, given the least and greatest x for which it is normal.
float __exp_in_range(float result, float x, float least, float greatest) {
  bool high_or_nan = as_int(x) > as_int(greatest) || as_uint(x) > as_uint(-INFINITY);
  return high_or_nan ? x * 0x1p127f : x < least ? 0.0f : result;
}

// x - n log(2)
float __exp_reduce(float x, float n) { return __wgsl_fma(n, -__LN2_F2, __fence(__wgsl_fma(n, -__LN2_F1, x))); }

float __exp_near(float r) { return __wgsl_fma(__wgsl_fma(__exp_series(r), r, 1.0f), r, 1.0f); }

float __exp2_near(float r) { return __wgsl_fma(__exp2_series(r), r, 1.0f); }

// e^x * 2^offset, where that is normal.
float __scaled_exp(float x, int offset) {
  float n = __wgsl_round(x * M_LOG2E_F);
  return as_float(as_int(__add_exponent(__exp_near(__exp_reduce(x, n)), n)) + offset * 0x800000);
}

// 2^n times the device's 2^r, for r from 0 to 1. Past the ends of the range n stops, and r overflows in its place.
float __device_exp(float x) {
  float share = __wgsl_saturate(__wgsl_fma(x, M_LOG2E_F / 253, 125.5f / 253));
  float field = __fence(__wgsl_fma(share, 253.0f, __INTEGER_BIAS_F + 1.0f));
  float r = __fence(__wgsl_fma(x, __LOG2_E_F1, __fence(__INTEGER_BIAS_F + 127.0f - field)));
  return __wgsl_exp2(__wgsl_fma(x, __LOG2_E_F2, r)) * as_float(as_uint(field) << 23);
}

float exp(float x) {
  return __has_close_exp2() ? __device_exp(x) : __exp_in_range(__scaled_exp(x, 0), x, -87.33654f, 88.72283f);
}

float exp2(float x) {
  if (__has_close_exp2()) return __wgsl_exp2(x);
  float n = __wgsl_round(x);
  return __exp_in_range(__add_exponent(__exp2_near(x - n), n), x, -126.0f, 127.99999f);
}

float exp10(float x) {
  float n = __wgsl_round(x * __LOG2_10_F);
  float r = __wgsl_fma(n, -__LOG10_2_F2, __fence(__wgsl_fma(n, -__LOG10_2_F1, x)));
  return __exp_in_range(__add_exponent(__exp2_near(__fence(r) * __LOG2_10_F), n), x, -37.929779f, 38.531837f);
}

float expm1(float x) {
  float n = __wgsl_round(x * M_LOG2E_F), r = __fence(__exp_reduce(x, n));
  float near = __fence(__wgsl_fma(__exp_series(r), r * r, r));
  // Half of 2^n, which itself may overflow.
  float scale = __add_exponent(0.5f, n);
  float result = 2.0f * __fence(__wgsl_fma(scale, near, __fence(scale - 0.5f)));
  return __exp_in_range(x < -20.0f ? -1.0f : __size(x) < as_uint(0x1p-25f) ? x : result, x, -INFINITY, 88.72283f);
}

// The e, shifted into the exponent field, for which x / 2^e lies from `least` up to twice that.
int __exponent_above(float x, float least) { return (int)(as_uint(x) - as_uint(least)) & -0x800000; }

// Gives e and f, where x = 2^e (1 + f) and 1 + f is within a factor of sqrt(2) of 1.
float2 __log_split(float x) {
  int field = __exponent_above(x, M_SQRT1_2_F);
  return (float2)((float)(field >> 23), __fence(as_float(as_uint(x) - field) - 1.0f));
}

// (high + low) log(1 + f) + addend, where the largest term is rounded only once.
float __scaled_log(float f, float high, float low, float addend) {
  return __fence(__wgsl_fma(f, high, __fence(__wgsl_fma(f, __wgsl_fma(__log_series(f) * f, high, low), addend))));
}

bool __is_positive_normal(float x) { return as_uint(x) - as_uint(FLT_MIN) < __INFINITY_BITS_F - as_uint(FLT_MIN); }

// A logarithm of an x that is not positive and normal. `of_two` is that logarithm of 2.
float __log_far(float x, float of_two) {
  float subnormal = (__wgsl_log2((float)as_uint(x)) - 149.0f) * of_two;
  return __size(x) == 0 ? -INFINITY : as_int(x) < 0 ? NAN : as_uint(x) < as_uint(FLT_MIN) ? subnormal : x;
}

float log(float x) {
  float2 parts = __log_split(x);
  float f = parts.y, result = __wgsl_fma(parts.x, M_LN2_F, __wgsl_fma(__log_series(f) * f, f, f));
  if (!__is_positive_normal(x)) result = __log_far(x, M_LN2_F);
  return result;
}

float log2(float x) {
  float2 parts = __log_split(x);
  float result = parts.x + __scaled_log(parts.y, __LOG2_E_F1, __LOG2_E_F2, 0.0f);
  if (!__is_positive_normal(x)) result = __log_far(x, 1.0f);
  return result;
}

float log10(float x) {
  float2 parts = __log_split(x);
  float low = __scaled_log(parts.y, __LOG10_E_F1, __LOG10_E_F2, parts.x * __LOG10_2_F2);
  float result = __wgsl_fma(parts.x, __LOG10_2_F1, low);
  if (!__is_positive_normal(x)) result = __log_far(x, M_LN2_F * M_LOG10E_F);
  return result;
}

// log(2^doublings (1 + x)), for a finite x above -1.
float __log1p(float x, int doublings) {
  int field = __exponent_above(1.0f + x, 0.75f);
  // (1 + x) / 2^e - 1, which this choice of e makes exact.
  float f = __fence(as_float(as_uint(x) - field) + __fence(as_float(max(as_int(1.0f) - field, 0)) - 1.0f));
  return __wgsl_fma((float)((field >> 23) + doublings), M_LN2_F, __fence(__wgsl_fma(__log1p_series(f) * f, f, f)));
}

float log1p(float x) {
  float result = copysign(__log1p(x, 0), x);
  if (!__is_positive_normal(1.0f + x)) result = __log_far(1.0f + x, M_LN2_F);
  return result;
}
