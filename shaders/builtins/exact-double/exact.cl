// The `double` functions whose results are exact or correctly rounded.

double sqrt(double x) {
  return as_double(__f64_sqrt(as_ulong(x)));
}

double fma(double a, double b, double c) {
  return as_double(__f64_fma(as_ulong(a), as_ulong(b), as_ulong(c)));
}

// Rounds to a whole number.
__attribute__((always_inline)) double __round_double(double x, int mode) {
  ulong size = __DOUBLE_SIZE(x);
  int power = (int)(__HIGH(size) >> 20) - 1023;
  ulong fraction = 0xffffffffffffful >> min(power, 52);
  bool away = mode == __UPWARD + (as_long(x) < 0), nearest = mode == __NEAREST_EVEN | mode == __NEAREST_AWAY;
  // Between 1 and 2 the units' bit is the exponent's last, which is set as it should be.
  bool tieUp = mode == __NEAREST_AWAY | (size & fraction + 1) != 0;
  ulong whole = size + (nearest ? fraction + tieUp >> 1 : away ? fraction : 0) & ~fraction;
  bool one = nearest ? size >= 0x3fe0000000000000ul + (mode == __NEAREST_EVEN) : away & size != 0;
  return as_double((power >= 0 ? whole : one ? __DOUBLE_ONE : 0) | as_ulong(x) & __F64_SIGN);
}

double rint(double x) {
  return __round_double(x, __NEAREST_EVEN);
}

double trunc(double x) {
  return __round_double(x, __TOWARD_ZERO);
}

double ceil(double x) {
  return __round_double(x, __UPWARD);
}

double floor(double x) {
  return __round_double(x, __DOWNWARD);
}

double round(double x) {
  return __round_double(x, __NEAREST_AWAY);
}

#define __WITH_SIGN_OF(size, x) as_double((size) | as_ulong(x) & __F64_SIGN)

// This is exact, also where arithmetic is done on pairs.
#define __EXCESS(x, whole) __f64_add(as_ulong(x), as_ulong(whole) ^ __F64_SIGN)

double modf(double x, double* whole) {
  *whole = trunc(x);
  return __WITH_SIGN_OF(__DOUBLE_SIZE(x) == __F64_INFINITY ? 0 : __F64_SIZE(__EXCESS(x, *whole)), x);
}

double fract(double x, double* whole) {
  *whole = floor(x);
  ulong size = __DOUBLE_SIZE(x), rest = min(__EXCESS(x, *whole), __DOUBLE_ONE - 1);
  return size == 0 | size == __F64_INFINITY ? __WITH_SIGN_OF(0, x) : size > __F64_INFINITY ? x : as_double(rest);
}

double frexp(double x, int* power) {
  __wide v = __widen(x);
  bool own = __WIDE_IS_ZERO(v) | __WIDE_IS_INFINITE(v);
  *power = own ? 0 : v.z + 1;
  return own ? x : __WITH_SIGN_OF((__WIDE_BITS(v) >> 11) + 0x3fd0000000000000ul, x);
}

double ldexp(double x, int power) {
  return __wide_round(__wide_scale(__widen(x), clamp(power, -4096, 4096)), __DOUBLE_IS_NAN(x));
}

int ilogb(double x) {
  __wide v = __widen(x);
  return __WIDE_IS_ZERO(v) ? FP_ILOGB0 : __WIDE_IS_INFINITE(v) ? INT_MAX : v.z;
}

double logb(double x) {
  ulong size = __DOUBLE_SIZE(x);
  return as_double(size == 0 ? __F64_SIGN | __F64_INFINITY : __F64_IS_FINITE(size) ? __i32_to_f64(ilogb(x)) : size);
}

double nan(ulong payload) {
  return as_double(__F64_NAN | __F64_SIZE(payload));
}

double nextafter(double x, double y) {
  ulong from = as_ulong(x), to = as_ulong(y);
  bool inwards = (long)(from ^ to) < 0 | from > to;
  ulong next = __F64_SIZE(from) == 0 ? to & __F64_SIGN | 1 : from + (inwards ? -1l : 1l);
  return as_double(__F64_IS_NAN(from) | __F64_IS_NAN(to) ? __F64_NAN : x == y ? to : next);
}

double fdim(double x, double y) {
  return x <= y ? 0.0 : x - y;
}

double maxmag(double x, double y) {
  ulong a = __DOUBLE_SIZE(x), b = __DOUBLE_SIZE(y);
  return b > __F64_INFINITY | a <= __F64_INFINITY & (a == b ? as_long(y) < 0 : a > b) ? x : y;
}

double minmag(double x, double y) {
  ulong a = __DOUBLE_SIZE(x), b = __DOUBLE_SIZE(y);
  return (a == b ? as_long(x) < 0 : a < b) ? x : y;
}

// Divides to a whole quotient, towards zero or to the `nearest`, and keeps its last seven bits.
__attribute__((always_inline)) double __double_remainder(double x, double y, bool nearest, int* quotient) {
  __wide a = __widen(x), b = __widen(y);
  bool invalid = __WIDE_IS_INFINITE(a) | __WIDE_IS_ZERO(b) | __DOUBLE_IS_NAN(y);
  int gap = invalid ? -2 : a.z - b.z;
  ulong rest = gap < 0 ? __WIDE_BITS(a) >> 3 : __WIDE_BITS(a) >> 2, divisor = __WIDE_BITS(b) >> 2;
  float scale = __digit_scale(divisor);
  uint whole = 0;
  for (int left = gap; left > 0; left -= 15) {
    int places = min(left, 15);
    uint digit = (uint)((float)__HIGH(rest) * scale) >> 15 - places;
    rest = (rest << places) - __times_digit(divisor, digit);
    whole = (whole << places) + digit;
  }
  bool more = rest >= divisor;
  rest -= more ? divisor : 0;
  whole += more;
  bool beyond = nearest & (rest << 1 | whole & 1) > divisor;
  whole = gap < -1 ? 0 : whole + beyond & 127;
  *quotient = a.w ^ b.w ? -whole : whole;
  __wide result = __wide_flip(__wide_normalize(beyond ? divisor - rest : rest, b.z + 2, beyond), a.w);
  return __wide_round(gap < -1 ? a : result, invalid);
}

double fmod(double x, double y) {
  int quotient;
  return __double_remainder(x, y, false, &quotient);
}

double remainder(double x, double y) {
  int quotient;
  return remquo(x, y, &quotient);
}

double remquo(double x, double y, int* quotient) {
  return __double_remainder(x, y, true, quotient);
}
