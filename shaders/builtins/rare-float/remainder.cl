// The exact remainders of `float` division.

// Divides |x| by |y| seven bits at a time. Gives the bits of the remainder, and the low bits of the quotient.
uint2 __long_remainder(float x, float y, bool nearest) {
  // Counting in half units lets a smaller x still round the quotient up to 1.
  uint rest = __significand(x), divisor = 2 * __significand(y), quotient = 0;
  int power = __unit_power(y) - 1, gap = __unit_power(x) - power;
  bool invalid = __size(x) >= __INFINITY_BITS_F || __size(y) - 1 >= __INFINITY_BITS_F;
  bool whole = gap < 0 || __size(y) == __INFINITY_BITS_F;
  for (int left = invalid || whole ? 0 : gap; left > 0; left -= 7) {
    int step = min(left, 7);
    uint digit = (rest << step) / divisor;
    rest = (rest << step) - digit * divisor;
    quotient = (quotient << step) + digit;
  }
  bool up = nearest && !invalid && !whole && 2 * rest + (quotient & 1) > divisor;
  float size = __nearest_float(up ? divisor - rest : rest, power);
  return (uint2)(as_uint(invalid ? NAN : whole ? fabs(x) : __flip(size, up ? __SIGN_F : 0)), quotient + up);
}

// The quotient is rounded to the nearest whole number, or else toward zero.
float __remainder(float x, float y, bool nearest, int* low_bits) {
  float a = fabs(x), b = fabs(y), guess = __wgsl_round(a / b);
  float rest = __fence(__wgsl_fma(-guess, b, a));
  // The guess may be off by one either way.
  float excess = nearest ? 2.0f * fabs(rest) : rest < 0.0f ? INFINITY : 0.0f;
  bool move = excess > b || (excess == b && ((int)guess & 1));
  float step = move ? copysign(1.0f, rest) : 0.0f;
  // With a literal y, a driver may regroup this so that a zero comes out negative.
  uint2 result = (uint2)(as_uint(__positive_if_zero(__wgsl_fma(-step, b, rest))), (int)(guess + step));
  // A fused step is exact for a short quotient, if nothing comes near either end of the range.
  bool common = __size(y) - as_uint(0x1p-100f) < (200u << 23) && __size(x) < __size(y) + (19u << 23);
  if (!__has_fused_fma() || !common) result = __long_remainder(x, y, nearest);
  int quotient = result.y & 127;
  *low_bits = (as_int(x) ^ as_int(y)) < 0 ? -quotient : quotient;
  return __flip(as_float(result.x), as_uint(x));
}

float remquo(float x, float y, int* quotient) { return __remainder(x, y, true, quotient); }

float remainder(float x, float y) {
  int unused;
  return __remainder(x, y, true, &unused);
}

float fmod(float x, float y) {
  int unused;
  return __remainder(x, y, false, &unused);
}
