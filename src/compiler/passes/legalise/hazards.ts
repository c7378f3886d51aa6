// Fences the float arithmetic that drivers are known to simplify in ways that IEEE 754 does not allow.

import { mayFoldToExtreme } from "../../analysis/extremes.js";
import type { Builder } from "../../ir/builder.js";
import { isCompare } from "../../ir/fold.js";
import type { Func, Instr, Local, Value } from "../../ir/nodes.js";
import { rewrite } from "../../ir/rewrite.js";
import { contains, isConstant, sameValue, walk } from "../../ir/walk.js";
import { addTo } from "../../maps.js";

/** How far back, and how widely, a sum's terms are followed. */
const SEARCH_DEPTH = 4;
const SEARCH_WIDTH = 4;
const PLUS = 1;
const MINUS = 2;
const BOTH = PLUS | MINUS;
/** Values that pass a float on, as far as a driver can tell. */
const CARRIERS = new Set<Instr["op"]>(["call", "extract", "construct", "select"]);
const PRODUCT_INTRINSICS = new Set(["fma", "dot", "cross"]);

/** The terms of a sum, with the signs that each occurs with. All constants count as one term of both signs. */
type Terms = Map<Value | Local | "constant", number>;
type Assignments = ReadonlyMap<Local, Value[]>;

const isSum = ({ op }: Value): boolean => op === "add" || op === "sub";
const isSingle = ({ type }: Value): boolean => type.kind === "f32";

export function fenceHazards(func: Func): Func {
  if (!contains(func.body, (instr) => instr.args.some(isSingle))) return func;
  const assignments = new Map<Local, Value[]>();
  walk(func.body, (instr) => {
    if (instr.op === "set" && isSingle(instr.args[0])) addTo(assignments, instr.local, instr.args[0]);
  });
  return rewrite(func, (b, instr, args) => {
    if (instr.op === "select" && looksLikeMinimum(instr)) return fenceMinimum(b, args);
    const cancelling = isSum(instr) || instr.op === "call" ? cancellingOperands(instr, assignments) : [];
    const multiplies = mayMultiply(instr);
    if (!cancelling.length && !multiplies) return undefined;
    // Of two equal operands only the first is fenced, or they would be equal still.
    const fenced = cancelling.map((operand) => instr.args.indexOf(operand));
    const operands = args.map((arg, index) => {
      if (fenced.includes(index)) return b.fence(arg);
      return multiplies ? fenceExtremes(b, arg) : arg;
    });
    return operands.some((operand, index) => operand !== args[index]) ? b.copy(instr, operands) : undefined;
  });
}

/** The operands whose terms could cancel, as in `(a + b) - a`. A callee may subtract any argument from any other. */
function cancellingOperands(instr: Instr, assignments: Assignments): Value[] {
  const floats = instr.args.filter(isSingle);
  const cancels = (left: Value, right: Value, rightSign: number): boolean => {
    const terms = termsOf(left, PLUS, assignments);
    return [...termsOf(right, rightSign, assignments)].some(([term, signs]) => {
      const others = terms.get(term);
      return others !== undefined && (others | signs) === BOTH;
    });
  };
  if (instr.op === "call") {
    const cancelsAnother = (sum: Value): boolean => floats.some((other) => other !== sum && cancels(sum, other, MINUS));
    return instr.callee.library ? [] : floats.filter(isSum).filter(cancelsAnother);
  }
  if (!floats.length || !cancels(floats[0], floats[1], instr.op === "sub" ? MINUS : PLUS)) return [];
  const sums = floats.filter((arg) => isSum(arg) || arg.op === "neg");
  return sums.length ? sums : floats;
}

function termsOf(sum: Value, firstSign: number, assignments: Assignments): Terms {
  const terms: Terms = new Map();
  function add(value: Value, sign: number, depth: number, isDirect: boolean): void {
    if (isConstant(value)) {
      if (isDirect) terms.set("constant", BOTH);
      return;
    }
    const key = value.op === "get" ? value.local : value;
    terms.set(key, (terms.get(key) ?? 0) | sign);
    if (depth === SEARCH_DEPTH) return;
    const [left, right] = value.args;
    if (isSum(value) || value.op === "neg") add(left, value.op === "neg" ? BOTH - sign : sign, depth + 1, isDirect);
    if (isSum(value)) add(right, value.op === "sub" ? BOTH - sign : sign, depth + 1, isDirect);
    const sources = value.op === "get" ? assignments.get(value.local) : CARRIERS.has(value.op) ? value.args : undefined;
    for (const source of sources?.slice(0, SEARCH_WIDTH).filter(isSingle) ?? []) add(source, sign, depth + 1, false);
  }
  add(sum, firstSign, 0, true);
  return terms;
}

/** Drivers turn `x > c ? c : x` into `min`, which loses a NaN. That is harmless only if NaN chooses a constant. */
function looksLikeMinimum({ args: [test, whenTrue, whenFalse] }: Instr): boolean {
  const isOrdering = isCompare(test) && test.op !== "eq" && test.op !== "ne";
  const isOperand = (arm: Value): boolean =>
    test.args.some((arg) => sameValue(arg, arm) || (isConstant(arg) && isConstant(arm)));
  return isSingle(whenTrue) && isOrdering && !isConstant(whenFalse) && isOperand(whenTrue) && isOperand(whenFalse);
}

function fenceMinimum(b: Builder, [test, whenTrue, whenFalse]: readonly Value[]): Value {
  const hidden = test.args.find(isConstant) ?? test.args[0];
  const operands = test.args.map((arg) => (arg === hidden ? b.fence(arg) : arg));
  return b.select(b.emit({ ...test, args: operands }), whenTrue, whenFalse);
}

function mayMultiply(instr: Instr): boolean {
  if (instr.op === "call") return !instr.callee.library && instr.args.filter(isSingle).length > 1;
  return instr.op === "mul" || instr.op === "div" || (instr.op === "intrinsic" && PRODUCT_INTRINSICS.has(instr.fn));
}

export function fenceExtremes(b: Builder, value: Value): Value {
  if (value.type.kind !== "f32" || !mayFoldToExtreme(value)) return value;
  return value.op === "construct" ? b.construct(value.args.map((lane) => fenceExtremes(b, lane))) : b.fence(value);
}
