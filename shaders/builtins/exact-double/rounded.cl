// The correctly rounded `fma` and square root of binary64, in the manner of soft/arithmetic.cl and soft/digits.cl.

__attribute__((always_inline)) ulong __f64_fuse(ulong a, ulong b, ulong c, bool ordinary) {
  ulong productLow, other;
  int productExponent, addendExponent;
  bool special;
  ulong product = __f64_product(a, b, &productLow, &productExponent, &special, &other, ordinary);
  ulong addend = __f64_fields(c, &addendExponent) << 10;
  addendExponent++;
  bool subtract = (long)(a ^ b ^ c) < 0, swap = productExponent < addendExponent;

  ulong high = swap ? product : addend, low = swap ? productLow : 0;
  int exponent = max(productExponent, addendExponent);
  uint gap = min(exponent - min(productExponent, addendExponent), 127);
  bool far = gap > 63;
  low = far ? high | low != 0 : low;
  high = far ? 0 : high;
  low = __shift_sticky(low, gap & 63) | high << 1 << ~gap;
  high >>= gap;

  // x - y is ~(~x + y). If that sum carries out, y was the larger, and y - x is the sum plus one.
  ulong flip = subtract ? ~0ul : 0;
  ulong first = (swap ? 0 : productLow) ^ flip;
  low += first;
  high += ((swap ? addend : product) ^ flip) + (low < first);
  bool reversed = subtract & (long)high >= 0;
  low = reversed ? low + 1 : low ^ flip;
  high = reversed ? high + (low == 0) : high ^ flip;

  far = high == 0;
  high = far ? low : high;
  low = far ? 0 : low;
  uint zeros = __leading_zeros(high);
  bool cancelled = high == 0;
  high = high << zeros | __shift_sticky(low, 64 - zeros);
  exponent -= far ? zeros + 64 : zeros;
  ulong sign = swap != reversed ? c : a ^ b;
  if (ordinary) return cancelled ? 0 : __f64_normal_result(high, exponent, sign);
  ulong sum = __f64_result(__f64_pack(high, exponent), cancelled, 0, cancelled ? 0 : sign);

  // What is left is the sum of c and a product that is zero or not finite, or whose size is of no account.
  ulong addendSize = __F64_SIZE(c);
  bool tie = subtract & other == addendSize;
  ulong larger = other > addendSize ? other | (a ^ b) & __F64_SIGN : tie ? other : c;
  larger |= __F64_IS_NAN(larger) | tie & other != 0 ? __F64_QUIET : 0;
  return special | !__F64_IS_FINITE(c) ? larger : sum;
}

// Within 2^448 of one, so that no fused sum overflows or is subnormal.
#define __F64_IS_ORDINARY(x) ((__HIGH(x) << 1) - (575u << 21) < 896u << 21)

// On a real GPU, ordinary operands get the same code with the special cases folded out.
ulong __f64_fma(ulong a, ulong b, ulong c) {
  bool ordinary = __F64_IS_ORDINARY(a) & __F64_IS_ORDINARY(b) & __F64_IS_FINITE(c);
  if (__has_quick_paths() && ordinary) return __f64_fuse(a, b, c, true);
  return __f64_fuse(a, b, c, false);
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

ulong __f64_sqrt(ulong a) {
  int exponent;
  ulong significand = __f64_normal(a, &exponent) << 11;
  if (!__has_quick_paths() || exponent == 0) significand = __f64_unpack(a, &exponent);
  ulong root = __root(exponent & 1 ? significand >> 3 : significand >> 2);
  // A root is never half way between two doubles, so a sticky bit that is always set does no harm.
  ulong size = __f64_round(root << 3 | 1, exponent + 1023 >> 1, false, __NEAREST_EVEN);
  bool own = __F64_SIZE(a) == 0 | a == __F64_INFINITY;
  return own ? a : a > __F64_INFINITY ? a | __F64_NAN : size;
}
