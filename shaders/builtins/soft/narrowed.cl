// Float arithmetic that the source does in `double` and then rounds. The device's own gives the same bits, unless it
// flushes a subnormal number.

// Whether a sum with x in it may be subnormal.
#define __IS_TINY_ADDEND(x) ((as_uint(x) << 1) - 1 < (as_uint(0x1p-103f) << 1) - 1)

float __narrowed_add(float a, float b) {
  if (__IS_TINY_ADDEND(a) | __IS_TINY_ADDEND(b)) return (double)a + b;
  return __fence(__fence(a) + __fence(b));
}

__attribute__((always_inline)) float __narrowed_sub(float a, float b) {
  return __narrowed_add(a, as_float(as_uint(b) ^ 0x80000000u));
}

float __narrowed_mul(float a, float b) {
  float product = __fence(__fence(a) * __fence(b));
  // A flushed operand makes the product zero or NaN.
  bool ordinary = (as_uint(product) << 1) - (as_uint(0x1p-125f) << 1) <= as_uint(INFINITY) - as_uint(0x1p-125f) << 1;
  if (!ordinary & as_uint(a) << 1 != 0 & as_uint(b) << 1 != 0) return (double)a * b;
  return product;
}
