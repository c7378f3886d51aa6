// The circular functions of pairs and their inverses. An angle is a float3: a pair of radians, of at most about pi / 4,
// and a whole number of quarter turns.

// Each round takes some 22 bits off an angle's size, so an ordinary one needs a single round.
float3 __pair_reduce(__pair x) {
  float n, quarters = 0;
  do {
    n = __fence(__wgsl_round(x.x * M_2_PI_F));
    quarters += __fence(n - 4.0f * __wgsl_floor(0.25f * n));
    __pair first = __pair_gather(__fence(__pair_residual(-n, __HALF_PI_F1, x.x)), x.y, true);
    x = __pair_add(first, __pair_untidy_product(__PAIR(-n), (float2)(__HALF_PI_F2, __HALF_PI_F3)));
  } while (__size(n) - as_uint(0x1p12f) < __INFINITY_BITS_F - as_uint(0x1p12f));
  return (float3)(x, quarters);
}

// Reduces pi x. Either float of a large x may hold whole turns.
float3 __pair_reduce_half_turns(__pair x) {
  float quarters = 0;
  for (int k = 0; k < 2; k++) {
    float turn = __fence(x.x - 2.0f * __wgsl_round(0.5f * x.x)), n = __wgsl_round(2.0f * turn);
    x = __pair_less((float2)(turn, x.y), 0.5f * n);
    quarters += n;
  }
  return (float3)(__pair_mul(x, __PAIR_PI), quarters);
}

// The sine, `ahead` quarter turns further on. An angle that was not finite has become NaN.
__pair __pair_sine(float3 angle, int ahead) {
  int quarters = (int)angle.z + ahead;
  __pair r = angle.xy, series = __pair_sine_series(__pair_mul(r, r), quarters & 1);
  return __pair_flip(__pair_mul(series, quarters & 1 ? __PAIR_ONE : r), quarters << 30);
}

// These are inlined so that calls with one angle share its reduction.
__attribute__((always_inline)) __pair __pair_sin(__pair x) {
  return __PAIR_IS_ZERO(x) ? x : __pair_sine(__pair_reduce(x), 0);
}

__attribute__((always_inline)) __pair __pair_cos(__pair x) {
  return __pair_sine(__pair_reduce(x), 1);
}

__pair __pair_tan(__pair x) {
  return __pair_div(__pair_sin(x), __pair_cos(x));
}

// A zero has the sign of x.
__attribute__((always_inline)) __pair __pair_sinpi(__pair x) {
  __pair sine = __pair_sine(__pair_reduce_half_turns(x), 0);
  return __PAIR_IS_ZERO(sine) ? __PAIR(__flip(0.0f, as_uint(x.x))) : sine;
}

__attribute__((always_inline)) __pair __pair_cospi(__pair x) {
  __pair cosine = __pair_sine(__pair_reduce_half_turns(x), 1);
  return (float2)(__positive_if_zero(cosine.x), cosine.y);
}

__pair __pair_tanpi(__pair x) {
  return __pair_div(__pair_sinpi(x), __pair_cospi(x));
}

// The size of the angle of the point (x, y), as a pair of radians and a whole number of eighths of a turn.
float3 __pair_angle(__pair y, __pair x) {
  bool steep = __size(y.x) > __size(x.x);
  __pair large = __pair_size(steep ? y : x), small = __pair_size(steep ? x : y);
  if (!__is_regular(large.x)) {
    small = __PAIR(__is_nan(large.x) ? NAN : __PAIR_IS_INFINITE(small) ? 1.0f : 0.0f);
    large = __PAIR_ONE;
  }
  bool diagonal = small.x > 0.4142f * large.x;
  // At this scale their sum cannot overflow, nor their difference underflow.
  float scale = large.x > 1.0f ? 0.5f : 0x1p60f;
  __pair a = __fence(scale * small), b = __fence(scale * large);
  __pair ratio = __pair_div(diagonal ? __pair_sub(a, b) : a, diagonal ? __pair_add(a, b) : b);
  __pair rest = __pair_mul(ratio, __pair_atan_series(__pair_mul(ratio, ratio)));
  bool behind = as_int(x.x) < 0;
  float eighths = diagonal ? 1.0f : steep ? 2.0f : 0.0f;
  return (float3)(__pair_flip(rest, steep != behind ? __SIGN_F : 0), behind ? 4.0f - eighths : eighths);
}

__pair __pair_atan2(__pair y, __pair x) {
  float3 angle = __pair_angle(y, x);
  return __pair_flip(__pair_add(__pair_untidy_product(__PAIR(0.25f * angle.z), __PAIR_PI), angle.xy), as_uint(y.x));
}

__pair __pair_atan2pi(__pair y, __pair x) {
  float3 angle = __pair_angle(y, x);
  __pair rest = __pair_untidy_product(angle.xy, __PAIR_INVERSE_PI);
  return __pair_flip(__pair_add(__PAIR(__fence(0.25f * angle.z)), rest), as_uint(y.x));
}

__pair __pair_atan(__pair x) {
  return __pair_atan2(x, __PAIR_ONE);
}

__pair __pair_atanpi(__pair x) {
  return __pair_atan2pi(x, __PAIR_ONE);
}

// The cosine of the angle whose sine is x.
__pair __pair_other_leg(__pair x) {
  return __pair_sqrt(__pair_mul(__pair_sub(__PAIR_ONE, x), __pair_add(__PAIR_ONE, x)));
}

__pair __pair_asin(__pair x) {
  return __pair_atan2(x, __pair_other_leg(x));
}

__pair __pair_asinpi(__pair x) {
  return __pair_atan2pi(x, __pair_other_leg(x));
}

__pair __pair_acos(__pair x) {
  return __pair_atan2(__pair_other_leg(x), x);
}

__pair __pair_acospi(__pair x) {
  return __pair_atan2pi(__pair_other_leg(x), x);
}
