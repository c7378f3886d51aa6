// Geometric functions, for `float` and `double`. A vector whose squared length overflows or underflows is scaled by a
// power of two first; any other pays for one comparison.

bool __is_unsafe_square(float square) {
  return as_uint(square) - as_uint(0x1p-100f) >= as_uint(0x1p+126f) - as_uint(0x1p-100f);
}

bool __is_unsafe_square(double square) {
  int exponent = (int)(as_ulong(square) >> 52) - 1023;
  // A pair of floats has all its bits only well within a float's range.
  return __has_pairs() ? exponent < -76 || exponent > 125 : exponent < -900 || exponent > 1020;
}

// The power of two that brings such a vector into range, or its reciprocal.
float __square_scale(float square, bool inverse) {
  return square < 1.0f ? (inverse ? 0x1p-100f : 0x1p+100f) : (inverse ? 0x1p+66f : 0x1p-66f);
}

double __square_scale(double square, bool inverse) {
  if (__has_pairs()) return square < 1.0 ? (inverse ? 0x1p-88 : 0x1p+88) : (inverse ? 0x1p+66 : 0x1p-66);
  return square < 1.0 ? (inverse ? 0x1p-600 : 0x1p+600) : (inverse ? 0x1p+514 : 0x1p-514);
}

lanetype length(gentype p) {
  lanetype square = dot(p, p);
  lanetype unscale = 1;
  if (__is_unsafe_square(square)) {
    gentype scaled = __fence(p * __square_scale(square, false));
    unscale = __square_scale(square, true);
    square = dot(scaled, scaled);
  }
  return sqrt(square) * unscale;
}

gentype normalize(gentype p) {
  lanetype square = dot(p, p);
  if (__is_unsafe_square(square)) {
    p = __fence(p * __square_scale(square, false));
    square = dot(p, p);
    // Infinite components count as one and the others as nothing.
    gentype infinities = copysign(select((gentype)0, (gentype)1, isinf(p)), p);
    p = isinf(square) ? infinities : p;
    square = square == 0 ? 1 : dot(p, p);
  }
  return p * rsqrt(square);
}

gentype fast_normalize(gentype p) {
  lanetype square = dot(p, p);
  return p * (square == 0 ? 1 : native_rsqrt(square));
}

float4 cross(float4 p, float4 q) {
  return (float4)(cross(p.xyz, q.xyz), 0.0f);
}

double3 cross(double3 p, double3 q) {
  return p.yzx * q.zxy - p.zxy * q.yzx;
}

double4 cross(double4 p, double4 q) {
  return (double4)(cross(p.xyz, q.xyz), 0.0);
}
