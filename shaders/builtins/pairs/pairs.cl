// `double` under -cleat-double=pairs: the sum of two floats, of which the second is at most half an ulp of the first.
// The exact sum and product of two floats are Dekker's ("A floating-point technique for extending the available
// precision", 1971).
//
// Every step here is zero in real arithmetic, so each difference that a driver could cancel or regroup is fenced.
// Where the first float is infinite or NaN, the second means nothing, and may be NaN.

typedef float2 __pair;

// The nearest float to a number that is too small or too large for one, or is NaN.
float __pair_extreme(ulong bits) {
  uint size = __HIGH(__F64_SIZE(bits)) < 0x3ff00000u ? 0 : __F64_IS_NAN(bits) ? 0x7fc00000u : __INFINITY_BITS_F;
  return as_float(size | __HIGH(bits) & __SIGN_F);
}

__pair __pair_unpack(double x) {
  ulong bits = as_ulong(x);
  uint high = __HIGH(bits), rest = (uint)bits << 3;
  uint cut = (high << 3 | (uint)bits >> 29) - (896u << 23) | high & __SIGN_F;
  // Read as a signed number, the bits that were cut off are what remains after rounding.
  __pair v = (float2)(as_float(cut + (rest >> 31)), __fence((float)(int)rest * 0x1p-55f) * as_float(cut & 0xff800000u));
  if ((high << 1) - (897u << 21) >= 254u << 21) v = (float2)(__pair_extreme(bits), 0.0f);
  return v;
}

double __pair_pack(__pair v) {
  // The second float in ulps of a double that is the size of the first, counted away from zero.
  float steps = __fence(v.y * as_float(as_uint(v.x) & 0xff800000u ^ __INFINITY_BITS_F)) * 0x1p51f;
  // Just under a power of two, the steps are half as long.
  steps = as_uint(v.x) << 9 == 0 & steps < 0 ? 2 * steps : steps;
  int whole = __size(steps) < as_uint(0x1p31f) ? (int)__wgsl_round(steps) : 0;
  return as_double(__f32_to_f64(v.x) + whole);
}

// Rounds `large + small`. Unless `small` counts, `large` stays as it is, be it a negative zero or infinite.
__attribute__((always_inline)) __pair __pair_gather(float large, float small, bool counts) {
  float sum = __fence(counts ? large + small : large);
  return (float2)(sum, small - __fence(sum - large));
}

// The operands may be untidy products. The error is a few parts in 2^48 of the larger operand.
__pair __pair_add(__pair a, __pair b) {
  bool swap = fabs(a.x) < fabs(b.x);
  float sum = a.x + b.x, lost = __fence((swap ? a.x : b.x) - __fence(sum - (swap ? b.x : a.x)));
  float small = lost + (a.y + b.y);
  return __pair_gather(sum, small, fabs(small) >= FLT_MIN);
}

__attribute__((always_inline)) __pair __pair_neg(__pair v) {
  return -v;
}

// A product whose second float may be a few ulps of the first.
__pair __pair_untidy_product(__pair a, __pair b) {
  float product = __fence(a.x * b.x);
  return (float2)(product, __wgsl_fma(a.y, b.x, __wgsl_fma(a.x, b.y, __pair_product_error(a.x, b.x, product))));
}

__pair __pair_tidy(__pair v) {
  return __pair_gather(v.x, v.y, fabs(v.y) < fabs(v.x));
}

__attribute__((always_inline)) __pair __pair_mul(__pair a, __pair b) {
  return __pair_tidy(__pair_untidy_product(a, b));
}

// What the rounded `product` of a and b lacks. Without `fma`, the last step would be free to join the caller's next.
__attribute__((always_inline)) float __pair_product_error(float a, float b, float product) {
  return __has_fused_fma() ? __wgsl_fma(a, b, -product) : __fence(__residual(a, b, -product));
}

// a b + c, for a c that cancels most of it. `__residual` is sure to be exact only if c cancels all that it can.
__attribute__((always_inline)) float __pair_residual(float a, float b, float c) {
  if (__has_fused_fma()) return __wgsl_fma(a, b, c);
  float product = __fence(a * b);
  return __fence(__fence(product + c) + __pair_product_error(a, b, product));
}

// a - q b, for a `q` near the quotient.
__attribute__((always_inline)) float __pair_shortfall(__pair a, float q, __pair b) {
  return __wgsl_fma(-q, b.y, __fence(__pair_residual(-q, b.x, a.x)) + a.y);
}

// Improves an estimate of a / b twice, so that a result that is a float comes out exact.
__pair __pair_div(__pair a, __pair b) {
  // A device's reciprocal of a very large number is zero.
  float scale = fabs(b.x) > 0x1p100f ? 0x1p-32f : 1.0f;
  a = __fence(a * scale);
  b = __fence(b * scale);
  float inverse = __fence(1.0f / b.x), estimate = __fence(a.x * inverse);
  float closer = __fence(__wgsl_fma(__pair_shortfall(a, estimate, b), inverse, estimate));
  __pair quotient = __pair_gather(closer, __fence(__pair_shortfall(a, closer, b) * inverse), true);
  return __is_regular(estimate) ? quotient : (float2)(estimate, 0.0f);
}

// Whether x is zero, infinite, negative or NaN.
__attribute__((always_inline)) bool __pair_lacks_plain_root(__pair x) {
  return as_uint(x.x) - as_uint(FLT_MIN) >= __INFINITY_BITS_F - as_uint(FLT_MIN);
}

__pair __pair_sqrt(__pair x) {
  float inverse = __wgsl_inverseSqrt(x.x), slope = 0.5f * inverse, estimate = __fence(x.x * inverse);
  float closer = __fence(__wgsl_fma(__pair_shortfall(x, estimate, (float2)(estimate, 0.0f)), slope, estimate));
  __pair root = __pair_gather(closer, __fence(__pair_shortfall(x, closer, (float2)(closer, 0.0f)) * slope), true);
  bool own = __size(x.x) < as_uint(FLT_MIN) | as_uint(x.x) == __INFINITY_BITS_F;
  return __pair_lacks_plain_root(x) ? (float2)(own ? x.x : NAN, 0.0f) : root;
}

// With y near the result and e = 1 - x y^2, the result is y (1 + e/2 + 3e^2/8).
__pair __pair_rsqrt(__pair x) {
  float y = __fence(__wgsl_inverseSqrt(x.x)), root = __fence(x.x * y);
  float rest = __wgsl_fma(x.y, y, __pair_product_error(x.x, y, root));
  float e = __wgsl_fma(-rest, y, __fence(__pair_residual(-root, y, 1.0f)));
  __pair result = __pair_gather(y, __fence(y * e * __wgsl_fma(e, 0.375f, 0.5f)), true);
  if (__pair_lacks_plain_root(x)) result = (float2)(__pair_extreme_inverse_root(x.x), 0.0f);
  return result;
}

float __pair_extreme_inverse_root(float x) {
  return __size(x) < as_uint(FLT_MIN) ? __flip(INFINITY, as_uint(x)) : as_uint(x) == __INFINITY_BITS_F ? 0.0f : NAN;
}

__attribute__((always_inline)) __pair __pair_fma(__pair a, __pair b, __pair c) {
  return __pair_add(__pair_untidy_product(a, b), c);
}

// Has the sign of a - b, and is NaN if they are unordered. Two pairs can have the same value and different floats.
float __pair_order(__pair a, __pair b) {
  float first = a.x == b.x ? 0.0f : __fence(a.x - b.x), difference = first + __fence(a.y - b.y);
  if (__size(a.x) >= __INFINITY_BITS_F | __size(b.x) >= __INFINITY_BITS_F) return first;
  // A pair can hold 1 + 2^-100. A loop that adds until its sum stops changing must not see that.
  return fabs(difference) < 0x1p-53f * fabs(a.x) ? 0.0f : difference;
}

__pair __pair_from_words(float upper, float lower) {
  return __pair_gather(upper, lower, true);
}

__attribute__((always_inline)) __pair __pair_from_i32(int x) {
  return __pair_from_words((float)(x & ~255), (float)(x & 255));
}

__attribute__((always_inline)) __pair __pair_from_u32(uint x) {
  return __pair_from_words((float)(int)(x >> 8) * 256.0f, (float)(int)(x & 255));
}

__attribute__((always_inline)) __pair __pair_from_f32(float x) {
  return (float2)(x, 0.0f);
}
