// The `float` cube root and hypotenuse.

float cbrt(float x) {
  int power;
  float fraction = fabs(frexp(x, &power));
  int third = (power + 150) / 3 - 50;
  float cube = as_float(as_int(fraction) + ((power - 3 * third) << 23));
  float root = __wgsl_exp2(__wgsl_log2(cube) * (1.0f / 3)), square = __fence(root * root);
  root += __fence(__wgsl_fma(-root, square, cube)) / (3.0f * square);
  return __is_regular(x) ? __flip(as_float(as_uint(root) + ((uint)third << 23)), as_uint(x)) : x;
}

float hypot(float x, float y) {
  uint large = max(__size(x), __size(y)), small = min(__size(x), __size(y));
  // A power of two near the larger value, whose reciprocal is normal too.
  uint scale = clamp(large & __INFINITY_BITS_F, as_uint(0x1p-126f), as_uint(0x1p126f));
  float inverse = as_float(as_uint(0x1p127f) - scale);
  float a = __fence(as_float(large) * inverse), b = __fence(as_float(small) * inverse);
  float result = __close_sqrt(__wgsl_fma(a, a, b * b)) * as_float(scale);
  return large < __INFINITY_BITS_F ? result : as_float(small == __INFINITY_BITS_F ? small : large);
}
