// The `float` cube root and hypotenuse.

float cbrt(float x) {
  // A Newton step on the device's estimate of |x|^(-2/3), in factors that stay far from the ends of the range.
  float size = fabs(x), inverse = __fence(__wgsl_exp2(__wgsl_log2(size) * (-2.0f / 3))), root = __fence(size * inverse);
  float shortfall = __fence(__wgsl_fma(-root, __fence(root * inverse), 1.0f));
  return __is_positive_normal(size) ? copysign(__wgsl_fma(shortfall, root * (1.0f / 3), root), x) : __flushed(x);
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
