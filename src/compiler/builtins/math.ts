// The `float` and `double` functions that are a few instructions, the hardware's approximations, and constant results.

import { type Builder, constant } from "../ir/builder.js";
import type { Value } from "../ir/nodes.js";
import { F32 } from "../ir/types.js";
import { type Expander, type Expanders, type Site, uniformConstant, wgsl } from "./site.js";

const direct =
  (fn: string): Expander =>
  ({ b }, ...args) =>
    wgsl(b, fn, ...args);

/** What follows `native_`. Under `-cl-fast-relaxed-math` these also replace the accurate functions. */
const HARDWARE: Expanders = {
  ...Object.fromEntries(["cos", "sin", "tan", "exp", "exp2", "log", "log2", "sqrt"].map((fn) => [fn, direct(fn)])),
  rsqrt: direct("inverseSqrt"),
  exp10: ({ b }, x) => wgsl(b, "exp2", b.binary("mul", x, Math.log2(10))),
  log10: ({ b }, x) => b.binary("mul", wgsl(b, "log2", x), Math.log10(2)),
  powr: direct("pow"),
  recip: ({ b, type }, x) => b.binary("div", b.constant(type, 1), x),
  divide: ({ b, call }, x, y) => b.binary("mul", x, call("native_recip", [y])),
};

export function hardwareForm({ name, type, options }: Site): Expander | undefined {
  if (name.startsWith("native_")) return HARDWARE[name.slice("native_".length)];
  return options.fastMath && type.kind === "f32" ? HARDWARE[name] : undefined;
}

/**
 * The `half_` functions owe ten good bits and all the special values. The hardware's sines and logarithms have no good
 * bit near their zeros, so only its division, roots and, where a probe trusts them, exponentials serve.
 */
export const expandTenBit: Expander = (site, ...args) => {
  const fn = site.name.slice("half_".length);
  if (fn === "divide") return site.b.binary("div", args[0], args[1]);
  const onHardware = /recip|sqrt/.test(fn) || (fn.startsWith("exp") && site.target.capabilities.closeExp2);
  return site.call(onHardware ? `native_${fn}` : fn, args);
};

/** The functions that JavaScript's `Math` has under the same name, within one ulp of a `double`. */
const FOLDED_NAME =
  /^(?:native_)?(a?(?:sin|cos|tan)h?|atan2|exp(?:m1)?|log(?:2|10|1p)?|sqrt|cbrt|pow|floor|ceil|trunc)$/;

export function foldedResult({ name, type }: Site, args: readonly Value[]): Value | undefined {
  const fn = FOLDED_NAME.exec(name)?.[1] as "pow" | undefined;
  const operands = args.map((arg) => (arg.op === "const" ? Number(arg.value) : Number.NaN));
  return fn && operands.every(Number.isFinite) ? constant(type, Math[fn](operands[0], operands[1])) : undefined;
}

const onFloatVectors = (site: Site, fn: string, args: Value[]): Value | undefined =>
  args[0].type.kind === "f32" && args[0].type.lanes > 1 ? site.b.intrinsic(fn, args, site.type) : undefined;

/** Repeated multiplication is off by under one ulp a factor, and `pow` may be off by 16. */
const MOST_FACTORS = 8;

function raised(b: Builder, x: Value, power: number): Value {
  if (power === 1) return x;
  const root = raised(b, x, power >> 1);
  const square = b.binary("mul", root, root);
  return power & 1 ? b.binary("mul", square, x) : square;
}

const smallPower: Expander = ({ b, type, call }, x, y) => {
  const power = Number(uniformConstant(y));
  if (Number.isInteger(power) && power >= 1 && power <= MOST_FACTORS) return raised(b, x, power);
  if (power !== 0.5) return undefined;
  // Unlike a square root, this power is positive at -0 and at minus infinity.
  const infinite = b.compare("eq", x, Number.NEGATIVE_INFINITY);
  return b.select(infinite, b.constant(type, Number.POSITIVE_INFINITY), call("fabs", [call("sqrt", [x])]));
};

/** Where WGSL's own function is all that OpenCL asks of `float`. */
const forFloat =
  (fn: string): Expander =>
  ({ b, type }, x) =>
    type.kind === "f32" ? wgsl(b, fn, x) : undefined;

export const MATH: Expanders = {
  ceil: forFloat("ceil"),
  floor: forFloat("floor"),
  trunc: forFloat("trunc"),
  rint: forFloat("round"),
  rsqrt: forFloat("inverseSqrt"),
  sqrt: (site, x) => (site.options.exactDivideSqrt ? undefined : forFloat("sqrt")(site, x)),
  // An emulated `double` is cheaper to round once than twice.
  mad: ({ b, type, call }, ...args) => (type.kind === "f64" ? call("fma", args) : wgsl(b, "fma", ...args)),
  fma: ({ b, type, target }, ...args) =>
    type.kind === "f32" && target.capabilities.fusedFma ? wgsl(b, "fma", ...args) : undefined,
  pow: smallPower,
  pown: smallPower,
  mix: ({ b, call }, x, y, share) => call("mad", [b.binary("sub", y, x), share, x]),
  step: ({ b, type }, edge, x) => b.select(b.compare("lt", x, edge), b.constant(type, 0), 1),
  degrees: ({ b }, x) => b.binary("mul", x, 180 / Math.PI),
  radians: ({ b }, x) => b.binary("mul", x, Math.PI / 180),

  dot(site, x, y) {
    const { b } = site;
    return (
      onFloatVectors(site, "dot", [x, y]) ?? b.lanes(b.binary("mul", x, y)).reduce((s, t) => b.binary("add", s, t))
    );
  },
  cross: (site, x, y) => (site.type.lanes === 3 ? onFloatVectors(site, "cross", [x, y]) : undefined),
  length({ type, options, call }, p) {
    if (p.type.lanes === 1) return call("fabs", [p]);
    return options.fastMath && type === F32 ? call("fast_length", [p], type) : undefined;
  },
  distance: ({ b, type, call }, p, q) => call("length", [b.binary("sub", p, q)], type),
  fast_length: (site, p) => onFloatVectors(site, "length", [p]) ?? site.call("length", [p], site.type),
  fast_distance: ({ b, type, call }, p, q) => call("fast_length", [b.binary("sub", p, q)], type),
  normalize: ({ type, options, call }, p) =>
    options.fastMath && type.kind === "f32" ? call("fast_normalize", [p]) : undefined,
  fast_normalize: ({ type, call }, p) => (type.kind === "f32" ? undefined : call("normalize", [p])),
};
