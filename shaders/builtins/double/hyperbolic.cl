// The hyperbolic functions of `double` and their inverses, in forms that never subtract nearly equal numbers.

#define __WIDEN_SIZE(x) __wide_signed(__widen(x), false)

// Rounds the value that an odd function has at the size of x.
double __round_odd_function(__wide size, double x, bool invalid) {
  return __wide_round(__wide_signed(size, as_long(x) < 0), invalid);
}

double sinh(double x) {
  __wide e = __wide_expm1(__WIDEN_SIZE(x));
  __wide twice = __wide_add(e, __wide_div(e, __wide_add(e, __WIDE_ONE)));
  return __round_odd_function(__wide_scale(twice, -1), x, __DOUBLE_IS_NAN(x));
}

double cosh(double x) {
  __wide e = __wide_exp2(__widen(x), __WIDE_LOG2_E);
  return __wide_round(__wide_scale(__wide_add(e, __wide_div(__WIDE_ONE, e)), -1), __DOUBLE_IS_NAN(x));
}

double tanh(double x) {
  __wide e = __wide_expm1(__wide_scale(__WIDEN_SIZE(x), 1));
  return __round_odd_function(__wide_div(e, __wide_add(e, __WIDE_POWER(1))), x, __DOUBLE_IS_NAN(x));
}

double asinh(double x) {
  __wide v = __WIDEN_SIZE(x), square = __wide_mul(v, v);
  __wide rootLessOne = __wide_div(square, __wide_add(__wide_sqrt(__wide_add(square, __WIDE_ONE)), __WIDE_ONE));
  return __round_odd_function(__wide_log1p(__wide_add(v, rootLessOne)), x, __DOUBLE_IS_NAN(x));
}

double acosh(double x) {
  __wide v = __widen(x), above = __wide_sub(v, __WIDE_ONE);
  __wide root = __wide_sqrt(__wide_mul(above, __wide_add(v, __WIDE_ONE)));
  return __wide_round(__wide_log1p(__wide_add(above, root)), as_ulong(x) < __DOUBLE_ONE | as_ulong(x) > __F64_INFINITY);
}

double atanh(double x) {
  __wide v = __WIDEN_SIZE(x);
  __wide twice = __wide_log1p(__wide_div(__wide_scale(v, 1), __wide_sub(__WIDE_ONE, v)));
  return __round_odd_function(__wide_scale(twice, -1), x, __DOUBLE_SIZE(x) > __DOUBLE_ONE);
}
