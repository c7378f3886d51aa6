// The hyperbolic functions of pairs and their inverses, in forms that never subtract nearly equal numbers.

// Past this size, 1 + x^2 is x^2.
#define __PAIR_HUGE 0x1p30f

__pair __pair_sinh(__pair x) {
  __pair e = __pair_scaled_expm1(__pair_size(x), -1);
  __pair size = __pair_add(e, __fence(0.5f * __pair_div(e, __pair_add(e, __PAIR(0.5f)))));
  return __pair_odd(__PAIR_IS_FINITE(e) ? size : e, x);
}

__pair __pair_cosh(__pair x) {
  __pair e = __pair_scaled_exp(__pair_size(x), -1);
  return __pair_add(e, __pair_div(__PAIR(0.25f), e));
}

__pair __pair_tanh(__pair x) {
  __pair e = __pair_scaled_expm1(__fence(2.0f * __pair_size(x)), 0);
  bool nearOne = __PAIR_EXCEEDS(x, 0.55f);
  __pair share = __pair_div(nearOne ? __PAIR(2.0f) : e, __pair_add(e, __PAIR(2.0f)));
  return __pair_odd(nearOne ? __pair_sub(__PAIR_ONE, share) : share, x);
}

__pair __pair_asinh(__pair x) {
  __pair v = __pair_size(x), square = __pair_mul(v, v);
  __pair rootLessOne = __pair_div(square, __pair_add(__pair_sqrt(__pair_add(square, __PAIR_ONE)), __PAIR_ONE));
  bool huge = __PAIR_EXCEEDS(x, __PAIR_HUGE);
  return __pair_odd(__pair_scaled_log1p(__pair_add(v, huge ? __PAIR(-1.0f) : rootLessOne), huge), x);
}

__pair __pair_acosh(__pair x) {
  __pair above = __pair_sub(x, __PAIR_ONE), root = __pair_sqrt(__pair_mul(above, __pair_add(x, __PAIR_ONE)));
  bool huge = __PAIR_EXCEEDS(x, __PAIR_HUGE);
  return __pair_or_nan(__pair_scaled_log1p(huge ? above : __pair_add(above, root), huge), as_int(above.x) < 0);
}

__pair __pair_atanh(__pair x) {
  __pair v = __pair_size(x), below = __pair_sub(__PAIR_ONE, v);
  __pair twice = __pair_scaled_log1p(__pair_div(__fence(2.0f * v), below), 0);
  return __pair_odd(__pair_or_nan(__fence(0.5f * twice), as_int(below.x) < 0), x);
}
