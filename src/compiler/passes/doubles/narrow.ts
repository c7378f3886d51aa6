// Does without `double` where floats were widened only by C's conversions, as in `x * 0.5` or `x < 0.1`, and the result
// is provably the same.

import { isNan } from "../../builtins/relational.js";
import type { Builder } from "../../ir/builder.js";
import { isCompare } from "../../ir/fold.js";
import type { CompareOp, Func, Instr, Value } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { foldBitcast } from "../../ir/scalars.js";
import { F32, I32, withKind } from "../../ir/types.js";
import { constantOf, contains } from "../../ir/walk.js";
import { exactReciprocal } from "../legalise/soft-floats.js";
import type { Linker } from "../specialise/link.js";

const isWidened = ({ op, type, args }: Value): boolean =>
  op === "convert" && type.kind === "f64" && args[0].type.kind === "f32";

const isNormalFloat = (value: number): boolean =>
  Math.fround(value) === value && Number.isFinite(value) && Math.abs(value) >= 2 ** -126;

export function narrowDoubles(func: Func, linker: Linker): Func | undefined {
  if (func.library || !contains(func.body, isWidened)) return undefined;
  const { target, options } = linker.settings;
  // A narrowed operation keeps the wide one behind a branch, which pays only where that is dear to run and not to build.
  const narrowsArithmetic = target.tuning.quickDoublePaths && options.doubles === "exact";
  let changed = false;
  const narrowed = rewrite(func, (b, instr, args) => {
    let value: Value | undefined;
    if (isCompare(instr)) value = compareFloats(b, instr.op, args);
    else if (narrowsArithmetic && instr.op === "convert" && instr.type.kind === "f32")
      value = roundOnce(b, args[0], linker);
    changed ||= value !== undefined;
    return value;
  });
  return changed ? narrowed : undefined;
}

/** A double has over twice a float's digits, so rounding a sum or a product through it changes nothing. */
function roundOnce(b: Builder, wide: Instr, linker: Linker): Value | undefined {
  if (wide.type.kind !== "f64" || !["add", "sub", "mul", "div"].includes(wide.op)) return undefined;
  const type = withKind(wide.type, "f32");
  const floatOf = (value: Value, number = Number(constantOf(value))): Value | undefined => {
    if (isNormalFloat(number)) return b.constant(type, number);
    return isWidened(value) ? value.args[0] : undefined;
  };
  const [first, second] = wide.args;
  const reciprocal = wide.op === "div" ? exactReciprocal(second) : undefined;
  if (wide.op === "div" && !reciprocal) return undefined;
  const [left, right] = [floatOf(first), floatOf(second, reciprocal)];
  if (!left || !right) return undefined;
  const name = `__narrowed_${reciprocal ? "mul" : wide.op}`;
  return b.construct(b.lanes(left).map((each, lane) => linker.callLibrary(b, name, [each, b.extract(right, lane)])));
}

/** Integers that order as the floats do, subnormal ones included. A constant may lie between two. */
function ranksOf(b: Builder, value: Value): { below: Value; above: Value } {
  const type = withKind(value.type, "i32");
  if (isWidened(value)) {
    const bits = b.bitcast(value.args[0], type);
    const size = b.binary("and", bits, 0x7fffffff);
    const rank = b.select(b.compare("lt", bits, 0), b.unary("neg", size), size);
    return { below: rank, above: rank };
  }
  const number = Number(constantOf(value));
  const nearest = Math.fround(number);
  const rank = Math.sign(number) * Number(foldBitcast(F32, I32, Math.abs(nearest)));
  const [below, above] = [rank - Number(nearest > number), rank + Number(nearest < number)];
  return { below: b.constant(type, below), above: b.constant(type, above) };
}

function compareFloats(b: Builder, op: CompareOp, operands: readonly Value[]): Value | undefined {
  const widened = operands.filter(isWidened);
  const isUsable = (value: Value): boolean => isWidened(value) || !Number.isNaN(Number(constantOf(value)));
  if (!widened.length || !operands.every(isUsable)) return undefined;
  const [x, y] = operands.map((operand) => ranksOf(b, operand));
  const [low, high] = op === "gt" || op === "ge" ? [y, x] : [x, y];
  let holds =
    op === "lt" || op === "gt" ? b.compare("lt", low.below, high.above) : b.compare("le", low.above, high.below);
  if (op === "eq" || op === "ne") holds = b.binary("and", holds, b.compare("le", high.above, low.below));
  for (const { args } of widened) holds = b.binary("and", holds, b.not(isNan(b, args[0])));
  return op === "ne" ? b.not(holds) : holds;
}
