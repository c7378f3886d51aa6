// What the math functions on pairs share. Each has a built-in's name after `__pair_`, and takes and gives pairs in
// place of doubles. They work on finite numbers, and choose the result for any other at the end.

#define __PAIR(x) (float2)(x, 0.0f)
#define __PAIR_ONE __PAIR(1.0f)
#define __PAIR_IS_ZERO(v) (__size((v).x) < as_uint(FLT_MIN))
#define __PAIR_IS_FINITE(v) (__size((v).x) < __INFINITY_BITS_F)
#define __PAIR_IS_INFINITE(v) (__size((v).x) == __INFINITY_BITS_F)
// NaN counts as larger than any limit.
#define __PAIR_EXCEEDS(v, limit) (__size((v).x) > as_uint(limit))

__attribute__((always_inline)) __pair __pair_sub(__pair a, __pair b) {
  return __pair_add(a, -b);
}

// Negates v where the top bit of `sign` is set.
__attribute__((always_inline)) __pair __pair_flip(__pair v, uint sign) {
  return (float2)(__flip(v.x, sign), __flip(v.y, sign));
}

__attribute__((always_inline)) __pair __pair_size(__pair v) {
  return __pair_flip(v, as_uint(v.x));
}

// Times 2^power, in two steps, so that the power may lie past a float's range.
__pair __pair_scale(__pair v, int power) {
  int first = power >> 1;
  return __fence(__fence(v * as_float(127 + first << 23)) * as_float(127 + power - first << 23));
}

// s t + c, untidy, for a result within a factor of two of c. That makes the difference below exact.
__pair __pair_horner(__pair s, __pair t, __pair c) {
  float sum = __fence(__wgsl_fma(s.x, t.x, c.x));
  float lost = __fence(__pair_residual(s.x, t.x, __fence(c.x - sum)));
  return (float2)(sum, __wgsl_fma(s.y, t.x, __wgsl_fma(s.x, t.y, lost + c.y)));
}

// x less a number that is close to its first float, and has no more places.
__attribute__((always_inline)) __pair __pair_less(__pair x, float near) {
  return __pair_gather(__fence(x.x - near), x.y, true);
}

__attribute__((always_inline)) __pair __pair_or_nan(__pair result, bool invalid) {
  return (float2)(invalid ? NAN : result.x, result.y);
}

// The value of an odd function whose slope at zero is one, from its value at the size of x.
__attribute__((always_inline)) __pair __pair_odd(__pair size, __pair x) {
  return __is_nan(x.x) | !__PAIR_EXCEEDS(x, 0x1p-30f) ? x : __pair_flip(size, as_uint(x.x));
}

bool __pair_is_whole(__pair v) {
  return __PAIR_IS_INFINITE(v) | __wgsl_round(v.x) == v.x & __wgsl_round(v.y) == v.y;
}

// Takes the error out of a result that is `known` to be a whole number.
__attribute__((always_inline)) __pair __pair_whole_if(__pair v, bool known) {
  return (float2)(v.x, known ? __wgsl_round(v.y) : v.y);
}

// A result that is within its own error of a whole number, such as log10(1000), becomes that number.
__pair __pair_snapped(__pair v) {
  return (float2)(v.x, __wgsl_round(v.x) == v.x & fabs(v.y) < 0x1p-45f * fabs(v.x) ? 0.0f : v.y);
}
