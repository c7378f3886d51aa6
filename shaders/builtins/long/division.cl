// Division of 64-bit integers, 15 bits a step, in the way that soft/digits.cl describes.

__attribute__((always_inline)) float __roughly(ulong x) {
  return (float)__HIGH(x) * 0x1p32f + (float)(uint)x;
}

// Takes one digit's worth of `b << place` out of the remainder.
__attribute__((always_inline)) ulong __integer_digit(ulong* rest, ulong b, float inverse, int place) {
  uint digit = (uint)(__roughly(*rest) * (inverse * as_float(127 - place << 23)));
  *rest -= __times_digit(b, digit) << place;
  return (ulong)digit << place;
}

// Leaves the remainder in `rest`. Dividing by zero gives some value, as OpenCL asks.
__attribute__((always_inline)) ulong __divide_integers(ulong* rest, ulong b) {
  float inverse = __UNDER_ONE / __roughly(b);
  ulong quotient = __integer_digit(rest, b, inverse, 48);
  quotient += __integer_digit(rest, b, inverse, 33);
  quotient += __integer_digit(rest, b, inverse, 18);
  quotient += __integer_digit(rest, b, inverse, 3);
  quotient += __integer_digit(rest, b, inverse, 0);
  bool more = *rest >= b;
  *rest -= more ? b : 0;
  return quotient + more;
}

ulong __u64_div(ulong a, ulong b) {
  return __divide_integers(&a, b);
}

ulong __u64_rem(ulong a, ulong b) {
  __divide_integers(&a, b);
  return a;
}

long __i64_div(long a, long b) {
  return __negate_if(__u64_div(__negate_if(a, a < 0), __negate_if(b, b < 0)), (a ^ b) < 0);
}

long __i64_rem(long a, long b) {
  return __negate_if(__u64_rem(__negate_if(a, a < 0), __negate_if(b, b < 0)), a < 0);
}
