// The `float` sine, cosine and tangent. A reduced angle is a float2: the rest, of at most pi/4, and a float whose low
// bits count the quarter turns.

uint __funnel(uint high, uint low, uint shift) { return high << shift | low >> 1 >> (31 - shift); }

// Reduces an x from 2^12 up, by multiplying it with those 96 bits of 2/pi that do not make whole turns.
float2 __reduce_far(float x) {
  uint offset = (as_uint(x) >> 23) - 139, shift = offset & 31, significand = (as_uint(x) & 0x7fffffu) | 0x800000u;
  // Selects spare the shader a table, and so a binding.
  bool two = offset & 64, one = offset & 32;
  uint a = two ? __TWO_OVER_PI_WORD2 : __TWO_OVER_PI_WORD0, b = two ? __TWO_OVER_PI_WORD3 : __TWO_OVER_PI_WORD1;
  uint c = two ? __TWO_OVER_PI_WORD4 : __TWO_OVER_PI_WORD2, d = two ? __TWO_OVER_PI_WORD5 : __TWO_OVER_PI_WORD3;
  uint e = two ? __TWO_OVER_PI_WORD6 : __TWO_OVER_PI_WORD4;
  a = one ? b : a, b = one ? c : b, c = one ? d : c, d = one ? e : d;
  ulong turns = (ulong)significand * __funnel(b, c, shift) + mul_hi(significand, __funnel(c, d, shift));
  int low = (int)turns;
  uint high = (uint)(turns >> 32) + significand * __funnel(a, b, shift) + (low < 0);

  int rest = (int)(high << 2) >> 2;
  float head = (float)rest, tail = __wgsl_fma((float)low, 0x1p-32f, (float)(rest - (int)head));
  float small = __fence(__wgsl_fma(head, __HALF_PI_F2 * 0x1p-30f, tail * (__HALF_PI_F1 * 0x1p-30f)));
  float angle = as_uint(x) < __INFINITY_BITS_F ? __wgsl_fma(head, __HALF_PI_F1 * 0x1p-30f, small) : NAN;
  return (float2)(angle, __INTEGER_BIAS_F + (float)((high - rest) >> 30));
}

float __take(float x, float n, float piece) { return __fence(__wgsl_fma(n, -piece, x)); }

// Reduces |x|. Without a fused fma, the pieces of pi/2 are short enough for exact products.
float2 __reduce(float x) {
  float size = fabs(x), n = __wgsl_round(size * M_2_PI_F), rest;
  if (__has_fused_fma()) {
    rest = __take(__take(__take(size, n, __HALF_PI_F1), n, __HALF_PI_F2), n, __HALF_PI_F3);
  } else {
    rest = __take(__take(size, n, __HALF_PI_SHORT_F1), n, __HALF_PI_SHORT_F2);
    rest = __take(__take(rest, n, __HALF_PI_SHORT_F3), n, __HALF_PI_SHORT_F4);
  }
  float2 angle = (float2)(rest, n + __INTEGER_BIAS_F);
  if (as_uint(size) >= as_uint(__has_fused_fma() ? 0x1p15f : 0x1p12f)) angle = __reduce_far(size);
  return angle;
}

// Reduces pi |x|.
float2 __reduce_half_turns(float x) {
  float size = fabs(x), turn = __fence(size - 2.0f * __wgsl_floor(0.5f * size));
  float n = __wgsl_round(2.0f * turn), rest = __fence(2.0f * turn - n);
  rest = __size(x) < __INFINITY_BITS_F ? rest : NAN;
  // Scaling keeps the small product of a tiny angle from being flushed.
  float scaled = __fence(__wgsl_fma(rest, __HALF_PI_F1 * 0x1p30f, __fence(rest * (__HALF_PI_F2 * 0x1p30f))));
  return (float2)(scaled * 0x1p-30f, n + __INTEGER_BIAS_F);
}

// The sine, `ahead` quarter turns further on.
float __sine(float2 angle, uint ahead) {
  float r = angle.x, square = r * r;
  uint quarters = as_uint(angle.y) + ahead;
  float sine = __wgsl_fma(__sin_series(square), square * r, r);
  float cosine = __wgsl_fma(__cos_series(square), square, 1.0f);
  return __flip(quarters & 1 ? cosine : sine, quarters << 30);
}

float __tangent(float2 angle) {
  float r = angle.x, square = r * r, tangent = __wgsl_fma(__tan_series(square), square * r, r);
  return as_uint(angle.y) & 1 ? -1.0f / tangent : tangent;
}

// These are inlined so that calls with one angle share its reduction.
__attribute__((always_inline)) float sin(float x) { return __flip(__sine(__reduce(x), 0), as_uint(x)); }

__attribute__((always_inline)) float cos(float x) { return __sine(__reduce(x), 1); }

__attribute__((always_inline)) float tan(float x) { return __flip(__tangent(__reduce(x)), as_uint(x)); }

float sincos(float x, float* cosine) {
  float2 angle = __reduce(x);
  *cosine = __sine(angle, 1);
  return __flip(__sine(angle, 0), as_uint(x));
}

float sinpi(float x) { return __flip(__positive_if_zero(__sine(__reduce_half_turns(x), 0)), as_uint(x)); }

float cospi(float x) { return __positive_if_zero(__sine(__reduce_half_turns(x), 1)); }

float tanpi(float x) {
  float2 angle = __reduce_half_turns(x);
  uint quarters = as_uint(angle.y);
  float on_axis = __flip(quarters & 1 ? INFINITY : 0.0f, quarters << 30);
  return __flip(__size(angle.x) == 0 ? on_axis : __tangent(angle), as_uint(x));
}
