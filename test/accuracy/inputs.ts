// Seeded arguments for a math function: every combination of special values, then random ones of several kinds.

import { type Format, nextAfter, ulpPower } from "./formats.js";
import { type Arguments, type MathFunction, takes } from "./math-function.js";

const bothSigns = (sizes: readonly number[]): number[] => sizes.flatMap((size) => [size, -size]);
const SPECIAL_INTEGERS = [0, ...bothSigns([1, 2, 3, 4, 127, 150, 1075, 2 ** 24 + 1, 2 ** 31 - 1]), -(2 ** 31)];

function specialValues(format: Format, arity: number): number[] {
  const leastNormal = 2 ** (1 - format.maxExponent);
  const sizes = [0, nextAfter(format, 0, 1), leastNormal, 1, 3, nextAfter(format, Infinity, 0), Infinity];
  if (arity < 3) sizes.push(leastNormal * 0.75, 0.5, 1.5, 2, 2 ** format.bits - 1, nextAfter(format, 1, 0));
  if (arity < 2) {
    const overflow = (format.maxExponent + 1) * Math.LN2;
    const underflow = (format.maxExponent - 1) * Math.LN2;
    const edges = [overflow, underflow].flatMap((edge) => [edge, edge + Math.LN2, edge / Math.LN2, edge / Math.LN10]);
    const landmarks = [0.25, 0.5, 1, 2, 2.5, Math.PI / 2, 2 ** (format.bits - 2), 2 ** (format.bits - 1), ...edges];
    for (const size of landmarks.map(format.round)) {
      sizes.push(nextAfter(format, size, 0), size, nextAfter(format, size, Infinity));
    }
  }
  return [Number.NaN, ...bothSigns(sizes)];
}

const arityOf = (entry: MathFunction): number =>
  ["x", "y", "n", "z"].filter((variable) => takes(entry, variable)).length;

/** The nearest arguments that the function can be given. */
function narrowed(entry: MathFunction, format: Format, [x, y, z]: Arguments): Arguments {
  const second = takes(entry, "y") ? format.round(y) : 1;
  return [format.round(x), takes(entry, "n") ? y | 0 : second, takes(entry, "z") ? format.round(z) : 1];
}

/** Every combination of special values, of which there are fewer for a greater `arity`. */
function specialRows(entry: MathFunction, format: Format, arity: number): Arguments[] {
  const specials = specialValues(format, arity);
  const [ys, zs] = ["y", "z"].map((variable) => (takes(entry, variable) ? specials : [1]));
  const seconds = takes(entry, "n") ? SPECIAL_INTEGERS : ys;
  return specials.flatMap((x) => seconds.flatMap((y) => zs.map((z) => narrowed(entry, format, [x, y, z]))));
}

/** Marsaglia's xorshift, two steps to a uniform `double` in [0, 1). */
export function generator(seed: number): () => number {
  let state = Math.imul(seed, 0x9e3779b9) | 1;
  const word = (): number => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state >>> 0;
  };
  return () => (word() + (word() >>> 11) / 2 ** 21) / 2 ** 32;
}

export function inputsFor(entry: MathFunction, format: Format, count: number, seed: number): Arguments[] {
  const random = generator(seed);
  const between = (low: number, high: number): number => low + (high - low) * random();
  const sized = (low: number, high: number): number =>
    (random() < 0.5 ? -1 : 1) * between(1, 2) * 2 ** Math.floor(between(low, high));
  const kinds = [
    () => sized(ulpPower(format, -Infinity), format.maxExponent + 1),
    () => sized(-14, 18),
    () => between(...(entry.range ?? [-5, 5])),
    () => Math.round(between(-2, 2) ** 3) / 2 + sized(-format.bits - 2, -1),
    () => Math.round(sized(0, format.bits / 2 + 2)) / 4,
  ];
  const draw = (): number => kinds[Math.floor(random() * kinds.length)]();

  const inputs = specialRows(entry, format, arityOf(entry));
  for (let index = 0; index < count; index++) {
    const args = narrowed(entry, format, [draw(), draw(), draw()]);
    const hardened = index % 3 === 0 ? entry.harden?.(args, between(-1, 1), format) : undefined;
    inputs.push(hardened ? narrowed(entry, format, hardened) : args);
  }
  return inputs;
}

/** One call in a kernel's source. The arguments at `positions` are literals, and so are the same in all its rows. */
export interface LiteralCall {
  readonly positions: readonly number[];
  readonly rows: Arguments[];
}

/** Each argument as a literal beside others that are loaded, and then all of them as literals. */
export function literalCallsFor(entry: MathFunction, format: Format): LiteralCall[] {
  const positions = [0, 1, 2].slice(0, arityOf(entry));
  const rows = specialRows(entry, format, positions.length + 1);
  const singles = positions.flatMap((position) => {
    const values = rows.map((row) => row[position]);
    const distinct = values.filter((value, index) => values.findIndex((other) => Object.is(other, value)) === index);
    return distinct.map((value) => ({
      positions: [position],
      rows: rows.filter((row) => Object.is(row[position], value)),
    }));
  });
  if (positions.length === 1) return singles;
  const sampled = rows.filter((_, index) => index % (positions.length === 2 ? 2 : 31) === 0);
  return [...singles, ...sampled.map((row) => ({ positions, rows: [row] }))];
}
