// The `float` powers, as 2^(y log2(x)) with the logarithm carried in two floats.

// log2 of a positive, normal x as a sum, to about 2^-30 of its size.
float2 __precise_log2(float x) {
  float2 parts = __log_split(x);
  // 1 + f = (1 + s) / (1 - s), whose logarithm is an odd series in s.
  float f = parts.y, inverse = __fence(1.0f / (f + 2.0f)), s = __fence(f * inverse), square = s * s;
  float s_low = __fence(__residual(-s, f, __fence(__wgsl_fma(-2.0f, s, f)))) * inverse;
  float slope = 2.0f * __LOG2_E_F1, high = __fence(__wgsl_fma(s, slope, parts.x));
  float lost = __fence(__residual(s, slope, __fence(parts.x - high)));
  float low = __wgsl_fma(s_low, __wgsl_fma(square, slope, slope), lost);
  return (float2)(high, __wgsl_fma(s, __wgsl_fma(__log2_ratio_series(square), square, 2.0f * __LOG2_E_F2), low));
}

// x^y for special arguments, or where the result, near * 2^n, is close to an end of the range or past it.
float __power_far(float x, float y, float near, float n) {
  int field = (as_int(near) >> 23) + (int)n;
  bool regular = __is_positive_normal(x) && __size(n) < as_uint(200.0f) && field > 0 && field < 255;
  float extreme = x > 1.0f == as_int(y) >= 0 ? INFINITY : 0.0f;
  float result = regular ? __add_exponent(near, n) : extreme;
  return as_uint(x) == as_uint(1.0f) || __size(y) < as_uint(FLT_MIN) ? 1.0f : __is_nan(x) || __is_nan(y) ? NAN : result;
}

// |x|^(y + y_low)
float __power(float x, float y, float y_low) {
  float size = fabs(x);
  float2 logarithm = __precise_log2(size);
  float low = __fence(__wgsl_fma(y_low, logarithm.x + logarithm.y, y * logarithm.y));
  float n = __wgsl_round(__wgsl_fma(y, logarithm.x, low));
  float near = __exp2_near(__fence(__residual(y, logarithm.x, -n)) + low), result = __add_exponent(near, n);
  if (!__is_positive_normal(size) || __size(n) > as_uint(125.0f)) result = __power_far(size, y, near, n);
  return result;
}

// x^y for an x with its sign set, given |x|^y.
float __negative_power(float x, float y, float size) {
  bool whole = __wgsl_trunc(y) == y, odd = whole && fabs(y) < 0x1p24f && ((int)y & 1);
  return __is_nan(y) || (!whole && __is_regular(x)) ? NAN : __flip(size, odd ? __SIGN_F : 0);
}

float pow(float x, float y) {
  float result = __power(x, y, 0.0f);
  if (as_int(x) < 0) result = __negative_power(x, y, result);
  return result;
}

float powr(float x, float y) {
  // Where y log(x) is zero times infinity, pow is 1 and this has no value.
  bool undefined = __size(y) < as_uint(FLT_MIN)
    ? !__is_positive_normal(x)
    : __size(y) >= __INFINITY_BITS_F && as_uint(x) == as_uint(1.0f);
  return undefined || __is_nan(x) || as_uint(x) > __SIGN_F ? NAN : __power(x, y, 0.0f);
}

// The bits of n that a float may not hold. They have its sign, so both parts are exact.
int __past_float(int n) { return abs(n) > 0x1000000u ? n % 256 : 0; }

float pown(float x, int n) {
  int low = __past_float(n);
  return __flip(__power(x, (float)(n - low), (float)low), as_uint(x) & ((uint)n << 31));
}

float rootn(float x, int n) {
  float count = (float)n, y = __fence(1.0f / count);
  float size = __power(x, y, __fence(__residual(-y, count, 1.0f)) * y);
  return n == 0 || (as_uint(x) > __SIGN_F && !(n & 1)) ? NAN : __flip(size, as_uint(x) & ((uint)n << 31));
}

// For -cl-fast-relaxed-math. The hardware's power takes neither a negative base nor zero to the power of zero.
float __fast_pow(float x, float y) {
  float size = native_powr(fabs(x), y);
  bool odd = __wgsl_fract(y * 0.5f) == 0.5f;
  return y == 0.0f ? 1.0f : odd ? copysign(size, x) : size;
}
