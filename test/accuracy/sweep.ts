// Measures a math function's worst error on a device.

import { Real } from "../../scripts/coefficients/real.js";
import { EXACT_FUNCTIONS } from "./exact-functions.js";
import { exponentOf, FLOAT, type Format, type Lanes, ulpPower } from "./formats.js";
import { inputsFor, literalCallsFor } from "./inputs.js";
import { kernelFor, kernelWithLiterals } from "./kernels.js";
import { type Arguments, type MathFunction, takes } from "./math-function.js";
import { ROUNDED_FUNCTIONS } from "./rounded-functions.js";

/** Drivers inline every call, and their time grows faster than the shader. */
const CALLS_PER_KERNEL = 12;

const FULL_FUNCTIONS = [...EXACT_FUNCTIONS, ...ROUNDED_FUNCTIONS];

/** A `half_` function has the special values of its namesake, and ten good bits. */
function tenBitForm(namesake: string, call = `half_${namesake}(x)`): MathFunction {
  const entry = FULL_FUNCTIONS.find(({ name }) => name === namesake) as MathFunction;
  return { ...entry, name: call.replace(/\(.*/, ""), call, limits: { float: 8192 } };
}

const TEN_BIT_FUNCTIONS = [
  ..."cos exp exp2 exp10 log log2 log10 rsqrt sin sqrt tan".split(" ").map((name) => tenBitForm(name)),
  tenBitForm("powr", "half_powr(x, y)"),
  tenBitForm("x / y", "half_divide(x, y)"),
  { ...tenBitForm("x / y", "half_recip(x)"), reference: ([x]: Arguments) => 1 / x },
];

export const functionsOf = (format: Format): MathFunction[] =>
  [...FULL_FUNCTIONS, ...TEN_BIT_FUNCTIONS].filter((entry) => format.name in entry.limits);

/** Runs the one kernel in `source`, and overwrites each array with its buffer. */
export type Executor = (
  source: string,
  arrays: readonly (Lanes | Int32Array)[],
  settings: { global: number; options?: string },
) => Promise<unknown>;

export interface Worst {
  /** Infinite for a wrong special value. Where the limit is 0, it is the distance from the rounded true value. */
  readonly ulps: number;
  /** The arguments and the result. */
  readonly where: string;
}

/** The error of a result that is not prescribed. Everything past the format's end counts as that end. */
function distance(format: Format, got: number, want: number | Real, leastScale: number): number {
  const exponent = want instanceof Real ? want.magnitude : exponentOf(want);
  const power = ulpPower(format, Math.max(exponent, exponentOf(leastScale)));
  const end = 2 ** (format.maxExponent + 1 - power);
  const gotUlps = Math.min(Math.max(got / 2 ** power, -end), end);
  if (!(want instanceof Real)) return Math.abs(Math.min(Math.max(want / 2 ** power, -end), end) - gotUlps);
  if (exponent > format.maxExponent) return Math.abs(want.sign * end - gotUlps);
  return Math.abs(want.scale(-power).sub(gotUlps).toNumber());
}

function errorOf(entry: MathFunction, format: Format, args: Arguments, got: number, gotSecond: number): number {
  const limit = entry.limits[format.name] as number;
  const second = entry.second?.(args, format);
  if (second !== undefined && !Object.is(second, gotSecond)) return Infinity;
  const want = entry.reference(args, format);
  if (typeof want === "object" && "exactly" in want) return Object.is(got, want.exactly) ? 0 : Infinity;
  const near = want instanceof Real ? want.toNumber() : want;
  // OpenCL lets `float` results that are subnormal, or may be computed so, become zero.
  if (format === FLOAT && got === 0 && near !== 0 && Math.abs(near) < 2 ** -126 + limit * 2 ** -149) return 0;
  if (Number.isNaN(near) || Number.isNaN(got) || want === 0 || want === Infinity || want === -Infinity) {
    return Object.is(got, near) ? 0 : Infinity;
  }
  if (limit) return distance(format, got, want, entry.leastScale?.(args) ?? 0);
  const nearest = want instanceof Real ? want.roundToBits(format.bits, ulpPower(format, -Infinity)).toNumber() : want;
  return distance(format, got, format.round(nearest), 0);
}

/** OpenCL lets a device read a subnormal `float` as a zero of either sign. */
function readings(format: Format, args: Arguments): Arguments[] {
  const [xs, ys, zs] = args.map((x) => (format === FLOAT && x && Math.abs(x) < 2 ** -126 ? [x, 0, -0] : [x]));
  return xs.flatMap((x) => ys.flatMap((y) => zs.map((z): Arguments => [x, y, z])));
}

const show = (x: number): string => (Object.is(x, -0) ? "-0" : String(x));

/** Runs the rows through the kernel in `source`, each of whose work-items takes `lanes` of them. */
async function measure(
  entry: MathFunction,
  format: Format,
  rows: readonly Arguments[],
  source: string,
  run: Executor,
  lanes = 1,
): Promise<Worst> {
  const columns = [0, 1, 2].map((column) => format.encode(rows.map((args) => args[column])));
  const integers = Int32Array.from(rows, (args) => args[1]);
  await run(source, [...columns, integers], { global: rows.length / lanes, options: entry.options });

  const results = format.decode(columns[0]);
  const seconds = takes(entry, "k") ? integers : format.decode(columns[1]);
  let worst = { ulps: 0, where: "" };
  for (const [index, args] of rows.entries()) {
    const errors = readings(format, args).map((read) => errorOf(entry, format, read, results[index], seconds[index]));
    const ulps = Math.min(...errors);
    if (ulps <= worst.ulps) continue;
    const where = `${entry.name} of ${args.map(show).join(", ")} gave ${show(results[index])}, ${show(seconds[index])}`;
    worst = { ulps: Number.isNaN(ulps) ? Infinity : ulps, where };
  }
  return worst;
}

export const worstOf = (found: readonly Worst[]): Worst =>
  found.reduce((worst, each) => (each.ulps > worst.ulps ? each : worst));

/** Tries the special values and about `count` random arguments, in vectors of `lanes`. */
export function sweep(
  entry: MathFunction,
  format: Format,
  count: number,
  run: Executor,
  { seed = 1, lanes = 1 } = {},
): Promise<Worst> {
  const rows = inputsFor(entry, format, count, seed);
  while (rows.length % lanes) rows.push(rows[0]);
  return measure(entry, format, rows, kernelFor(entry, format, lanes), run, lanes);
}

/** Tries special values as literals, which this compiler and the driver's both fold. */
export async function sweepLiterals(entry: MathFunction, format: Format, run: Executor): Promise<Worst> {
  const calls = literalCallsFor(entry, format);
  const found: Worst[] = [];
  while (calls.length > 0) {
    const batch = calls.splice(0, CALLS_PER_KERNEL);
    const rows = batch.flatMap((call) => call.rows);
    found.push(await measure(entry, format, rows, kernelWithLiterals(entry, format, batch), run));
  }
  return worstOf(found);
}
