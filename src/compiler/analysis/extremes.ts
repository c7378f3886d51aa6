// Guesses which floats a driver could prove to be zero or infinite, once it has inlined every call and settled
// what conditions it can. It then folds `0 * x` and `x / INFINITY` to zero, though some `x` make them NaN.

import type { Func, Value } from "../ir/nodes.js";
import { contains } from "../ir/walk.js";
import { entry } from "../maps.js";

/** A search that gets this deep gives up, and says that a driver could. */
const SEARCH_DEPTH = 200;
/** From here up, a reciprocal may be flushed to zero. */
export const LARGEST_DIVISOR = 2 ** 126;

const answers = new WeakMap<Value, boolean>();
const returnsExtreme = new WeakMap<Func, boolean>();

export function mayFoldToExtreme(value: Value, depth = SEARCH_DEPTH): boolean {
  if (value.op === "const") return Number(value.value) === 0 || Math.abs(Number(value.value)) >= LARGEST_DIVISOR;
  return !depth || entry(answers, value, () => search(value, depth));
}

function search(value: Value, depth: number): boolean {
  const anyOf = (values: readonly Value[]): boolean => values.some((each) => mayFoldToExtreme(each, depth - 1));
  switch (value.op) {
    case "select":
      return anyOf(value.args.slice(1));
    case "extract":
      return anyOf(value.args.slice(0, 1));
    case "bitcast":
    case "construct":
      return anyOf(value.args);
    case "call":
    case "intrinsic": {
      if (value.args.every((arg) => arg.op === "const")) return true;
      if (value.op === "intrinsic") return false;
      return anyOf(value.args.filter(({ type }) => type.kind === "f32")) || mayReturnExtreme(value.callee);
    }
    default:
      return false;
  }
}

/** The library's special cases hang on tests that a driver can only settle for constant arguments. */
const mayReturnExtreme = (func: Func): boolean =>
  !func.library &&
  entry(returnsExtreme, func, () =>
    contains(func.body, ({ op, args }) => op === "return" && mayFoldToExtreme(args[0])),
  );
