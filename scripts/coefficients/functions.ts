// The math functions on `Real`, from their series and identities, to a relative error below 2^-150.
// Each takes only arguments at which it has a finite value.

import { PRECISION, Real, real } from "./real.js";

const POINT = BigInt(PRECISION);
const ONE = real(1);

/** 1 + t(1) + t(2) + ..., where t(k) = t(k - 1) * x * above(k) / below(k). */
function series(x: Real, above: (k: number) => number, below: (k: number) => number): Real {
  const factor = x.scale(PRECISION).floor();
  let sum = 0n;
  for (let k = 1, term = 1n << POINT; term > 1n || term < -1n; k++) {
    sum += term;
    term = (((term * factor) >> POINT) * BigInt(above(k))) / BigInt(below(k));
  }
  return new Real(sum, -PRECISION);
}

const factorialSeries = (x: Real, below: (k: number) => number): Real => series(x, () => 1, below);
const oddNumber = (k: number): number => 2 * k + 1;
/** 1 + x/3 + x^2/5 + ... */
const oddReciprocalSeries = (x: Real): Real => series(x, (k) => oddNumber(k - 1), oddNumber);
const smallAtanh = (x: Real): Real => x.mul(oddReciprocalSeries(x.mul(x)));

/** Enough of pi to reduce the largest `double`. */
const PI_BITS = 1600;

function scaledArcCotangent(n: bigint): bigint {
  let sum = 0n;
  for (let k = 1n, power = (1n << BigInt(PI_BITS)) / n; power; k += 2n, power /= -n * n) sum += power / k;
  return sum;
}

const SCALED_PI = 16n * scaledArcCotangent(5n) - 4n * scaledArcCotangent(239n);

export const PI = new Real(SCALED_PI, -PI_BITS);
export const LN2 = smallAtanh(ONE.div(3)).scale(1);
export const LN10 = log(real(10));
const ROOT_PI = sqrt(PI);

/** floor(2/pi * 2^bits), for up to 1,500 bits. */
export const twoOverPi = (bits: number): bigint => (2n << BigInt(PI_BITS + bits)) / SCALED_PI;

export function sqrt(x: Real): Real {
  if (!x.sign) return x;
  const power = x.magnitude >> 1;
  const near = x.scale(-2 * power);
  let root = real(Math.sqrt(near.toNumber()));
  for (let step = 0; step < 3; step++) root = root.add(near.div(root)).scale(-1);
  return root.scale(power);
}

export const rsqrt = (x: Real): Real => ONE.div(sqrt(x));
export const hypot = (x: Real, y: Real): Real => sqrt(x.mul(x).add(y.mul(y)));
const withSign = (size: Real, sign: number): Real => (sign < 0 ? size.neg() : size);

export function expm1(x: Real): Real {
  return x.magnitude < -1 ? x.mul(factorialSeries(x, (k) => k + 1)) : exp(x).sub(1);
}

/** Saturates at 2^±100000, which is far outside every format. */
export function exp(x: Real): Real {
  const power = Math.round(x.toNumber() / Math.LN2);
  if (Math.abs(power) > 1e5) return ONE.scale(1e5 * x.sign);
  return factorialSeries(x.sub(LN2.mul(power)), (k) => k).scale(power);
}

export const exp2 = (x: Real): Real => exp(x.mul(LN2));
export const exp10 = (x: Real): Real => exp(x.mul(LN10));

export function log(x: Real): Real {
  const power = x.mul(Math.SQRT2).magnitude;
  const near = x.scale(-power);
  return LN2.mul(power).add(smallAtanh(near.sub(1).div(near.add(1))).scale(1));
}

export const log1p = (x: Real): Real => (x.magnitude < -2 ? smallAtanh(x.div(x.add(2))).scale(1) : log(x.add(1)));
export const log2 = (x: Real): Real => log(x).div(LN2);
export const log10 = (x: Real): Real => log(x).div(LN10);

/** A negative `x` needs a whole `y`. */
export const pow = (x: Real, y: Real): Real => withSign(exp(log(x.abs()).mul(y)), y.floor() & 1n ? x.sign : 1);
export const rootn = (x: Real, n: Real): Real => withSign(exp(log(x.abs()).div(n)), x.sign);
export const cbrt = (x: Real): Real => rootn(x, real(3));

/** sin(quarters * pi/2 + rest) */
function sineAt(quarters: bigint, rest: Real): Real {
  const square = rest.mul(rest).neg();
  const value =
    quarters & 1n
      ? factorialSeries(square, (k) => 2 * k * (2 * k - 1))
      : rest.mul(factorialSeries(square, (k) => 2 * k * (2 * k + 1)));
  return quarters & 2n ? value.neg() : value;
}

function shiftedSine(x: Real, shift: bigint): Real {
  if (x.magnitude < -1) return sineAt(shift, x);
  const doubled = x.mantissa << BigInt(x.exponent + PI_BITS + 1);
  const quarters = (doubled + (BigInt(x.sign) * SCALED_PI) / 2n) / SCALED_PI;
  return sineAt(quarters + shift, new Real(doubled - quarters * SCALED_PI, -PI_BITS - 1));
}

function shiftedSinePi(x: Real, shift: bigint): Real {
  const quarters = x.scale(1).round();
  return sineAt(quarters + shift, x.scale(1).sub(quarters).mul(PI).scale(-1));
}

export const sin = (x: Real): Real => shiftedSine(x, 0n);
export const cos = (x: Real): Real => shiftedSine(x, 1n);
export const tan = (x: Real): Real => sin(x).div(cos(x));
export const sinpi = (x: Real): Real => shiftedSinePi(x, 0n);
export const cospi = (x: Real): Real => shiftedSinePi(x, 1n);
export const tanpi = (x: Real): Real => sinpi(x).div(cospi(x));

export function atan(x: Real): Real {
  if (x.magnitude < -2) return x.mul(oddReciprocalSeries(x.mul(x).neg()));
  return atan(x.div(hypot(x, ONE).add(1))).scale(1);
}

export function atan2(y: Real, x: Real): Real {
  if (!x.sign) return PI.scale(-1).mul(y.sign);
  return atan(y.div(x)).add(x.sign < 0 ? withSign(PI, y.sign) : 0);
}

const otherLeg = (x: Real): Real => sqrt(ONE.sub(x).mul(x.add(1)));
export const asin = (x: Real): Real => atan2(x, otherLeg(x));
export const acos = (x: Real): Real => atan2(otherLeg(x), x);
export const asinpi = (x: Real): Real => asin(x).div(PI);
export const acospi = (x: Real): Real => acos(x).div(PI);
export const atanpi = (x: Real): Real => atan(x).div(PI);
export const atan2pi = (y: Real, x: Real): Real => atan2(y, x).div(PI);

export const sinh = (x: Real): Real => expm1(x).sub(expm1(x.neg())).scale(-1);
export const cosh = (x: Real): Real => exp(x).add(exp(x.neg())).scale(-1);
export const tanh = (x: Real): Real => sinh(x).div(cosh(x));
export const asinh = (x: Real): Real => withSign(log1p(x.abs().add(x.mul(x).div(hypot(x, ONE).add(1)))), x.sign);
export const acosh = (x: Real): Real => asinh(sqrt(x.sub(1).mul(x.add(1))));
export const atanh = (x: Real): Real => log1p(x).sub(log1p(x.neg())).scale(-1);

const ERF_SERIES_END = 7;
const gaussian = (x: Real): Real => exp(x.mul(x).neg()).div(ROOT_PI);

export function erf(x: Real): Real {
  if (!x.abs().lessThan(ERF_SERIES_END)) return withSign(ONE.sub(erfc(x.abs())), x.sign);
  return factorialSeries(x.mul(x).scale(1), oddNumber).mul(x).mul(gaussian(x)).scale(1);
}

export function erfc(x: Real): Real {
  if (x.lessThan(ERF_SERIES_END)) return ONE.sub(erf(x));
  // Laplace's continued fraction.
  let tail = x;
  for (let k = 8 + Math.ceil(700 / x.toNumber()); k > 0; k--) tail = x.add(real(k / 2).div(tail));
  return gaussian(x).div(tail);
}

/** B(2k) / (2k (2k - 1)) for k from 1, by the recurrence of B(n) / n!. */
function stirlingCoefficients(count: number): Real[] {
  const factorials = [1n];
  for (let n = 1; n <= 2 * count + 1; n++) factorials.push(factorials[n - 1] * BigInt(n));
  const scaled = [ONE];
  for (let n = 1; n <= 2 * count; n++) {
    scaled.push(scaled.reduce((sum, value, k) => sum.sub(value.div(factorials[n + 1 - k])), real(0)));
  }
  return Array.from({ length: count }, (_, k) => scaled[2 * k + 2].mul(factorials[2 * k]));
}

const STIRLING = stirlingCoefficients(30);
const STIRLING_START = 40;
export const LOG_ROOT_TWO_PI = log(PI.scale(1)).scale(-1);

/** The value of a polynomial whose constant term is first. */
export const polynomial = (coefficients: readonly Real[], x: Real): Real =>
  coefficients.reduceRight((sum, coefficient) => sum.mul(x).add(coefficient), real(0));

/** log |gamma(x)|. Beside its zeros the error is absolute. */
export function lgamma(x: Real): Real {
  if (x.sign < 0) return log(PI.div(sinpi(x).abs())).sub(lgamma(ONE.sub(x)));
  if (!x.sub(1).sign || !x.sub(2).sign) return real(0);
  let product = ONE;
  let z = x;
  for (; z.lessThan(STIRLING_START); z = z.add(1)) product = product.mul(z);
  const correction = polynomial(STIRLING, ONE.div(z.mul(z))).div(z);
  return z.sub(0.5).mul(log(z)).sub(z).add(LOG_ROOT_TWO_PI).add(correction).sub(log(product));
}

export const tgamma = (x: Real): Real => withSign(exp(lgamma(x)), x.sign < 0 ? sinpi(x).sign : 1);
