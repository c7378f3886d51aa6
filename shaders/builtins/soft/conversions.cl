// Conversions that WGSL lacks: to and from binary64 and binary16. A `mode` is one of the first four
// in binary64.cl. A conversion to an integer truncates and saturates, and NaN gives 0.

// The bits of a float or half with `places` fraction bits, from a significand whose bit 31 has this biased exponent.
__attribute__((always_inline)) uint __round_narrow(uint significand, int exponent, bool negative, int mode,
    int places) {
  int top = places == 10 ? 31 : 255;
  uint cut = 31 - places + max(1 - exponent, 0);
  uint size = cut < 32 ? (significand >> cut) + (max(exponent - 1, 0) << places) : 0;
  uint rest = cut <= 32 ? significand << -cut : min(significand, 1u);
  // An overflow rounds as a number just short of infinity does.
  size = exponent < top ? size : (top << places) - 1;
  return size + __rounds_up(size, exponent < top ? rest : ~0u, negative, mode);
}

#define __STICKY_HIGH(x) (__HIGH(x) | min((uint)(x), 1u))

// The bits of a float or half that is not finite, from the fraction of one, at the top of a word.
__attribute__((always_inline)) uint __narrow_special(uint fraction, int places) {
  return (places == 10 ? 0x7c00 : 0x7f800000) | fraction >> 32 - places | min(fraction, 1u) << places - 1;
}

__attribute__((always_inline)) uint __f64_to_narrow(ulong x, int mode, int places, int bias) {
  int exponent;
  ulong significand = __f64_fields(x, &exponent) << 11;
  uint top = __STICKY_HIGH(significand);
  uint size = __round_narrow(top, exponent - 1023 + bias, (long)x < 0, mode, places);
  return exponent < 0x7ff ? size : __narrow_special(top << 1, places);
}

__attribute__((always_inline)) float __f64_to_f32(ulong x, int mode) {
  return as_float(__f64_to_narrow(x, mode, 23, 127) | __HIGH(x) & 0x80000000u);
}

__attribute__((always_inline)) ushort __f64_to_f16(ulong x, int mode) {
  return __f64_to_narrow(x, mode, 10, 15) | __HIGH(x) >> 16 & 0x8000;
}

__attribute__((always_inline)) ushort __f32_to_f16(float x, int mode) {
  if (__has_exact_halves() && mode == __NEAREST_EVEN) return __pack_half(x);
  uint bits = as_uint(x), exponent = bits >> 23 & 255;
  uint size = __round_narrow(bits << 8 & 0x7fffffff | min(exponent, 1u) << 31, exponent - 112, (int)bits < 0, mode, 10);
  return (exponent < 255 ? size : __narrow_special(bits << 9, 10)) | bits >> 16 & 0x8000;
}

float __f16_to_f32(ushort x) {
  if (__has_exact_halves()) return __unpack_half(x);
  uint size = x & 0x7fff;
  uint bits = size < 0x400 ? as_uint((float)size * 0x1p-24f) : (size << 13) + (size < 0x7c00 ? 112 << 23 : 224 << 23);
  return as_float(bits | (uint)(x & 0x8000) << 16);
}

ulong __f32_to_f64(float x) {
  uint size = as_uint(x) & 0x7fffffff;
  // Shifting a subnormal's leading one into the exponent field makes it look normal.
  uint zeros = max(__word_zeros(size), 8u) - 8;
  uint bias = size == 0 ? 0 : size < 0x7f800000 ? 896 - zeros : 1792;
  uint high = (size << zeros >> 3) + (bias << 20) | (size > 0x7f800000 ? 0x80000 : 0);
  return __JOIN(high | as_uint(x) & 0x80000000u, size << zeros << 29);
}

ulong __u32_to_f64(uint x) {
  uint zeros = __word_zeros(x), significand = x << zeros;
  return __JOIN(x == 0 ? 0 : (significand >> 11) + (1053 - zeros << 20), significand << 21);
}

ulong __i32_to_f64(int x) {
  return __u32_to_f64(x < 0 ? -(uint)x : (uint)x) | __JOIN(x & 0x80000000u, 0);
}

uint __f64_to_u32(ulong x) {
  int power = (int)(__HIGH(x) >> 20) - 1023;
  // As integers, the negative numbers lie above infinity, with the NaNs.
  return power < 0 | x > __F64_INFINITY ? 0 : power > 31 ? ~0u : ((uint)(x >> 21) | 0x80000000u) >> 31 - power;
}

int __f64_to_i32(ulong x) {
  uint size = __f64_to_u32(__F64_SIZE(x));
  return (long)x < 0 ? -min(size, 0x80000000u) : min(size, 0x7fffffffu);
}
