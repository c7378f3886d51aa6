// The `float` inverse trigonometric functions.

// quarters * pi/2 + rest
float __turned(float quarters, float rest) {
  return __wgsl_fma(quarters, __HALF_PI_F1, __fence(__wgsl_fma(quarters, __HALF_PI_F2, rest)));
}

bool __is_steep(float x) { return fabs(x) > 0.57f; }

// asin(|x|), or for a steep x half of acos(|x|). Past 1, the square root makes it NaN.
float __arc(float x) {
  float size = fabs(x), square = __is_steep(x) ? __wgsl_fma(-0.5f, size, 0.5f) : size * size;
  float sine = __is_steep(x) ? __wgsl_sqrt(square) : size;
  return __wgsl_fma(__asin_series(square), square * sine, sine);
}

float asin(float x) {
  float arc = __arc(x);
  return copysign(__is_steep(x) ? __turned(1.0f, -2.0f * arc) : arc, x);
}

float acos(float x) {
  float arc = __flip(__arc(x), as_uint(x));
  return __turned(__is_steep(x) ? 1.0f - copysign(1.0f, x) : 1.0f, __is_steep(x) ? 2.0f * arc : -arc);
}

float __atan_near(float x) {
  float square = x * x;
  return __fence(__wgsl_fma(__atan_series(square) * square, x, x));
}

float atan(float x) {
  bool steep = __size(x) > as_uint(1.0f);
  float arc = __atan_near(steep ? 1.0f / __wgsl_min(fabs(x), 0x1p64f) : fabs(x));
  return __is_nan(x) ? x : copysign(steep ? M_PI_2_F - arc : arc, x);
}

float atan2(float y, float x) {
  uint large = max(__size(x), __size(y)), small = min(__size(x), __size(y));
  float scale = large > as_uint(0x1p126f) ? 0.25f : 1.0f;
  float ratio = __fence(as_float(small) * scale) / __fence(as_float(large) * scale);
  bool at_origin = large < as_uint(FLT_MIN), steep = __size(y) > __size(x) && !at_origin, behind = as_int(x) < 0;
  ratio = small == __INFINITY_BITS_F ? 1.0f : at_origin || large == __INFINITY_BITS_F ? 0.0f : ratio;
  float arc = __flip(__atan_near(ratio), steep != behind ? __SIGN_F : 0);
  return large > __INFINITY_BITS_F ? NAN : copysign(__turned(steep ? 1.0f : behind ? 2.0f : 0.0f, arc), y);
}

// The constant is a little under 1/pi, which offsets how multiples of pi/4 round up.
float __half_turns(float angle) { return __fence(angle) * M_1_PI_F; }

float asinpi(float x) { return __half_turns(asin(x)); }

float acospi(float x) { return __half_turns(acos(x)); }

float atanpi(float x) { return __half_turns(atan(x)); }

float atan2pi(float y, float x) { return __half_turns(atan2(y, x)); }
