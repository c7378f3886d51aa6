// Gives numbers their types, and strings their storage.

import { entry } from "../../maps.js";
import { constantOf } from "../check/constants.js";
import { bytesOf, integerOf, realOf } from "../literal-values.js";
import { reject } from "../rejection.js";
import type { Token } from "../token.js";
import type { CObject, Constant } from "../tree.js";
import { CHAR, DOUBLE, FLOAT, holds, INT, isSignedInteger, LONG, numeric, sizeOf, UINT, ULONG } from "../types.js";
import type { Unit } from "../unit.js";

export function numberLiteral(unit: Unit, at: Token): Constant {
  if (/^(0|[1-9]\d{0,8})$/.test(at.text)) return { kind: "constant", type: INT, at, values: [Number(at.text)] };
  const integer = integerOf(at);
  if (!integer) return realLiteral(unit, at);
  const { value, suffix } = integer;
  const unsigned = suffix.includes("u");
  const type = [INT, UINT, LONG].find((candidate) => {
    const signFits = isSignedInteger(candidate) ? !unsigned : unsigned || at.text[0] === "0";
    return signFits && (sizeOf(candidate) === 8 || !suffix.includes("l")) && holds(candidate, value);
  });
  return constantOf(type ?? ULONG, value, at);
}

function realLiteral(unit: Unit, at: Token): Constant {
  const { literals } = unit.dialect;
  const text = at.text.replace(/[fhl]$/i, "");
  const suffix = at.text.slice(text.length).toLowerCase();
  let type = suffix === "f" || literals === "float" ? FLOAT : DOUBLE;
  if (suffix === "h") type = numeric("half");
  const value = realOf(text, type);
  if (value === undefined) {
    const remedy = suffix === "f" && /^\d+$/.test(text) ? `; did you mean '${text}.0f'?` : "";
    reject(at, `invalid numeric constant '${at.text}'${remedy}`);
  }
  const constant = constantOf(type, value, at);
  if (!Number.isFinite(constant.values[0])) {
    unit.reporter.warning(at, `magnitude of floating-point constant too large for type '${type.name}'`);
  }
  return type === DOUBLE && literals === "weak" ? { ...constant, weak: true } : constant;
}

/** Reads adjacent string literals. Gives their bytes with no final zero. */
export function stringBytes(unit: Unit): number[] {
  const bytes: number[] = [];
  while (unit.token.kind === "string") for (const byte of bytesOf(unit.next(), unit.reporter)) bytes.push(byte);
  return bytes;
}

/** The `__constant` array that holds a string. Equal strings share one. */
export function stringObject(unit: Unit, text: ArrayLike<number>, at: Token): CObject {
  const bytes = new Uint8Array(text.length + 1);
  bytes.set(text);
  return entry(unit.strings, bytes.join(), () => ({
    kind: "object",
    name: "",
    at,
    type: { kind: "array", element: CHAR, length: bytes.length },
    space: "constant",
    storage: { name: "text", space: "constant", size: bytes.length, align: 1, bytes },
    uses: 0,
    reads: 0,
  }));
}
