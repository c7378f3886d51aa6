// Checks a `printf` call's format against its arguments.

import { quoted, reject } from "../rejection.js";
import type { Token } from "../token.js";
import type { Expr, Precision } from "../tree.js";
import { C_BOOL, CHAR, type CType, INT, isFloating, isIntegral, type NumericType, sizeOf } from "../types.js";
import type { Unit } from "../unit.js";
import { convert } from "./conversions.js";
import { fixedAddress, fixedStorage } from "./static-data.js";

const CONVERSION = /%[-+ #0]*(\*|\d*)(?:\.(\*|\d*))?(?:v(\d+))?(hh|hl|h|ll|l|z|t)?(.?)/gs;
const LANE_BYTES: Record<string, number> = { hh: 1, h: 2, hl: 4, l: 8 };

function formatOf(arg: Expr | undefined, at: Token): string {
  const address = arg?.type.kind === "pointer" && arg.type.target === CHAR ? fixedAddress(arg) : undefined;
  const bytes = address && fixedStorage(address.object)?.bytes?.subarray(address.offset);
  if (!bytes) reject(arg?.at ?? at, "the format of 'printf' must be a string that is known when the program is built");
  return new TextDecoder().decode(bytes).split("\0")[0];
}

function fits(type: CType, letter: string, lanes: number): boolean {
  if (letter === "p") return type.kind === "pointer";
  if (letter === "s") return type.kind === "pointer" && sizeOf(type.target) === 1;
  return ("diouxXc".includes(letter) ? isIntegral(type) : isFloating(type)) && (type as NumericType).lanes === lanes;
}

export function printf(unit: Unit, at: Token, [text, ...given]: readonly Expr[]): Expr {
  const format = formatOf(text, at);
  const args: Expr[] = [];
  const texts = new Map<number, Precision>();
  const take = (written: string, letter: string, lanes: number): Expr => {
    const arg =
      given[args.length] ?? reject(text.at, `'${written}' has no argument: more '%' conversions than arguments`);
    if (!fits(arg.type, letter, lanes)) {
      const message = `format specifies '${written}' but the argument has type ${quoted(arg.type)}`;
      const printable = arg.type.kind === "numeric" || arg.type.kind === "pointer";
      if (!printable || letter === "s") reject(arg.at, message);
      unit.reporter.warning(arg.at, message);
    }
    // The conversion to its own type ends a weak constant, as a `double`.
    args.push(convert(arg, arg.type === C_BOOL ? INT : arg.type));
    return arg;
  };
  for (const [written, width, precision, lanes, length, letter] of format.matchAll(CONVERSION)) {
    if (letter === "%") continue;
    if (!/[diouxXcfFeEgGaAsp]/.test(letter) || (lanes && !/^(2|3|4|8|16)[^csp]$/.test(lanes + letter))) {
      reject(text.at, `invalid conversion specifier '${written.trim()}' in the format of 'printf'`);
    }
    for (const field of [width, precision]) if (field === "*") take(written, "d", 1);
    if (letter === "s")
      texts.set(args.length, precision === undefined || precision === "*" ? precision : Number(precision));
    const { type, at: place } = take(written, letter, Number(lanes ?? 1));
    const count = Number(lanes) === 3 ? 4 : Number(lanes);
    if (lanes && length && fits(type, letter, Number(lanes)) && LANE_BYTES[length] * count !== sizeOf(type)) {
      unit.reporter.warning(place, `format specifies '${written}' but the argument has type ${quoted(type)}`);
    }
  }
  const call: Expr = { kind: "printf", type: INT, at, format, args, texts };
  const unused = given.slice(args.length);
  if (unused.length) unit.reporter.warning(unused[0].at, "data argument not used by format string");
  return [...unused, call].reduce((left, right): Expr => ({ kind: "comma", type: right.type, at, left, right }));
}
