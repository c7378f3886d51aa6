// Evaluates the expression of `#if`, in 64-bit integers, once its macros are expanded.

import { LIMITS } from "../../limits.js";
import type { Reporter } from "../diagnostics.js";
import type { Token } from "../token.js";

interface Value {
  readonly bits: bigint;
  readonly unsigned: boolean;
}

const PRECEDENCE = new Map(
  ["||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"].flatMap((operators, level) =>
    operators.split(" ").map((operator) => [operator, level + 1] as const),
  ),
);

const wrap = (bits: bigint, unsigned: boolean): Value => ({
  bits: unsigned ? BigInt.asUintN(64, bits) : BigInt.asIntN(64, bits),
  unsigned,
});
const truth = (holds: boolean): Value => wrap(BigInt(holds), false);

/** A malformed expression is reported once and counts as false. */
export function evaluateCondition(tokens: readonly Token[], directive: Token, reporter: Reporter): boolean {
  let index = 0;
  let depth = 0;
  let failed = false;

  function fail(message: string, at = tokens[index] ?? tokens.at(-1) ?? directive): Value {
    if (!failed) reporter.error(at, message);
    failed = true;
    index = tokens.length;
    return truth(false);
  }

  function accept(text: string): boolean {
    const found = tokens[index]?.text === text;
    if (found) index++;
    return found;
  }

  function nested(parse: (live: boolean) => Value, live: boolean): Value {
    const value =
      ++depth > LIMITS.nesting ? fail(`expression is nested more than ${LIMITS.nesting} deep`) : parse(live);
    depth--;
    return value;
  }

  // `live` is false in an operand that is not evaluated, where dividing by zero is no error.
  function expression(live: boolean): Value {
    let value = conditional(live);
    while (accept(",")) value = conditional(live);
    return value;
  }

  function conditional(live: boolean): Value {
    const condition = binary(1, live);
    if (!accept("?")) return condition;
    const holds = condition.bits !== 0n;
    const yes = nested(expression, live && holds);
    const no = accept(":") ? nested(conditional, live && !holds) : fail("expected ':' in preprocessor expression");
    return wrap((holds ? yes : no).bits, yes.unsigned || no.unsigned);
  }

  function binary(lowest: number, live: boolean): Value {
    let left = unary(live);
    for (;;) {
      const operator = tokens[index];
      const level = PRECEDENCE.get(operator?.text) ?? 0;
      if (level < lowest) return left;
      index++;
      const decided = operator.text === (left.bits === 0n ? "&&" : "||");
      const right = binary(level + 1, live && !decided);
      if (right.bits !== 0n || !"/%".includes(operator.text)) left = apply(operator.text, left, right);
      else if (live) return fail("division by zero in preprocessor expression", operator);
      else left = wrap(0n, left.unsigned || right.unsigned);
    }
  }

  function unary(live: boolean): Value {
    const token = tokens[index];
    if (accept("(")) {
      const value = nested(expression, live);
      return accept(")") ? value : fail("expected ')' in preprocessor expression");
    }
    if (accept("+") || accept("-") || accept("~") || accept("!")) {
      const { bits, unsigned } = nested(unary, live);
      if (token.text === "!") return truth(bits === 0n);
      return wrap(token.text === "-" ? -bits : token.text === "~" ? ~bits : bits, unsigned);
    }
    if (token?.kind === "identifier" && tokens[index + 1]?.text === "(") {
      return fail(`function-like macro '${token.text}' is not defined`);
    }
    const value = token && operand(token);
    if (!value) return fail("expected an integer in preprocessor expression");
    index++;
    return value;
  }

  const { bits } = expression(true);
  if (index < tokens.length) fail("token is not a valid binary operator in a preprocessor expression");
  return !failed && bits !== 0n;
}

function operand({ kind, text }: Token): Value | undefined {
  if (kind === "identifier") return truth(text === "true");
  if (kind === "character") return character(text);
  const match = /^(0x[\da-f]{1,64}|0b[01]{1,64}|0[0-7]{0,64}|[1-9]\d{0,20})(u?l{0,2}|l{1,2}u)$/i.exec(text);
  const bits = match ? BigInt(match[1].replace(/^0(?=\d)/, "0o")) : -1n;
  return bits >> 64n === 0n ? wrap(bits, /u/i.test(text) || bits >> 63n !== 0n) : undefined;
}

function character(text: string): Value | undefined {
  const pieces = text.slice(text.indexOf("'") + 1, -1).match(/\\x[\da-fA-F]{1,8}|\\[0-7]{1,3}|\\?./g);
  if (!pieces) return undefined;
  let bits = 0;
  for (const piece of pieces) {
    const named = piece[0] === "\\" ? "abtnvfr".indexOf(piece[1]) : -1;
    if (/^\\x./.test(piece)) bits = (bits << 8) | Number.parseInt(piece.slice(2), 16);
    else if (/^\\[0-7]/.test(piece)) bits = (bits << 8) | Number.parseInt(piece.slice(1), 8);
    else bits = (bits << 8) | (named >= 0 ? 7 + named : piece.charCodeAt(piece.length - 1));
  }
  return wrap(BigInt(pieces.length === 1 && text[0] !== "L" ? (bits << 24) >> 24 : bits), false);
}

function apply(operator: string, left: Value, right: Value): Value {
  const unsigned = left.unsigned || right.unsigned;
  const a = wrap(left.bits, unsigned).bits;
  const b = wrap(right.bits, unsigned).bits;
  const count = b < 0n || b > 64n ? 64n : b;
  const results: Record<string, () => bigint | boolean> = {
    "||": () => a !== 0n || b !== 0n,
    "&&": () => a !== 0n && b !== 0n,
    "|": () => a | b,
    "^": () => a ^ b,
    "&": () => a & b,
    "==": () => a === b,
    "!=": () => a !== b,
    "<": () => a < b,
    ">": () => a > b,
    "<=": () => a <= b,
    ">=": () => a >= b,
    "<<": () => left.bits << count,
    ">>": () => left.bits >> count,
    "+": () => a + b,
    "-": () => a - b,
    "*": () => a * b,
    "/": () => a / b,
    "%": () => a % b,
  };
  const result = results[operator]();
  if (typeof result === "boolean") return truth(result);
  return wrap(result, operator === "<<" || operator === ">>" ? left.unsigned : unsigned);
}
