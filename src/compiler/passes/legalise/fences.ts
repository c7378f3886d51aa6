// Makes a fence an XOR with a zero that only the host knows, and tests `x != x` on the bits.

import type { Builder } from "../../ir/builder.js";
import type { Func, Instr, Value } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { unsignedOf } from "../../ir/types.js";
import { contains } from "../../ir/walk.js";

const MAGNITUDE_BITS = 0x7fffffff;
const INFINITY_BITS = 0x7f800000;
/** One object, so that all reads of it count as equal. */
const HOST_ZERO = { kind: "zero" } as const;

const isSelfTest = ({ op, args }: Instr): boolean =>
  (op === "eq" || op === "ne") && args[0] === args[1] && args[0].type.kind === "f32";
const bitsOf = (b: Builder, value: Value): Value => b.bitcast(value, unsignedOf(value.type));

export function lowerFences(func: Func): Func {
  if (!contains(func.body, (instr) => instr.op === "fence" || isSelfTest(instr))) return func;
  return rewrite(func, (b, instr, [value]) => {
    if (isSelfTest(instr)) {
      const magnitude = b.binary("and", bitsOf(b, value), MAGNITUDE_BITS);
      return b.compare(instr.op === "ne" ? "gt" : "le", magnitude, INFINITY_BITS);
    }
    if (instr.op !== "fence") return undefined;
    const zero = b.splat(b.paramWord(HOST_ZERO, "zero"), value.type.lanes);
    return b.bitcast(b.binary("xor", bitsOf(b, value), zero), value.type);
  });
}
