// Warns where a `size_t` of 32 bits is likely to give another result than a desktop driver's of 64: in a hash, and in
// data that the host shares. Ordinary indexing gets no warning, so what counts as a hash is a matter of evidence.

import type { BinaryOp } from "../../ir/nodes.js";
import { quoted } from "../rejection.js";
import type { Token } from "../token.js";
import type { CObject, Expr, Growth } from "../tree.js";
import { type CType, innermost, isInteger, memberSearch, sizeOf } from "../types.js";
import type { Unit } from "../unit.js";
import { objectOf } from "./conversions.js";
import { hasLargeFactor, numberOf } from "./size-type.js";

const REMEDY = "or build with -cleat-address-bits=64";
const SEARCHED_DEPTH = 4;
/** Sizes and strides are small or even. A larger odd factor is there to mix bits. */
const MIXING_FACTOR = 4096;
/** The least that a string hash multiplies its own last value by. */
const FEEDBACK_FACTOR = 31;
/** A shift to the left by this much is no stride, and one to the right is no change of units. */
const LONG_SHIFT = 8;
const LARGE_MODULUS = 2 ** 16;
const NAME_OF_NOISE = /seed|hash|salt|prime|rand|rng|nonce/i;

const withoutConversions = (expr: Expr): Expr => {
  let value = expr;
  while (value.kind === "convert" && !value.growth) value = value.left;
  return value;
};

/** A cast to `uint` says that the value is meant to wrap, and so ends its growth. */
export const growthOf = (expr: Expr): Growth | undefined =>
  expr.growth ?? (expr.kind === "object" ? expr.object.growth : undefined);

const greatest = (...all: (Growth | undefined)[]): Growth | undefined =>
  all.includes("hash") ? "hash" : all.find(Boolean);

function mixesBits(factor: Expr): boolean {
  const value = withoutConversions(factor);
  if (value.kind === "constant") return numberOf(value) > MIXING_FACTOR && numberOf(value) % 2 === 1;
  if (value.kind === "call") return NAME_OF_NOISE.test(value.callee.name);
  return NAME_OF_NOISE.test(value.kind === "member" ? value.member.name : (objectOf(value)?.name ?? ""));
}

function growthBy(op: BinaryOp, left: Expr, right: Expr): Growth | undefined {
  const inherited = greatest(growthOf(left), growthOf(right));
  switch (op) {
    case "mul":
      if (mixesBits(left) || mixesBits(right)) return "hash";
      return left.kind === "constant" || right.kind === "constant" ? inherited : greatest(inherited, "product");
    case "shl":
      return numberOf(right) >= LONG_SHIFT ? greatest(inherited, "product") : growthOf(left);
    case "xor":
      return inherited && "hash";
    case "add":
    case "sub":
    case "or":
      return inherited;
    default:
      return undefined;
  }
}

/** Whether an operation brings the high bits of its left operand down into the result. */
function showsHighBits(op: BinaryOp, growth: Growth | undefined, right: Expr): boolean {
  const by = numberOf(right);
  if (op === "shr") return by < 32 && (growth === "hash" || (!!growth && by >= LONG_SHIFT));
  if (op === "rem" && Number.isInteger(Math.log2(by))) return false;
  return (op === "rem" || op === "div") && (growth === "hash" || (!!growth && by >= LARGE_MODULUS));
}

/** Checks an operation whose result is a `size_t`, and gives that result's growth. */
export function checkGrowth({ reporter }: Unit, op: BinaryOp, left: Expr, right: Expr, at: Token): Growth | undefined {
  if (showsHighBits(op, growthOf(left), right)) {
    const fault = `'size_t' has 32 bits here, so a product before this '${at.text}' may have lost its high bits`;
    reporter.advise(at, `${fault}; cast a factor to 'ulong', ${REMEDY}`);
  }
  return growthBy(op, left, right);
}

/** Whether a value is `object` scaled up, as in `h * 31 + c` and `(h << 5) + h + c`. */
function feedsBack(object: CObject, expr: Expr, depth = SEARCHED_DEPTH): boolean {
  if (expr.kind !== "binary" || !depth) return false;
  const { op, left, right } = expr;
  const isOwn = [left, right].map(withoutConversions).some((side) => side.kind === "held" || objectOf(side) === object);
  const factor = Math.max(numberOf(left), numberOf(right));
  if (isOwn && op === "mul" && factor >= FEEDBACK_FACTOR && factor % 2 === 1) return true;
  if (isOwn && op === "shl" && depth < SEARCHED_DEPTH && 2 ** numberOf(right) >= FEEDBACK_FACTOR) return true;
  return feedsBack(object, left, depth - 1) || feedsBack(object, right, depth - 1);
}

/** Whether a value that has become a `size_t` is a hash that has lost its high bits. */
function isCutHash(value: Expr): boolean {
  if (value.kind !== "convert" || value.growth) return growthOf(value) === "hash";
  const { left } = value;
  return hasLargeFactor(left, SEARCHED_DEPTH) || (isInteger(left.type) && sizeOf(left.type) === 8 && mixesBits(left));
}

/** Checks a value that is passed or returned as a `size_t`. `what` names its destination. */
export function checkPassedSize(unit: Unit, what: string, value: Expr): void {
  if (isCutHash(value)) warnOfOverflow(unit, what, value.at);
}

export function checkStoredSize(unit: Unit, object: CObject, stored: Expr, at: Token): void {
  if (!object.sizeType) return;
  const isHash = isCutHash(stored) || feedsBack(object, stored);
  // The one warning here serves for all later uses of the variable.
  object.growth = isHash ? undefined : greatest(object.growth, growthOf(stored));
  if (isHash) warnOfOverflow(unit, `'${object.name}'`, at);
}

function warnOfOverflow({ reporter }: Unit, what: string, at: Token): void {
  const remedy = `declare it 'ulong' for the result of a 64-bit driver or 'uint' if it is meant to wrap, ${REMEDY}`;
  reporter.advise(at, `'size_t' has 32 bits here, so ${what} can overflow; ${remedy}`);
}

const holdsAddressSized = memberSearch(
  ({ type, addressSized }) => !!addressSized || innermost(type).kind === "pointer",
);

/** Warns if a kernel's parameter, or a pointer that a buffer is cast to, has another layout than on a 64-bit host. */
export function checkSharedLayout(unit: Unit, type: CType, at: Token): void {
  const isBuffer = type.kind === "pointer" && (type.space === "global" || type.space === "constant");
  const shared = isBuffer ? type.target : type;
  if (unit.hasLongAddresses || !((isBuffer && type.addressSized) || holdsAddressSized(shared))) return;
  const what = holdsAddressSized(shared) ? quoted(shared) : "this buffer";
  const fault = `'size_t' and pointers have 32 bits here, so ${what} is laid out otherwise than on a 64-bit host`;
  unit.reporter.advise(at, `${fault}; use 'uint' or 'ulong', ${REMEDY}`);
}
