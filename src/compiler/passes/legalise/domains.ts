// Makes a root or a logarithm of a negative number NaN. WGSL leaves that open, and Safari clamps the operand.

import type { Func, Instr } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { contains } from "../../ir/walk.js";

const AT_ZERO: Record<string, number> = { sqrt: 0, inverseSqrt: 1 / 0, log: -1 / 0, log2: -1 / 0 };

const hasDomain = (instr: Instr): boolean => instr.op === "intrinsic" && instr.fn in AT_ZERO;

export function guardDomains(func: Func): Func {
  if (!contains(func.body, hasDomain)) return func;
  return rewrite(func, (b, instr, [x]) => {
    if (instr.op !== "intrinsic" || !hasDomain(instr)) return undefined;
    const { type, fn } = instr;
    const atZero = fn === "sqrt" ? x : b.constant(type, AT_ZERO[fn]);
    const outside = b.select(b.compare("eq", x, 0), atZero, Number.NaN);
    return b.select(b.compare("gt", x, 0), b.intrinsic(fn, [x]), outside);
  });
}
