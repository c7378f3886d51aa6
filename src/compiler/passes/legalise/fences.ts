// Makes a fence an XOR with a zero that only the host knows, hides tiny constants the same way, and tests `x != x`
// on the bits.

import type { Builder } from "../../ir/builder.js";
import type { Func, Instr, Value } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { F32, unsignedOf } from "../../ir/types.js";
import { contains } from "../../ir/walk.js";

const MAGNITUDE_BITS = 0x7fffffff;
const INFINITY_BITS = 0x7f800000;
/** One object, so that all reads of it count as equal. */
const HOST_ZERO = { kind: "zero" } as const;

const isSelfTest = ({ op, args }: Instr): boolean =>
  (op === "eq" || op === "ne") && args[0] === args[1] && args[0].type.kind === "f32";
const bitsOf = (b: Builder, value: Value): Value => b.bitcast(value, unsignedOf(value.type));

/** NVIDIA's compiler takes a constant `-0` or denormal for `0`, however it is written. */
const looksLikeZero = (value: Value): boolean =>
  value.op === "const" && value.type === F32 && !Object.is(value.value, 0) && Math.abs(Number(value.value)) < 2 ** -126;

export const hostZero = (b: Builder): Value => b.paramWord(HOST_ZERO, "zero");

function hidden(b: Builder, value: Value): Value {
  const zero = b.splat(hostZero(b), value.type.lanes);
  return b.bitcast(b.binary("xor", bitsOf(b, value), zero), value.type);
}

export function lowerFences(func: Func): Func {
  const concerns = (instr: Instr): boolean =>
    instr.op === "fence" || isSelfTest(instr) || instr.args.some(looksLikeZero);
  if (!contains(func.body, concerns)) return func;
  return rewrite(func, (b, instr, args) => {
    if (!concerns(instr)) return undefined;
    if (instr.op === "fence") return hidden(b, args[0]);
    if (isSelfTest(instr)) {
      const magnitude = b.binary("and", bitsOf(b, args[0]), MAGNITUDE_BITS);
      return b.compare(instr.op === "ne" ? "gt" : "le", magnitude, INFINITY_BITS);
    }
    const operands = args.map((arg) => (looksLikeZero(arg) ? hidden(b, arg) : arg));
    return b.copy(instr, operands) ?? null;
  });
}
