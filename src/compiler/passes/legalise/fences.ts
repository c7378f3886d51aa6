// Keeps drivers from simplifying float arithmetic in ways that IEEE 754 does not allow.

import type { Builder } from "../../ir/builder.js";
import { isCompare } from "../../ir/fold.js";
import type { Func, Instr, Local, Value } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { U32, withKind } from "../../ir/types.js";
import { contains, isConstant, sameValue, walk } from "../../ir/walk.js";
import { addTo } from "../../maps.js";

const SEARCH_DEPTH = 4;
const PLUS = 1;
const MINUS = 2;

/** The terms of a sum, with the signs that each occurs with. All constants count as one term of both signs. */
type Terms = Map<Value | Local | "constant", number>;

const isSum = ({ op }: Value): boolean => op === "add" || op === "sub";

/** Fences what drivers are known to rewrite, above all sums in which terms could cancel, as in `(a + b) - a`. */
export function fenceHazards(func: Func): Func {
  const assignments = new Map<Local, Value[]>();
  walk(func.body, (instr) => {
    if (instr.op === "set" && instr.local.type.kind === "f32") addTo(assignments, instr.local, instr.args[0]);
  });

  function termsOf(value: Value, sign: number, depth = 0, terms: Terms = new Map(), direct = true): Terms {
    if (isConstant(value)) return direct ? terms.set("constant", PLUS | MINUS) : terms;
    const key = value.op === "get" ? value.local : value;
    terms.set(key, (terms.get(key) ?? 0) | sign);
    if (depth === SEARCH_DEPTH) return terms;
    const flipped = PLUS + MINUS - sign;
    if (isSum(value) || value.op === "neg") {
      for (const [index, arg] of value.args.entries()) {
        termsOf(arg, value.op === "neg" || (value.op === "sub" && index) ? flipped : sign, depth + 1, terms, direct);
      }
    } else if (value.op === "get") {
      for (const assigned of assignments.get(value.local)?.slice(0, 4) ?? [])
        termsOf(assigned, sign, depth + 1, terms, false);
    } else if (value.op === "call" || value.op === "extract" || value.op === "construct" || value.op === "select") {
      for (const arg of value.args.slice(0, 4))
        if (arg.type.kind === "f32") termsOf(arg, sign, depth + 1, terms, false);
    }
    return terms;
  }

  function cancels(left: Value, right: Value, rightSign: number): boolean {
    const terms = termsOf(left, PLUS);
    for (const [term, signs] of termsOf(right, rightSign)) {
      const other = terms.get(term);
      if (other && (other | signs) === (PLUS | MINUS)) return true;
    }
    return false;
  }

  /** The operands to fence. A callee may subtract any argument from any other. */
  function hazards(instr: Instr): Value[] {
    const floats = instr.args.filter((arg) => arg.type.kind === "f32");
    if (instr.op === "call" && !instr.callee.library) {
      return floats.filter((arg) => isSum(arg) && floats.some((other) => other !== arg && cancels(arg, other, MINUS)));
    }
    if (!isSum(instr) || floats.length < 2 || !cancels(floats[0], floats[1], instr.op === "sub" ? MINUS : PLUS))
      return [];
    const sums = floats.filter((arg) => isSum(arg) || arg.op === "neg");
    return sums.length ? sums : floats;
  }

  return rewrite(func, (b, instr, args) => {
    if (instr.op === "select" && looksLikeMinimum(instr)) {
      const [test, whenTrue, whenFalse] = args;
      const hidden = test.args.find(isConstant) ?? test.args[0];
      const operands = test.args.map((arg) => (arg === hidden ? fence(b, arg) : arg));
      return b.select(b.emit({ ...test, args: operands }), whenTrue, whenFalse);
    }
    const fenced = isSum(instr) || instr.op === "call" ? hazards(instr) : [];
    // `x * 0` is NaN for an infinite x, which drivers forget.
    if (instr.op === "mul" && instr.type.kind === "f32") fenced.push(...instr.args.filter(hasZeroLane));
    if (!fenced.length) return undefined;
    // Of two equal operands only the first is fenced, or they would be equal still.
    const isFenced = (index: number): boolean =>
      fenced.includes(instr.args[index]) && instr.args.indexOf(instr.args[index]) === index;
    const operands = args.map((arg, index) => (isFenced(index) ? fence(b, arg) : arg));
    return b.copy(instr, operands);
  });
}

const fence = (b: Builder, value: Value): Value => b.emit({ op: "fence", type: value.type, args: [value] });

/** Drivers turn `x > c ? c : x` into `min`, which loses a NaN. That is harmless only if NaN chooses a constant. */
function looksLikeMinimum({ type, args: [test, whenTrue, whenFalse] }: Instr): boolean {
  if (type.kind !== "f32" || !isCompare(test) || test.op === "eq" || test.op === "ne" || isConstant(whenFalse))
    return false;
  const isOperand = (arm: Value): boolean =>
    test.args.some((arg) => sameValue(arg, arm) || (isConstant(arg) && isConstant(arm)));
  return isOperand(whenTrue) && isOperand(whenFalse);
}

const hasZeroLane = (value: Value): boolean =>
  value.op === "const" ? value.value === 0 : value.op === "construct" && value.args.some(hasZeroLane);

const isSelfTest = (instr: Instr): boolean =>
  (instr.op === "eq" || instr.op === "ne") && instr.args[0] === instr.args[1] && instr.args[0].type.kind === "f32";

/** Makes a fence an XOR with a zero from the host, and tests `x != x` on the bits. */
export function lowerFences(func: Func): Func {
  if (!contains(func.body, (instr) => instr.op === "fence" || isSelfTest(instr))) return func;
  const zero = { kind: "zero" } as const;
  const bitsOf = (b: Builder, value: Value): Value => b.bitcast(value, withKind(value.type, U32.kind));
  return rewrite(func, (b, instr, [value]) => {
    if (isSelfTest(instr)) {
      return b.compare(instr.op === "ne" ? "gt" : "le", b.binary("and", bitsOf(b, value), 0x7fffffff), 0x7f800000);
    }
    if (instr.op !== "fence") return undefined;
    return b.bitcast(
      b.binary("xor", bitsOf(b, value), b.splat(b.paramWord(zero, "zero"), value.type.lanes)),
      value.type,
    );
  });
}
