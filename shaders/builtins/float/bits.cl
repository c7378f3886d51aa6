// What the `float` library shares: tests on the bits, exact products, and rounding from integers.
//
// A driver may flush subnormals, assume that NaN never occurs, and regroup any arithmetic that is not fenced. Its
// `fma` may round twice. Division may err by 2.5 ulp, and is undefined for divisors past 2^126.

#define __SIGN_F 0x80000000u
#define __INFINITY_BITS_F 0x7f800000u

// Added to a whole number under 2^22, this leaves the number in the low bits of the sum.
#define __INTEGER_BIAS_F 0x1.8p23f

// The bits of |x|, which order as sizes do and put NaN last.
uint __size(float x) { return as_uint(x) & ~__SIGN_F; }

bool __is_nan(float x) { return __size(x) > __INFINITY_BITS_F; }

// Neither zero, infinite nor NaN.
bool __is_regular(float x) { return __size(x) - 1 < __INFINITY_BITS_F - 1; }

// Negates x where the top bit of `sign` is set.
float __flip(float x, uint sign) { return as_float(as_uint(x) ^ (sign & __SIGN_F)); }

float __positive_if_zero(float x) { return as_float(as_uint(x) == __SIGN_F ? 0 : as_uint(x)); }

// For functions whose parts must agree on whether a subnormal argument is zero.
float __flushed(float x) { return __size(x) < as_uint(FLT_MIN) ? __flip(0.0f, as_uint(x)) : x; }

float __high_half(float x) { return as_float(as_uint(x) & 0xfffff000u); }

// a * b + c with no error from the product, for a `c` that cancels most of it.
float __residual(float a, float b, float c) {
  if (__has_fused_fma()) return __wgsl_fma(a, b, c);
  float a1 = __high_half(a), a2 = __fence(a - a1), b1 = __high_half(b), b2 = __fence(b - b1);
  return __fence(__fence(__fence(a1 * b1 + c) + a1 * b2) + a2 * b1) + a2 * b2;
}

// A square root within 1 ulp, for x from 0 to 2^126.
float __close_sqrt(float x) {
  float inverse = __wgsl_inverseSqrt(__wgsl_max(x, FLT_MIN)), root = __fence(x * inverse);
  return __wgsl_fma(__fence(__wgsl_fma(-root, root, x)), 0.5f * inverse, root);
}

// |x| is __significand(x) * 2^__unit_power(x).
int __unit_power(float x) { return max((int)(__size(x) >> 23), 1) - 150; }

uint __significand(float x) { return __size(x) - ((uint)(__unit_power(x) + 149) << 23); }

// The float nearest to significand * 2^power. Bit 0 of a long significand may stand for further bits.
float __nearest_float(uint significand, int power) {
  int zeros = clz(significand), field = power - zeros + 157;
  uint top = significand << (zeros & 31), dropped = 8 - min(field, 0);
  uint kept = top >> 1 >> (dropped - 1), rest = top << (32 - dropped);
  uint bits = ((uint)clamp(field, 0, 254) << 23) + kept + ((rest | (kept & 1)) > __SIGN_F);
  return as_float(significand == 0 || dropped > 32 ? 0 : min(bits, __INFINITY_BITS_F));
}
