// The `float` functions that round to whole numbers or take a value apart.

// Adding a full half would round the float just below 0.5 up to 1.
float round(float x) { return __wgsl_trunc(x + __flip(0x1.fffffep-2f, as_uint(x))); }

float fract(float x, float* whole) {
  x = __flushed(x);
  float below = __wgsl_floor(x);
  *whole = below;
  return __is_regular(x) ? __wgsl_min(x - below, 0x1.fffffep-1f) : __is_nan(x) ? x : __flip(0.0f, as_uint(x));
}

float modf(float x, float* whole) {
  float toward = __wgsl_trunc(x);
  *whole = toward;
  return copysign(__size(x) == __INFINITY_BITS_F ? 0.0f : x - toward, x);
}

float fdim(float x, float y) { return __is_nan(x) || __is_nan(y) ? NAN : x > y ? x - y : 0.0f; }

// Of two values of one size, the positive one has the smaller bits.
float maxmag(float x, float y) {
  bool larger = __size(x) == __size(y) ? as_uint(x) < as_uint(y) : __size(x) > __size(y);
  return __is_nan(y) || (larger && !__is_nan(x)) ? x : y;
}

float minmag(float x, float y) {
  bool smaller = __size(x) == __size(y) ? as_uint(x) > as_uint(y) : __size(x) < __size(y);
  return smaller ? x : y;
}

float nan(uint code) { return as_float(code | 0x7fc00000u); }

float nextafter(float x, float y) {
  bool outward = __size(y) > __size(x) && as_int(x) < 0 == as_int(y) < 0;
  uint next = __size(x) == 0 ? (as_uint(y) & __SIGN_F) + 1 : as_uint(x) + (outward ? 1 : -1);
  bool equal = as_uint(x) == as_uint(y) || (__size(x) | __size(y)) == 0;
  return __is_nan(x) || __is_nan(y) ? NAN : equal ? y : as_float(next);
}

float frexp(float x, int* power) {
  // Converting the significand normalises a subnormal one.
  uint bits = as_uint((float)__significand(x));
  *power = __is_regular(x) ? (int)(bits >> 23) - 126 + __unit_power(x) : 0;
  return __is_regular(x) ? __flip(as_float((bits & 0x7fffffu) | 0x3f000000u), as_uint(x)) : x;
}

int ilogb(float x) {
  int power;
  frexp(x, &power);
  return __is_regular(x) ? power - 1 : __size(x) == 0 ? FP_ILOGB0 : __is_nan(x) ? FP_ILOGBNAN : INT_MAX;
}

float logb(float x) { return __is_regular(x) ? (float)ilogb(x) : __size(x) == 0 ? -INFINITY : fabs(x); }

float __ldexp_far(float x, int n) {
  float size = __nearest_float(__significand(x), __unit_power(x) + clamp(n, -300, 300));
  return __is_regular(x) ? __flip(size, as_uint(x)) : x;
}

float ldexp(float x, int n) {
  uint field = (__size(x) >> 23) - 1;
  float result = as_float(as_uint(x) + ((uint)n << 23));
  if (max(field, field + n) > 253) result = __ldexp_far(x, n);
  return result;
}
