// The polynomials of the less common `float` functions.

import { ONE, odd, polynomial, reciprocal, square } from "../float-polynomials.js";
import * as math from "../functions.js";
import { type Real, real } from "../real.js";

function scaledErfc(t: Real): Real {
  const x = t.add(1).scale(1).div(ONE.sub(t));
  return math
    .erfc(x)
    .mul(math.exp(square(x)))
    .mul(x.scale(1).add(1));
}

function stirlingRest(t: Real): Real {
  const x = math.rsqrt(t);
  return math
    .lgamma(x)
    .sub(x.sub(0.5).mul(math.log(x)))
    .add(x)
    .sub(math.LOG_ROOT_TWO_PI)
    .mul(x);
}

export const definitions = [
  odd("asin", math.asin, 0.57, 6),
  odd("atan", math.atan, 1, 8),
  odd("sinh", math.sinh, 1, 3),
  odd("tanh", math.tanh, 1, 7),
  odd("erf", math.erf, 1, 6, real(2).div(math.sqrt(math.PI))),
  polynomial("erf_tail", "log2(erfc(2 + t)) for t from -1 to 2", {
    target: (t) => math.log2(math.erfc(t.add(2))),
    weight: (t) => math.erfc(t.add(2)),
    from: -1,
    to: 2,
    terms: 7,
  }),
  polynomial("erfc", "erfc(x) e^(x^2) (1 + 2x), in t = (x - 2) / (x + 2) for x from 0.5 to 10", {
    target: scaledErfc,
    from: -0.6,
    to: 0.67,
    terms: 9,
  }),
  polynomial("stirling", "x times what Stirling's formula lacks of lgamma(x), in t = 1 / x^2 for x from 3.5", {
    target: stirlingRest,
    from: 0,
    to: 1 / 3.5 ** 2,
    terms: 3,
  }),
  polynomial("gamma", "(1 / gamma(1 + t) - 1) / t for |t| < 0.5", {
    target: (t) =>
      reciprocal(math.tgamma(t.add(1)))
        .sub(1)
        .div(t),
    from: -0.5,
    to: 0.5,
    terms: 9,
  }),
];
