// The circular functions of `double` and their inverses. Inside, angles are in half turns, as for `sinpi`.

// For a size up to 1/2.
__wide __wide_near_sine(__wide halfTurns) {
  return __wide_scale(__wide_odd_polynomial(__SINE_TERMS, __SINE_COUNT, __SINE_SMALL, halfTurns), 2);
}

// 64 bits of 1 / (2 pi), from this place in its table.
__attribute__((always_inline)) ulong __turn_bits(uint place) {
  __constant uint* at = __TURNS_PER_RADIAN + (place >> 5);
  return __JOIN(at[0] << place | at[1] >> 1 >> ~place, at[1] << place | at[2] >> 1 >> ~place);
}

// The fraction of a turn in an angle's size, to 128 places, lowest word first. The bits of 1 / (2 pi) before those used
// here would only add whole turns, so every size costs the same. A tiny angle is taken as another tiny one.
uint4 __phase(__wide radians) {
  uint place = clamp(radians.z, -44, 1023) + 44;
  ulong whole = __WIDE_BITS(radians) >> 11, middle = __turn_bits(place + 64);
  ulong last = __fixed_mul(whole, __turn_bits(place + 128));
  ulong low = whole * middle + last, high = whole * __turn_bits(place) + __mul_hi64(whole, middle) + (low < last);
  return (uint4)((uint)low, __HIGH(low), (uint)high, __HIGH(high));
}

// The sine, `ahead` quarter turns further on.
__wide __phase_sine(uint4 phase, uint ahead) {
  ulong low = __JOIN(phase.y, phase.x), high = __JOIN(phase.w + (ahead << 30), phase.z);
  // In the second and fourth quarters, the angle that counts is what the half turn lacks.
  ulong mirror = (long)(high << 1) >> 63;
  ulong top = (high << 2 | low >> 62) ^ mirror, rest = low << 2 ^ mirror;
  // No double comes within 2^-63 of a multiple of pi / 2, so the leading one is in `top`.
  uint zeros = __leading_zeros(top | 1);
  return __wide_near_sine(__wide_of(top << zeros | rest >> 1 >> ~zeros, -2 - zeros, (long)high < 0));
}

// From here to `cos`, all is inlined so that calls with one angle share its phase.
__attribute__((always_inline)) __wide __wide_sin(__wide radians) {
  __wide sine = __wide_flip(__phase_sine(__phase(radians), 0), radians.w);
  return radians.z < -30 ? radians : sine;
}

__attribute__((always_inline)) __wide __wide_cos(__wide radians) {
  return __phase_sine(__phase(radians), 1);
}

__attribute__((always_inline)) double sin(double x) {
  return __wide_round(__wide_sin(__widen(x)), !__DOUBLE_IS_FINITE(x));
}

__attribute__((always_inline)) double cos(double x) {
  return __wide_round(__wide_cos(__widen(x)), !__DOUBLE_IS_FINITE(x));
}

double sincos(double x, double* cosine) {
  *cosine = cos(x);
  return sin(x);
}

double tan(double x) {
  __wide v = __widen(x);
  return __wide_round(__wide_div(__wide_sin(v), __wide_cos(v)), !__DOUBLE_IS_FINITE(x));
}

// A zero has the sign of x.
__wide __wide_sinpi(__wide x) {
  bool odd;
  __wide rest = __wide_fraction(x, &odd);
  return __wide_near_sine(__wide_flip(rest, odd & !__WIDE_IS_ZERO(rest)));
}

// A zero is positive.
__wide __wide_cospi(__wide x) {
  bool odd;
  __wide rest = __wide_sub(__WIDE_POWER(-1), __wide_signed(__wide_fraction(x, &odd), false));
  return __wide_near_sine(__wide_flip(rest, odd & !__WIDE_IS_ZERO(rest)));
}

double sinpi(double x) {
  return __wide_round(__wide_sinpi(__widen(x)), !__DOUBLE_IS_FINITE(x));
}

double cospi(double x) {
  return __wide_round(__wide_cospi(__widen(x)), !__DOUBLE_IS_FINITE(x));
}

double tanpi(double x) {
  __wide v = __widen(x);
  return __wide_round(__wide_div(__wide_sinpi(v), __wide_cospi(v)), !__DOUBLE_IS_FINITE(x));
}

// The angle of the point (x, y): a multiple of 1/4, and the arctangent of a ratio below 0.423.
__wide __wide_angle(__wide y, __wide x) {
  // Of two zeros, x counts as the larger.
  x.z += __WIDE_IS_ZERO(x) ? 4096 : 0;
  bool steep = __wide_below(x, y);
  __wide large = steep ? y : x, small = steep ? x : y;
  ulong a = __WIDE_BITS(large) >> 1, b = __WIDE_BITS(small) >> 1 >> min(large.z - small.z, 63);
  bool diagonal = __HIGH(b) > (__HIGH(a) >> 5) * 13;
  __wide above = diagonal ? __wide_normalize(a - b, 0, false) : small;
  __wide ratio = __wide_div(above, diagonal ? __wide_align(a + b, 0, false) : large);
  ratio = __wide_signed(ratio, diagonal ^ steep ^ x.w);
  __wide rest = __wide_odd_polynomial(__ANGLE_TERMS, __ANGLE_COUNT, __ANGLE_SMALL, ratio);
  int quarters = diagonal ? 1 : steep ? 2 : 0;
  __wide angle = __wide_add(__wide_normalize(x.w ? 4 - quarters : quarters, 63, false), rest);
  return __wide_signed(__wide_scale(angle, -2), y.w);
}

double __round_radians(__wide halfTurns, bool invalid) {
  return __wide_round(__wide_mul(halfTurns, __WIDE_PI), invalid);
}

double atan2pi(double y, double x) {
  return __wide_round(__wide_angle(__widen(y), __widen(x)), __DOUBLE_IS_NAN(x) | __DOUBLE_IS_NAN(y));
}

double atan2(double y, double x) {
  return __round_radians(__wide_angle(__widen(y), __widen(x)), __DOUBLE_IS_NAN(x) | __DOUBLE_IS_NAN(y));
}

double atanpi(double x) {
  return atan2pi(x, 1.0);
}

double atan(double x) {
  return atan2(x, 1.0);
}

// The angle whose sine, or else whose cosine, is x.
__attribute__((always_inline)) __wide __wide_arc(double x, bool sine) {
  __wide v = __widen(x), other = __wide_sqrt(__wide_mul(__wide_sub(__WIDE_ONE, v), __wide_add(__WIDE_ONE, v)));
  return __wide_angle(sine ? v : other, sine ? other : v);
}

double asinpi(double x) {
  return __wide_round(__wide_arc(x, true), __DOUBLE_SIZE(x) > __DOUBLE_ONE);
}

double asin(double x) {
  return __round_radians(__wide_arc(x, true), __DOUBLE_SIZE(x) > __DOUBLE_ONE);
}

double acospi(double x) {
  return __wide_round(__wide_arc(x, false), __DOUBLE_SIZE(x) > __DOUBLE_ONE);
}

double acos(double x) {
  return __round_radians(__wide_arc(x, false), __DOUBLE_SIZE(x) > __DOUBLE_ONE);
}
