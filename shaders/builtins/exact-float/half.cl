// The functions of `half` that are not simply those of `float`, rounded.

half nan(ushort code) {
  return as_half((ushort)(0x7e00 | (code & 0x1ff)));
}

half nextafter(half x, half y) {
  float from = x;
  float to = y;
  int bits = as_ushort(x);
  int next = (from < to) == (from > 0.0f) ? bits + 1 : bits - 1;
  next = from == 0.0f ? (as_ushort(y) & 0x8000) | 1 : next;
  next = from == to ? as_ushort(y) : next;
  return as_half((ushort)(isunordered(from, to) ? 0x7e00 : next));
}

// The product is an exact `float`. An inexact sum moves to the neighbour whose last bit is odd, so that rounding it
// again cannot meet a false tie.
half fma(half x, half y, half z) {
  float product = __fence(__fence((float)x) * __fence((float)y));
  float sum = __fence(product + __fence((float)z));
  float from_z = __fence(sum - product);
  float error = __fence(product - __fence(sum - from_z)) + __fence((float)z - from_z);
  int bits = as_int(sum);
  int odd = (bits + ((bits ^ as_int(error)) >> 31)) | 1;
  return (half)as_float(isfinite(sum) && error != 0.0f ? odd : bits);
}

half fract(half x, half* whole) {
  float below;
  float rest = fract((float)x, &below);
  *whole = (half)below;
  return (half)(isnan(rest) ? rest : fmin(rest, 0x1.ffcp-1f));
}

half modf(half x, half* whole) {
  float truncated;
  float rest = modf((float)x, &truncated);
  *whole = (half)truncated;
  return (half)rest;
}

half sincos(half x, half* cosine) {
  float wide;
  float sine = sincos((float)x, &wide);
  *cosine = (half)wide;
  return (half)sine;
}

half frexp(half x, int* exponent) {
  return (half)frexp((float)x, exponent);
}

half lgamma_r(half x, int* sign_of_gamma) {
  return (half)lgamma_r((float)x, sign_of_gamma);
}

half remquo(half x, half y, int* quotient) {
  return (half)remquo((float)x, (float)y, quotient);
}
