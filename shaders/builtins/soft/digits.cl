// Quotients and square roots, 15 bits a step. A float estimates each digit, and is scaled down by more than the error
// that WGSL allows it, so a digit is never too large. The exact remainder carries what it lacks into the next step.

#define __UNDER_ONE 0x1.ffffcp-1f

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
