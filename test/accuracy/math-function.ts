// How the sweep describes a math function.

import type { Real } from "../../scripts/coefficients/real.js";
import type { Format } from "./formats.js";

/** An argument that the function does not take is 1. */
export type Arguments = readonly [x: number, y: number, z: number];

/** A value that the specification prescribes to the bit, its sign included. */
interface Prescribed {
  readonly exactly: number;
}

export interface MathFunction {
  readonly name: string;
  /** OpenCL C that uses the arguments `x`, `y` or the `int n`, and `z`. It may also set `w` or the `int k`. */
  readonly call: string;
  readonly options?: string;
  /** In ulps, where 0 means correctly rounded. A format that is left out lacks the function. */
  readonly limits: Partial<Record<Format["name"], number>>;
  /** Where `x` is worth sampling evenly. */
  readonly range?: readonly [number, number];
  /** Turns random arguments into hard ones. `amount` is uniform in [-1, 1). */
  harden?(args: Arguments, amount: number, format: Format): Arguments;
  /** The true value, as a number only where that has bits to spare or is exact. */
  reference(args: Arguments, format: Format): number | Real | Prescribed;
  /** The exact value of `w` or `k`, where one is specified. */
  second?(args: Arguments, format: Format): number | undefined;
  /** The error is counted in ulps of a value no smaller than this. */
  leastScale?(args: Arguments): number;
}

export const takes = (entry: MathFunction, variable: string): boolean => entry.call.split(/\W/).includes(variable);

export const limits = (float: number, half: number, double = float): MathFunction["limits"] => ({
  half,
  float,
  double,
});
