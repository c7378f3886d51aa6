// The `float` cube root and hypotenuse.

float cbrt(float x) {
  // Scaling keeps the residual of the Newton step away from both ends of the range.
  bool small = fabs(x) < 1.0f;
  float cube = __fence(fabs(x) * (small ? 0x1p60f : 0x1p-60f));
  float inverse_square = __wgsl_exp2(__wgsl_log2(cube) * (-2.0f / 3)), root = __fence(cube * inverse_square);
  root = __wgsl_fma(__residual(-root, __fence(root * root), cube), inverse_square * (1.0f / 3), root);
  return __is_positive_normal(fabs(x)) ? copysign(root * (small ? 0x1p-20f : 0x1p20f), x) : __flushed(x);
}

float hypot(float x, float y) {
  uint large = max(__size(x), __size(y)), small = min(__size(x), __size(y));
  // A power of two near the larger value, whose reciprocal is normal too.
  uint scale = clamp(large & __INFINITY_BITS_F, as_uint(0x1p-126f), as_uint(0x1p126f));
  float inverse = as_float(as_uint(0x1p127f) - scale);
  float a = __fence(as_float(large) * inverse), b = __fence(as_float(small) * inverse);
  float result = __wgsl_sqrt(__wgsl_fma(a, a, b * b)) * as_float(scale);
  return large < __INFINITY_BITS_F ? result : as_float(small == __INFINITY_BITS_F ? small : large);
}
