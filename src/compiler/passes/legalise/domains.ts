// Makes a root or a logarithm of a negative number NaN. WGSL leaves that open, and Safari clamps the operand.

import type { Func, Instr } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { unsignedOf } from "../../ir/types.js";
import { contains } from "../../ir/walk.js";

const SIGN = 0x80000000;
const INFINITY = 0x7f800000;
/** The bits of each function's result for a zero, apart from that zero's own sign. */
const AT_ZERO: Record<string, number> = { sqrt: 0, inverseSqrt: INFINITY, log: SIGN + INFINITY, log2: SIGN + INFINITY };

const hasDomain = (instr: Instr): boolean => instr.op === "intrinsic" && instr.fn in AT_ZERO;

export function guardDomains(func: Func): Func {
  if (!contains(func.body, hasDomain)) return func;
  return rewrite(func, (b, instr, [x]) => {
    if (instr.op !== "intrinsic" || !hasDomain(instr)) return undefined;
    const { type, fn } = instr;
    const sign = b.binary("and", b.bitcast(x, unsignedOf(type)), SIGN);
    const atZero = b.bitcast(b.binary("or", sign, AT_ZERO[fn]), type);
    const outside = b.select(b.compare("eq", x, 0), atZero, Number.NaN);
    return b.select(b.compare("gt", x, 0), b.intrinsic(fn, [x]), outside);
  });
}
