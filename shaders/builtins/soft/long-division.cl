// Quotients and square roots, 15 bits a step. A float estimates each digit, and is scaled down by more than the error
// that WGSL allows it, so a digit is never too large. The exact remainder carries what it lacks into the next step.

#define __UNDER_ONE 0x1.ffffcp-1f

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

__attribute__((always_inline)) ulong __negate_if(ulong x, bool negate) {
  return negate ? -x : x;
}

long __i64_div(long a, long b) {
  return __negate_if(__u64_div(__negate_if(a, a < 0), __negate_if(b, b < 0)), (a ^ b) < 0);
}

long __i64_rem(long a, long b) {
  return __negate_if(__u64_rem(__negate_if(a, a < 0), __negate_if(b, b < 0)), a < 0);
}

// For a divisor in [2^61, 2^62): what turns a remainder's high word into its next digit.
__attribute__((always_inline)) float __digit_scale(ulong b) {
  return __UNDER_ONE * 0x1p15f / (float)__HIGH(b);
}

// The next digit of `rest / b`. The remainder is below 2b before, and below 1.2b after.
__attribute__((always_inline)) uint __quotient_digit(ulong* rest, ulong b, float scale) {
  uint digit = (uint)((float)__HIGH(*rest) * scale);
  *rest = (*rest << 15) - __times_digit(b, digit);
  return digit;
}

// 2^63 a / b, for operands in [2^61, 2^62). An `exact` one is cut to 60 places and has a sticky bit; the other has all
// 63 places, and may be a unit short.
__attribute__((always_inline)) ulong __quotient(ulong a, ulong b, bool exact) {
  float scale = __digit_scale(b);
  uint high = __quotient_digit(&a, b, scale) << 15;
  high += __quotient_digit(&a, b, scale);
  uint low = __quotient_digit(&a, b, scale) << 15;
  low += __quotient_digit(&a, b, scale);
  low += exact & a >= b;
  uint last = exact ? a != 0 & a != b : (uint)((float)__HIGH(a) * scale) >> 12;
  return ((ulong)high << 33) + ((ulong)low << 3) + last;
}

__attribute__((always_inline)) ulong __root_digit(ulong* rest, ulong root, float scale, int place) {
  uint digit = (uint)((float)__HIGH(*rest) * scale);
  ulong next = root + ((ulong)digit << place);
  *rest = (*rest << 15) - __times_digit(root + next, digit);
  return next;
}

// The square root of a number in [1, 4), rounded down. Both have 60 places.
__attribute__((always_inline)) ulong __root(ulong x) {
  float scale = __UNDER_ONE * __wgsl_inverseSqrt((float)__HIGH(x));
  ulong root = __root_digit(&x, 0, 2.0f * scale, 45);
  root = __root_digit(&x, root, scale, 30);
  root = __root_digit(&x, root, scale, 15);
  root = __root_digit(&x, root, scale, 0);
  return root + (x > root << 1);
}
