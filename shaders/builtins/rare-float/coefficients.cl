// Constants and polynomials, written by `npm run coefficients` from scripts/coefficients/fits/rare-float.ts.

// The terms of asin(x) after the first, over x^3, in t = x^2 for |x| < 0.57: error 2^-28.7.
float __asin_series(float t) {
  float p = __wgsl_fma(0.04898319f, t, 0.005439675f);
  p = __wgsl_fma(p, t, 0.034428664f);
  p = __wgsl_fma(p, t, 0.04417193f);
  p = __wgsl_fma(p, t, 0.075024724f);
  return __wgsl_fma(p, t, 0.16666624f);
}

// The terms of atan(x) after the first, over x^3, in t = x^2 for |x| < 1: error 2^-25.8.
float __atan_series(float t) {
  float p = __wgsl_fma(0.0029203414f, t, -0.016366461f);
  p = __wgsl_fma(p, t, 0.043209355f);
  p = __wgsl_fma(p, t, -0.0755199f);
  p = __wgsl_fma(p, t, 0.10665892f);
  p = __wgsl_fma(p, t, -0.14211024f);
  p = __wgsl_fma(p, t, 0.19993769f);
  return __wgsl_fma(p, t, -0.33333153f);
}

// The terms of sinh(x) after the first, over x^3, in t = x^2 for |x| < 1: error 2^-25.3.
float __sinh_series(float t) {
  float p = __wgsl_fma(0.0002037273f, t, 0.008330275f);
  return __wgsl_fma(p, t, 0.16666716f);
}

// The terms of tanh(x) after the first, over x^3, in t = x^2 for |x| < 1: error 2^-27.7.
float __tanh_series(float t) {
  float p = __wgsl_fma(-0.00035861522f, t, 0.0023019393f);
  p = __wgsl_fma(p, t, -0.007946901f);
  p = __wgsl_fma(p, t, 0.0214872f);
  p = __wgsl_fma(p, t, -0.05387999f);
  p = __wgsl_fma(p, t, 0.13332348f);
  return __wgsl_fma(p, t, -0.33333296f);
}

// The terms of erf(x) after the first, over x^3, in t = x^2 for |x| < 1: error 2^-29.3.
float __erf_series(float t) {
  float p = __wgsl_fma(0.000078817546f, t, -0.00080194237f);
  p = __wgsl_fma(p, t, 0.00518951f);
  p = __wgsl_fma(p, t, -0.026854547f);
  p = __wgsl_fma(p, t, 0.11283608f);
  return __wgsl_fma(p, t, -0.3761263f);
}

// log2(erfc(2 + t)) for t from -1 to 2: error 2^-29.1.
float __erf_tail_series(float t) {
  float p = __wgsl_fma(0.00026750882f, t, -0.0010273544f);
  p = __wgsl_fma(p, t, 0.0051155025f);
  p = __wgsl_fma(p, t, -0.023783829f);
  p = __wgsl_fma(p, t, -1.3326942f);
  p = __wgsl_fma(p, t, -6.3740573f);
  return __wgsl_fma(p, t, -7.739974f);
}

// erfc(x) e^(x^2) (1 + 2x), in t = (x - 2) / (x + 2) for x from 0.5 to 10: error 2^-25.8.
float __erfc_series(float t) {
  float p = __wgsl_fma(-0.0013267496f, t, 0.0009502137f);
  p = __wgsl_fma(p, t, 0.008701555f);
  p = __wgsl_fma(p, t, -0.007948271f);
  p = __wgsl_fma(p, t, -0.054220457f);
  p = __wgsl_fma(p, t, 0.16404249f);
  p = __wgsl_fma(p, t, -0.16603015f);
  p = __wgsl_fma(p, t, -0.09276358f);
  return __wgsl_fma(p, t, 1.2769784f);
}

// x times what Stirling's formula lacks of lgamma(x), in t = 1 / x^2 for x from 3.5: error 2^-23.1.
float __stirling_series(float t) {
  float p = __wgsl_fma(0.000730841f, t, -0.0027760568f);
  return __wgsl_fma(p, t, 0.08333333f);
}

// (1 / gamma(1 + t) - 1) / t for |t| < 0.5: error 2^-26.4.
float __gamma_series(float t) {
  float p = __wgsl_fma(-0.00015903547f, t, -0.0011010303f);
  p = __wgsl_fma(p, t, 0.007184648f);
  p = __wgsl_fma(p, t, -0.009631752f);
  p = __wgsl_fma(p, t, -0.042191435f);
  p = __wgsl_fma(p, t, 0.16653901f);
  p = __wgsl_fma(p, t, -0.042003043f);
  p = __wgsl_fma(p, t, -0.65587807f);
  return __wgsl_fma(p, t, 0.5772157f);
}
