// Polynomials in fixed point, by Horner's rule. Terms and results have 62 places. An argument is a size that has 64
// places, negated if `negative`.

// A signed number times such an argument.
__attribute__((always_inline)) long __fixed_scale(long value, ulong size, bool negative) {
  return __fixed_mul(value, size) - (value < 0 ? size : 0) ^ -(long)negative;
}

// Four limbs of 15 bits, lowest first. The last has the sign, and whatever bits are left.
int4 __limbs_of(long value) {
  return (int4)(value & 0x7fff, value >> 15 & 0x7fff, value >> 30 & 0x7fff, value >> 45);
}

long __from_limbs(int4 s) {
  return __JOIN(s.w * (1u << 13) + (s.z >> 2), s.z * (1u << 30) + s.y * (1 << 15) + s.x);
}

// An argument with 60 places, in limbs that lie either side of zero, so that their products are half as large.
int4 __balanced_limbs(long value) {
  return __limbs_of(value + (1l << 44 | 1 << 29 | 1 << 14)) - (int4)(1 << 14, 1 << 14, 1 << 14, 0);
}

// s t + c, in a third of the steps that whole words take. The columns overflow unless 4|s| + 2|t| is under 3.
int4 __limb_step(int4 s, int4 t, int4 c) {
  int below = (s.w * t.x + s.z * t.y >> 15) + (s.y * t.z + s.x * t.w >> 15) + 1;
  int r0 = c.x + below + s.w * t.y + s.z * t.z + s.y * t.w;
  int r1 = c.y + (r0 >> 15) + s.w * t.z + s.z * t.w;
  int r2 = c.z + (r1 >> 15) + s.w * t.w;
  return (int4)(r0 & 0x7fff, r1 & 0x7fff, r2 & 0x7fff, c.w + (r2 >> 15));
}

long __fixed_step(long sum, ulong size, bool negative, long term) {
  return term + __fixed_scale(sum, size, negative);
}

// The terms come highest first. Limbs serve for the first `small` of them, which is as far as their sums stay small.
long __fixed_polynomial(__constant long* terms, int count, int small, ulong size, bool negative) {
  long sum = terms[0];
  if (!__has_quick_paths()) {
    for (int k = 1; k < count; k++) sum = terms[k] + __fixed_scale(sum, size, negative);
    return sum;
  }
  int4 s = __limbs_of(sum), t = __balanced_limbs(size >> 4) * (negative ? -1 : 1);
  __attribute__((opencl_unroll_hint))
  for (int k = 1; k < small; k++) s = __limb_step(s, t, __limbs_of(terms[k]));
  sum = __from_limbs(s);
  __attribute__((opencl_unroll_hint))
  for (int k = small; k < count; k++) sum = __fixed_step(sum, size, negative, terms[k]);
  return sum;
}

// x p(x^2), for a positive polynomial and a size up to one.
__wide __wide_odd_polynomial(__constant long* terms, int count, int small, __wide x) {
  ulong size = __wide_to_fixed(x);
  long value = __fixed_polynomial(terms, count, small, __fixed_mul(size, size), false);
  return __wide_mul(x, __wide_normalize(value, 1, false));
}
