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

/** Reads adjacent string literals. */
export function strings(unit: Unit): Token[] {
  const tokens: Token[] = [];
  while (unit.token.kind === "string") tokens.push(unit.next());
  return tokens;
}

/** The `__constant` array that holds adjacent strings. Those that are written alike share one. */
export function stringObject(unit: Unit, tokens: readonly Token[]): CObject {
  return entry(unit.strings, tokens.map(({ text }) => text).join(), () => {
    const bytes = bytesOf(tokens, unit.reporter);
    const type = { kind: "array", element: CHAR, length: bytes.length } as const;
    const storage = { name: "text", space: "constant", size: bytes.length, align: 1, bytes } as const;
    return { kind: "object", name: "", at: tokens[0], type, space: "constant", storage, uses: 0, reads: 0 };
  });
}
