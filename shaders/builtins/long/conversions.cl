// Conversions between 64-bit integers and floating point, by the rules in soft/conversions.cl.

__attribute__((always_inline)) ulong __integer_to_f64(ulong size, bool negative, int mode) {
  int exponent = 1023 + 63;
  ulong significand = __normalize_bits(size, &exponent);
  return __f64_round(significand, size == 0 ? 1 : exponent, negative, mode) | (negative ? __F64_SIGN : 0);
}

__attribute__((always_inline)) ulong __u64_to_f64(ulong x, int mode) {
  return __integer_to_f64(x, false, mode);
}

__attribute__((always_inline)) ulong __i64_to_f64(long x, int mode) {
  return __integer_to_f64(__negate_if(x, x < 0), x < 0, mode);
}

__attribute__((always_inline)) float __integer_to_f32(ulong size, bool negative, int mode) {
  int exponent = 126 + 63;
  ulong significand = __normalize_bits(size, &exponent);
  uint top = __STICKY_HIGH(significand), bits = size == 0 ? 0 : (top >> 8) + (exponent << 23);
  return as_float(bits + __rounds_up(bits, top << 24, negative, mode) | (negative ? 0x80000000u : 0));
}

__attribute__((always_inline)) float __u64_to_f32(ulong x, int mode) {
  return __integer_to_f32(x, false, mode);
}

__attribute__((always_inline)) float __i64_to_f32(long x, int mode) {
  return __integer_to_f32(__negate_if(x, x < 0), x < 0, mode);
}

// The integer part of a size, saturated. Bit 63 of `fraction` stands for the leading one, and is worth 2^power.
__attribute__((always_inline)) ulong __whole_part(ulong fraction, int power, bool isNan) {
  return power < 0 | isNan ? 0 : power > 63 ? ~0ul : (fraction | __F64_SIGN) >> 63 - power;
}

__attribute__((always_inline)) ulong __f64_whole_part(ulong x) {
  return __whole_part(x << 11, (int)(__HIGH(x) >> 20 & 0x7ff) - 1023, __F64_IS_NAN(x));
}

__attribute__((always_inline)) ulong __f32_whole_part(uint x) {
  return __whole_part(__JOIN(x << 8, 0), (int)(x >> 23 & 255) - 127, x << 1 > 0xff000000u);
}

__attribute__((always_inline)) long __saturate_signed(ulong size, bool negative) {
  return (long)size < 0 ? (negative ? __F64_SIGN : ~__F64_SIGN) : __negate_if(size, negative);
}

ulong __f64_to_u64(ulong x) {
  return (long)x < 0 ? 0 : __f64_whole_part(x);
}

long __f64_to_i64(ulong x) {
  return __saturate_signed(__f64_whole_part(x), (long)x < 0);
}

ulong __f32_to_u64(float x) {
  return as_int(x) < 0 ? 0 : __f32_whole_part(as_uint(x));
}

long __f32_to_i64(float x) {
  return __saturate_signed(__f32_whole_part(as_uint(x)), as_int(x) < 0);
}
