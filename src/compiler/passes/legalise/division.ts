// GPUs divide by multiplying with a reciprocal, which is flushed to zero for a divisor above 2^126.
// OpenCL wants the quotient there too, so such operands are scaled down first.

import { LARGEST_DIVISOR } from "../../analysis/extremes.js";
import type { Func, Instr, Value } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { isFloat } from "../../ir/types.js";
import { constantOf, contains } from "../../ir/walk.js";

function isAtMost(value: Value, limit: number): boolean {
  if (value.op === "construct") return value.args.every((lane) => isAtMost(lane, limit));
  if (value.op === "convert") return !isFloat(value.args[0].type) && limit >= 2 ** 64;
  if (value.op === "intrinsic") return value.fn === "sqrt" && limit >= 2 ** 64;
  return Math.abs(Number(constantOf(value))) <= limit;
}

/** A dividend of at most 1 would give a denormal, which may be flushed anyway. */
const mayUnderflow = ({ op, type, args }: Instr): boolean =>
  op === "div" && type.kind === "f32" && !isAtMost(args[0], 1) && !isAtMost(args[1], LARGEST_DIVISOR);

export function widenDivisions(func: Func): Func {
  if (!contains(func.body, mayUnderflow)) return func;
  return rewrite(func, (b, instr, [dividend, divisor]) => {
    if (!mayUnderflow(instr)) return undefined;
    const isHuge = b.compare("gt", b.intrinsic("abs", [divisor]), LARGEST_DIVISOR);
    const scaled = (value: Value): Value => b.select(isHuge, b.binary("mul", value, 0.25), value);
    return b.binary("div", scaled(dividend), scaled(divisor));
  });
}
