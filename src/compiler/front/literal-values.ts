// The values that the spellings of numbers, characters and strings stand for.

import { normalize } from "../ir/scalars.js";
import type { Reporter } from "./diagnostics.js";
import { reject } from "./rejection.js";
import type { Token } from "./token.js";
import type { NumericType } from "./types.js";

const INTEGER = /^(0[xX][\da-fA-F]+|0[bB][01]+|\d+)([uU](?:ll|LL|[lL])?|(?:ll|LL|[lL])[uU]?)?$/;
/** No longer run of digits fits in 64 bits, unless it is padded absurdly. */
const MAX_INTEGER_DIGITS = 200;

/** Gives the suffix in lower case, or nothing if the token is no integer. */
export function integerOf(at: Token): { value: bigint; suffix: string } | undefined {
  const [, digits, suffix = ""] = INTEGER.exec(at.text) ?? [];
  if (!digits) return undefined;
  const octal = /^0\d/.test(digits);
  if (octal && /[89]/.test(digits)) reject(at, `invalid digit in octal constant '${at.text}'`);
  const value = digits.length > MAX_INTEGER_DIGITS ? 1n << 64n : BigInt(octal ? `0o${digits}` : digits);
  if (value >> 64n) reject(at, "integer literal is too large to be represented in any integer type");
  return { value, suffix: suffix.toLowerCase() };
}

const DECIMAL = /^(?=\.?\d)(?=.*[.e])(\d*)(?:\.(\d*))?(?:e([-+]?\d+))?$/i;
const HEXADECIMAL = /^0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([-+]?\d+)$/i;
/** Every tie that `nearest` is asked about has fewer digits, so later ones can only break it. */
const MAX_REAL_DIGITS = 200;
/** A power of two beyond this leaves any number of that many digits outside every type's range. */
const MAX_EXPONENT = 2000;
/** For each type, its significant bits and the exponent of its least value. */
const FORMATS: Record<string, [number, number]> = { half: [11, -24], float: [24, -149], double: [53, -1074] };

/** A number that rounds to `type` as a floating literal does, given without its suffix. Nothing if it is malformed. */
export function realOf(text: string, type: NumericType): number | undefined {
  const decimal = DECIMAL.exec(text);
  if (decimal) {
    // Rounding to a `double` first goes wrong only next to a tie between two values of a narrower type.
    const value = Number(text);
    const margin = type.scalar === "double" ? 0 : 2 ** -50;
    if (normalize(type.ir, value * (1 - margin)) === normalize(type.ir, value * (1 + margin))) return value;
  }
  const [written, whole, fraction = "", exponent = "0"] = decimal ?? HEXADECIMAL.exec(text) ?? [];
  if (!written) return undefined;
  const all = (whole + fraction).replace(/^0+/, "");
  const rest = all.slice(MAX_REAL_DIGITS);
  const digits = rest ? all.slice(0, MAX_REAL_DIGITS) + Number(/[^0]/.test(rest)) : all;
  const places = all.length - digits.length - fraction.length;
  if (decimal) return nearest(BigInt(digits), 10n, Number(exponent) + places, type);
  const power = Math.max(-MAX_EXPONENT, Math.min(MAX_EXPONENT, Number(exponent) + 4 * places));
  const count = BigInt(`0x0${digits}`);
  const isExactDouble = count < 2 ** 53 && Math.abs(power) < 1022;
  return isExactDouble ? Number(count) * 2 ** power : nearest(count, 2n, power, type);
}

/** Rounds `digits * radix ** power` once, with ties to even. */
function nearest(digits: bigint, radix: bigint, power: number, type: NumericType): number {
  const [precision, least] = FORMATS[type.scalar];
  const scale = radix ** BigInt(Math.abs(power));
  const [top, bottom] = power < 0 ? [digits, scale] : [digits * scale, 1n];
  // In halves of the type's least value.
  const scaled = top << BigInt(1 - least);
  const halves = scaled / bottom;
  const dropped = Math.max(0, halves.toString(2).length - 1 - precision);
  const kept = halves >> BigInt(dropped);
  const isExact = (kept << BigInt(dropped)) * bottom === scaled;
  const isTieAboveEven = isExact && (kept & 3n) === 1n;
  const steps = Number(isTieAboveEven ? kept >> 1n : (kept + 1n) >> 1n);
  return steps * 2 ** (least + dropped);
}

const ESCAPES: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27 };
for (const itself of `\\'"?%`) ESCAPES[itself] = itself.charCodeAt(0);
const PIECE = /\\([0-7]{1,3})|\\x([\da-fA-F]+)|\\u([\da-fA-F]{4})|\\U([\da-fA-F]{8})|\\(.)|[^\\]+/gsu;

const isWide = ({ text }: Token): boolean => text[0] === "L";

/** Appends what stands between a token's quotes: UTF-8 bytes, or after an `L` whole characters. */
function decode(at: Token, reporter: Reporter, units: number[]): void {
  const wide = isWide(at);
  const append = (text: string): void => {
    if (wide) for (const character of text) units.push(character.codePointAt(0) as number);
    else for (const byte of new TextEncoder().encode(text)) units.push(byte);
  };
  for (const [piece, octal, hexadecimal, short, long, letter] of at.text.slice(wide ? 2 : 1, -1).matchAll(PIECE)) {
    const number = Number.parseInt(octal ?? hexadecimal ?? short ?? long, octal ? 8 : 16);
    const isUnit = !!(octal ?? hexadecimal);
    if (number > (isUnit && !wide ? 255 : 0x10ffff)) reject(at, `escape sequence '${piece}' is out of range`);
    if (isUnit || letter in ESCAPES) units.push(ESCAPES[letter] ?? number);
    else append(number >= 0 ? String.fromCodePoint(number) : (letter ?? piece));
    if (letter && !(letter in ESCAPES)) reporter.warning(at, `unknown escape sequence '${piece}'`);
  }
}

export function characterOf(at: Token, reporter: Reporter): number {
  const units: number[] = [];
  decode(at, reporter, units);
  if (!units.length) reject(at, "empty character constant");
  if (units.length === 1) return isWide(at) ? units[0] : (units[0] << 24) >> 24;
  reporter.warning(at, "multi-character character constant");
  return units.reduce((word, byte) => (word << 8) | byte);
}

/** The bytes of adjacent strings, with the final zero. */
export function bytesOf(strings: readonly Token[], reporter: Reporter): Uint8Array {
  const bytes: number[] = [];
  for (const at of strings) {
    if (isWide(at)) reject(at, "wide strings are not supported in OpenCL C");
    decode(at, reporter, bytes);
  }
  bytes.push(0);
  return new Uint8Array(bytes);
}
