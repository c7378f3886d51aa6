// Numbers, characters and strings.

import { constantOf } from "../check/constants.js";
import { reject } from "../rejection.js";
import type { Token } from "../token.js";
import type { CObject, Constant } from "../tree.js";
import { CHAR, DOUBLE, FLOAT, INT, isSignedInteger, numeric, sizeOf, UINT } from "../types.js";
import type { Unit } from "../unit.js";

const INTEGER = /^(0[xX][\da-fA-F]+|0[bB][01]+|\d+)([uU](?:ll|LL|[lL])?|(?:ll|LL|[lL])[uU]?)?$/;
const DECIMAL = /^((?:\d+\.\d*|\.\d+)(?:[eE][-+]?\d+)?|\d+[eE][-+]?\d+)([fFhHlL]?)$/;
const HEXADECIMAL = /^0[xX](?=\.?[\da-fA-F])([\da-fA-F]*)\.?([\da-fA-F]*)[pP]([-+]?\d+)([fFhHlL]?)$/;
const INTEGER_TYPES = [INT, UINT, numeric("long"), numeric("ulong")];

export function numberLiteral(unit: Unit, at: Token): Constant {
  const { text } = at;
  if (/^(0|[1-9]\d{0,8})$/.test(text)) return { kind: "constant", type: INT, at, values: [Number(text)] };
  const integer = INTEGER.exec(text);
  if (integer) return integerLiteral(integer[1], integer[2]?.toLowerCase() ?? "", at);
  const match = DECIMAL.exec(text) ?? HEXADECIMAL.exec(text);
  if (!match) {
    const remedy = /^\d+[fF]$/.test(text) ? `; did you mean '${text.slice(0, -1)}.0f'?` : "";
    reject(at, `invalid numeric constant '${text}'${remedy}`);
  }
  const value = match.length === 3 ? Number(match[1]) : hexadecimalValue(match[1], match[2], Number(match[3]));
  const suffix = match[match.length - 1].toLowerCase();
  const { literals } = unit.dialect;
  const type = suffix === "h" ? numeric("half") : suffix === "f" || literals === "float" ? FLOAT : DOUBLE;
  const constant = constantOf(type, value, at);
  if (!Number.isFinite(constant.values[0])) {
    unit.reporter.warning(at, `magnitude of floating-point constant too large for type '${type.name}'`);
  }
  return type === DOUBLE && literals === "weak" ? { ...constant, weak: true } : constant;
}

function integerLiteral(digits: string, suffix: string, at: Token): Constant {
  const octal = /^0\d/.test(digits);
  if (octal && /[89]/.test(digits)) reject(at, `invalid digit in octal constant '${at.text}'`);
  const value = digits.length > 200 ? 1n << 64n : BigInt(octal ? `0o${digits}` : digits);
  const type = INTEGER_TYPES.find((candidate) => {
    const signed = isSignedInteger(candidate);
    if ((signed && suffix.includes("u")) || (sizeOf(candidate) === 4 && suffix.includes("l"))) return false;
    if (candidate === UINT && digits[0] !== "0" && !suffix) return false;
    return value >> BigInt(8 * sizeOf(candidate) - Number(signed)) === 0n;
  });
  return constantOf(
    type ?? reject(at, "integer literal is too large to be represented in any integer type"),
    value,
    at,
  );
}

function hexadecimalValue(whole: string, fraction: string, exponent: number): number {
  const digits = (whole + fraction).replace(/^0+/, "");
  // Digits past the twentieth matter only to break a tie.
  const kept = digits.length > 20 ? digits.slice(0, 20) + Number(/[^0]/.test(digits.slice(20))) : digits;
  const scale = Math.max(-2000, Math.min(2000, exponent + 4 * (digits.length - kept.length - fraction.length)));
  return Number(BigInt(`0x0${kept}`)) * 2 ** (scale >> 1) * 2 ** (scale - (scale >> 1));
}

const ESCAPES: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27 };
const PIECE = /\\([0-7]{1,3})|\\x([\da-fA-F]+)|\\u([\da-fA-F]{4})|\\U([\da-fA-F]{8})|\\(.)|[^\\]+/gsu;

/** Appends the bytes between a token's quotes. */
function decode(unit: Unit, at: Token, bytes: number[]): void {
  if (!/^["']/.test(at.text)) reject(at, "wide characters and strings are not supported in OpenCL C");
  for (const [piece, octal, hexadecimal, short, long, letter] of at.text.slice(1, -1).matchAll(PIECE)) {
    const number = Number.parseInt(octal ?? hexadecimal ?? short ?? long, octal ? 8 : 16);
    if (number > (octal || hexadecimal ? 255 : 0x10ffff)) reject(at, `escape sequence '${piece}' is out of range`);
    if (octal || hexadecimal || ESCAPES[letter]) bytes.push(ESCAPES[letter] ?? number);
    else {
      if (letter && !`\\'"?%`.includes(letter)) unit.reporter.warning(at, `unknown escape sequence '${piece}'`);
      for (const byte of new TextEncoder().encode(number >= 0 ? String.fromCodePoint(number) : (letter ?? piece))) {
        bytes.push(byte);
      }
    }
  }
}

export function characterLiteral(unit: Unit, at: Token): Constant {
  const bytes: number[] = [];
  decode(unit, at, bytes);
  if (!bytes.length) reject(at, "empty character constant");
  if (bytes.length === 1) return constantOf(INT, (bytes[0] << 24) >> 24, at);
  unit.reporter.warning(at, "multi-character character constant");
  const value = bytes.reduce((word, byte) => (word << 8) | byte);
  return constantOf(INT, value, at);
}

/** Reads adjacent string literals. Gives their bytes with no final zero. */
export function stringBytes(unit: Unit): number[] {
  const bytes: number[] = [];
  while (unit.token.kind === "string") decode(unit, unit.next(), bytes);
  return bytes;
}

/** The `__constant` array that holds a string. Equal strings share one. */
export function stringObject(unit: Unit, text: ArrayLike<number>, at: Token): CObject {
  const bytes = new Uint8Array(text.length + 1);
  bytes.set(text);
  const key = bytes.join();
  const object = unit.strings.get(key) ?? {
    kind: "object",
    name: "",
    at,
    type: { kind: "array", element: CHAR, length: bytes.length },
    space: "constant",
    storage: { name: "text", space: "constant", size: bytes.length, align: 1, bytes },
    uses: 0,
    reads: 0,
  };
  unit.strings.set(key, object);
  return object;
}
