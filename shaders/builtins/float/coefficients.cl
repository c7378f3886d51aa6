// Constants and polynomials, written by `npm run coefficients` from scripts/coefficients/fits/float.ts.

#define __LN2_F1 (0.69314575f)
#define __LN2_F2 (0.0000014286068f)
#define __LOG10_2_F1 (0.3010254f)
#define __LOG10_2_F2 (0.000004605039f)
#define __LOG2_E_F1 (1.442695f)
#define __LOG2_E_F2 (1.925963e-8f)
#define __HALF_PI_F1 (1.5707964f)
#define __HALF_PI_F2 (-4.371139e-8f)
#define __HALF_PI_F3 (-1.7151245e-15f)
#define __HALF_PI_SHORT_F1 (1.5708008f)
#define __HALF_PI_SHORT_F2 (-0.0000044535846f)
#define __HALF_PI_SHORT_F3 (-8.706138e-10f)
#define __HALF_PI_SHORT_F4 (6.223372e-14f)
#define __LOG10_E_F1 (0.4342945f)
#define __LOG10_E_F2 (-1.010305e-8f)
#define __LOG2_10_F 3.321928f
#define __LOG_ROOT_TWO_PI_F 0.9189385f

// The bits of 2/pi, from 13 places before the point.
#define __TWO_OVER_PI_WORD0 0x517ccu
#define __TWO_OVER_PI_WORD1 0x1b727220u
#define __TWO_OVER_PI_WORD2 0xa94fe13au
#define __TWO_OVER_PI_WORD3 0xbe8fa9a6u
#define __TWO_OVER_PI_WORD4 0xee06db14u
#define __TWO_OVER_PI_WORD5 0xacc9e21cu
#define __TWO_OVER_PI_WORD6 0x820ff28bu

// (e^t - 1 - t) / t^2 for |t| < 0.347: error 2^-26.1.
float __exp_series(float t) {
  float p = __wgsl_fma(0.0013864271f, t, 0.008366554f);
  p = __wgsl_fma(p, t, 0.041667506f);
  p = __wgsl_fma(p, t, 0.16666543f);
  return __wgsl_fma(p, t, 0.49999997f);
}

// (2^t - 1) / t for |t| < 0.501: error 2^-28.0.
float __exp2_series(float t) {
  float p = __wgsl_fma(0.00015240381f, t, 0.0013391345f);
  p = __wgsl_fma(p, t, 0.009618836f);
  p = __wgsl_fma(p, t, 0.05550359f);
  p = __wgsl_fma(p, t, 0.24022645f);
  return __wgsl_fma(p, t, 0.6931472f);
}

// (log(1 + t) - t) / t^2 for t from -0.293 to 0.415: error 2^-25.0.
float __log_series(float t) {
  float p = __wgsl_fma(0.08725005f, t, -0.14307652f);
  p = __wgsl_fma(p, t, 0.1492053f);
  p = __wgsl_fma(p, t, -0.16570383f);
  p = __wgsl_fma(p, t, 0.1996188f);
  p = __wgsl_fma(p, t, -0.25001773f);
  p = __wgsl_fma(p, t, 0.33333954f);
  return __wgsl_fma(p, t, -0.4999999f);
}

// (log(1 + t) - t) / t^2 for t from -0.25 to 0.5: error 2^-25.1.
float __log1p_series(float t) {
  float p = __wgsl_fma(0.05416965f, t, -0.12069646f);
  p = __wgsl_fma(p, t, 0.14982955f);
  p = __wgsl_fma(p, t, -0.16822104f);
  p = __wgsl_fma(p, t, 0.1997711f);
  p = __wgsl_fma(p, t, -0.24993494f);
  p = __wgsl_fma(p, t, 0.3333355f);
  return __wgsl_fma(p, t, -0.5000006f);
}

// The terms of log2_ratio(x) after the first, over x^3, in t = x^2 for |x| < 0.172: error 2^-30.2.
float __log2_ratio_series(float t) {
  float p = __wgsl_fma(0.43107238f, t, 0.57674986f);
  return __wgsl_fma(p, t, 0.9617983f);
}

// The terms of sin(x) after the first, over x^3, in t = x^2 for |x| < 0.79: error 2^-27.8.
float __sin_series(float t) {
  float p = __wgsl_fma(-0.0001950942f, t, 0.008332114f);
  return __wgsl_fma(p, t, -0.16666654f);
}

// (cos(x) - 1) / x^2, in t = x^2 for |x| < 0.79: error 2^-32.8.
float __cos_series(float t) {
  float p = __wgsl_fma(0.000024431405f, t, -0.0013887305f);
  p = __wgsl_fma(p, t, 0.041666646f);
  return __wgsl_fma(p, t, -0.5f);
}

// The terms of tan(x) after the first, over x^3, in t = x^2 for |x| < 0.79: error 2^-25.6.
float __tan_series(float t) {
  float p = __wgsl_fma(0.009507096f, t, 0.0029161223f);
  p = __wgsl_fma(p, t, 0.024556099f);
  p = __wgsl_fma(p, t, 0.05337626f);
  p = __wgsl_fma(p, t, 0.1333922f);
  return __wgsl_fma(p, t, 0.3333314f);
}
