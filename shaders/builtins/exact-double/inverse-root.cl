// `rsqrt` in the form of soft/unpacked.cl. With a float y near the result and e = 1 - x y^2, which integers give almost
// exactly, the result is y (1 + e/2 + 3e^2/8).

__unpacked __unpacked_extreme_inverse_root(__unpacked v) {
  if (v.z == __ZERO_EXPONENT) return (int4)(__INFINITE_LIMBS(v.w), __INFINITE_EXPONENT, v.w);
  if (v.z == __INFINITE_EXPONENT & v.w >= 0) return (int4)(0, 0, __ZERO_EXPONENT, 0);
  return (int4)(1 << 27, 0, __QUIET_EXPONENT, 0);
}

__unpacked __unpacked_rsqrt(__unpacked v) {
  // x is from 1 to 4, and y has 22 places.
  uint factor = 2 - (v.z & 1);
  float estimate = __wgsl_round(__wgsl_inverseSqrt((float)(int)(2 * factor * v.x)) * 0x1p36f);
  uint y = (int)estimate, y0 = y & __HALF_LIMB, y1 = y >> 14;

  // The limbs of y^2, with the factor that x lacks.
  uint s0 = y0 * y0 * factor, s1 = (s0 >> 14) + 2 * factor * y0 * y1, s2 = (s1 >> 14) + y1 * y1 * factor;
  s0 &= __HALF_LIMB;
  s1 &= __HALF_LIMB;
  uint x0 = v.y & __HALF_LIMB, x1 = v.y >> 14, x2 = v.x & __HALF_LIMB, x3 = v.x >> 14;
  uint c2 = (x0 * s1 + x1 * s0 >> 14) + x0 * s2 + x1 * s1 + x2 * s0, c3 = x1 * s2 + x2 * s1 + x3 * s0;
  // e is `coarse` 2^-43 less `fine` 2^-71. The 1 has fallen off the top.
  int coarse = -((c3 + (c2 >> 14) >> 14) + x2 * s2 + x3 * (s1 + s2 * (1u << 14)));
  float fine = (float)(int)(c3 * (1u << 14) + c2 & __LIMB) * 0x1p-28f, e = (float)coarse - fine;

  // The correction, in three parts that count 2^-50, 2^-58 and 2^-66.
  int upper = (int)y * (coarse >> 16);
  int lower = (int)y * (coarse & 255) + (int)(estimate * __wgsl_fma(e * e, 0x1.8p-44f, -fine));
  uint low = (upper & 0x3fffff) * 256 + y * (coarse >> 8 & 255) + (lower >> 8) + (1u << 30) + 16;
  int high = 64 * y + (upper >> 22) + (low >> 30) - 1;
  __unpacked result = (int4)(high, low >> 2 & __LIMB - 7, 1022 - (v.z - 1023 >> 1), 0);
  if (v.x <= 0 | v.z >= __INFINITE_EXPONENT) result = __unpacked_extreme_inverse_root(v);
  return result;
}
